"""The files that student code may read: Python, its libraries and the course's data."""

import os
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from autograder.checking.course_folder import PACKAGES

SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", "/dev/urandom", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)
# In any installed copy of the course, which need not be the copy that is running.
WITH_SOLUTIONS = ("autograder", "before_you_fit_files", "helpers/references")


def import_folders() -> list[Path]:
    """Not all of sys.path: an editable install puts a whole course folder there."""
    standard = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    installed = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    return _existing([*standard, *installed, PACKAGES / "helpers"])


def program_folders() -> list[Path]:
    installed = (Path(prefix, "bin") for prefix in (sys.prefix, sys.base_prefix))
    return _existing(["/bin", "/usr/bin", "/usr/libexec", "/usr/include", *installed])


def network_settings() -> list[Path]:
    names = ("hosts", "resolv.conf", "nsswitch.conf", "services", "ssl/certs")
    return _existing(Path("/etc", name) for name in names)


def readable_paths(private: Iterable[str]) -> list[Path]:
    """Folders and files that hold nothing private, though they may lie inside what is."""
    imported = import_folders()
    hidden = _existing([*private, os.path.expanduser("~"), tempfile.gettempdir()])  # noqa: PTH111
    hidden += _existing(root / name for root in [PACKAGES, *imported] for name in WITH_SOLUTIONS)
    prefixes = (Path(sys.prefix), Path(sys.base_prefix))
    shared = [prefix / name for prefix in prefixes for name in ("lib", "share/zoneinfo")]
    roots = _existing([*SYSTEM, *shared, *imported])
    return sorted({path for root in roots for path in _without(root, hidden)})


def _existing(paths: Iterable[str | Path]) -> list[Path]:
    return sorted({Path(path).resolve() for path in paths if os.path.exists(path)})  # noqa: PTH110


def _without(path: Path, hidden: list[Path]) -> Iterator[Path]:
    """Landlock can only allow, so a folder that holds something hidden is allowed in pieces."""
    inside = [secret for secret in hidden if secret.is_relative_to(path)]
    if not inside:
        yield path
    elif path not in inside:
        for child in path.iterdir():
            if not child.is_symlink():  # a rule on a link would open up its target
                yield from _without(child, inside)
