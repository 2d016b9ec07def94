from pathlib import Path
from typing import Annotated

import typer

from autograder.core.folder import Course, CourseError


def marks(
    assignment: Annotated[str, typer.Argument(help="Such as 06_five_exercises, or 06.")],
    # What a shell makes of `--import *.json`.
    more_files: Annotated[list[Path] | None, typer.Argument(hidden=True, metavar="")] = None,
    markers: Annotated[
        int | None, typer.Option(min=1, help="How many pages to make.", show_default="1")
    ] = None,
    files: Annotated[
        list[Path] | None,
        typer.Option(
            "--import",
            metavar="FILE",
            help="What the pages saved, or a table of student, mark and comment. One or several.",
        ),
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Let imported marks replace earlier ones.")
    ] = False,
) -> None:
    """Share written answers out as marking pages, or import the marks."""
    course = Course.here()
    course.require_solutions("marks")
    name = course.assignment_named(assignment)
    if (more_files or replace) and not files:
        raise CourseError("To read marks from a file, give it with --import.")
    if markers and files:
        raise CourseError("--markers makes pages and --import reads marks: give one at a time.")

    from autograder.core.text import printable
    from autograder.reports.marking.mark_import import import_marks
    from autograder.reports.marking.marker_pages import share_out

    if files:
        outcome = import_marks(course, name, files + (more_files or []), replace)
        lines, has_failed = outcome.lines(), bool(outcome.refused or outcome.clashes)
    else:
        lines, has_failed = share_out(course, name, markers or 1), False
    typer.echo("\n".join(map(printable, lines)))
    raise typer.Exit(int(has_failed))
