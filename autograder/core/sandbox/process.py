"""The grader's end of one contained process. All that comes back from it is untrusted."""

import errno
import json
import re
import shutil
import tempfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import asdict
from pathlib import Path

from autograder.checking.symptoms import Symptom
from autograder.core.sandbox.confinement import has_seccomp
from autograder.core.sandbox.launcher import Child, SandboxError, launch
from autograder.core.sandbox.limits import MEGABYTE, Limits
from autograder.core.sandbox.requests import Enter, Reply, Request, RunCode
from autograder.core.sandbox.watchdog import Watchdog

LONGEST_REPLY = 16 * MEGABYTE
DISK_FULL = re.compile("No space left|not enough space|quota exceeded|disk is full")
BAD_NAME = {
    *(errno.ENAMETOOLONG, errno.EINVAL, errno.EILSEQ, errno.ENOENT),
    *(errno.EEXIST, errno.ENOTDIR, errno.EISDIR),
}


class Stopped(Exception):
    """The process is of no more use."""

    def __init__(self, symptom: Symptom, step: int | None = None) -> None:
        super().__init__(symptom)
        self.symptom = symptom
        self.step = step  # the last statement of the cell that had begun

    def what_ran(self, request: RunCode) -> list[RunCode]:
        """The request as far as it got, if that is anywhere."""
        shortened, step = request.copy(), self.step or 0
        shortened["stop_at"] = min(step, request["stop_at"] - 1) if "stop_at" in request else step
        return [shortened] if shortened["stop_at"] > 0 else []


class Denied(SandboxError):
    """The rules for files do not work here: they refuse what the process was meant to reach."""


class Process:
    def __init__(self, child: Child, watchdog: Watchdog) -> None:
        self.child, self.watchdog = child, watchdog

    def ask(self, request: Request, seconds: float) -> Reply:
        self.watchdog.allow(seconds)
        reply, step = _exchange(self.child, request)
        self.watchdog.allow(float("inf"))
        self._require_room(reply)
        if self.watchdog.is_starved:
            raise SandboxError("this computer is too busy. Close other programs, and run again")
        # After a MemoryError, what it hoarded would starve the next exercise.
        if reply is None or reply.get("error") == "MemoryError":
            cause = Symptom.OUT_OF_MEMORY if reply else self.watchdog.verdict
            raise Stopped(cause or Symptom.CRASH, step)
        return reply

    def _require_room(self, reply: Reply | None) -> None:
        """A student's word for it is not enough: the disk must be short of what they may use."""
        scratch, limit = self.watchdog.scratch, self.watchdog.limits.files_mb * MEGABYTE
        free = shutil.disk_usage(scratch.parent).free
        is_reported = free < limit and DISK_FULL.search(json.dumps(reply))
        if (is_reported or not free) and not self.watchdog.has_too_many_files():
            raise _no_room("No space left on device")


def _no_room(cause: str | None) -> SandboxError:
    return SandboxError(
        f"a notebook's files cannot be written in {tempfile.gettempdir()} ({cause}). Make room "
        "there, or set TMPDIR to another folder"
    )


def _exchange(child: Child, request: Request) -> tuple[Reply | None, int | None]:
    """The reply, and the last step that was reported before it."""
    step, sent = None, {name: value for name, value in request.items() if name != "seconds"}
    try:
        child.requests.write(json.dumps(sent).encode() + b"\n")
        child.requests.flush()
        while type(reply := json.loads(child.replies.readline(LONGEST_REPLY))) is int:
            step = reply
    except (OSError, ValueError, RecursionError):
        reply = None
    return reply if isinstance(reply, dict) else None, step


@contextmanager
def contained_process(
    files: Mapping[str, bytes], limits: Limits, private: tuple[str, ...]
) -> Iterator[Process]:
    """A new process, shut in a new scratch folder that holds `files`."""
    try:
        folder = tempfile.TemporaryDirectory(prefix="course-grade-", ignore_cleanup_errors=True)
    except OSError as error:
        raise _no_room(error.strerror) from None
    scratch = Path(folder.name).resolve()
    try:
        _lay_out(files, scratch)
        with launch(private) as child:
            settings = Enter(do="enter", scratch=str(scratch), limits=asdict(limits))
            entered = _exchange(child, settings)[0] or {"error": "it ended at once"}
            if entered.get("denied"):
                raise Denied(f"the sandbox does not work here: {entered['error']}")
            if entered["error"]:
                raise SandboxError(f"the sandbox could not be started: {entered['error']}")
            watchdog = Watchdog(child.pid, scratch, limits)
            watchdog.start()
            try:
                yield Process(child, watchdog)
            finally:
                watchdog.finished.set()
                watchdog.kill(with_children=watchdog.has_children or not has_seccomp())
                watchdog.join()  # the grader may fork next, which is safe only with one thread
    finally:
        with suppress(RecursionError):  # folders nested beyond what Python can remove
            folder.cleanup()


def _lay_out(files: Mapping[str, bytes], scratch: Path) -> None:
    for name, content in files.items():
        try:
            path = (scratch / name).resolve()
            if path.is_relative_to(scratch):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
        except (OSError, ValueError) as error:
            if isinstance(error, OSError) and error.errno not in BAD_NAME:
                raise _no_room(error.strerror) from None
