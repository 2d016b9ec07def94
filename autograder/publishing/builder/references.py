"""An exercise's reference outputs: the data with which `helpers.check` judges."""

import json
import re
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any

import numpy as np

from autograder.authoring.exercise import Exercise
from autograder.checking.calls import call_cases
from autograder.checking.disguise import DISGUISES, disguised_case
from autograder.checking.faults import find_fault
from autograder.checking.reference import Outcome, Reference, parse_reference
from autograder.core.catalogue.draws import VISIBLE_SEED, as_data, draw
from autograder.core.catalogue.source_text import plain_source
from autograder.core.folder import Course, CourseError, write_atomically
from autograder.publishing.builder.exercise_proof import problems

DISGUISE_TRIALS = 5


@dataclass
class ReferenceOutputs:
    course: Course
    exercise: Exercise

    @property
    def outputs(self) -> list[Path]:
        return [self.course.reference(self.exercise.name)]

    def __post_init__(self) -> None:
        if fault := next(self._faults(), None):
            raise CourseError(f"The exercise {self.exercise.name} {fault}.")

    def is_current(self) -> bool:
        # By fingerprint, since recomputed outputs differ in their last digits between machines.
        return built_json(self.outputs[0]).get("fingerprint") == self.exercise.fingerprint

    def build(self) -> None:
        reference = draw(self.exercise, VISIBLE_SEED)
        body = plain_source(self.exercise.solution, self.exercise.name)[1]
        imported = re.findall(r"(?m)^\s*(?:from|import) (\w+)", body)
        if "pd." in body:
            imported.append("pandas")
        reference.imports = sorted(set(imported))
        reference.disguise = next((how for how in DISGUISES if self._suits(reference, how)), "")
        text = as_json(reference)
        if found := list(problems(self.exercise, parse_reference(text))):
            raise CourseError("\n".join([f"{self.exercise.name} was not built.", *found]))
        write_atomically(self.outputs[0], text.encode())

    def _faults(self) -> Iterator[str]:
        if not self.exercise.hints or not self.exercise.parts:
            yield "needs at least one hint and one part"
        for mistake in (mistake for mistake in self.exercise.mistakes if mistake.section):
            number = self.exercise.lesson_of(mistake)
            for lesson in self.course.lesson_text("").parent.glob(f"{number}_*.md"):
                headings = re.findall(r"(?m)^#+ (.+)$", lesson.read_text("utf-8"))
                if mistake.section not in headings:
                    yield (
                        f"cites '{mistake.section}', which is no heading of lesson {number}. "
                        f"Its headings are: {'; '.join(headings)}"
                    )

    def _suits(self, reference: Reference, how: str) -> bool:
        rng = np.random.default_rng(VISIBLE_SEED)
        for answer in [self.exercise.solution, *self.exercise.right_answers] * DISGUISE_TRIALS:
            case = disguised_case(reference, how, rng)
            if case is None or find_fault(reference, case, call_cases(answer, [case])[0]):
                return False
        return True


def built_json(path: Path) -> dict[str, Any]:
    """Empty if the file is missing, or a merge has left it in pieces."""
    try:
        return dict(json.loads(path.read_bytes()))
    except (FileNotFoundError, ValueError):
        return {}


def as_json(reference: Reference) -> str:
    data = as_data(reference)
    for part in data["parts"].values():
        for case in part["cases"]:
            case["expected"] = _rounded(case["expected"])
    for mistake in data["mistakes"]:
        for name, cases in mistake["outcomes"].items():
            mistake["outcomes"][name] = [[_brief(call) for call in case] for case in cases]
    fields = (json.dumps({key: value}, separators=(",", ":"))[1:-1] for key, value in data.items())
    return "{" + ",\n".join(fields) + "}\n"


def _brief(outcome: dict[str, Any]) -> dict[str, Any]:
    defaults = asdict(Outcome())
    outcome["value"] = _rounded(outcome["value"])
    return {key: value for key, value in outcome.items() if value != defaults[key]}


def _rounded(value: Any) -> Any:
    """Twelve digits: far inside the tolerance, and clear of most rounding noise."""
    if isinstance(value, list):
        return [_rounded(item) for item in value]
    return float(f"{value:.12g}") if isinstance(value, float) else value
