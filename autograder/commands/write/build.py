from typing import Annotated

import typer

from autograder.core.folder import COURSE, Course, CourseError


def build(
    names: Annotated[
        list[str] | None, typer.Argument(help="Only these lessons and assignments, such as 03.")
    ] = None,
    check: Annotated[
        bool, typer.Option("--check", help="Write nothing; fail if a built file is stale.")
    ] = False,
    force: Annotated[
        bool, typer.Option("--force", help="Rebuild current files too, and discard hand edits.")
    ] = False,
) -> None:
    """Turn the text and exercise files into notebooks and reference outputs."""
    course = Course.here()
    course.require_solutions("build")
    from autograder.publishing.builder.plan import edited_by_hand, listed, require_current, targets

    chosen = targets(course, names or ())
    if check:
        require_current(course, chosen)
    elif not force and (edited := edited_by_hand(chosen)):
        raise CourseError(
            f"Nothing was built, because of edits made by hand in {listed(course, edited)}. "
            "Move them to the text or exercise file, then delete the notebook or run "
            f"`{COURSE} build --force`."
        )
    else:
        for target in chosen:
            if force or not target.is_current():
                target.build()
                typer.echo(f"Built {listed(course, target.outputs)}")
    typer.echo("The built files are current.")
