"""The commands that run a class."""

import typer

from autograder.core.text import printable


def say(*lines: str) -> None:
    """Names in these lines come from students, and must not steer the terminal."""
    for line in lines:
        typer.echo(printable(line))
