//go:build !linux && !darwin && !windows

package folder

import "io/fs"

func changeOf(string, fs.FileInfo) (changed int64, inode uint64) { return 0, 0 }
