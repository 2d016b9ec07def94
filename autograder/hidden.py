"""The hidden tests, as stock nbgrader runs them: in the notebook's own kernel."""

from functools import cache
from typing import Any

from autograder.checking.api import first_failure
from autograder.checking.reference import Reference
from autograder.core.catalogue.draws import draw
from autograder.core.catalogue.exercises import load_exercise
from autograder.core.folder import Course
from helpers import CheckFailed


@cache
def _hidden_reference(course: Course, name: str) -> Reference:
    return draw(load_exercise(course, name), course.secret_seed(), with_mistakes=False)


def check_hidden(name: str, answer: Any, part: str | None = None) -> None:
    """Like helpers.check, on inputs drawn from the course's secret seed. Silent on success."""
    if failure := first_failure(_hidden_reference(Course.here(), name), answer, part, secret=True):
        raise CheckFailed(**vars(failure))
