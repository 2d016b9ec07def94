"""Keep a student's code from the solutions and the results, also where there is no Landlock."""

import os
import sys
from dataclasses import replace
from pathlib import Path

from autograder.core.folder import Course
from autograder.core.sandbox.launcher import SandboxError
from autograder.core.sandbox.limits import OPENINGS, Limits
from autograder.core.sandbox.probe import find_openings
from autograder.core.sandbox.process import Denied
from autograder.core.scoring.containment import without_file_rules

NOBODY = 65534


def isolated(root: Path, course: Course, limits: Limits) -> Limits:
    """Limits under which the probe cannot reach the course's files. `root` is /autograder."""
    private = (str(course.root),)
    try:
        found = find_openings(limits, private, course.root / "source")
    except Denied:
        found = {"files"}
    if "files" in found and os.geteuid() == 0:
        (root / "results").mkdir(exist_ok=True)
        helpers = course.root / "helpers"
        _close_all_but(root, [Path(sys.prefix), Path(sys.base_prefix).resolve(), helpers])
        (helpers / "references").chmod(0o700)
        limits = replace(without_file_rules(limits), user_id=NOBODY)
        found = find_openings(limits, private, course.root / "source")
    if "files" in found:
        raise SandboxError(
            "students' code could read the solutions. Use an image in which the autograder runs as "
            "root, such as Gradescope's default image"
        )
    for what in sorted(found):
        print(f"Here, students' code can {OPENINGS[what]}.")
    return limits


def _close_all_but(folder: Path, needed: list[Path]) -> None:
    """Other users can then pass through `folder` to what is needed, and to nothing else."""
    folder.chmod(0o755)
    for path in folder.iterdir():
        if path in needed or path.is_symlink():
            continue
        if any(each.is_relative_to(path) for each in needed):
            _close_all_but(path, needed)
        else:
            path.chmod(path.stat().st_mode & 0o700)
