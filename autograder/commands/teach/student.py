from typing import Annotated, Any

import typer

from autograder.commands.teach import say
from autograder.core.folder import Course, CourseError
from autograder.core.text import printable


def _decision(text: str, metavar: str | None = None, *names: str) -> Any:
    return typer.Option(*names, help=text, metavar=metavar, rich_help_panel="Decisions")


def student(
    name: Annotated[str, typer.Argument(help="Any of the student's ids, or their name.")],
    excuse: Annotated[
        list[str] | None, _decision("Leave this assignment out of their total.", "NN")
    ] = None,
    score: Annotated[
        list[str] | None, _decision("Set their score, such as 06=15.", "NN=POINTS")
    ] = None,
    resit: Annotated[
        list[str] | None,
        _decision("Their next attempt is not late, and the better score counts.", "NN"),
    ] = None,
    cap: Annotated[
        str | None, _decision("The most that the resit can earn, such as 50%.", "POINTS")
    ] = None,
    same_as: Annotated[str | None, _decision("Join two ids of one student.", "OTHER")] = None,
    reason: Annotated[
        str, _decision("Why. The student reads the reason for a --score.", "TEXT")
    ] = "",
    undo: Annotated[bool, _decision("Take the decision back.", None, "--undo")] = False,
    erase: Annotated[
        bool, typer.Option("--erase", help="Remove the student from the course folder for good.")
    ] = False,
    yes: Annotated[bool, typer.Option("--yes", help="Erase without asking.")] = False,
) -> None:
    """Show one student's term, record a decision about them, or erase them."""
    course = Course.here()
    course.require_solutions("student")
    decides = bool(excuse or score or resit or same_as)
    if erase and decides:
        raise CourseError("Give --erase alone, with no decision.")
    if yes and not erase:
        raise CourseError("--yes is for --erase.")
    if cap is not None and not resit:
        raise CourseError("--cap is for a resit. Give it with --resit NN.")
    if (undo or reason) and not (decides or erase):
        raise CourseError("Name the decision: --excuse, --score, --resit or --same-as.")
    if decides and not (undo or reason.strip()):
        raise CourseError('A decision needs its reason. Add --reason "TEXT".')

    from autograder.reports.student_case import Request, handle_case, handle_erasure
    from autograder.teaching.term.access import open_term

    request = Request(excuse or (), score or (), resit or (), cap, same_as, reason.strip(), undo)
    with open_term(course, say) as term:
        if erase:
            handle_erasure(term, name, lambda question: yes or typer.confirm(printable(question)))
        else:
            handle_case(term, name, request)
