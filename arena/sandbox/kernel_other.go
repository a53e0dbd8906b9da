//go:build !linux || !(amd64 || arm64)

package sandbox

func syscallFilter() []byte { return nil }

func sealDescriptors() error { return nil }
