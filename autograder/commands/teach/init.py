from pathlib import Path
from typing import Annotated

import typer

from autograder.core.folder import COURSE, Course


def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    students: Annotated[
        bool, typer.Option("--students", help="Leave out the solutions and the hidden tests.")
    ] = False,
) -> None:
    """Copy the course to DIR. Outside a course folder, it copies the installed course."""
    from autograder.publishing.handout.course_copy import lay_out

    lay_out(folder, for_students=students)
    solutions = "with" if Course(folder).exercises.exists() else "without"
    typer.echo(f"The course is in {folder}, {solutions} solutions. Run `{COURSE} start` there.")
