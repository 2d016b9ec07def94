"""Judge what a student's process sent back. It may have sent anything at all."""

import builtins
import re
from dataclasses import replace
from os.path import commonprefix
from typing import Any, TypeVar

from autograder.checking.failures import Failure
from autograder.checking.reference import Case, LineFinding, Outcome
from autograder.checking.symptoms import Symptom
from autograder.core.notebook.outputs import clean_text
from autograder.core.sandbox.limits import Limits
from autograder.core.scoring.master import Test

LONGEST_TEXT = 500
# What odd values can raise when they are compared.
ODD_DATA = (ArithmeticError, LookupError, TypeError, ValueError, AttributeError, RecursionError)


Record = TypeVar("Record", Outcome, LineFinding)


class Undefined(Exception):
    """The notebook has no function of the name that a check calls."""


def stopped(symptom: Symptom, limits: Limits) -> Failure:
    messages = {
        Symptom.TIMEOUT: f"The code ran for over {limits.seconds:g} seconds. Does every loop end?",
        Symptom.OUT_OF_TIME: f"The notebook had used all its {limits.total_seconds:g} seconds.",
        Symptom.OUT_OF_MEMORY: f"The code used more than {limits.memory_mb} MB of memory.",
        Symptom.TOO_MANY_FILES: f"The code wrote too many files, or over {limits.files_mb} MB.",
        Symptom.CRASH: "The code crashed Python, or returned a result that was far too large.",
    }
    return Failure(messages[symptom], symptom)


def outcomes_in(reply: dict[str, Any], cases: list[Case]) -> list[list[Outcome]] | None:
    """None unless the reply holds one well-formed outcome for each call."""
    try:
        return [
            [_outcome(*call) for call in zip(sent, case.expected, case.calls, strict=True)]
            for sent, case in zip(reply["outcomes"], cases, strict=True)
        ]
    except ODD_DATA:
        return None


def _outcome(sent: dict[str, Any], expected: Any, arguments: list[Any]) -> Outcome:
    value = sent["value"]
    if _entries(value) > 10_000 + 100 * _entries(expected):
        value = {"type": "very large result"}
    modified = [position for position in range(len(arguments)) if position in sent["modified"]]
    return replace(_cleaned(Outcome, sent), value=_shortened(value), modified=modified)


def finding_in(reply: dict[str, Any]) -> LineFinding | None:
    if not reply.get("finding"):
        return None
    text = clean_text(reply["finding"]["text"])[: 4 * LONGEST_TEXT]
    return replace(_cleaned(LineFinding, reply["finding"]), text=text)


def _cleaned(kind: type[Record], sent: dict[str, Any]) -> Record:
    """Each field in the type of its default: short text, a whole number, or a few texts."""
    record = kind()
    for name, default in vars(record).items():
        if isinstance(default, str):
            setattr(record, name, text_of(sent[name]))
        elif isinstance(default, int):
            setattr(record, name, sent[name] if type(sent[name]) is int else default)
        elif isinstance(default, list):
            setattr(record, name, [text_of(item) for item in sent[name][:10]])
    return record


def _entries(value: Any) -> int:
    return 1 + sum(map(_entries, value)) if isinstance(value, list) else 1


def _shortened(value: Any) -> Any:
    """NumPy pads every text in an array to the longest, so a long one could fill the memory."""
    if isinstance(value, list):
        return [item if type(item) is float else _shortened(item) for item in value]
    if isinstance(value, dict):
        return {"type": text_of(value.get("type"))}
    return text_of(value) if isinstance(value, str) else value


def text_of(value: Any) -> str:
    return clean_text(value)[:LONGEST_TEXT]


def cell_error(source: str, reply: dict[str, Any]) -> str:
    """Empty if the cell ran to its end."""
    error = f"{text_of(reply.get('error'))}: {text_of(reply.get('text'))}".strip(": ")
    line, lines = reply.get("line"), source.splitlines()
    if error and type(line) is int and 0 < line <= len(lines):
        return f"{error}\n    at line {line} of the cell: {text_of(lines[line - 1].strip())}"
    return error


def assert_verdict(test: Test, reply: dict[str, Any], ignored_stderr: str) -> float | Failure:
    """The points that an `assert` cell earned by nbgrader's rules, or why it earned none."""
    if reply.get("error") != "":
        return _assert_failure(test, reply)
    complaint = clean_text(reply.get("complaint"))
    if complaint and not (ignored_stderr and re.search(ignored_stderr, complaint)):
        shown = f"\n{complaint.strip()[-LONGEST_TEXT:]}" if test.visible == test.asserts else ""
        return Failure(
            f"The test wrote to stderr, which is a failure.{shown}", Symptom.FAILED_ASSERT
        )
    try:
        credit = float(text_of(reply.get("result")))
    except ValueError:
        return test.points
    if credit > test.points:  # nbgrader refuses to grade such a notebook
        return Failure("The test's last value is more than its points.", Symptom.FAILED_ASSERT)
    return credit if credit >= 0 else test.points


def _assert_failure(test: Test, reply: dict[str, Any]) -> Failure:
    error, line = text_of(reply.get("error")), reply.get("line")
    if error == "NotImplementedError":
        return Failure("The code still has `raise NotImplementedError()`.", Symptom.NOT_DEFINED)
    symptom = Symptom.FAILED_ASSERT if error == "AssertionError" else Symptom.EXCEPTION
    # Only up to the first hidden line: what follows it may show values that it set.
    visible = commonprefix([test.asserts.splitlines(), test.visible.splitlines()])
    if not test.checks and type(line) is int and 0 < line <= len(visible):
        cause = f"{error}: {text_of(reply.get('text'))}".rstrip(": ")
        return Failure(f"This line of the test fails:\n    {visible[line - 1]}\n{cause}", symptom)
    kind = error if hasattr(builtins, error) else "an error"
    return Failure(f"A hidden test fails with {kind}.", symptom)
