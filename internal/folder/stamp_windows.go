package folder

import (
	"io/fs"
	"unsafe"

	"golang.org/x/sys/windows"
)

// changeOf returns what shows a file to be replaced even by a tool that keeps its size and time.
func changeOf(path string, _ fs.FileInfo) (changed int64, inode uint64) {
	name, _ := windows.UTF16PtrFromString(path) // a file's path has no NUL
	file, err := windows.CreateFile(name, windows.FILE_READ_ATTRIBUTES, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE,
		nil, windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return 0, 0
	}
	defer windows.CloseHandle(file)
	// This is a FILE_BASIC_INFO.
	var times struct {
		_, _, _, changed windows.Filetime
		_                uint64
	}
	var id windows.ByHandleFileInformation
	if windows.GetFileInformationByHandleEx(file, windows.FileBasicInfo, (*byte)(unsafe.Pointer(&times)), uint32(unsafe.Sizeof(times))) != nil ||
		windows.GetFileInformationByHandle(file, &id) != nil {
		return 0, 0
	}
	return times.changed.Nanoseconds(), uint64(id.FileIndexHigh)<<32 | uint64(id.FileIndexLow)
}
