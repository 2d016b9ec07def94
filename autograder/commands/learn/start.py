import typer

from autograder.core.folder import Course
from autograder.learner.lab import check_port, open_lab, require_kernel, trust_lessons
from autograder.learner.workspace import copy_new_assignments


def start(context: typer.Context) -> None:
    """Copy new assignments to work/ and open the first lesson. Other flags go to JupyterLab."""
    course = Course.here()
    from autograder.learner.corrections import correction_notice, notebooks_in_work

    require_kernel()
    if moved := check_port(context.args):
        typer.echo(moved)
    if copied := copy_new_assignments(course):
        typer.echo(f"Copied to work/: {', '.join(copied)}.")
    for path, release in notebooks_in_work(course).items():
        if notice := correction_notice(course, path, release):
            typer.secho(notice, fg="yellow")
    trust_lessons(course)
    typer.echo("Opening JupyterLab. To stop it, press Ctrl+C twice here.")
    open_lab(course, context.args)
