"""The practice questions that `course build` stores. A student's copy has them too."""

import json
from pathlib import Path
from typing import TypedDict

from autograder.core.folder import Course


class PracticeOption(TypedDict):
    answer: str  # HTML for one line; in a question with a tolerance, a plain number
    reason: str  # HTML for one line
    right: bool
    section: str  # a heading of the lesson, as plain text


class PracticeDraw(TypedDict):
    text: str  # HTML
    figures: list[str]  # each a whole <svg>, black on white
    options: list[PracticeOption]
    tolerance: float | None  # if not None, the reader types a number and then sees the options


class PracticeFamily(TypedDict):
    name: str  # no other family in the course has it
    title: str
    form: str
    section: str
    fingerprint: str
    draws: list[PracticeDraw]


def practice_file(course: Course, lesson: str) -> Path:
    return course.root / "helpers" / "practice" / f"{lesson}.json"


def practice_families(course: Course, lesson: str) -> list[PracticeFamily]:
    """Empty if the lesson has no questions."""
    path = practice_file(course, lesson)
    return list(json.loads(path.read_bytes())["families"]) if path.exists() else []
