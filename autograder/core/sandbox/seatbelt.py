"""The sandbox of macOS. It has never been run on a Mac: the probe stops grading if it is wrong.

`sandbox_init` is the call behind both `sandbox-exec` and the nono-py package. `sandbox-exec` would
need rules loose enough for Python to start. nono-py's own rules let code start programs and reach
most system services. Here the libraries are loaded first, and then everything else is refused.
"""

import ctypes
import errno
import json
import os
from collections.abc import Collection
from pathlib import Path

from autograder.core.sandbox.paths import library_paths, opened_paths

READ = "file-read-data file-map-executable"
# Not every sysctl: some show the arguments and the environment of other programs.
ALWAYS = """
(version 1)
(deny default)
(allow file-read-metadata)
(allow file-read-data file-write-data (literal "/dev/null"))
(allow process-info* (target self))
(allow signal (target self))
(allow sysctl-read (sysctl-name-prefix "hw.") (sysctl-name-prefix "machdep.cpu.")
  (sysctl-name-prefix "kern.os") (sysctl-name "kern.hostname") (sysctl-name "kern.version")
  (sysctl-name "kern.usrstack64") (sysctl-name "kern.maxfilesperproc"))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
"""
OPENED = {
    "processes": """
(allow process-fork)
(allow process-exec)
(allow process-info* (target same-sandbox))
(allow signal (target same-sandbox))
(allow ipc-posix-sem)
(allow file-read-data (literal "/"))
""",
    # The one Unix socket is the system's service for looking up host names.
    "network": """
(allow system-socket (socket-domain AF_INET) (socket-domain AF_INET6))
(allow network-outbound (remote ip "*:*") (literal "/private/var/run/mDNSResponder"))
(allow network-bind network-inbound (local ip "*:*"))
""",
}


def profile(scratch: Path, allow: Collection[str], hidden: list[Path]) -> str:
    """The last rule that fits a path decides, so a folder comes before what lies inside it."""
    readable = [*library_paths(), *opened_paths(allow)]
    verdicts = dict.fromkeys(readable, "allow") | dict.fromkeys(hidden, "deny")
    rules = [ALWAYS, *(OPENED.get(what, "") for what in allow)]
    rules += [f"({verdicts[path]} {READ} {_within(path)})" for path in sorted(verdicts)]
    rules.append(f"(allow {READ} file-write* {_within(scratch)})")
    return "\n".join(rules)


def _within(path: Path) -> str:
    return f"(subpath {json.dumps(str(path), ensure_ascii=False)})"


def apply(rules: str) -> None:
    """For this process and all that it starts. It cannot be undone."""
    system, problem = ctypes.CDLL(None), ctypes.c_char_p()
    if system.sandbox_init(os.fsencode(rules), ctypes.c_uint64(0), ctypes.byref(problem)):
        raise PermissionError(errno.EPERM, f"macOS refused the sandbox's rules: {problem.value!r}")
