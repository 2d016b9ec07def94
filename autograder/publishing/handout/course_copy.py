"""Lay a copy of the course out in a new folder."""

from pathlib import Path

from autograder.core.folder import CourseError, course_files, write_atomically
from autograder.publishing.handout.contents import EVERY_WEEK, handout_files
from autograder.publishing.handout.manifest import MANIFEST, manifest_of

FOR_INSTRUCTORS = [
    *EVERY_WEEK, "README.md", "autograder", "benchmarks", "docs", "notebooks", "release",
    "scripts", "source", "tests",
]  # fmt: skip


def lay_out(destination: Path, for_students: bool) -> None:
    if for_students:
        files = handout_files()
        files[MANIFEST] = manifest_of(files)
    else:
        files = {place: path.read_bytes() for place, path in course_files(FOR_INSTRUCTORS).items()}
    require_room(destination, {place.parts[0] for place in files})
    for place, content in files.items():
        write_atomically(destination / place, content)


def require_room(destination: Path, names: set[str]) -> None:
    nearest = next(folder for folder in (destination, *destination.parents) if folder.exists())
    if not nearest.is_dir():
        raise CourseError(f"{nearest} is a file. Name a new or empty folder.")
    if taken := sorted(name for name in names if (destination / name).exists()):
        raise CourseError(
            f"{destination} already holds {', '.join(taken)}, so nothing was written. "
            "Name a new or empty folder."
        )
