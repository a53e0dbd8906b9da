//go:build !linux

package nonblock

import (
	"io"
	"os"
)

// Replies reads a program's replies. Only on Linux does it help to know when one is due.
type Replies struct{ io.Reader }

// NewReplies reads as [NewReader] does.
func NewReplies(pipe *os.File) *Replies { return &Replies{NewReader(pipe)} }

// Expect says that a request is about to be sent.
func (*Replies) Expect() {}

// ExpectNothing takes back Expect.
func (*Replies) ExpectNothing() {}
