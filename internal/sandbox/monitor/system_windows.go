package monitor

import (
	"os"

	"golang.org/x/sys/windows"
)

// pause leaves a paused process alone, since Windows counts suspensions.
func pause(pid int, already bool) {
	if !already {
		control(pid, "NtSuspendProcess")
	}
}

func resume(pid int) { control(pid, "NtResumeProcess") }

func control(pid int, call string) {
	if handle, err := windows.OpenProcess(windows.PROCESS_SUSPEND_RESUME, false, uint32(pid)); err == nil {
		_, _, _ = windows.NewLazySystemDLL("ntdll.dll").NewProc(call).Call(uintptr(handle))
		_ = windows.CloseHandle(handle)
	}
}

// tmpfsUse has nothing to measure, since only Linux gives a bot a scratch folder.
func tmpfsUse(*os.File) (size int64, full bool) { return 0, false }
