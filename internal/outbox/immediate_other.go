//go:build !unix

package outbox

import "syscall"

// immediate writes nothing where descriptors cannot be tried without blocking.
type immediate struct{}

func (*immediate) init(syscall.Conn) {}
func (*immediate) write([]byte) int  { return 0 }
