//go:build unix

package training

import (
	"fmt"
	"syscall"
)

// MapFile gives an open file a size, and maps it until the process ends.
func MapFile(descriptor, size int) (memory []byte, err error) {
	if err = syscall.Ftruncate(descriptor, int64(size)); err == nil {
		memory, err = syscall.Mmap(descriptor, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_SHARED)
	}
	if err != nil {
		return nil, fmt.Errorf("sharing memory through descriptor %d: %w", descriptor, err)
	}
	return memory, syscall.Close(descriptor)
}
