"""What grading one submission finds, before any hand mark or late penalty."""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

from autograder.checking.symptoms import Symptom
from autograder.core.folder import CourseError

VERSION = 3
Status = Literal["graded", "repaired", "unreadable", "missing", "ungraded"]


@dataclass(slots=True)
class PartResult:
    """One test cell. Only `hidden_case` may show a hidden input, and nothing shows a solution."""

    grade_id: str
    title: str
    score: float
    max_score: float
    message: str = ""  # why it failed, in words for the student
    symptom: Symptom = Symptom.NONE
    mistakes: dict[str, str] = field(default_factory=dict)  # known mistakes: id -> message
    line: int | None = None  # at fault, in the answer's cell
    finding: str = ""  # what is said of that line
    hidden_case: str = ""  # for the instructor alone: the input that fails, if only hidden ones do


def _fields(value: Any) -> dict[str, Any]:
    return {name: getattr(value, name) for name in value.__dataclass_fields__}


def _part(fields: dict[str, Any]) -> PartResult:
    fields["symptom"] = Symptom(fields["symptom"])
    return PartResult(**fields)


@dataclass
class NotebookResult:
    answers: dict[str, str] = field(default_factory=dict)  # by grade id; "" if left untouched
    parts: dict[str, PartResult] = field(default_factory=dict)  # by the test's grade id
    other_text: str = ""  # all that the student typed outside the answer cells


@dataclass
class SubmissionResult:
    status: Status
    notebooks: dict[str, NotebookResult] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    attention: list[str] = field(default_factory=list)
    digest: str = ""  # of the files and the criteria; empty if it should be graded again

    def to_json(self) -> str:
        return json.dumps({"version": VERSION, **vars(self)}, default=_fields)

    @classmethod
    def from_json(cls, text: str) -> "SubmissionResult":
        fields = json.loads(text)
        version = fields.pop("version", 1)
        fields.pop("marked_answers", None)  # the term's record has them now
        if version > VERSION:
            raise CourseError("The gradebook was written by a later release: upgrade this one.")
        notebooks = {
            name: NotebookResult(**n | {"parts": {k: _part(p) for k, p in n["parts"].items()}})
            for name, n in fields.pop("sheets" if version == 1 else "notebooks").items()
        }
        return cls(notebooks=notebooks, **fields)


@dataclass
class Graded:
    result: SubmissionResult
    notebooks: dict[str, dict[str, Any]] = field(default_factory=dict)  # for the marker, by name
    cell_errors: list[str] = field(default_factory=list)  # of cells that no test depends on
    misplaced: list[str] = field(default_factory=list)  # written answers found in other cells
    retry: bool = False  # the fault lay with the machinery, so the next run tries again
