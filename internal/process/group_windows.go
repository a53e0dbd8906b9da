package process

import (
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/botarena/botarena/arena"
)

var (
	ntdll          = windows.NewLazySystemDLL("ntdll.dll")
	suspendProcess = ntdll.NewProc("NtSuspendProcess")
	resumeProcess  = ntdll.NewProc("NtResumeProcess")
)

// group is a program and all that it has started, which are in one job.
type group struct {
	job windows.Handle
	// suspended is kept because Windows counts suspensions: each needs one resumption.
	suspended []windows.Handle
}

func (g *group) pause() {
	if len(g.suspended) > 0 {
		return
	}
	// This is JOBOBJECT_BASIC_PROCESS_ID_LIST.
	var list struct {
		assigned, listed uint32
		ids              [1024]uintptr
	}
	_ = windows.QueryInformationJobObject(g.job, windows.JobObjectBasicProcessIdList,
		uintptr(unsafe.Pointer(&list)), uint32(unsafe.Sizeof(list)), nil)
	for _, id := range list.ids[:list.listed] {
		if handle, err := windows.OpenProcess(windows.PROCESS_SUSPEND_RESUME, false, uint32(id)); err == nil {
			_, _, _ = suspendProcess.Call(uintptr(handle))
			g.suspended = append(g.suspended, handle)
		}
	}
}

func (g *group) resume() {
	for _, handle := range g.suspended {
		_, _, _ = resumeProcess.Call(uintptr(handle))
		_ = windows.CloseHandle(handle)
	}
	g.suspended = nil
}

func (g *group) kill() {
	_ = windows.TerminateJobObject(g.job, statusKilled)
	_ = windows.CloseHandle(g.job)
	g.resume()
}

// usage is zero, since Windows does not tell how long a thread has waited for a processor.
func (*group) usage() arena.Usage { return arena.Usage{} }

func (*group) size() int { return 0 }
