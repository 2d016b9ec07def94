"""Calls of an exercise that are small enough to print, and to follow by hand."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.authoring.exercise import Exercise
from autograder.checking.calls import call_answer
from autograder.checking.plain import is_pandas
from autograder.checking.reference import Case, Outcome, Reference

ROWS, COLUMNS = 4, 2
INPUT_DIGITS, OUTPUT_DIGITS = 3, 4
LONGEST_ARGUMENTS, LONGEST_OUTPUT = 400, 120  # characters
ROUNDING_ERROR = 1e-11
NUMBER = re.compile(r"-?\d+\.?\d*(?:e[-+]\d+)?")
TINY_OR_HUGE = re.compile(r"\de[-+]\d|\d{8}")
CLEAR_DIFFERENCE = 0.05


@dataclass
class Example:
    case: Case
    arguments: str
    output: str


def small_examples(exercise: Exercise, reference: Reference) -> list[Example]:
    """The visible cases, cut down and rounded. The solution gives their outputs afresh."""
    examples = {}
    cases = [case for part in reference.parts.values() for case in part.cases]
    for case in (case for case in cases if case.rule == "equal"):
        rows = max((len(value) for value in case.calls[0] if _has_rows(value)), default=0)
        values = [_shrunk(value, rows) for value in case.calls[0]]
        arguments = "\n".join(map(_shown_argument, reference.parameters, values))
        if len(arguments) <= LONGEST_ARGUMENTS and not TINY_OR_HUGE.search(arguments):
            outcome = call_answer(exercise.solution, values)
            if output := shown_output(outcome):
                small = Case([values], expected=[outcome.value])
                examples[arguments] = Example(small, arguments, output)
    return list(examples.values())


def _has_rows(value: Any) -> bool:
    return isinstance(value, list) or getattr(value, "ndim", 0) > 0


def _shrunk(value: Any, rows: int) -> Any:
    if is_pandas(value):
        return value.head(ROWS).round(1)
    if isinstance(value, np.ndarray):
        part = value[tuple(slice(ROWS if size == rows else COLUMNS) for size in value.shape)]
        return np.array(_shrunk(part.tolist(), rows), value.dtype).reshape(part.shape)
    if isinstance(value, list):
        return [_shrunk(item, rows) for item in value[:ROWS]]
    return float(f"{value:.{INPUT_DIGITS}g}") if isinstance(value, float) else value


def _shown_argument(name: str, value: Any) -> str:
    if is_pandas(value):
        return f"{name} is this {type(value).__name__}:\n{value.to_string()}"
    if isinstance(value, np.ndarray):
        return f"{name} = np.array({value.tolist()})"
    return f"{name} = {value!r}"


def shown_output(outcome: Outcome) -> str:
    """Empty if the call failed, or its result would not help a student on paper."""
    try:
        text = "" if outcome.error else _shown_value(outcome.value)
    except ValueError:
        return ""
    return text if len(text) <= LONGEST_OUTPUT else ""


def differ_clearly(right: str, wrong: str) -> bool:
    if NUMBER.sub("", right) != NUMBER.sub("", wrong):
        return True
    pairs = zip(NUMBER.findall(right), NUMBER.findall(wrong))
    return not all(math.isclose(float(a), float(b), rel_tol=CLEAR_DIFFERENCE) for a, b in pairs)


def _shown_value(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_shown_value, value))}]"
    if isinstance(value, bool | str):
        return repr(value)
    if not isinstance(value, int | float) or not math.isfinite(value):
        raise ValueError("not a plain number")
    return "0" if abs(value) < ROUNDING_ERROR else f"{float(f'{value:.{OUTPUT_DIGITS}g}'):g}"
