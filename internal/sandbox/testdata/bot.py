"""Names 3 on every tick, having first done the deed in its arguments. Each deed stops by itself."""
import ctypes
import errno
import json
import mmap
import os
import pathlib
import signal
import socket
import sys
import termios
import threading
import time

MIB = 1 << 20
kept = []


def nothing():
    pass


def fork(work):
    if os.fork() == 0:
        work()
        time.sleep(30)
        os._exit(0)


def hold(mib):
    for _ in range(mib):
        kept.append(b"x" * MIB)


def fill(name, mib):
    with open(name, "wb", buffering=0) as file:
        file.writelines(b"x" * MIB for _ in range(mib))


def spin(seconds=20):
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        pass


def refused(attempt):
    try:
        attempt()
    except OSError:
        return True
    return False


def memory():
    hold(1024)
    time.sleep(30)


def memory_in_children():
    for _ in range(4):
        fork(lambda: hold(24))
    time.sleep(30)


def memory_in_files():
    fill("/dev/shm/x", 30)
    hold(40)
    time.sleep(30)


def memory_without_first_thread():
    threading.Thread(target=lambda: (time.sleep(0.1), memory())).start()
    ctypes.CDLL(None).pthread_exit(0)


def memory_in_sockets():
    for _ in range(3):
        fork(lambda: kept.extend(socket.socketpair() for _ in range(60)))
    time.sleep(30)


def processes():
    for _ in range(500):
        if refused(lambda: fork(lambda: None)):
            break
    time.sleep(30)


def disk():
    fill("/tmp/x", 200)


def output():
    for _ in range(100):
        os.write(2, b"x" * MIB)
    time.sleep(30)


def segfault():
    os.kill(os.getpid(), signal.SIGSEGV)


def ponder():
    fork(spin)


def wake_itself():
    libc, timer = ctypes.CDLL(None), ctypes.c_void_p()
    signal.signal(signal.SIGCONT, lambda *_: None)
    event = (ctypes.c_int * 16)(0, 0, signal.SIGCONT, 0)
    for n in range(1, 200):
        assert libc.timer_create(time.CLOCK_MONOTONIC, event, ctypes.byref(timer)) == 0
        assert libc.timer_settime(timer, 0, (ctypes.c_long * 4)(0, 0, n // 10, n % 10 * 10**8), None) == 0
    threading.Thread(target=spin).start()


def many_cores():
    began = time.monotonic()
    for _ in range(3):
        fork(lambda: (spin(1), os._exit(0)))
    used = sum(sum(os.wait3(0)[2][:2]) for _ in range(3))
    assert used < time.monotonic() - began + 0.35, used


def look_around(secret, port):
    assert 0 not in (*os.getresuid(), *os.getresgid())
    assert "CapEff:\t0000000000000000" in pathlib.Path("/proc/self/status").read_text()
    assert not os.path.exists(secret) and not os.path.exists("/etc/passwd") and not os.path.exists("/dev/tty")
    pids = [name for name in os.listdir("/proc") if name.isdigit()]
    assert len(pids) == 2, pids
    for pid in pids:
        environ = pathlib.Path(f"/proc/{pid}/environ")
        assert refused(environ.read_text) or "SECRET" not in environ.read_text()
    assert len(os.listdir("/proc/self/fd")) == 4, os.listdir("/proc/self/fd")
    assert refused(lambda: socket.create_connection(("127.0.0.1", int(port)), 1))
    for folder in "/", "/bot", "/dev", "/usr/lib":
        assert refused(lambda folder=folder: fill(folder + "/x", 0)), folder
    assert refused(os.setsid) and refused(lambda: os.memfd_create("x")) and refused(lambda: mmap.mmap(-1, MIB))
    libc = ctypes.CDLL(None, use_errno=True)
    assert libc.shmget(0, MIB, 0o600) == -1 and ctypes.get_errno() == errno.EPERM
    for request, error in (termios.TIOCSTI, errno.EPERM), (termios.TIOCLINUX, errno.EPERM), (termios.TCGETS, errno.ENOTTY):
        assert libc.ioctl(0, request, None) == -1 and ctypes.get_errno() == error  # on its own pipe
    assert os.system("unshare --user true 2>/dev/null") != 0
    assert os.listdir("/tmp") == []
    fill("/tmp/kept", 1)


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "start":
        print('{"type":"ready"}', flush=True)
    elif message["type"] == "turn":
        if message["tick"] == 1:
            globals()[sys.argv[1]](*sys.argv[2:])
        print(json.dumps({"tick": message["tick"], "action": {"add": 3}}), flush=True)
