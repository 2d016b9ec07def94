"""The zip that an instructor uploads to Gradescope."""

import glob
import json
import sys
import tomllib
from dataclasses import asdict
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from autograder.core.folder import Course, CourseError, course_files
from autograder.core.scoring.chosen_limits import limits_for
from autograder.core.scoring.master import load_master
from autograder.core.scoring.settings import nbgrader_config
from autograder.core.zips import zipped


def _requirements(course: Course) -> str:
    """The versions in use here, so that Gradescope gives the grades that this machine would."""
    project = tomllib.loads((course.root / "pyproject.toml").read_text(encoding="utf-8"))
    lines = []
    for line in project["project"]["dependencies"]:
        name = Requirement(line).name
        try:
            lines.append(f"{name}=={metadata.version(name)}")
        except metadata.PackageNotFoundError:  # needed on Linux only
            lines.append(line)
    return "\n".join(lines) + "\n"


def autograder_zip(course: Course, assignment: str) -> bytes:
    name = glob.escape(assignment)
    needed = ["autograder", "helpers", "course.py", "nbgrader_config.py"]
    needed += [f"source/{name}", f"release/{name}", "autotests.yml"]
    master = load_master(course, assignment)
    for exercise in {check.exercise for check in master.checks}:  # it may be another week's
        homes = course.exercises.glob(f"*/{exercise}.py")
        needed += [f"source/{glob.escape(file.parent.name)}" for file in homes]
    framing = nbgrader_config(course).IncludeHeaderFooter
    for_exams = course_files(["autograder/questions"])
    files = {place: path for place, path in course_files(needed).items() if place not in for_exams}
    for notebook in filter(None, map(framing.get, ("header", "footer"))):
        if not (path := (course.root / notebook).resolve()).is_relative_to(course.root):
            raise CourseError(
                f"{notebook} is outside the course folder. Move it inside, and run again."
            )
        files[path.relative_to(course.root)] = path
    entries = {f"course/{place.as_posix()}": path.read_bytes() for place, path in files.items()}
    limits = limits_for(course, master)
    entries |= {
        "course/.course-seed": f"{course.secret_seed()}\n".encode(),
        "assignment": assignment.encode(),
        "limits.json": json.dumps(asdict(limits)).encode(),
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}".encode(),
        "requirements.txt": _requirements(course).encode(),
    }
    scripts = ["setup.sh", "run_autograder"]
    entries |= {s: Path(__file__).with_name(s).read_text("utf-8").encode() for s in scripts}
    return zipped(entries, executable=scripts)
