package process

import "golang.org/x/sys/windows"

// statusKilled is the exit status that we give a program when we end it. Windows leaves this range to applications.
const statusKilled = 0xE0000009

// exitReason words an exit status that the program did not choose, and is empty for any other.
func exitReason(status int) string {
	return map[windows.NTStatus]string{
		statusKilled:                          "was killed, or closed its stdout",
		windows.STATUS_ACCESS_VIOLATION:       "ended with an access violation",
		windows.STATUS_STACK_OVERFLOW:         "ended with a stack overflow",
		windows.STATUS_INTEGER_DIVIDE_BY_ZERO: "ended with a division by zero",
		windows.STATUS_DLL_NOT_FOUND:          "could not be started: a DLL that it needs is neither beside it nor on PATH",
	}[windows.NTStatus(status)]
}
