"""Add a result and a marker's entries up to a student's record."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.core.notebook.cells import grade_id, is_answer, is_hand_marked, points
from autograder.core.scorecard.records import (
    ExerciseRecord,
    HandChange,
    RubricLine,
    StudentRecord,
    WrittenRecord,
)
from autograder.core.scorecard.rubrics import guide_to, rubric_in
from autograder.core.scoring.master import Master, Template
from autograder.core.scoring.results import NotebookResult, PartResult, SubmissionResult


@dataclass(slots=True)
class CellGrade:
    """What the tests and the markers gave one cell."""

    auto_score: float | None = None
    mark: float | None = None  # by hand
    extra_credit: float = 0
    comment: str = ""
    out_of: float | None = None  # what the cell was worth when it was marked, if that is known
    ticks: Sequence[RubricLine] = ()
    earlier_mark: float | None = None  # on another version of the answer
    earlier_comment: str = ""
    rival_marks: Sequence[float] = ()  # on this version. They disagree, so none counts.

    def score(self, worth: float) -> float | None:
        """Above `worth` only by extra credit."""
        earned = self.auto_score if self.mark is None else min(self.mark, worth)
        return None if earned is None else earned + self.extra_credit


CellGrades = Mapping[str, CellGrade]  # by "NOTEBOOK/GRADE_ID"
NO_GRADE = CellGrade()
UNREADABLE, UNMARKED = "the submission could not be read", "a written answer awaits its mark"


def unmarked_entries(master: Master, result: SubmissionResult) -> CellGrades:
    entries: dict[str, CellGrade] = {}
    for template in master.templates:
        if found := result.notebooks.get(template.name):
            scores = {label: 0.0 for label in template.guides if not found.answers.get(label)}
            scores |= {label: part.score for label, part in found.parts.items()}
            entries |= {
                f"{template.name}/{label}": CellGrade(score) for label, score in scores.items()
            }
    return entries


@dataclass
class _Cell:
    label: str
    worth: float
    is_answer: bool
    is_code: bool
    rubric: list[RubricLine] | None  # None unless a person marks it


class RecordMaker:
    """Reads the master's cells once for a whole class."""

    def __init__(self, master: Master) -> None:
        self.notebooks = [(template, _cells_of(template)) for template in master.templates]
        self.tests = {
            f"{template.name}/{label}": test.points
            for template in master.templates
            for label, test in template.tests.items()
        }
        by_hand = [c.worth for _, cells in self.notebooks for c in cells if c.rubric is not None]
        self.max_score = round(sum([*self.tests.values(), *by_hand]), 6)

    def record(self, student: str, result: SubmissionResult, entries: CellGrades) -> StudentRecord:
        """Before any late penalty."""
        record = StudentRecord(student, "", result.status, None, None, None, None, self.max_score)
        record.notes, record.attention = list(result.notes), list(result.attention)
        record.digest, tests = result.digest, self.tests
        if result.status in ("missing", "ungraded"):
            record.unknown = "nothing was handed in"
            return record
        record.auto_score = _total(entries.get(key, NO_GRADE).score(tests[key]) for key in tests)
        if result.status == "unreadable" and (record.auto_score is None or not tests):
            record.auto_score = None
            if tests or all(entry.mark is None for entry in entries.values()):
                record.unknown = UNREADABLE
                return record
        for template, cells in self.notebooks:
            _add_notebook(record, template, cells, result, entries)
        record.manual_score = _total(answer.score for answer in record.written)
        record.score = _total([record.auto_score if tests else 0, record.manual_score])
        record.late_penalty = 0
        if record.score is None:
            record.unknown = UNREADABLE if result.status == "unreadable" else UNMARKED
        return record


def student_record(
    master: Master, student: str, result: SubmissionResult, entries: CellGrades
) -> StudentRecord:
    return RecordMaker(master).record(student, result, entries)


def _cells_of(template: Template) -> list[_Cell]:
    cells = []
    for cell in filter(grade_id, template.notebook.cells):
        worth, is_code = points(cell), cell.cell_type == "code"
        rubric = rubric_in(guide_to(template, cell), worth) if is_hand_marked(cell) else None
        cells.append(_Cell(grade_id(cell), worth, is_answer(cell), is_code, rubric))
    return cells


def _total(scores: Iterable[float | None]) -> float | None:
    listed = list(scores)
    return None if None in listed else round(sum(filter(None, listed)), 6)


def _add_notebook(
    record: StudentRecord,
    template: Template,
    cells: list[_Cell],
    result: SubmissionResult,
    entries: CellGrades,
) -> None:
    found = result.notebooks.get(template.name, NotebookResult())
    exercises: dict[str, ExerciseRecord] = {}
    comments: dict[str, str] = {}
    for cell in cells:
        label, worth, key = cell.label, cell.worth, f"{template.name}/{cell.label}"
        entry, test = entries.get(key, NO_GRADE), template.tests.get(label)
        is_known = template.name in result.notebooks and bool(test or cell.is_answer)
        answer = found.answers.get(test.answer if test else label, "") if is_known else None
        doubt = "" if entry is NO_GRADE else _doubt(label, entry, worth, bool(test))
        if doubt:
            record.attention.append(doubt)
        if test:
            if test.answer not in exercises:
                title = template.titles.get(test.answer, test.answer)
                exercises[test.answer] = ExerciseRecord(
                    test.answer, title, answer or "", [], notebook=template.name
                )
                exercises[test.answer].comment = comments.pop(test.answer, "")
            part = found.parts.get(label) or PartResult(label, label, 0, worth)
            _add_part(exercises[test.answer], part, entry)
        elif cell.rubric is not None:
            score = entry.score(worth)
            written = WrittenRecord(label, template.titles[label], answer, score, worth)
            written.notebook, written.is_code = template.name, cell.is_code
            written.comment, written.extra_credit = entry.comment, entry.extra_credit
            written.earlier_mark, written.earlier_comment = (
                entry.earlier_mark,
                entry.earlier_comment,
            )
            written.is_in_doubt = entry.mark is not None and bool(doubt)
            written.other_text = found.other_text
            ticks = list(entry.ticks) if entry.out_of == worth else []
            written.rubric = ticks or cell.rubric
            record.written.append(written)
        elif entry.comment:
            comments[label] = entry.comment
    record.exercises += exercises.values()
    record.comments |= {template.titles.get(label, label): c for label, c in comments.items()}


def _add_part(exercise: ExerciseRecord, part: PartResult, entry: CellGrade) -> None:
    if (score := entry.score(part.max_score) or 0) != part.score:
        part = replace(part, score=score)
    exercise.parts.append(part)
    mark = None if entry.mark in (None, entry.auto_score) else part.score - entry.extra_credit
    if mark is not None or entry.extra_credit:
        exercise.changes[part.grade_id] = HandChange(entry.auto_score, mark, entry.extra_credit)


def _doubt(label: str, entry: CellGrade, worth: float, is_test: bool) -> str:
    """Why a hand mark does not count, or may no longer be what its marker meant."""
    if entry.rival_marks:
        marks = " and ".join(f"{mark:g}" for mark in entry.rival_marks)
        return f"{label} has marks that disagree ({marks}), so none counts. Mark it again."
    if entry.earlier_mark is not None:
        change = f"The answer has changed since {label} was marked {entry.earlier_mark:g} by hand"
        if entry.auto_score is None:
            return f"{change}, so it awaits a new mark."
        if entry.auto_score >= entry.earlier_mark:
            return ""
        outcome = "The test's own points count" if is_test else "It is now blank, and has 0"
        return f"{change}. {outcome}."
    if entry.mark is None:
        return ""
    counted = f"{min(entry.mark, worth):g} of {worth:g}"
    if entry.out_of not in (None, worth):
        return (
            f"{label} was marked {entry.mark:g} of {entry.out_of:g}, and its points have changed "
            f"since. It counts as {counted} until it is marked again."
        )
    if entry.mark > worth:
        return f"{label} has a mark of {entry.mark:g}, above its maximum. It counts as {counted}."
    return ""
