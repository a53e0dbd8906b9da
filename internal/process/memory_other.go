//go:build !linux && !darwin && !windows

package process

func availableMemory() (float64, bool) { return 0, false }
