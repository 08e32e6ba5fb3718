"""Gives each system call of a user's script another path, and so holds for any library and any child process.

seccomp stops the calls that take a path, and ptrace exchanges it. Neither needs a privilege or a user namespace.
"""

import ctypes
import errno
import os
import platform
import signal
import struct
import sys
from contextlib import suppress
from typing import NoReturn

from parity.worker.running.overlay import Access, Overlay

# By their arguments: a (d)escriptor from which the next path starts, a path to (o)pen, or one with that `Access`.
_CALLS = {
    "s": "stat lstat access readlink statfs getxattr lgetxattr listxattr llistxattr",
    "ds": "newfstatat statx faccessat faccessat2 readlinkat",
    "e": "chdir execve",
    "o": "open",
    "do": "openat",
    "w": "creat truncate",
    "m": "chmod chown lchown utime utimes setxattr lsetxattr removexattr lremovexattr",
    "dm": "fchmodat fchmodat2 fchownat utimensat futimesat",
    "f": "fchmod fchown fsetxattr fremovexattr",  # these change a file by its descriptor alone
    "n": "mkdir rmdir unlink",
    "dn": "mkdirat unlinkat mknodat",
    "nn": "rename link",
    "dndn": "renameat renameat2 linkat",
    "-n": "symlink",
    "-dn": "symlinkat",
}
_UNSEEN = ("openat2", "io_uring_setup")  # whoever uses these falls back on the others
# The places of four arguments and of the stack pointer in the kernel's user_regs_struct.
_MACHINES = {"x86_64": [14, 13, 12, 7, 19], "aarch64": [0, 1, 2, 3, 31]}
_REGISTERS = _MACHINES.get(platform.machine(), [])
_TRACEME, _POKEDATA, _CONT, _SYSCALL = 0, 5, 7, 24
_SETOPTIONS, _GETEVENTMSG, _GETREGSET, _SETREGSET = 0x4200, 0x4201, 0x4204, 0x4205
_OPTIONS = 0x10009F  # PTRACE_O_EXITKILL, and PTRACE_O_TRACE with SYSGOOD, FORK, VFORK, CLONE, EXEC and SECCOMP
_AT_SECCOMP, _AFTER_CALL, _ALL_THREADS = 7, signal.SIGTRAP | 0x80, 0x40000000
_AT_FDCWD, _PATH_MAX, _RED_ZONE = -100, 4096, 128

_libc = ctypes.CDLL(None)


def _ptrace(request: int, thread: int = 0, address: int = 0, data: int = 0) -> bool:
    return not _libc.ptrace(request, thread, ctypes.c_ulong(address), ctypes.c_ulong(data))


def begin(overlay: Overlay) -> bool:
    """Returns in a new process, with whether it is redirected. When that one ends, so do all that it has started."""
    seccomp = sys.modules.get("pyseccomp")
    if not (seccomp and _REGISTERS):
        return False
    if script := os.fork():
        _trace(script, overlay)
    if not _ptrace(_TRACEME):
        return False
    signal.raise_signal(signal.SIGSTOP)  # until the options are set
    rules = seccomp.SyscallFilter(seccomp.ALLOW)
    actions = {name: seccomp.TRACE(kind) for kind, names in enumerate(_CALLS.values()) for name in names.split()}
    for name, action in (actions | dict.fromkeys(_UNSEEN, seccomp.ERRNO(errno.ENOSYS))).items():
        if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
            rules.add_rule(action, name)
    rules.load()
    return True


def _trace(script: int, overlay: Overlay) -> NoReturn:
    exchanged: dict[int, dict[int, int]] = {}  # by thread, the registers that it must get back after its call
    while True:
        thread, status = os.waitpid(-1, _ALL_THREADS)
        if not os.WIFSTOPPED(status):
            if thread == script:
                os._exit(os.WEXITSTATUS(status) if os.WIFEXITED(status) else 128 + os.WTERMSIG(status))
            continue
        event, stop, passed_on = status >> 16, os.WSTOPSIG(status), 0
        originals = exchanged.pop(thread, {})
        if event == _AT_SECCOMP:
            exchanged[thread] = _Call(thread).redirect(overlay)
        elif stop == _AFTER_CALL:
            _Call(thread).put({place: value for place, value in originals.items() if place})  # 0 holds Arm's result
        elif stop == signal.SIGSTOP:  # with which each new thread begins
            _ptrace(_SETOPTIONS, thread, data=_OPTIONS)
        elif not event:
            passed_on = stop
        _ptrace(_SYSCALL if exchanged.get(thread) else _CONT, thread, data=passed_on)


def _access_by(flags: int) -> Access:
    return Access.WRITE if flags & (os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC) else Access.READ


class _Call:
    """A system call at which a thread stands still."""

    def __init__(self, thread: int) -> None:
        self._thread = thread
        self._registers = (ctypes.c_long * 34)()
        self._vector = (ctypes.c_size_t * 2)(ctypes.addressof(self._registers), ctypes.sizeof(self._registers))
        _ptrace(_GETREGSET, thread, 1, ctypes.addressof(self._vector))
        *self._arguments, self._stack = (self._registers[place] for place in _REGISTERS)

    def put(self, values: dict[int, int]) -> dict[int, int]:
        """Returns what those registers held."""
        originals = {place: self._registers[place] for place in values}
        for place, value in values.items():
            self._registers[place] = value
        _ptrace(_SETREGSET, self._thread, 1, ctypes.addressof(self._vector))
        return originals

    def redirect(self, overlay: Overlay) -> dict[int, int]:
        message = ctypes.c_ulong()
        _ptrace(_GETEVENTMSG, self._thread, data=ctypes.addressof(message))
        kinds, start, values = list(_CALLS)[message.value], "cwd", {}
        with suppress(OSError, RecursionError):  # the call itself will fail, or else the sandbox refuses it
            for index, (kind, argument) in enumerate(zip(kinds, self._arguments, strict=False)):
                if kind in "df":
                    start = "cwd" if (number := ctypes.c_int(argument).value) == _AT_FDCWD else f"fd/{number}"
                path = self._text(argument) if kind not in "df-" and argument else ""
                if kind in "fm" and not path and not overlay.is_private(self._path_of(start)):
                    values[_REGISTERS[0]] = -1  # no descriptor, so a real file keeps its mode and times
                elif path:
                    access = _access_by(self._arguments[index + 1]) if kind == "o" else Access(kind)
                    if place := overlay.place_of("/" if path[0] == "/" else self._path_of(start), path, access):
                        values[_REGISTERS[index]] = self._pushed(place)
        return self.put(values) if values else {}

    def _path_of(self, link: str) -> str:
        return os.readlink(f"/proc/{self._thread}/{link}")

    def _text(self, address: int) -> str:
        with open(f"/proc/{self._thread}/mem", "rb", buffering=0) as memory:
            return os.fsdecode(os.pread(memory.fileno(), _PATH_MAX, address).partition(b"\0")[0])

    def _pushed(self, path: str) -> int:
        """The address of a copy in the unused part of the thread's stack."""
        content = os.fsencode(path)
        content += bytes(8 - len(content) % 8)
        self._stack -= _RED_ZONE + len(content)
        for index, (word,) in enumerate(struct.iter_unpack("L", content)):
            _ptrace(_POKEDATA, self._thread, self._stack + 8 * index, word)
        return int(self._stack)
