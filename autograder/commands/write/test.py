import os
import subprocess
import sys
from importlib.util import find_spec

import typer

from autograder.core.folder import Course, CourseError

PROCESSES = min((os.cpu_count() or 1) + 1, 6)  # one more than the cores, since many tests wait
# A file's tests stay in one process, where they share its fixtures.
IN_PARALLEL = [f"-n={PROCESSES}", "--dist=loadfile", "--no-loadscope-reorder"]


def test(context: typer.Context) -> None:
    """Run the quick tests, or all with COURSE_TEST_ALL=1. Other flags go to pytest."""
    course = Course.here()
    course.require_solutions("test")
    if not find_spec("pytest"):
        raise CourseError(
            "The test tools are not installed. In the course folder, run "
            f'`{sys.executable} -m pip install -e ".[test]"`.'
        )
    # Tests that are asked for by name are few. They run in one process, slow or not.
    is_chosen = any(word.startswith(("-k", "tests")) for word in context.args)
    flags = [] if is_chosen else list(IN_PARALLEL)
    if not is_chosen and not os.environ.get("COURSE_TEST_ALL"):
        flags += ["-m", "not slow"]
    command = [sys.executable, "-m", "pytest", *flags, *context.args]
    raise typer.Exit(subprocess.call(command, cwd=course.root))
