package process

import "golang.org/x/sys/unix"

func availableMemory() (float64, bool) {
	percent, err := unix.SysctlUint32("kern.memorystatus_level")
	return float64(percent) / 100, err == nil
}
