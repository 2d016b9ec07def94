"""The system calls left to student code: enough to compute, and to use its own files and threads.

Landlock guards the contents of files. This list closes what it leaves open, on every kernel:
sockets of all kinds, signals, new processes, shared memory, and the modes and times of files.
"""

import errno
import os
from collections.abc import Collection
from contextlib import suppress
from typing import Any

ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    close close_range dup dup2 dup3 pipe pipe2 eventfd2 fsync fdatasync ftruncate fadvise64
    stat fstat lstat newfstatat statx statfs fstatfs access faccessat faccessat2 getdents getdents64
    readlink readlinkat getcwd chdir fchdir umask mkdir mkdirat rmdir unlink unlinkat
    rename renameat renameat2 link linkat symlink symlinkat flock fallocate copy_file_range
    brk mmap munmap mremap mprotect madvise msync mbind get_mempolicy membarrier
    futex set_robust_list rseq set_tid_address sched_yield sched_getaffinity getcpu
    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom getsockname shutdown
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall alarm setitimer pause
    nanosleep clock_nanosleep clock_gettime clock_getres gettimeofday time times getrusage
    getgroups getpgrp getresuid getresgid getpid gettid getppid
    getuid geteuid getgid getegid getrlimit getrandom uname sysinfo
    exit exit_group
""".split()  # noqa: SIM905
OPENED = {
    "processes": """
        fork vfork execve wait4 waitid kill tgkill getpgid arch_prctl prctl
        rt_sigsuspend rt_sigtimedwait
    """,
    "network": """
        connect bind listen accept accept4 getpeername getsockopt setsockopt
        sendmsg recvmsg sendmmsg recvmmsg
    """,
    "truncation": "truncate",  # safe where Landlock guards it, from Linux 6.2
    "files": "chmod fchmod fchmodat utimensat truncate",
}
# These succeed and do nothing, so that shutil.copy and SQLite work in the scratch folder.
IGNORED = ["chmod", "fchmod", "fchmodat", "utimensat", "fchown"]
UNSUPPORTED = ["listxattr", "llistxattr", "flistxattr", "getxattr", "lgetxattr", "fgetxattr"]
REFUSED = ["fork", "vfork", "execve", "kill"]  # "not permitted" reads better for these
CLONE_THREAD = 0x10000
CLONE_NAMESPACES = 0x7E020000  # every CLONE_NEW flag
SOCKET_KIND = 0xF  # the bits of a socket's type that are not flags


def build_filter(allow: Collection[str] = ()) -> Any:
    import fcntl
    import socket
    import termios

    import pyseccomp as seccomp

    def equal(position: int, value: int, mask: int = 2**64 - 1) -> Any:
        return seccomp.Arg(position, seccomp.MASKED_EQ, mask, value)

    rules: list[tuple[Any, ...]] = [(name,) for name in ALLOWED]
    rules.append(("clone", equal(0, CLONE_THREAD, CLONE_THREAD)))
    rules.append(("prlimit64", equal(0, 0), equal(2, 0)))  # read its own limits, and set none
    # asyncio needs a pair; a datagram pair could send to any address.
    rules.append(
        ("socketpair", equal(0, socket.AF_UNIX), equal(1, socket.SOCK_STREAM, SOCKET_KIND))
    )
    # Not F_SETOWN, which sends signals, nor the leases that would stall other processes.
    commands: tuple[str, ...] = (
        "F_DUPFD",
        "F_DUPFD_CLOEXEC",
        "F_GETFD",
        "F_SETFD",
        "F_GETFL",
        "F_SETFL",
    )
    commands += ("F_GETLK", "F_SETLK", "F_SETLKW")
    rules += [("fcntl", equal(1, getattr(fcntl, command))) for command in commands]
    requests = ("FIOCLEX", "FIONCLEX", "FIONBIO", "FIONREAD", "TCGETS")
    rules += [("ioctl", equal(1, getattr(termios, request))) for request in requests]
    # Before Linux 6.2, Landlock lets a file that is opened only for reading be truncated.
    for name, flags in (("open", 1), ("openat", 2)):
        rules.append((name, equal(flags, 0, os.O_TRUNC)))
        rules += [(name, equal(flags, mode, os.O_ACCMODE)) for mode in (os.O_WRONLY, os.O_RDWR)]

    refused: list[tuple[Any, ...]] = [(name,) for name in REFUSED]
    if "processes" in allow:
        rules.append(("clone", equal(0, 0, CLONE_NAMESPACES)))
    if "network" in allow:  # not Unix sockets, which lead to D-Bus and to Docker
        for family in (socket.AF_INET, socket.AF_INET6):
            for kind in (socket.SOCK_STREAM, socket.SOCK_DGRAM):
                rules.append(("socket", equal(0, family), equal(1, kind, SOCKET_KIND)))
        refused.append(("socket", equal(0, socket.AF_UNIX)))
    else:
        refused.append(("socket",))

    # ENOSYS makes the C library fall back from a newer call to an older one.
    syscalls = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    opened = {name for what in allow for name in OPENED.get(what, "").split()}
    actions = {
        seccomp.ALLOW: rules,
        seccomp.ERRNO(errno.ENOTSUP): [(name,) for name in UNSUPPORTED],
        seccomp.ERRNO(0): [(name,) for name in IGNORED],
        seccomp.ERRNO(errno.EPERM): refused,
    }
    closed = [
        (a, *rule) for a, listed in actions.items() for rule in listed if rule[0] not in opened
    ]
    for rule in [*closed, *((seccomp.ALLOW, name) for name in opened)]:
        with suppress(OSError):  # a call that this libseccomp does not know stays refused
            syscalls.add_rule(*rule)
    return syscalls
