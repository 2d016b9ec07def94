from pathlib import Path
from typing import Annotated, Any

import typer

from autograder.commands.teach import say
from autograder.core.folder import Course, CourseError


def _of_totals(text: str, metavar: str, **limits: Any) -> Any:
    return typer.Option(help=text, metavar=metavar, rich_help_panel="Totals, with all", **limits)


def export(
    assignment: Annotated[
        str, typer.Argument(help="Such as 06_five_exercises, or 06; or all, for the term's totals.")
    ],
    into: Annotated[
        Path | None,
        typer.Option(
            metavar="GRADEBOOK", help="The file that your LMS exported, to make the upload from."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="By default grades/ASSIGNMENT/upload.csv.")
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(
            metavar="TITLE",
            help='The column to fill in, if its title does not tell. With all: "06=Lab 6".',
        ),
    ] = None,
    scale: Annotated[
        bool, typer.Option("--scale", help="Convert the scores to the column's maximum.")
    ] = False,
    missing_as_zero: Annotated[
        bool,
        typer.Option("--missing-as-zero", help="In uploads and totals, 0 for work not handed in."),
    ] = False,
    weight: Annotated[
        list[str] | None,
        _of_totals("Weigh percentages, not points: 11=2 counts double. May be repeated.", "NN=W"),
    ] = None,
    drop_lowest: Annotated[int, _of_totals("Drop each student's N lowest.", "N", min=0)] = 0,
) -> None:
    """Write the grades and feedback, hand marks included, as files to upload to your LMS."""
    course = Course.here()
    course.require_solutions("export")
    is_term = assignment.lower() == "all"
    if into is None and (column or scale):
        raise CourseError("--column and --scale need a gradebook: give it with --into.")
    if not is_term and (weight or drop_lowest):
        raise CourseError("--weight and --drop-lowest are for totals: give all as the assignment.")
    if missing_as_zero and not (is_term or into):
        raise CourseError("--missing-as-zero is for an upload (--into) or for the totals (all).")

    from autograder.reports.exports import Export
    from autograder.teaching.term.access import open_term

    name = "" if is_term else course.assignment_named(assignment)
    with open_term(course, say) as term:
        files = Export(term, into, output, column or (), scale, missing_as_zero)
        say(*(files.assignment(name) if name else files.whole_term(weight or (), drop_lowest)))
