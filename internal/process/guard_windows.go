package process

import (
	"errors"
	"fmt"
	"os/exec"
	"path/filepath"
	"syscall"
	"unsafe"

	"golang.org/x/sys/windows"

	"github.com/botarena/botarena/arena"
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
	// It starts suspended, or a launcher such as py could start the real bot outside the job.
	cmd.SysProcAttr = &syscall.SysProcAttr{CreationFlags: windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_SUSPENDED}
	// A batch file is run by cmd, which takes a slash for the start of an option.
	cmd.Args[0] = filepath.FromSlash(cmd.Args[0])
	// The protocol and the logs are UTF-8, and Python would use the system's code page on a pipe.
	cmd.Env = append([]string{"PYTHONIOENCODING=utf-8"}, cmd.Environ()...)
	if err := cmd.Start(); err != nil {
		started.kill()
		if errors.Is(err, windows.ERROR_BAD_EXE_FORMAT) || errors.Is(err, windows.ERROR_EXE_MACHINE_TYPE_MISMATCH) {
			return nil, arena.Faultf(arena.Crash, "could not be started: %s is no program for this system (a script needs its interpreter in the command)", cmd.Path)
		}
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

// confine puts a suspended process in a job, and lets it run.
func confine(job windows.Handle, cmd *exec.Cmd) error {
	var limits windows.JOBOBJECT_EXTENDED_LIMIT_INFORMATION
	// A bot that crashes must end, and not wait behind a dialog.
	limits.BasicLimitInformation.LimitFlags = windows.JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE | windows.JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION
	_, err := windows.SetInformationJobObject(job, windows.JobObjectExtendedLimitInformation,
		uintptr(unsafe.Pointer(&limits)), uint32(unsafe.Sizeof(limits)))
	if err != nil {
		return err
	}
	if handleErr := cmd.Process.WithHandle(func(handle uintptr) {
		err = windows.AssignProcessToJobObject(job, windows.Handle(handle))
		if err != nil {
			return
		}
		if status, _, _ := resumeProcess.Call(handle); status != 0 {
			err = windows.NTStatus(status)
		}
	}); handleErr != nil {
		return handleErr
	}
	return err
}

func (*guard) close() {}
