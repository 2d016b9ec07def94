import subprocess
import sys
from typing import Annotated

import typer

from autograder.core.folder import Course, CourseError


def benchmark(
    context: typer.Context,
    name: Annotated[str, typer.Argument(help="A script in benchmarks/, such as mutants.")],
) -> None:
    """Run a measurement from benchmarks/. Other words go to that script."""
    course = Course.here()
    course.require_solutions("benchmark")
    scripts = {path.stem: path for path in sorted(course.root.glob("benchmarks/*.py"))}
    if name not in scripts:
        raise CourseError(f"There is no benchmark {name}. Choose from {', '.join(scripts)}.")
    raise typer.Exit(
        subprocess.call([sys.executable, scripts[name], *context.args], cwd=course.root)
    )
