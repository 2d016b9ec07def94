"""Shut a process in, with what this machine offers, and say what it does not offer."""

import ctypes
import os
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import psutil

from autograder.core.sandbox.limits import MEGABYTE, OPENINGS, Limits
from autograder.core.sandbox.paths import (
    import_folders,
    network_settings,
    program_folders,
    readable_paths,
)
from autograder.core.sandbox.syscalls import build_filter

PR_SET_PDEATHSIG, SIGKILL = 1, 9


@cache
def _landlock_version() -> int:
    try:
        import landlock

        ctypes.set_errno(0)  # the binding takes a stale errno for a failure
        return int(landlock.landlock_abi_version())
    except (ImportError, OSError, ValueError):
        return 0


def has_landlock() -> bool:
    return _landlock_version() > 0


@cache
def has_seccomp() -> bool:
    try:
        import pyseccomp
    except (ImportError, OSError, RuntimeError):  # the last two: no libseccomp
        return False
    return sys.platform == "linux" and pyseccomp.get_api() > 1


def unprotected() -> list[str]:
    """What student code can do on this machine that it should not. Empty on a current Linux."""
    gaps = []
    if not has_landlock():
        gaps.append(f"{OPENINGS['files']} (this needs Landlock, in Linux 5.13 or later)")
    if not has_seccomp():
        gaps.append(
            "use the network, signal your programs and leave processes behind"
            " (this needs Linux with libseccomp)"
        )
    return gaps


class Confinement:
    """Prepared once, before any fork, and entered by each student's process."""

    def __init__(self, private: list[str]) -> None:
        self.readable = readable_paths(private) if has_landlock() else []
        self.files = {path for path in self.readable if not path.is_dir()}
        self.listable = import_folders()
        self.guarded = ["truncation"] if _landlock_version() >= 3 else []
        self.syscalls = build_filter(self.guarded) if has_seccomp() else None

    def enter(self, scratch: Path, limits: Limits) -> None:
        if sys.platform == "linux":
            self._limit_resources(limits)
            ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, SIGKILL)
        if self.readable and "files" not in limits.allow:
            self._limit_files(scratch, limits.allow)
        if self.syscalls:
            (build_filter([*self.guarded, *limits.allow]) if limits.allow else self.syscalls).load()

    def _limit_resources(self, limits: Limits) -> None:
        import resource

        loaded = psutil.Process().memory_info().vms
        for kind, size in {
            resource.RLIMIT_AS: loaded + limits.memory_mb * MEGABYTE,
            resource.RLIMIT_FSIZE: limits.files_mb * MEGABYTE,
            resource.RLIMIT_NOFILE: 256,
            resource.RLIMIT_CORE: 0,
        }.items():
            ceiling = resource.getrlimit(kind)[1]
            allowed = size if ceiling == resource.RLIM_INFINITY else min(size, ceiling)
            resource.setrlimit(kind, (allowed, allowed))

    def _limit_files(self, scratch: Path, allow: Iterable[str]) -> None:
        from landlock import FSAccess, Ruleset

        ctypes.set_errno(0)
        read, browse = FSAccess.READ_FILE, FSAccess.READ_FILE | FSAccess.READ_DIR
        rules = Ruleset()
        rules.allow(*self.files, "/proc/self/maps", rules=read)  # threadpoolctl reads the maps
        rules.allow(*(path for path in self.readable if path not in self.files), rules=browse)
        rules.allow(*self.listable, rules=FSAccess.READ_DIR)
        rules.allow(os.devnull, rules=read | FSAccess.WRITE_FILE)
        rules.allow(scratch)
        if "network" in allow:
            for path in network_settings():
                rules.allow(path, rules=browse if path.is_dir() else read)
        if "processes" in allow:
            rules.allow(*program_folders(), rules=browse)
            rules.allow("/", rules=FSAccess.EXECUTE)  # which works only on what can be read
            rules.allow(*filter(Path.exists, [Path(sys.prefix, "pyvenv.cfg")]), rules=read)
            rules.allow("/dev/shm")  # multiprocessing keeps its locks there
        rules.apply()
