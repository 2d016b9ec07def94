"""Watch a student's process from outside, and end it when it passes a limit."""

import os
import sys
import threading
from collections import deque
from contextlib import suppress
from pathlib import Path

import psutil

from autograder.checking.symptoms import Symptom
from autograder.core.sandbox.limits import MEGABYTE, Limits

TICK = 0.1  # seconds
MOST_THREADS, MOST_FILES = 256, 2000
PATIENCE = 200  # times the limit, for a process that is neither computing nor asleep
IDLE_TICKS = 10
HAS_THREAD_STATES = sys.platform == "linux"  # Windows calls every process running


class Watchdog(threading.Thread):
    """Counts time spent computing or sleeping, but not waiting for a core on a busy machine."""

    def __init__(self, pid: int, scratch: Path, limits: Limits) -> None:
        super().__init__(daemon=True)
        self.process, self.scratch, self.limits = psutil.Process(pid), scratch, limits
        # On Windows, a virtual environment's python.exe runs the interpreter as its child.
        if os.name == "nt":
            self.process = (self.process.children() or [self.process])[0]
        self.most_memory = self.process.memory_info().rss + limits.memory_mb * MEGABYTE
        self.most_bytes = self._disk_use()[1] + limits.files_mb * MEGABYTE
        self.finished = threading.Event()
        self.verdict = Symptom.NONE  # the limit that was passed
        self.is_starved = False  # of CPU time, by a busy machine
        self.used, self.ticks = 0.0, 0
        self.has_children = "processes" in limits.allow
        self.allow(limits.seconds)

    def allow(self, seconds: float) -> None:
        # Ticks and not the clock, which runs on while the machine or the grader is suspended.
        self.deadlines = (self.used + seconds, self.ticks + PATIENCE * seconds / TICK)

    def run(self) -> None:
        with suppress(psutil.Error, OSError):
            computed = deque([self._computed()], maxlen=IDLE_TICKS + 1)
            while not self.finished.wait(TICK):
                computed.append(self._computed())
                self.ticks += 1
                slept = TICK if self._is_asleep(computed) else 0
                self.used += max(computed[-1] - computed[-2], slept)
                self.verdict = self._limit_passed()
                self.is_starved = not self.verdict and self.ticks > self.deadlines[1]
                if self.verdict or self.is_starved:
                    self.kill()
                    return

    def _family(self) -> list[psutil.Process]:
        return [self.process, *(self.process.children(True) if self.has_children else [])]

    def _computed(self) -> float:
        seconds = sum(self.process.cpu_times()[:4])
        for child in self._family()[1:]:
            with suppress(psutil.Error):
                seconds += sum(child.cpu_times()[:4])
        return seconds

    def _is_asleep(self, computed: deque[float]) -> bool:
        """Waiting by its own choice: not for a core or a disk, and not suspended."""
        if not HAS_THREAD_STATES:
            is_idle = len(computed) > IDLE_TICKS and computed[-1] - computed[0] < TICK / 5
            return is_idle and self.process.status() != psutil.STATUS_STOPPED
        for member in self._family():
            for thread in Path(f"/proc/{member.pid}/task").glob("*/stat"):
                with suppress(OSError):  # it has just ended
                    if thread.read_bytes().rpartition(b") ")[2][:1] in (b"R", b"D", b"T", b"t"):
                        return False
        return True

    def kill(self, with_children: bool = True) -> None:
        with suppress(psutil.Error):
            for process in [*(self.process.children(True) if with_children else []), self.process]:
                with suppress(psutil.Error):
                    process.kill()

    def _limit_passed(self) -> Symptom:
        if self.used > self.deadlines[0]:
            return Symptom.TIMEOUT
        memory, threads = self.process.memory_info().rss, self.process.num_threads()
        if memory > self.most_memory or threads > MOST_THREADS:
            return Symptom.OUT_OF_MEMORY
        return Symptom.TOO_MANY_FILES if self.has_too_many_files() else Symptom.NONE

    def has_too_many_files(self) -> bool:
        files, size = self._disk_use()
        return files > MOST_FILES or size > self.most_bytes

    def _disk_use(self) -> tuple[int, int]:
        files, size, folders = 0, 0, [str(self.scratch)]
        while folders and files <= MOST_FILES:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        files, size = files + 1, size + entry.stat(follow_symlinks=False).st_size
                        folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
            except FileNotFoundError:
                continue
            except OSError:  # a folder made unreadable could hide any amount
                return MOST_FILES + 1, size
        return files, size
