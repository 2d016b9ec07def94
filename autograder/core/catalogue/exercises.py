"""Load the exercise files of a course folder."""

import re
from pathlib import Path

from autograder.authoring.exercise import Exercise, Written
from autograder.core.catalogue.fingerprints import fingerprint, with_imports
from autograder.core.catalogue.loader import load_content
from autograder.core.folder import Course, CourseError

EXERCISE_LINE = re.compile(r"^<!-- exercise: (\w+) -->$", re.MULTILINE)


def _file_of(course: Course, name: str) -> Path:
    paths = [path for path in course.exercises.glob("*/*.py") if path.stem == name]
    if len(paths) != 1:
        raise CourseError(f"autograder/exercises should hold one {name}.py; it holds {len(paths)}.")
    return paths[0]


def fingerprint_of(course: Course, name: str) -> str:
    """Without running the file, whose imports may take seconds."""
    return fingerprint(with_imports(course.root, _file_of(course, name)))


def load(course: Course, name: str) -> Exercise | Written:
    module, version = load_content(course, path := _file_of(course, name))
    exercise = getattr(module, "exercise", None)
    if isinstance(exercise, Written):
        exercise.name = name
    if not isinstance(exercise, Exercise | Written) or exercise.name != name:
        raise CourseError(f"{path} must set `exercise`, and be named after its solution.")
    exercise.assignment, exercise.fingerprint = path.parent.name, version
    return exercise


def load_exercise(course: Course, name: str) -> Exercise:
    exercise = load(course, name)
    if not isinstance(exercise, Exercise):
        raise CourseError(f"{name} is a written question, not an autograded exercise.")
    return exercise


def names_in(course: Course, assignment: str) -> list[str]:
    """An assignment's exercises and written questions, in the order in which its text has them."""
    text = course.root / "source" / f"{assignment}.md"
    return EXERCISE_LINE.findall(text.read_text(encoding="utf-8")) if text.is_file() else []


def load_assignment(course: Course, assignment: str) -> list[Exercise | Written]:
    """Nothing for a plain nbgrader assignment, which has no text."""
    return [load(course, name) for name in names_in(course, assignment)]
