package sandbox

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// SystemPath is where a sandboxed program finds others.
const SystemPath = "/usr/local/bin:/usr/bin:/bin"

// SystemFolders returns what every sandbox shows of the host. It is not all of /usr,
// since people keep applications and their data in /usr/src and /usr/local.
func SystemFolders() []string {
	return strings.Fields(`/bin /lib /lib64 /usr/bin /usr/lib /usr/lib64 /usr/libexec /usr/include /usr/share
		/usr/local/bin /usr/local/lib /usr/local/include /etc/alternatives /etc/ld.so.cache`)
}

// launchScript gives bubblewrap the filter in $1 on descriptor 4, and stdout on 3 for
// its report. It empties the environment first, since bubblewrap's own shows in /proc.
// That also drops the mark by which strays are found, so it waits for a line, which says
// that its process group will be killed however we end.
const launchScript = `
read -r _ || exit
echo 1000 >/proc/self/oom_score_adj
filter=$1; shift; exec 5<&0
printf "$filter" | env -i "$@" 3>&1 4<&0 <&5 5<&-`

// The gate is the last of our commands. It says that all is set up, and waits for a line.
const (
	gateWord   = "sandboxed"
	gateScript = `echo ` + gateWord + ` && read -r _ && exec "$@"`
)

// launcher asks for no new session: all that runs in the sandbox stays in one process
// group, which one signal pauses or kills. There is no /dev/tty to reach a terminal by.
func launcher(bwrap string, filter []byte) []string {
	var escaped []byte
	for _, b := range filter {
		escaped = fmt.Appendf(escaped, `\%03o`, b)
	}
	args := []string{"/bin/sh", "-c", launchScript, "botarena-sandbox", string(escaped), bwrap}
	args = append(args, strings.Fields(`--info-fd 3 --seccomp 4 --cap-drop ALL --hostname sandbox
		--unshare-pid --unshare-net --unshare-ipc --unshare-uts --unshare-cgroup-try
		--proc /proc --remount-ro /proc --dir /dev --symlink /tmp /dev/shm --symlink /proc/self/fd /dev/fd
		--symlink fd/0 /dev/stdin --symlink fd/1 /dev/stdout --symlink fd/2 /dev/stderr
		--dev-bind /dev/null /dev/null --dev-bind /dev/urandom /dev/urandom --symlink urandom /dev/random
		--setenv HOME /tmp --setenv LANG C.UTF-8 --setenv PATH `+SystemPath)...)
	for _, folder := range SystemFolders() {
		args = append(args, "--dir", filepath.Dir(folder), "--ro-bind-try", folder, folder)
	}
	return args
}

func (s *Sandbox) command(spec Spec) []string {
	limits := spec.Limits
	args := append(slices.Clone(s.launcher), "--perms", "1777", "--size", strconv.FormatInt(limits.Disk, 10), "--tmpfs", "/tmp")
	for _, mount := range spec.Mounts {
		args = append(args, "--dir", filepath.Dir(mount.To), "--ro-bind", mount.From, mount.To)
	}
	for _, entry := range spec.Env {
		name, value, _ := strings.Cut(entry, "=")
		args = append(args, "--setenv", name, value)
	}
	args = append(args, "--remount-ro", "/", "--chdir", cmp.Or(spec.Dir, "/tmp"))
	return slices.Concat(args, unprivileged(), kernelLimits(limits), []string{"sh", "-c", gateScript, "sh"}, spec.Command)
}

// unprivileged ends bubblewrap's options. An ordinary user gets a user namespace. Root
// mounts as root, which reaches into any home folder, and then becomes a user that
// nobody else is, so that the kernel counts each sandbox's processes apart.
func unprivileged() []string {
	if os.Geteuid() != 0 {
		return strings.Fields("--unshare-user --uid 65534 --gid 65534 --")
	}
	// systemd and the usual ranges of subordinate ids end below these.
	const firstID, ids = 0x7000_0000, 0x0ffe_0000
	return strings.Fields(fmt.Sprintf(`--cap-add CAP_SETUID --cap-add CAP_SETGID --cap-add CAP_SETPCAP --
		setpriv --reuid %d --regid %[1]d --clear-groups --inh-caps=-all --bounding-set=-all`, firstID+rand.IntN(ids)))
}
