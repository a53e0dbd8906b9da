package folder

import (
	"io/fs"
	"syscall"
)

// changeOf returns what shows a file to be replaced even by a tool that keeps its size and time.
func changeOf(_ string, info fs.FileInfo) (changed int64, inode uint64) {
	stat := info.Sys().(*syscall.Stat_t)
	return stat.Ctimespec.Nano(), stat.Ino
}
