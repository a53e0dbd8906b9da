package process

import (
	"fmt"
	"os/exec"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"
)

// guard makes sure that no bot outlives this process, however that ends: each is in a
// job that Windows kills when our handle to it closes.
type guard struct{}

// start runs cmd in a job of its own.
func (*guard) start(cmd *exec.Cmd) (*group, error) {
	job, err := windows.CreateJobObject(nil, nil)
	if err != nil {
		return nil, fmt.Errorf("creating a job for a bot: %w", err)
	}
	started := &group{job: job}
	// Its own group keeps Ctrl-C from reaching the bot, which would be charged with a crash.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP}
	if err := cmd.Start(); err != nil {
		started.kill()
		return nil, blame(err)
	}
	if err := confine(job, cmd); err != nil {
		started.kill()
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, fmt.Errorf("putting a bot in its job: %w", err)
	}
	return started, nil
}

func confine(job windows.Handle, cmd *exec.Cmd) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	if handleErr := cmd.Process.WithHandle(func(handle uintptr) {
		err = windows.AssignProcessToJobObject(job, windows.Handle(handle))
	}); handleErr != nil {
		return handleErr
	}
	return err
}

func (*guard) close() {}
