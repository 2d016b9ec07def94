from typing import Annotated

import typer

from autograder.commands.teach import say
from autograder.core.folder import COURSE, Course, CourseError


def sample_class(
    assignment: Annotated[str, typer.Argument(help="Such as 06_five_exercises, or 06.")],
    students: Annotated[int, typer.Option(min=1, max=10_000, help="How many.")] = 30,
    seed: Annotated[int, typer.Option(min=0, help="Another seed gives another class.")] = 0,
) -> None:
    """Write invented submissions to submitted/, to try grading on: right, mistaken and blank."""
    course = Course.here()
    course.require_solutions("sample-class")

    from autograder.teaching.samples.classes import write_sample_class

    name = course.assignment_named(assignment)
    if course.gradebook.exists():
        from autograder.teaching.record.facts import Attempt
        from autograder.teaching.term.access import open_term

        with open_term(course, say) as term:
            if any(not attempt.is_sample for attempt in term.record.of(Attempt, name)):
                raise CourseError(
                    f"{name} has real students' work, and sample students never join them. Try "
                    f"the sample class in a scratch copy: `{COURSE} init ../practice`."
                )
    kept = write_sample_class(course, name, students, seed)
    typer.echo(f"Wrote {students - len(kept)} invented submissions to submitted/sample-*/{name}/.")
    if kept:
        typer.echo(
            f"Left {len(kept)} folders as they were, such as {kept[0]}: they hold other files."
        )
    typer.echo(f"Next: {COURSE} grade {name}")
