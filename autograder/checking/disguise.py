"""A stored case in a form never seen before, so that a table of stored answers cannot pass."""

from dataclasses import replace
from typing import Any

import numpy as np

from autograder.checking.faults import split
from autograder.checking.plain import is_pandas
from autograder.checking.reference import Case, Reference

# The build tries these in order and keeps the first that every right answer survives.
DISGUISES = ("shuffle_inputs", "shuffle_inputs_and_results", "nudge")


def disguised_case(reference: Reference, how: str, rng: np.random.Generator) -> Case | None:
    """None if this disguise has nothing to work on."""
    cases = next(iter(reference.parts.values())).cases
    case = max(cases, key=lambda case: (len(case.calls) == 1, _rows(case.calls[0][0])))
    arguments, rows = case.calls[0], _rows(case.calls[0][0])
    if len(case.calls) > 1:
        return None
    if how == "nudge":
        factor = 1 + rng.uniform(1e-12, 1e-11)
        nudged = [value * factor if _has_decimals(value) else value for value in arguments]
        return replace(case, calls=[nudged]) if any(map(_has_decimals, arguments)) else None
    if rows < 8:
        return None
    order = rng.permutation(rows)

    def shuffle(value: Any) -> Any:
        return value.take(order, axis=0) if _rows(value) == rows else value

    expected = case.expected[0]
    if how == "shuffle_inputs_and_results":
        results = [shuffle(np.array(v)).tolist() for v in split(reference.results, expected) or []]
        expected = results if len(results) > 1 else results[0]
    return replace(case, calls=[[shuffle(value) for value in arguments]], expected=[expected])


def _rows(value: Any) -> int:
    return len(value) if (isinstance(value, np.ndarray) or is_pandas(value)) and value.ndim else 0


def _has_decimals(value: Any) -> bool:
    is_float = isinstance(value, float | np.ndarray) and np.asarray(value).dtype.kind == "f"
    return is_float and bool(np.any(np.nan_to_num(value) % 1))
