import typer

from autograder.core.folder import Course
from autograder.learner.lab import check_port, open_lab, require_kernel, trust_lessons


def start(context: typer.Context) -> None:
    """Copy new lessons and assignments to work/, and open JupyterLab. It gets any other flags."""
    course = Course.here()
    from autograder.learner.corrections import correction_notice, notebooks_in_work
    from autograder.learner.workspace import prepare_work

    require_kernel()
    if moved := check_port(context.args):
        typer.echo(moved)
    for line in prepare_work(course):
        typer.echo(line)
    if notice := correction_notice(course, notebooks_in_work(course)):
        typer.secho(notice, fg="yellow")
    trust_lessons(course)
    typer.echo("Opening JupyterLab. To stop it, press Ctrl+C twice here.")
    open_lab(course, context.args)
