//go:build !unix

package nonblock

import "io"

// NewReader returns src, where descriptors cannot be tried without blocking.
func NewReader(src io.Reader) io.Reader { return src }
