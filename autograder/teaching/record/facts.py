"""All that is known about a term. A fact is added once, and never changed."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Protocol, TypeVar

from autograder.core.scorecard.records import RubricLine
from autograder.core.scoring.results import SubmissionResult
from autograder.teaching.roster.matches import Person

# The sources that are not a file of the instructor's.
BY_HAND, FORMGRADER, NBGRADER, EARLIER_RELEASE = (
    "submitted/",
    "the formgrader",
    "nbgrader",
    "an earlier release",
)


@dataclass(kw_only=True)
class Fact:
    assignment: str = ""  # empty for the whole course
    student: str = ""  # a folder in submitted/, or the key of a row of a roster
    source: str = field(default="", compare=False)
    serial: int = field(default=0, compare=False)  # facts are numbered as they are added
    recorded: str = field(default="", compare=False)  # in UTC. It is shown, and decides nothing.


@dataclass(kw_only=True)
class Account(Fact):
    """The folder that was given to an LMS's id, such as "canvas:4101"."""

    key: str


@dataclass(kw_only=True)
class Roster(Fact):
    has_group_column: bool = False
    # It does not say who is in the class. It only joins ids, or gives one assignment's groups.
    is_partial: bool = False


@dataclass(kw_only=True)
class RosterRow(Fact):
    """One row of a roster."""

    roster: int
    person: Person

    @property
    def key(self) -> str:
        return f"#{self.serial}"  # no folder that a download makes has this sign


@dataclass(kw_only=True)
class Attempt(Fact):
    files: str  # their digest. Empty if the work was taken out of submitted/.
    person: Person = field(default_factory=Person)  # as the download has them
    counts: bool = True  # False if a newer attempt was there already
    repeats: int = 0  # the attempt whose time this one shares, as after a repair by hand
    is_sample: bool = False
    stamp: str | None = None  # the text of timestamp.txt
    # What the LMS said:
    system: str = ""
    series: str = ""  # differs between two assignments of one LMS
    order: int = 0  # higher is newer; 0 if the LMS does not say
    lms_name: str = ""  # which a page of feedback must have
    time: str = ""  # ISO 8601, with a zone only if the LMS gave one
    zone: str = ""  # of the computer that read that time
    is_late: bool | None = None

    @property
    def origin(self) -> int:
        return self.repeats or self.serial


@dataclass(kw_only=True)
class Time(Fact):
    """From --times. One with no student clears the assignment's earlier times."""

    attempt: int = 0
    time: str = ""  # ISO 8601, with a zone only if the table gave one


@dataclass(kw_only=True)
class AttemptResult(Fact):
    """The points of one set of files under one version of the tests."""

    files: str
    digest: str = ""  # of the files and the tests together
    answers: dict[str, str] = field(default_factory=dict)  # each written answer's version, by cell
    stock_scores: dict[str, float | None] | None = None  # by cell, as nbgrader's tables had them
    detail: str = ""  # as JSON, which is read only if this result counts

    @cached_property
    def outcome(self) -> SubmissionResult:
        return (
            SubmissionResult.from_json(self.detail) if self.detail else SubmissionResult("graded")
        )


@dataclass(kw_only=True)
class Mark(Fact):
    """What one person made of the answer that these files hold in one cell."""

    files: str
    cell: str  # "NOTEBOOK/GRADE_ID"
    points: float | None = None
    out_of: float | None = None
    ticks: list[RubricLine] = field(default_factory=list)
    comment: str = ""
    extra_credit: float = 0
    marker: str = ""
    saved: list[int] = field(default_factory=list)  # puts one marker's saves in order
    batch: str = ""  # the digest of the file that it came in
    replaces: list[int] = field(default_factory=list)
    counts: bool = True  # False if it only repeats a mark
    text_digest: str = ""  # of the answer, where an earlier release did not keep the files' digest


@dataclass(kw_only=True)
class StoredPenalty(Fact):
    """What a late plugin of stock nbgrader took off these files."""

    files: str
    points: float


class SettingName(StrEnum):
    DUE = "due"
    LATE_POLICY = "late_policy"
    TIMEZONE = "timezone"
    EXTENSION = "extension"
    GROUP_SIZE = "group_size"


@dataclass(kw_only=True)
class Setting(Fact):
    """An option of `course grade`, as it was typed. An empty value clears it."""

    option: str
    value: str = ""
    who: str = ""  # of an extension. With nobody named, an empty value clears them all.
    zone: str = ""  # of the computer on which a time was typed


class Ruling(StrEnum):
    EXCUSE = "excuse"
    SCORE = "score"
    RESIT = "resit"
    MERGE = "merge"


@dataclass(kw_only=True)
class Decision(Fact):
    """Its source is the person who made it, or the gradebook that said so."""

    ruling: str
    reason: str = ""
    points: float | None = None  # the score, or the most that a resit can earn
    after: int = 0  # a resit is the first attempt with a higher serial than this
    other: str = ""  # who is the same person
    takes_back: list[int] = field(default_factory=list)


@dataclass(kw_only=True)
class Change(Fact):
    """A score as the instructor was last told it. No score is worked out from these."""

    before: str
    after: str
    why: str
    basis: dict[str, object]  # what the score rested on, to say why it changes next time


Kind = TypeVar("Kind", bound=Fact)


class Facts(Protocol):
    def of(self, kind: type[Kind], assignment: str | None = None) -> list[Kind]:
        """Oldest first. With no assignment, those of every assignment and of the whole course."""


def in_force(decisions: list[Decision]) -> list[Decision]:
    taken_back = {serial for decision in decisions for serial in decision.takes_back}
    return [d for d in decisions if d.serial not in taken_back and not d.takes_back]
