"""Start a process for student code: a fork of a zygote on Linux, a new interpreter elsewhere."""

import os
import socket
import subprocess
import sys
import threading
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import IO, Any, NamedTuple

from autograder.core.folder import CourseError
from autograder.core.sandbox.libraries import Library

CAN_FORK = sys.platform == "linux"  # macOS's system libraries do not survive a fork
# Only what Python needs to start and to find its packages.
PASSED_ON = (
    *("HOME", "LD_LIBRARY_PATH", "MPLCONFIGDIR", "PATH", "PYTHONHOME", "PYTHONPATH", "TMPDIR"),
    *("APPDATA", "LOCALAPPDATA", "SYSTEMROOT", "TEMP", "USERPROFILE", "WINDIR"),
)
SETTINGS = {
    "JOBLIB_MULTIPROCESSING": "0",  # so that n_jobs=-1 works where no process can start
    "LOKY_MAX_CPU_COUNT": "1",
    "MALLOC_ARENA_MAX": "1",  # a thread's own arena would count against the memory limit
    "MKL_NUM_THREADS": "1",
    "MPLBACKEND": "agg",
    "NBGRADER_EXECUTION": "autograde",
    "OMP_NUM_THREADS": "1",
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "PYTHONUTF8": "1",
}
# The collector would only slow the imports down, and unloading them would take as long again.
START = (
    "import gc, os, sys; gc.disable(); from autograder.core.sandbox.zygote import main; "
    "main(*sys.argv[1:]); os._exit(0)"
)


class SandboxError(CourseError):
    """The machinery failed, through no fault of a student's."""

    def __str__(self) -> str:
        return f"Grading stopped, because {self.args[0]}."


class Child(NamedTuple):
    pid: int
    requests: IO[bytes]
    replies: IO[bytes]

    def close(self) -> None:
        self.replies.close()
        with suppress(OSError):  # a request that a dead process never read
            self.requests.close()


def _python(control: str, private: tuple[str, ...], **options: Any) -> subprocess.Popen[bytes]:
    return subprocess.Popen(
        [sys.executable, "-P", "-c", START, control, *private],
        env={name: os.environ[name] for name in PASSED_ON if name in os.environ} | SETTINGS,
        cwd=Path(sys.executable).anchor,
        start_new_session=True,
        **options,
    )


class Zygote:
    """Loads the libraries. It and its copies end when the grader and its workers have."""

    def __init__(self, private: tuple[str, ...]) -> None:
        self.control, theirs = socket.socketpair()
        with theirs:
            streams = {"stdin": subprocess.DEVNULL, "stdout": subprocess.DEVNULL}
            number = theirs.fileno()
            self.process = _python(str(number), private, pass_fds=[number], **streams)
        self.libraries: set[Library] = set()

    def load(self, library: Library) -> None:
        self.libraries.add(library)
        with suppress(ConnectionError):  # the next fork reports it
            self.control.sendall(library.value)


class Forker:
    """A copy of the zygote, which serves one child at a time."""

    def __init__(self, zygote: Zygote) -> None:
        self.control, theirs = socket.socketpair()
        self.is_alive = True
        with theirs, suppress(ConnectionError):
            socket.send_fds(zygote.control, [b"."], [theirs.fileno()])

    @contextmanager
    def fork(self) -> Iterator[Child]:
        (incoming, requests), (replies, outgoing) = os.pipe(), os.pipe()
        pid = 0
        with suppress(ConnectionError):
            socket.send_fds(self.control, [b"."], [incoming, outgoing])
            pid = int.from_bytes(self.control.recv(4, socket.MSG_WAITALL))
        os.close(incoming)
        os.close(outgoing)
        child = Child(pid, os.fdopen(requests, "wb"), os.fdopen(replies, "rb"))
        try:
            if not pid:
                raise SandboxError("the process that loads the libraries has ended. Run again")
            yield child
        finally:
            child.close()
            self.is_alive = False
            with suppress(ConnectionError):
                self.control.sendall(b".")
                self.is_alive = bool(self.control.recv(1))


_zygotes: dict[tuple[str, ...], Zygote] = {}
_idle: defaultdict[tuple[str, ...], list[Forker]] = defaultdict(list)
_starting = threading.Lock()
if CAN_FORK:  # a forked worker shares the zygote, and must not share a forker
    os.register_at_fork(after_in_child=_idle.clear)


def warm_up(private: tuple[str, ...], libraries: Iterable[Library] = Library) -> None:
    """Begin loading the basic libraries and these now, while the caller does something else."""
    if not CAN_FORK:
        return
    with _starting:
        if private not in _zygotes:
            _zygotes[private] = Zygote(private)
        for library in libraries:
            if library not in _zygotes[private].libraries:
                _zygotes[private].load(library)
                _idle[private].clear()  # they were forked without it


@contextmanager
def _forked(private: tuple[str, ...]) -> Iterator[Child]:
    try:
        forker = _idle[private].pop()
    except IndexError:
        if private not in _zygotes:
            warm_up(private)
        forker = Forker(_zygotes[private])
    try:
        with forker.fork() as child:
            yield child
    finally:
        if forker.is_alive:
            _idle[private].append(forker)
        else:
            _zygotes.pop(private, None)


@contextmanager
def _fresh(private: tuple[str, ...]) -> Iterator[Child]:
    process = _python("-", private, stdin=subprocess.PIPE, stdout=subprocess.PIPE)
    assert process.stdin and process.stdout
    child = Child(process.pid, process.stdin, process.stdout)
    try:
        yield child
    finally:
        process.kill()
        process.wait()
        child.close()


def launch(private: tuple[str, ...]) -> AbstractContextManager[Child]:
    """`private` lists folders to keep out of reach even if they lie among the libraries."""
    return _forked(private) if CAN_FORK else _fresh(private)
