"""What is stored about an exercise: inputs, the right outputs and each mistake's outputs."""

import json
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from autograder.checking.course_folder import COURSE, course_or_package_folder
from autograder.checking.plain import decode_calls

FORMAT_VERSION = 1  # a file that states no version is of version 1


@dataclass(frozen=True)
class Result:
    """One value that an exercise returns, and how it is compared."""

    name: str
    # "labels" are compared exactly, and "set" is labels in any order.
    kind: Literal["numbers", "labels", "set"] = "numbers"
    # For entries in unrelated units, where a large one must not excuse a wrong small one.
    per_entry: bool = False
    # The least size that the tolerance is relative to, for results that may cancel to 0.
    floor: float = 0.0


@dataclass
class Outcome:
    """What one call of an answer did, as JSON data."""

    value: Any = None
    error: str = ""  # the exception's class name
    error_text: str = ""
    error_line: str = ""  # the learner's own line, with its number
    modified: list[int] = field(default_factory=list)  # positions of changed arguments
    printed: str = ""
    notebook_variables: list[str] = field(default_factory=list)
    line: int = 0  # the number in `error_line`
    function: str = ""  # and the name
    variables: list[str] = field(default_factory=list)  # types and shapes on that line
    warnings: list[str] = field(default_factory=list)
    loops: int = 0  # jumps back in the code of the answer and its helpers; 0 if it has no loop
    obstacle: str = ""  # why a function that is more than a stub raised NotImplementedError
    columns: list[str] = field(default_factory=list)  # their names, if `value` was a DataFrame


@dataclass
class LineFinding:
    """Where in the learner's code the fault lies, as JSON data."""

    line: int = 0  # 0 if several lines are as likely as each other
    function: str = ""  # the one that holds that line
    text: str = ""  # for the learner; an indented line of it quotes their code
    mends: str = ""  # "all" if one edit there makes every case pass, "both" if two edits do
    mistakes: list[str] = field(default_factory=list)  # known ones that remain after that edit
    symptom: str = ""  # one that only the search can see


@dataclass
class Case:
    """Calls to make, and the rule that judges them. docs/authors.md explains the rules."""

    calls: list[list[Any]]
    rule: Literal["equal", "fitted", "agree", "score"] = "equal"
    note: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    expected: list[Any] = field(default_factory=list)  # the solution's value for each call


@dataclass
class Part:
    title: str
    points: float
    cases: list[Case]


# part name -> case -> call
Outcomes = dict[str, list[list[Outcome]]]


@dataclass
class Mistake:
    id: str
    message: str
    by_symptom: bool
    outcomes: Outcomes


@dataclass
class Reference:
    name: str
    parameters: list[str]
    results: list[Result]
    parts: dict[str, Part]
    mistakes: list[Mistake] = field(default_factory=list)
    hints: list[str] = field(default_factory=list)
    disguise: str = ""
    fingerprint: str = ""
    imports: list[str] = field(default_factory=list)  # what the solution needs beyond NumPy
    version: int = FORMAT_VERSION


class NoSuchCheck(ValueError):
    """An exercise or a part is asked for that this copy of the course does not have."""

    def __init__(self, problem: str) -> None:
        super().__init__(
            f"{problem}\nIf this cell came with the assignment, the assignment has been corrected"
            "\nsince you began. Save and close this notebook, and in the course folder run"
            f"\n`{COURSE} update`. It keeps your answers."
        )

    def _render_traceback_(self) -> list[str]:
        # IPython shows these lines in place of a traceback.
        return str(self).splitlines()


def load_reference(name: str, course_folder: Path | None = None) -> Reference:
    folder = (course_folder or course_or_package_folder()) / "helpers" / "references"
    names = [path.stem for path in folder.glob("*.json")]
    if name not in names:
        close = get_close_matches(str(name), names, n=1)
        suggestion = f" Did you mean {close[0]!r}?" if close else ""
        raise NoSuchCheck(f"There is no exercise called {name!r}.{suggestion}")
    return parse_reference((folder / f"{name}.json").read_text(encoding="utf-8"))


@lru_cache(maxsize=128)
def parse_reference(text: str) -> Reference:
    data = json.loads(text)
    if data.setdefault("version", 1) > FORMAT_VERSION:
        raise ValueError(
            f"The checks of {data['name']} were built by a newer version of the course than the"
            " installed `helpers`. Install the course again from the folder that you work in."
        )
    data["results"] = [Result(**result) for result in data["results"]]
    for name, part in data["parts"].items():
        calls = decode_calls([case["calls"] for case in part["cases"]])
        cases = [Case(**case | {"calls": own}) for case, own in zip(part["cases"], calls)]
        data["parts"][name] = Part(**part | {"cases": cases})
    data["mistakes"] = [Mistake(**mistake) for mistake in data["mistakes"]]
    for mistake in data["mistakes"]:
        for name, cases in mistake.outcomes.items():
            mistake.outcomes[name] = [[Outcome(**call) for call in case] for case in cases]
    return Reference(**data)
