import sys
from importlib.util import find_spec
from typing import Annotated

import typer

from autograder.core.folder import COURSE, Course, CourseError


def lecture(
    lessons: Annotated[list[str], typer.Argument(help="Lessons, such as 01 02, or all.")],
    force: Annotated[
        bool, typer.Option("--force", help="Replace slides and quizzes that you have edited.")
    ] = False,
) -> None:
    """Write a lesson's slides, and its quiz for Canvas and Moodle, in lectures/."""
    course = Course.here()
    course.require_solutions("lecture")
    if not all(map(find_spec, ["platformdirs", "vl_convert"])):
        raise CourseError(
            "The slides' tools are in the optional `site` extra: in the course folder, install "
            f'them with `{sys.executable} -m pip install -e ".[site]"`.'
        )
    from autograder.publishing.builder.lessons import LessonTarget
    from autograder.publishing.lecture.output_files import write_lecture

    known = course.lesson_names()
    unbuilt = [path.stem for path in course.root.glob("notebooks/text/*.md")]
    among = sorted({*known, *unbuilt})
    names = among if lessons == ["all"] else [course.assignment_named(n, among) for n in lessons]
    for name in names:
        if name not in known:
            raise CourseError(f"Lesson {name} is not built yet: run `{COURSE} build {name}` first.")
        for line in write_lecture(course, name, force):
            typer.echo(line)
        if course.lesson_text(name).exists() and not LessonTarget(course, name).is_current():
            typer.echo(
                f"Warning: lesson {name} has edits that are not built, so are not in its lecture. "
                f"Run `{COURSE} build {name}`, and then this again."
            )
