"""Find the course folder that a notebook or a command is run in."""

import os
from pathlib import Path

# What to type in this install: the launcher sets it, since it puts no `course` on the path.
COURSE = os.environ.get("COURSE_COMMAND", "course")
PACKAGES = Path(__file__).resolve().parents[2]  # holds autograder/ and helpers/
PORTABLE_RUNTIME = "helpers/portable.py"  # only the copy that a portable notebook unpacks has it


def find_course_folder() -> Path | None:
    here = Path.cwd()
    for folder in (here, *here.parents):
        if (folder / "course.py").is_file() and (folder / "helpers" / "references").is_dir():
            return folder
    return None


def course_or_package_folder() -> Path:
    """The course we are in wins: its instructor may have added or corrected an exercise.

    A portable notebook keeps to what it brought, wherever it is opened.
    """
    is_portable = (PACKAGES / PORTABLE_RUNTIME).exists()
    return (None if is_portable else find_course_folder()) or PACKAGES
