"""The zip that an instructor uploads to Gradescope."""

import glob
import sys
import tomllib
from importlib import metadata
from pathlib import Path

from packaging.requirements import Requirement

from autograder.core.folder import Course, CourseError, course_files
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
    needed += [f"source/{name}", f"release/{name}", f"grades/{name}/limits.json", "autotests.yml"]
    framing = nbgrader_config(course).IncludeHeaderFooter
    files = course_files(needed)
    for notebook in filter(None, map(framing.get, ("header", "footer"))):
        if not (path := (course.root / notebook).resolve()).is_relative_to(course.root):
            raise CourseError(f"{notebook} has to lie in the course folder to go into the zip.")
        files[path.relative_to(course.root)] = path
    entries = {f"course/{place.as_posix()}": path.read_bytes() for place, path in files.items()}
    entries |= {
        "course/.course-seed": f"{course.secret_seed()}\n".encode(),
        "assignment": assignment.encode(),
        "python-version": f"{sys.version_info.major}.{sys.version_info.minor}".encode(),
        "requirements.txt": _requirements(course).encode(),
    }
    scripts = ["setup.sh", "run_autograder"]
    entries |= {s: Path(__file__).with_name(s).read_text("utf-8").encode() for s in scripts}
    return zipped(entries, executable=scripts)
