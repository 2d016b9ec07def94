from typing import Annotated

import typer

from autograder.core.folder import Course
from autograder.core.sandbox.launcher import warm_up


def check(
    notebooks: Annotated[
        list[str] | None,
        typer.Argument(help="Notebook files, or assignments such as 03. By default, all of them."),
    ] = None,
    timeout: Annotated[
        int | None,
        typer.Option(min=1, help="Seconds that one cell may take.", show_default="the grader's"),
    ] = None,
    allow: Annotated[
        list[str] | None,
        typer.Option(metavar="WHAT", help="What your instructor lets code use, such as processes."),
    ] = None,
) -> None:
    """Score your notebooks as the grader will. The exit code is 1 if a check fails."""
    course = Course.here()
    warm_up((str(course.root),), libraries=())

    from autograder.core.scoring.chosen_limits import allowances
    from autograder.learner.progress import check_and_show

    passes = check_and_show(course, notebooks or [], seconds=timeout, allow=allowances(allow))
    raise typer.Exit(0 if passes else 1)
