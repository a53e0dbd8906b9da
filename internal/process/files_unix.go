//go:build unix

package process

import "syscall"

// fileLimit returns how many files this process may have open.
func fileLimit() int {
	var limit syscall.Rlimit
	_ = syscall.Getrlimit(syscall.RLIMIT_NOFILE, &limit) // it fails only for an unknown resource
	return int(min(limit.Cur, 1<<30))
}
