"""Shut a process in with what this computer offers. The probe finds out whether that worked."""

import ctypes
import os
import sys
from collections.abc import Collection
from functools import cache
from pathlib import Path

import psutil

from autograder.core.sandbox import seatbelt
from autograder.core.sandbox.limits import MEGABYTE, OPENINGS, Limits
from autograder.core.sandbox.paths import hidden_paths, import_folders, opened_paths, readable_paths
from autograder.core.sandbox.syscalls import build_filter

PR_SET_PDEATHSIG, SIGKILL = 1, 9
GUARDS_TRUNCATION, GUARDS_SIGNALS = 3, 6  # the versions of Landlock in Linux 6.2 and 6.12
SCOPE_SIGNAL = 2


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


def risks(allow: Collection[str]) -> list[str]:
    """All that these values of --allow let students' code do on this computer, as sentences."""
    lines = []
    for what in filter(allow.__contains__, OPENINGS):
        lines.append(f"With --allow {what}, students' code can {OPENINGS[what]}.")
        if also := _side_effects(what):
            lines[-1] += f" On this computer, it can then also {' and '.join(also)}."
    return lines


def _side_effects(what: str) -> list[str]:
    if sys.platform != "linux":
        return []
    if what == "network" and not has_seccomp():
        return ["use local services such as D-Bus and Docker, which can act with all your rights"]
    if what != "processes":
        return []
    effects = ["use the shared memory in /dev/shm"]
    if _landlock_version() < GUARDS_SIGNALS:
        effects.append("stop your other programs")
    if not has_seccomp():
        effects.append("change the permissions of your files")
    return effects


class Confinement:
    """Prepared once, before any fork, and entered by each student's process."""

    def __init__(self, private: list[str]) -> None:
        self.hidden = hidden_paths(private)
        self.readable = readable_paths(self.hidden) if has_landlock() else []
        self.files = {path for path in self.readable if not path.is_dir()}
        self.listable = import_folders()
        self.guarded = ["truncation"] if _landlock_version() >= GUARDS_TRUNCATION else []
        self.syscalls = build_filter(self.guarded) if has_seccomp() else None

    def enter(self, scratch: Path, limits: Limits) -> None:
        if sys.platform == "linux":
            self._enter_on_linux(scratch, limits)
        elif sys.platform == "darwin" and "files" not in limits.allow:
            seatbelt.apply(seatbelt.profile(scratch, limits.allow, self.hidden))

    def _enter_on_linux(self, scratch: Path, limits: Limits) -> None:
        self._limit_resources(limits)
        if limits.user_id is not None:
            _become(limits.user_id, scratch)
        ctypes.CDLL(None).prctl(PR_SET_PDEATHSIG, SIGKILL)  # a change of user would clear this
        if "processes" in limits.allow and _landlock_version() >= GUARDS_SIGNALS:
            _keep_signals_inside()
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

    def _limit_files(self, scratch: Path, allow: Collection[str]) -> None:
        from landlock import FSAccess, Ruleset

        ctypes.set_errno(0)
        read, browse = FSAccess.READ_FILE, FSAccess.READ_FILE | FSAccess.READ_DIR
        rules = Ruleset()
        rules.allow(*self.files, "/proc/self/maps", rules=read)  # threadpoolctl reads the maps
        rules.allow(*(path for path in self.readable if path not in self.files), rules=browse)
        rules.allow(*self.listable, rules=FSAccess.READ_DIR)
        rules.allow(os.devnull, rules=read | FSAccess.WRITE_FILE)
        rules.allow(scratch)
        for path in opened_paths(allow):
            rules.allow(path, rules=browse if path.is_dir() else read)
        if "processes" in allow:
            rules.allow("/", rules=FSAccess.EXECUTE)  # which works only on what can be read
            # multiprocessing keeps its locks there. Other programs' files cannot be listed.
            locks = FSAccess.all_file() | FSAccess.MAKE_REG | FSAccess.REMOVE_FILE
            rules.allow("/dev/shm", rules=locks)
        rules.apply()


def _become(user_id: int, scratch: Path) -> None:
    for path in [scratch, *scratch.rglob("*")]:
        os.chown(path, user_id, user_id)
    os.setgroups([])
    os.setgid(user_id)
    os.setuid(user_id)


def _keep_signals_inside() -> None:
    """The process can then signal only itself and what it starts."""
    from landlock import FSAccess, Ruleset, plumbing

    class _WithScopes(plumbing.RulesetAttr):  # the binding knows only the first field
        _fields_ = [("handled_access_net", ctypes.c_uint64), ("scoped", ctypes.c_uint64)]

    ctypes.set_errno(0)
    # Every layer of Landlock forbids moving a file to another folder, unless it has a rule for it.
    rules, wanted = Ruleset(FSAccess.REFER), _WithScopes(FSAccess.REFER, 0, SCOPE_SIGNAL)
    scoped = plumbing.get_create_ruleset()(ctypes.byref(wanted), ctypes.sizeof(wanted), 0)
    os.dup2(scoped, rules._fd, inheritable=False)
    os.close(scoped)
    rules.allow("/")
    rules.apply()
