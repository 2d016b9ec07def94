"""The files that student code may read: Python, its libraries and the course's data."""

import os
import sys
import sysconfig
import tempfile
from collections.abc import Collection, Iterable, Iterator
from pathlib import Path

from autograder.checking.course_folder import PACKAGES

SYSTEM = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/usr/share"),
    *("/etc/ld.so.cache", "/etc/localtime", "/etc/mime.types", "/dev/urandom", "/dev/zero"),
    *("/proc/cpuinfo", "/proc/meminfo", "/sys/devices/system/cpu"),
)
# Not all of /System, which holds the users' disk too. Homebrew's Python loads from the Cellar.
MACOS = (
    *("/System/Library", "/System/Volumes/Preboot/Cryptexes", "/Library/Fonts", "/dev/random"),
    *("/var/db/dyld", "/var/db/timezone", "/opt/homebrew/Cellar", "/usr/local/Cellar"),
)
# In any installed copy of the course, which need not be the copy that is running.
WITH_SOLUTIONS = ("autograder", "before_you_fit_files", "helpers/references")


def import_folders() -> list[Path]:
    """Not all of sys.path: an editable install puts a whole course folder there."""
    standard = [sysconfig.get_path(name) for name in ("stdlib", "platstdlib")]
    installed = [path for path in sys.path if path.endswith(("site-packages", "dist-packages"))]
    return _existing([*standard, *installed, PACKAGES / "helpers"])


def opened_paths(allow: Collection[str]) -> list[Path]:
    """What code must be able to read to make use of these values of --allow."""
    programs = _programs() if "processes" in allow else []
    return programs + (_network_settings() if "network" in allow else [])


def _programs() -> list[Path]:
    installed = (Path(prefix, "bin") for prefix in (sys.prefix, sys.base_prefix))
    framework = (Path(sys.base_prefix, name) for name in ("Python", "Resources"))  # on macOS
    system = ("/bin", "/usr/bin", "/usr/libexec", "/usr/include")
    return _existing([*system, *installed, *framework, Path(sys.prefix, "pyvenv.cfg")])


def _network_settings() -> list[Path]:
    names = ("hosts", "resolv.conf", "nsswitch.conf", "services", "ssl/certs", "ssl/cert.pem")
    return _existing(Path("/etc", name) for name in names)


def library_paths() -> list[Path]:
    """They may lie inside a hidden folder, as .venv does, and they may hold one."""
    prefixes = (Path(sys.prefix), Path(sys.base_prefix))
    shared = [prefix / name for prefix in prefixes for name in ("lib", "share/zoneinfo")]
    system = [*SYSTEM, *MACOS] if sys.platform == "darwin" else SYSTEM
    return _existing([*system, *shared, *import_folders()])


def hidden_paths(private: Iterable[str]) -> list[Path]:
    personal = [*private, os.path.expanduser("~"), tempfile.gettempdir()]  # noqa: PTH111
    copies = [root / name for root in [PACKAGES, *import_folders()] for name in WITH_SOLUTIONS]
    return _existing([*personal, *copies])


def readable_paths(hidden: list[Path]) -> list[Path]:
    """Folders and files that hold nothing private."""
    return sorted({path for root in library_paths() for path in _without(root, hidden)})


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
