from pathlib import Path
from typing import Annotated

import typer

from autograder.core.folder import COURSE, Course, CourseError, write_atomically


def gradescope(
    assignment: Annotated[str, typer.Argument(help="Such as 06_five_exercises, or 06.")],
    output: Annotated[
        Path | None, typer.Option(help="By default grades/ASSIGNMENT/gradescope.zip.")
    ] = None,
) -> None:
    """Write an autograder zip to upload to Gradescope."""
    course = Course.here()
    course.require_solutions("gradescope")
    from autograder.core.sandbox.limits import OPENINGS, flags
    from autograder.core.scoring.chosen_limits import limits_for
    from autograder.core.scoring.master import load_master
    from autograder.teaching.gradescope.archive import autograder_zip

    assignment = course.assignment_named(assignment)
    output = output or course.grades(assignment) / "gradescope.zip"
    if output.suffix != ".zip":
        raise CourseError(f"--output should name a .zip file, not {output}.")
    write_atomically(output, autograder_zip(course, assignment), mode=0o600)
    typer.echo(f"Wrote {output}. Upload it to Gradescope as the assignment's autograder.")
    typer.echo("Keep it away from students: it contains the solutions and the hidden tests.")
    allow = limits_for(course, load_master(course, assignment)).allow
    if allow and not OPENINGS.keys() <= set(allow):
        typer.echo(
            f"It uses {flags(allow)}, as your own grading of this assignment does. To remove that, "
            f"run `{COURSE} grade {assignment} --allow none`, and write the zip again."
        )
