package process

// Pid returns the program's process id, which on Unix is also that of its group.
func (p *Process) Pid() int { return p.cmd.Process.Pid }

// ExitCode waits for the program to end and returns its status, or -1 if a signal ended it.
func (p *Process) ExitCode() int {
	<-p.exited
	return p.cmd.ProcessState.ExitCode()
}
