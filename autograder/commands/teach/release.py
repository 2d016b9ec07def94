from pathlib import Path
from typing import Annotated

import typer

from autograder.core.folder import COURSE, Course


def release(
    to: Annotated[
        Path, typer.Option(metavar="DIR", help="The handout, or a folder for a new one.")
    ],
    weeks: Annotated[
        list[str] | None,
        typer.Argument(help="Weeks to add, such as 00 01. None: only refresh what is there."),
    ] = None,
) -> None:
    """Make or update a handout with no solutions: add weeks, and refresh all that it holds."""
    course, handout = Course.here(), Course(to.expanduser())
    course.require_solutions("release")
    from autograder.publishing.builder.plan import targets
    from autograder.publishing.handout.weekly_release import release_weeks, weeks_after

    held = weeks_after(course, handout, weeks or [])
    for line in release_weeks(course, handout, held) or ["Nothing has changed."]:
        typer.echo(line)
    typer.echo(f"{to} holds {', '.join(held.names)}. The single-file versions are in portable/.")

    built = [name for name in held.names if any(course.root.glob(f"[ns]*/**/{name}.md"))]
    if built and not all(target.is_current() for target in targets(course, built)):
        typer.echo(
            f"Warning: some of your edits are not built, so are not in the handout. Run `{COURSE} "
            "build`, and release again."
        )
