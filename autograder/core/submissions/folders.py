"""The files in an assignment's folder, and in a student's."""

import os
import stat
from fnmatch import fnmatch
from pathlib import Path

from traitlets.config import Config

from autograder.core.folder import is_litter

MOST_FILES = 500
Files = dict[str, bytes | None]  # by path; None for a file, or a "folder/", that cannot be opened


def assignment_files(folder: Path, config: Config) -> dict[str, Path]:
    """By their paths in `folder`, less those that nbgrader is told to ignore."""
    ignored, files = config.CourseDirectory.get("ignore", ["*.pyc", "feedback"]), {}
    for path in sorted(folder.rglob("*")):
        parts = path.relative_to(folder).parts
        is_ignored = any(is_litter(p) or any(fnmatch(p, name) for name in ignored) for p in parts)
        if path.is_file() and not is_ignored:
            files["/".join(parts)] = path
    return files


def read_folder(folder: Path, files_mb: int, notebook_mb: int) -> Files:
    """Notebooks first, up to `files_mb` in all. Links are left out: one could lead to source/."""
    paths, closed = [], list[OSError]()
    for parent, folders, names in os.walk(folder, onerror=closed.append):
        folders[:] = [name for name in folders if not is_litter(name) and name != "feedback"]
        paths += [Path(parent, name) for name in names if not is_litter(name)]
    paths.sort(key=lambda path: (path.suffix != ".ipynb", len(path.parts), path))
    files: Files = {f"{Path(e.filename).relative_to(folder).as_posix()}/": None for e in closed}
    room, most = files_mb * 2**20, notebook_mb * 2**20
    for path in paths[:MOST_FILES]:
        name = path.relative_to(folder).as_posix()
        try:
            status = path.lstat()
            if stat.S_ISREG(status.st_mode) and name != "timestamp.txt" and room > 0:
                size = min(status.st_size, most + 1)  # one more, so that the excess is noticed
                with path.open("rb") as file:
                    files[name] = file.read(size)
                room -= size
        except OSError:
            files[name] = None
    return files
