"""The seccomp allow-list: enough to compute, print, import and use threads. All else fails with an error."""

import contextlib
import errno
import os
import tempfile

from judge.common.errors import JudgeError

_ALLOWED = """
    read readv pread64 write writev lseek close dup dup2 dup3 pipe2 sendto recvfrom getsockname
    fstat newfstatat stat lstat statx fstat64 fstatat64 stat64 lstat64 _llseek
    brk mmap mmap2 munmap mremap mprotect madvise
    futex futex_time64 set_robust_list set_tid_address rseq sched_yield sched_getaffinity gettid
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause alarm setitimer getitimer
    clock_gettime clock_gettime64 clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    getpid getuid geteuid getgid getegid getcwd getrandom getrlimit uname exit exit_group
"""
_CLONE_THREAD = 0x10000
_AF_UNIX, _SOCK_STREAM, _SOCK_TYPE_MASK = 1, 1, 0xF
_F_GETFD, _F_SETFD, _F_GETFL, _F_DUPFD_CLOEXEC = 1, 2, 3, 1030
_FIONBIO = 0x5421


def compile_filter(*, may_open: bool) -> bytes:
    """`may_open` lets files be opened for reading, and is safe only under Landlock."""
    try:
        import pyseccomp as seccomp  # Linux alone has it, and a cached filter does not need it
    except (ImportError, RuntimeError, OSError) as error:
        raise JudgeError(
            f"isolation needs the system library libseccomp ({error}). Install it (Debian and Ubuntu: "
            "libseccomp2), or pass --no-sandbox to run a file that you trust without isolation."
        ) from None
    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))

    def add(name: str, *conditions: object, action: int = seccomp.ALLOW) -> None:
        with contextlib.suppress(OSError):  # a call that this libseccomp does not know stays refused
            rules.add_rule(action, name, *conditions)

    def masked(position: int, mask: int, value: int) -> object:
        return seccomp.Arg(position, seccomp.MASKED_EQ, mask, value)

    for name in _ALLOWED.split():
        add(name)
    add("clone", masked(0, _CLONE_THREAD, _CLONE_THREAD))
    # clone3 keeps its flags where a filter cannot read them. On ENOSYS, libc falls back to clone.
    add("clone3", action=seccomp.ERRNO(errno.ENOSYS))
    add("prlimit64", seccomp.Arg(0, seccomp.EQ, 0))
    # asyncio wakes itself through a connected pair, which can reach nothing else.
    add("socketpair", seccomp.Arg(0, seccomp.EQ, _AF_UNIX), masked(1, _SOCK_TYPE_MASK, _SOCK_STREAM))
    add("ioctl", seccomp.Arg(1, seccomp.EQ, _FIONBIO))
    # Not F_SETOWN or F_SETSIG: they would send signals to another process.
    for command in (_F_GETFD, _F_SETFD, _F_GETFL, _F_DUPFD_CLOEXEC):
        add("fcntl", seccomp.Arg(1, seccomp.EQ, command))
    if may_open:
        # Before ABI 3, Landlock lets O_TRUNC empty a file that is opened for reading.
        changes = os.O_ACCMODE | os.O_TRUNC | os.O_CREAT
        add("open", masked(1, changes, 0))
        add("openat", masked(2, changes, 0))
        add("getdents64")
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return file.read()
