from pathlib import Path
from typing import Annotated

import typer

from autograder.commands.teach import say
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
        bool, typer.Option("--replace", help="Let these marks replace another person's.")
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

    from autograder.reports.marker_pages import share_out
    from autograder.reports.refresh import refresh
    from autograder.teaching.marking.mark_import import import_marks
    from autograder.teaching.term.access import open_term

    with open_term(course, say) as term:
        if not files:
            term.require_graded(name)
            say(*share_out(course, refresh(term, name), markers or 1))
            return
        outcome = import_marks(term, name, files + (more_files or []), replace)
        term.record.save()
        say(*outcome.lines())
        awaiting = sum(len(record.awaiting) for record in refresh(term, name).grades.records)
        say(f"Answers that still await a mark: {awaiting}. The tables and pages are up to date.")
    if outcome.refused or outcome.clashes:
        raise typer.Exit(1)
