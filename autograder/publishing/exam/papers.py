"""Choose an exam's families, and draw its papers."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from itertools import islice, zip_longest

from autograder.authoring.printing import printed
from autograder.authoring.question import Family
from autograder.core.catalogue.families import family_files
from autograder.core.catalogue.question_draws import Draw, different_draws
from autograder.core.folder import Course, CourseError
from autograder.core.safe_html import render, render_line
from autograder.publishing.builder.practice import PracticeTarget
from autograder.publishing.exam.changed_line import ChangedLine
from autograder.publishing.quiz.lms_files import NumberKey, QuizFigure, QuizItem, QuizOption

ROUND_MINUTES = 5


@dataclass
class ExamQuestion:
    family: Family
    item: QuizItem
    key: str


@dataclass
class Paper:
    number: int
    questions: list[ExamQuestion]
    code_questions: list[ChangedLine] = field(default_factory=list)
    student: str = ""  # an id, on a named paper
    student_name: str = ""

    @property
    def points(self) -> int:
        drawn = sum(question.family.points for question in self.questions)
        return drawn + sum(question.points for question in self.code_questions)

    @property
    def minutes(self) -> int:
        drawn = minutes_for([question.family for question in self.questions])
        return drawn + sum(question.minutes for question in self.code_questions)

    @property
    def digest(self) -> str:
        """Of who is asked what, and of the key."""
        asked = [
            (q.item.text, [o.answer for o in q.item.options], q.item.figures, q.key)
            for q in self.questions
        ]
        return sha256(repr((self.student, asked, self.code_questions)).encode()).hexdigest()[:16]


def minutes_for(families: Sequence[Family]) -> int:
    return ROUND_MINUTES * math.ceil(sum(family.minutes for family in families) / ROUND_MINUTES)


def lessons_named(course: Course, typed: Sequence[str]) -> list[str]:
    known = sorted(path.stem for path in course.root.glob("notebooks/text/*.md"))
    with_questions = [lesson for lesson in known if family_files(course, lesson)]
    is_all = [text.lower() for text in typed] == ["all"]
    lessons = with_questions if is_all else [_lesson(course, text, known) for text in typed]
    if empty := sorted(set(lessons or known) - set(with_questions)):
        raise CourseError(
            f"Lesson {empty[0]} has no question families. Leave it out, or write some in "
            f"autograder/questions/{empty[0]}/. See docs/exams.md."
        )
    return sorted(set(lessons))


def _lesson(course: Course, text: str, known: list[str]) -> str:
    try:
        return course.assignment_named(text, known)
    except CourseError:
        raise CourseError(
            f"There is no lesson {text}. Give numbers with spaces between them, such as 01 02 03, "
            f"or give all. The lessons are {', '.join(known)}."
        ) from None


def choose_families(
    course: Course, name: str, lessons: Sequence[str], count: int | None
) -> list[Family]:
    """All of them, or `count` that are spread evenly over the lessons. In the course's order."""
    each = [PracticeTarget(course, lesson).tested_families() for lesson in lessons]
    every = [family for families in each for family in families]
    if count and count > len(every):
        raise CourseError(
            f"These lessons have {len(every)} question families, and you asked for {count} "
            "questions. Name more lessons, or ask for fewer questions."
        )
    seed = course.secret_seed()

    def lot(family: Family) -> bytes:
        return sha256(f"{seed}/{name}/{family.name}".encode()).digest()

    rounds = zip_longest(*(sorted(families, key=lot) for families in each))
    in_turn = [family for families in rounds for family in sorted(filter(None, families), key=lot)]
    return [family for family in every if family in in_turn[:count]]


def draw_papers(course: Course, name: str, families: Sequence[Family], count: int) -> list[Paper]:
    seed = course.secret_seed()
    columns = [islice(different_draws(family, seed, f"exam {name}"), count) for family in families]
    return [
        Paper(number, [_question(draw) for draw in draws])
        for number, draws in enumerate(zip(*columns), 1)
    ]


_line = cache(render_line)  # most reasons are the same in every draw


def _question(draw: Draw) -> ExamQuestion:
    options = [QuizOption(_line(o.answer), _line(o.reason), o.right) for o in draw.options]
    item = QuizItem(render(draw.text), options, [QuizFigure.of(plot) for plot in draw.plots])
    if draw.tolerance is not None:
        item.number = NumberKey(draw.key, printed(draw.tolerance), *draw.accepted)
    return ExamQuestion(draw.family, item, draw.key)
