package store

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// link makes a junction or a hard link, since a symbolic link needs an administrator.
func link(root *os.Root, target, name string) error {
	name = filepath.Join(root.Name(), name)
	if !filepath.IsAbs(target) {
		target = filepath.Join(filepath.Dir(name), target)
	}
	if info, err := os.Stat(target); err == nil && !info.IsDir() {
		return os.Link(target, name)
	}
	// The paths go through variables, so that cmd reads no syntax in them.
	mklink := exec.Command("cmd")
	mklink.Env = append(os.Environ(), "LINK="+name, "TARGET="+target)
	mklink.SysProcAttr = &syscall.SysProcAttr{CmdLine: `cmd /d /c mklink /J "%LINK%" "%TARGET%"`}
	output, err := mklink.CombinedOutput()
	if err != nil {
		return fmt.Errorf("making a junction to %s, which needs a local NTFS drive: %w: %s", target, err, bytes.TrimSpace(output))
	}
	return nil
}
