from pathlib import Path
from typing import Annotated

import typer

from autograder.core.folder import Course


def release(
    to: Annotated[
        Path, typer.Option(metavar="DIR", help="The handout, or a folder for a new one.")
    ],
    weeks: Annotated[
        list[str] | None,
        typer.Argument(help="Weeks to add, such as 00 01. Without any, it only updates."),
    ] = None,
) -> None:
    """Make or update the students' copy of the course, which has no solutions."""
    course, handout = Course.here(), Course(to.expanduser())
    course.require_solutions("release")
    from autograder.publishing.builder.plan import require_current, targets
    from autograder.publishing.handout.weekly_release import release_weeks, weeks_after

    held = weeks_after(course, handout, weeks or [])
    if built := [name for name in held.names if any(course.root.glob(f"[ns]*/**/{name}.md"))]:
        require_current(course, targets(course, built))  # or a correction would not go out
    for line in release_weeks(course, handout, held) or ["Nothing has changed."]:
        typer.echo(line)
    typer.echo(f"{to} holds {', '.join(held.names)}. The single-file versions are in portable/.")
