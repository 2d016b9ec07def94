from pathlib import Path
from typing import Annotated

import typer

from autograder.core.folder import Course, CourseError, write_atomically


def gradescope(
    assignment: Annotated[str, typer.Argument(help="Such as 06_five_exercises, or 06.")],
    output: Annotated[
        Path | None, typer.Option(help="By default grades/ASSIGNMENT/gradescope.zip.")
    ] = None,
) -> None:
    """Write an autograder zip to upload to Gradescope."""
    course = Course.here()
    course.require_solutions("gradescope")
    from autograder.teaching.gradescope.archive import autograder_zip

    assignment = course.assignment_named(assignment)
    output = output or course.grades(assignment) / "gradescope.zip"
    if output.suffix != ".zip":
        raise CourseError(f"--output should name a .zip file, not {output}.")
    write_atomically(output, autograder_zip(course, assignment), mode=0o600)
    typer.echo(
        f"Wrote {output}. It holds the solutions and the secret seed: keep it from students."
    )
