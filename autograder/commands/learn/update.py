from typing import Annotated

import typer

from autograder.core.folder import COURSE, Course, CourseError


def update(
    notebooks: Annotated[
        list[str] | None,
        typer.Argument(help="Notebook files, or assignments such as 03. By default, all of work/."),
    ] = None,
) -> None:
    """Bring new and corrected lessons and assignments into work/. It keeps all that you wrote."""
    course = Course.here()
    from autograder.learner.corrections import notebooks_in_work, update_notebook
    from autograder.learner.lab import trust_lessons
    from autograder.learner.visible_score import notebooks_named, release_of
    from autograder.learner.workspace import prepare_work

    news = prepare_work(course)
    for line in news:
        typer.echo(line)
    named = [path for name in notebooks or [] for path in notebooks_named(course, name)]
    in_work = notebooks_in_work(course)
    releases = {p: in_work.get(p.absolute()) or release_of(course, p) for p in named} or in_work
    has_updated, failures = False, []
    for path, release in releases.items():
        try:
            for line in update_notebook(course, path, release):
                has_updated = True
                typer.echo(line)
        except CourseError as error:  # one damaged notebook does not hold the others back
            failures.append(str(error))
    if news or has_updated:
        trust_lessons(course)
    if has_updated:
        # We cannot see other editors. Saving there keeps the typing, and an update can be repeated.
        typer.echo(
            "If an editor still shows the old version, save it there (choose Overwrite if it "
            f"asks), close it, and run `{COURSE} update` again."
        )
    if failures:
        raise CourseError("\n".join(failures))
    if not has_updated:
        typer.echo("Nothing has been corrected. You are up to date.")
