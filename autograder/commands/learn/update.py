from typing import Annotated

import typer

from autograder.core.folder import Course, CourseError


def update(
    notebooks: Annotated[
        list[str] | None,
        typer.Argument(help="Notebook files, or assignments such as 03. None: all of work/."),
    ] = None,
) -> None:
    """Move your answers onto corrected assignments, and copy new assignments to work/."""
    course = Course.here()
    from autograder.learner.corrections import notebooks_in_work, update_notebook
    from autograder.learner.visible_score import notebooks_named, release_of
    from autograder.learner.workspace import copy_new_assignments

    if copied := copy_new_assignments(course):
        typer.echo(f"Copied to work/: {', '.join(copied)}.")
    named = [path for name in notebooks or [] for path in notebooks_named(course, name)]
    releases = {path: release_of(course, path) for path in named} or notebooks_in_work(course)
    has_updated, failures = False, []
    for path, release in releases.items():
        try:
            for line in update_notebook(course, path, release):
                has_updated = True
                typer.echo(line)
        except CourseError as error:  # one damaged notebook does not hold the others back
            failures.append(str(error))
    if has_updated:
        typer.echo(
            "If one is open in JupyterLab, choose File > Reload Notebook from Disk, then restart "
            "its kernel."
        )
    if failures:
        raise CourseError("\n".join(failures))
    if not has_updated:
        typer.echo("Nothing has been corrected: you are up to date.")
