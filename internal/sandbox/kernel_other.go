//go:build !linux || !(amd64 || arm64)

package sandbox

import "github.com/botarena/botarena/internal/sandbox/monitor"

func kernelLimits(monitor.Resources) []string { return nil }

func syscallFilter() []byte { return nil }

func sealDescriptors() error { return nil }
