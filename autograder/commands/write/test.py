import subprocess
import sys

import typer

from autograder.core.folder import COURSE, Course, CourseError


def test(context: typer.Context) -> None:
    """Run the project's tests. Other flags go to pytest."""
    course = Course.here()
    if not (course.root / "tests").is_dir():
        raise CourseError(
            f"This copy of the course has no tests; `{COURSE} check` checks your work."
        )
    # A file's tests stay in one process, where they share its fixtures.
    pytest = [sys.executable, "-m", "pytest", "-n=auto", "--maxprocesses=6", "--dist=loadfile"]
    raise typer.Exit(subprocess.call([*pytest, *context.args], cwd=course.root))
