"""Name each graded student's paper, and add two questions on code that they handed in."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from hashlib import sha256
from itertools import islice

import numpy as np

from autograder.authoring.exercise import Exercise, Rng
from autograder.checking.reference import load_reference
from autograder.core.catalogue.exercises import load_assignment
from autograder.core.catalogue.source_text import plain_source
from autograder.core.folder import COURSE, Course, CourseError
from autograder.core.sandbox.limits import Limits
from autograder.core.scorecard.records import StudentRecord
from autograder.core.scoring.chosen_limits import limits_for
from autograder.core.scoring.containment import require_containment
from autograder.core.scoring.criteria import Criteria
from autograder.core.scoring.master import load_master
from autograder.publishing.exam.changed_line import ChangedLine, WorkingCode, changed_line
from autograder.publishing.exam.papers import Paper
from autograder.publishing.exam.small_examples import small_examples
from autograder.teaching.term.access import NotGraded, read_records

QUESTIONS = 2
ENOUGH_LINES = 3  # functions with this many lines to choose from are asked about first


@dataclass
class Examinee:
    student: str
    name: str
    records: dict[str, StudentRecord] = field(default_factory=dict)  # by assignment


def graded_students(course: Course) -> list[Examinee]:
    """Everyone who has handed in work for any week, in the order of their ids."""
    found: dict[str, Examinee] = {}
    for assignment in course.released_assignments():
        with suppress(NotGraded):
            for record in read_records(course, assignment):
                if record.status != "missing":
                    examinee = Examinee(record.student, record.name)
                    found.setdefault(record.student, examinee).records[assignment] = record
    if not found:
        raise CourseError(
            "--own-code needs graded work, and no assignment has been graded. "
            f"Run `{COURSE} grade` first, or leave out --own-code."
        )
    return [found[student] for student in sorted(found)]


def add_own_code(
    course: Course,
    exam: str,
    lessons: Sequence[str],
    papers: Sequence[Paper],
    students: Sequence[Examinee],
) -> None:
    """Papers beyond the students stay unnamed, and ask about the course's code."""
    graded = {assignment for examinee in students for assignment in examinee.records}
    models = _weeks_to_ask_about(course, lessons, graded)
    spares = [Examinee("", "")] * (len(papers) - len(students))
    for paper, examinee in zip(papers, [*students, *spares], strict=True):
        key = f"{course.secret_seed()}/{exam}/{paper.number}".encode()
        rng = np.random.default_rng(int.from_bytes(sha256(key).digest()))
        own = [
            code
            for lesson, record in examinee.records.items()
            for code in _passed(record, models.get(lesson, []))
        ]
        ours = [code for answers in models.values() for code in answers]
        candidates = [*_in_drawn_order(own, rng), *_in_drawn_order(ours, rng)]
        paper.student, paper.student_name = examinee.student, examinee.name
        paper.code_questions = list(islice(_questions(candidates, rng), QUESTIONS))
        if len(paper.code_questions) < QUESTIONS:
            raise CourseError(
                f"The assignments of these lessons have fewer than {QUESTIONS} functions that are "
                "short enough for a question on paper. Name more lessons, or leave out --own-code."
            )


def _weeks_to_ask_about(
    course: Course, lessons: Sequence[str], graded: set[str]
) -> dict[str, list[WorkingCode]]:
    """The exam's weeks, and earlier ones if those have too few short functions."""
    models = {week: _model_answers(course, week, week in graded) for week in lessons}
    earlier = [w for w in course.released_assignments() if w < max(lessons) and w not in lessons]
    for week in reversed(earlier):
        if sum(code.is_suitable for codes in models.values() for code in codes) > QUESTIONS:
            break
        models[week] = _model_answers(course, week, week in graded)
    return models


def _model_answers(course: Course, assignment: str, is_graded: bool) -> list[WorkingCode]:
    exercises = [each for each in load_assignment(course, assignment) if isinstance(each, Exercise)]
    if not exercises:
        return []
    sandbox = _sandbox(course, assignment, is_graded)
    cells = ["\n".join(plain_source(exercise.solution, exercise.name)) for exercise in exercises]
    answers = []
    for exercise, cell in zip(exercises, cells):
        reference = load_reference(exercise.name, course.root)
        examples = [] if exercise.slow else small_examples(exercise, reference)
        answers.append(WorkingCode(exercise, examples, sandbox, cell, cells, is_own=False))
    return answers


def _sandbox(course: Course, assignment: str, is_graded: bool) -> Criteria:
    """It allows the students' code only what the instructor allowed when it was graded."""
    allow = limits_for(course, load_master(course, assignment)).allow
    sandbox = Criteria([], {}, Limits(allow=allow), (str(course.root),))
    try:
        require_containment(sandbox, is_own_code=lambda: not is_graded)
    except CourseError as refusal:
        raise CourseError(
            f"No exam was written. --own-code runs students' code as `{COURSE} grade {assignment}` "
            f"does, with the options that you gave there. That command would say:\n\n{refusal}"
        ) from None
    return sandbox


def _passed(record: StudentRecord, models: list[WorkingCode]) -> list[WorkingCode]:
    cells = {
        exercise.name: exercise.code
        for exercise in record.exercises
        if exercise.parts and all(exercise.checked_score(p) == p.max_score for p in exercise.parts)
    }
    return [
        replace(model, cell=cells[name], other_cells=list(cells.values()), is_own=True)
        for model in models
        if (name := model.exercise.name) in cells
    ]


def _in_drawn_order(codes: list[WorkingCode], rng: Rng) -> Iterator[WorkingCode]:
    shuffled = (codes[at] for at in rng.permutation(len(codes)))
    yield from sorted(shuffled, key=lambda code: code.changeable_lines < ENOUGH_LINES)


def _questions(candidates: list[WorkingCode], rng: Rng) -> Iterator[ChangedLine]:
    asked = set()
    for code in candidates:
        if code.exercise.name not in asked and (question := changed_line(code, rng)):
            asked.add(code.exercise.name)
            yield question
