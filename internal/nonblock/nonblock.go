// Package nonblock reads and writes descriptors that never block, where it can without
// telling Go's scheduler. The scheduler guards against a call that blocks by waking its
// monitor thread and handing work to other threads, which costs more than a short message does.
package nonblock
