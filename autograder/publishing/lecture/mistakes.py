"""The likely mistakes of a lesson's assignment, by the heading that each of them cites."""

from collections import defaultdict
from typing import TypeAlias

from autograder.authoring.exercise import Exercise
from autograder.core.catalogue.exercises import load_assignment
from autograder.core.folder import Course

Messages: TypeAlias = dict[str, list[str]]  # by the exercise's name


def mistakes_by_heading(course: Course, lesson: str) -> dict[str, Messages]:
    """Those that cite another lesson are under the empty heading."""
    found: dict[str, Messages] = defaultdict(lambda: defaultdict(list))
    for exercise in load_assignment(course, lesson):
        for mistake in exercise.mistakes if isinstance(exercise, Exercise) else []:
            heading, message = mistake.section, " ".join(mistake.message.split())
            if not lesson.startswith(mistake.lesson):
                heading, message = "", f"{message} (Lesson {mistake.lesson}, '{heading}'.)"
            if message not in found[heading][exercise.name]:  # a variant repeats its message
                found[heading][exercise.name].append(message)
    return dict(found)
