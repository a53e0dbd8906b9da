package process

import (
	"unsafe"

	"golang.org/x/sys/windows"
)

var globalMemoryStatusEx = windows.NewLazySystemDLL("kernel32.dll").NewProc("GlobalMemoryStatusEx")

func availableMemory() (float64, bool) {
	// This is a MEMORYSTATUSEX.
	status := struct {
		length, percentInUse uint32
		_                    [7]uint64
	}{length: 64}
	ok, _, _ := globalMemoryStatusEx.Call(uintptr(unsafe.Pointer(&status)))
	return 1 - float64(status.percentInUse)/100, ok != 0
}
