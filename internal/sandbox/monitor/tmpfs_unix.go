//go:build unix

package monitor

import (
	"os"
	"syscall"
)

// inodeCost is about what the kernel keeps for a file, however small.
const inodeCost = 1 << 10

// tmpfsUse returns the memory that a tmpfs takes, and whether it is full.
func tmpfsUse(folder *os.File) (size int64, full bool) {
	var stat syscall.Statfs_t
	if syscall.Fstatfs(int(folder.Fd()), &stat) != nil {
		return 0, false
	}
	return int64(stat.Blocks-stat.Bfree)*int64(os.Getpagesize()) + int64(stat.Files-stat.Ffree)*inodeCost, stat.Bfree == 0
}
