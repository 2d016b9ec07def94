"""A class's grades as they stand: what exports, feedback and reports are made from."""

from dataclasses import dataclass, field

from autograder.checking.symptoms import Symptom
from autograder.core.scoring.results import PartResult, Status


@dataclass
class HandChange:
    """What a marker did to the score of one test."""

    checked: float | None  # what the test gave; None if it could not be run
    mark: float | None  # given in its place
    extra_credit: float = 0


@dataclass
class ExerciseRecord:
    name: str
    title: str
    code: str  # the student's own
    parts: list[PartResult]  # with the scores that count, a marker's changes included
    comment: str = ""  # the marker's
    changes: dict[str, HandChange] = field(default_factory=dict)  # by the part's grade id
    notebook: str = ""

    @property
    def score(self) -> float:
        return sum(part.score for part in self.parts)

    @property
    def max_score(self) -> float:
        return sum(part.max_score for part in self.parts)

    @property
    def extra_credit(self) -> float:
        return sum(change.extra_credit for change in self.changes.values())

    def checked_score(self, part: PartResult) -> float | None:
        change = self.changes.get(part.grade_id)
        return change.checked if change else part.score

    @property
    def failed_parts(self) -> list[PartResult]:
        """As the checks found them, whatever a marker made of that."""
        scores = [(part, self.checked_score(part)) for part in self.parts]
        return [part for part, score in scores if score is not None and score < part.max_score]

    @property
    def is_blank(self) -> bool:
        return all(part.symptom == Symptom.NOT_ATTEMPTED for part in self.parts)


@dataclass
class RubricLine:
    points: float
    text: str
    earned: bool | None = None  # None unless the marker went by the lines


@dataclass
class WrittenRecord:
    name: str
    title: str
    answer: str | None  # empty if left untouched; None for a task, or if stock nbgrader graded it
    score: float | None  # None while it awaits its mark
    max_score: float
    comment: str = ""
    earlier_mark: float | None = None  # on another version of the answer, so it does not count
    earlier_comment: str = ""
    extra_credit: float = 0  # part of the score
    rubric: list[RubricLine] = field(default_factory=list)
    is_in_doubt: bool = False  # its mark counts, but may not be what its marker would give now
    is_code: bool = False
    notebook: str = ""
    version: str = ""  # equal for two attempts that hold the same answer
    other_text: str = ""  # what the student typed outside the answer cells


@dataclass
class StudentRecord:
    """One row of grades.csv, and the detail behind it. What is not known is None, never 0."""

    student: str
    name: str
    status: Status
    auto_score: float | None
    manual_score: float | None
    late_penalty: float | None
    score: float | None
    max_score: float
    notes: list[str] = field(default_factory=list)  # repairs and causes; the student may read them
    attention: list[str] = field(default_factory=list)  # why a person should look; staff only
    exercises: list[ExerciseRecord] = field(default_factory=list)
    written: list[WrittenRecord] = field(default_factory=list)
    comments: dict[str, str] = field(default_factory=dict)  # on cells with no points, by title
    group: str = ""  # on the roster
    submitter: str = ""  # the partner whose submission counts for this student
    digest: str = ""  # of the files and the criteria that were graded
    attempt: int = 0  # its serial in the term's record
    result: int = 0  # likewise
    has_marking_copy: bool = True  # False if autograded/ shows a later attempt
    unknown: str = ""  # why there is no score
    ruling: str = ""  # an excuse, a resit or a score that the instructor set, in words
    is_excused: bool = False

    @property
    def awaiting(self) -> list[WrittenRecord]:
        """The answers to offer to a marker. A group's are offered once."""
        if self.status == "unreadable" or self.submitter:
            return []
        return [answer for answer in self.written if answer.score is None or answer.is_in_doubt]

    @property
    def has_feedback(self) -> bool:
        return self.status != "missing" or bool(self.ruling)


def failures_by_cause(exercise: ExerciseRecord) -> list[list[PartResult]]:
    """Parts go together only for the same named mistake, line at fault, or words.

    Two bugs can share a symptom, so a symptom alone joins nothing.
    """
    by_cause: dict[object, list[PartResult]] = {}
    for part in exercise.failed_parts:
        by_cause.setdefault(tuple(part.mistakes) or part.finding or part.message, []).append(part)
    return list(by_cause.values())


def parts_to_explain(exercise: ExerciseRecord) -> list[PartResult]:
    """The failed parts, less those that only repeat an earlier one's cause."""
    # A line at fault may be one of two bugs, so only a named mistake speaks for other parts.
    kept = [parts[:1] if parts[0].mistakes else parts for parts in failures_by_cause(exercise)]
    return list({part.message: part for parts in kept for part in parts if part.message}.values())
