"""What the wrong results of an answer have in common, whatever the exercise.

A sentence here states only what the results show. It may add where to look.
"""

from collections import Counter
from fractions import Fraction
from typing import Any

import numpy as np

from autograder.checking.diagnosis import FailedCase, direction
from autograder.checking.faults import TOLERANCE, differences, same_value
from autograder.checking.plain import is_pandas
from autograder.checking.reference import Result
from autograder.checking.symptoms import Symptom

Pattern = tuple[Symptom, str]
ENOUGH = 3  # different values; fewer can fall into a pattern by chance
# What to look for in code that works on arrays, and in code that works on tables.
CAUSES = {
    Symptom.ROWS_LOST: (
        "Look for a filter, or for a loop that starts late or stops early.",
        "Look for a step that drops rows, such as a filter, `dropna`, `groupby` or an inner join.",
    ),
    Symptom.ROWS_ADDED: (
        "Look for a step that adds a row more than once.",
        "A join repeats a row when its key occurs more than once in the other table, and an outer"
        " join adds the other table's keys. Count the rows after each step.",
    ),
    Symptom.REORDERED: (
        "Look for a step that sorts the rows or works on them in groups.",
        "Sorting, `groupby`, `merge` and `concat` can all change the order of the rows.",
    ),
}


def pattern_in(result: Result, failed: list[FailedCase]) -> Pattern | None:
    """For cases on which `result` has the wrong shape, or cases on which it has wrong values."""
    if failed[0].fault.symptom == Symptom.WRONG_SHAPE:
        pattern = _wrong_length(result.name, failed)
    elif failed[0].fault.symptom == Symptom.POOR_SCORE:
        pattern = _too_high_or_low(result.name, failed)
    else:
        pattern = (
            _formula(result, failed)
            or _reordered(result.name, failed)
            or _one_place(result, failed)
            or _too_high_or_low(result.name, failed)
        )
    if pattern and pattern[0] in CAUSES:
        for_arrays, for_tables = CAUSES[pattern[0]]
        has_tables = any(map(is_pandas, failed[0].case.calls[0]))
        return pattern[0], f"{pattern[1]} {for_tables if has_tables else for_arrays}"
    return pattern


def _slices(array: np.ndarray, axis: int) -> Counter[tuple[str, ...]]:
    """How often each row or column occurs, to six digits."""

    def text(entry: Any) -> str:
        return f"{entry + 0.0:.6g}" if isinstance(entry, int | float) else repr(entry)

    return Counter(tuple(map(text, np.ravel(part).tolist())) for part in array.swapaxes(0, axis))


def _wrong_length(name: str, failed: list[FailedCase]) -> Pattern | None:
    pairs = [(each.fault.got, each.fault.expected) for each in failed]
    if any(got.ndim != right.ndim or got.ndim > 2 for got, right in pairs):
        return None
    axes = {axis for a, b in pairs for axis in range(a.ndim) if a.shape[axis] != b.shape[axis]}
    if len(axes) > 1:
        return None
    axis = axes.pop()
    # With few values in common, it is another quantity, such as a mean along the other axis.
    shared = sum((_slices(a, axis) & _slices(b, axis)).total() for a, b in pairs)
    shorter = sum(min(a.shape[axis], b.shape[axis]) for a, b in pairs)
    if not shorter or (failed[0].case.rule == "equal" and shared < shorter / 2):
        return None
    is_short = [a.shape[axis] < b.shape[axis] for a, b in pairs]
    amount = "too few" if all(is_short) else "too many"
    if any(is_short) and not all(is_short):
        amount = "sometimes too few and sometimes too many"
    if axis:
        return Symptom.COLUMN_COUNT, f"{name} has the right number of rows, but {amount} columns."
    symptom = Symptom.ROWS_LOST if all(is_short) else Symptom.ROWS_ADDED
    return symptom, f"{name} has {amount} rows."


def _reordered(name: str, failed: list[FailedCase]) -> Pattern | None:
    pairs = [(each.fault.got, each.fault.expected) for each in failed]
    for axis in reversed(range(min(pairs[0][0].ndim, 2))):
        mine, right = ([_slices(pair[side], axis) for pair in pairs] for side in (0, 1))
        if mine == right and max(map(len, right)) >= ENOUGH:
            if axis:
                return Symptom.COLUMN_ORDER, f"{name} has the right columns, in the wrong order."
            return Symptom.REORDERED, f"{name} has the right values, in the wrong order."
    return None


def _one_place(result: Result, failed: list[FailedCase]) -> Pattern | None:
    """Only one column of a table is ever wrong, or only one entry of a list."""
    places = []
    for each in failed:
        wrong = differences(result, each.fault.got, each.fault.expected)
        is_table = wrong.ndim == 2
        at = np.flatnonzero(wrong.any(axis=0) if is_table else wrong).tolist()
        if len(at) != 1 or wrong.ndim not in (1, 2):
            return None
        what, names = "column" if is_table else "entry", each.outcome.columns
        ways = [f"the column {name!r}" for name in names[at[0] : at[0] + 1] if is_table]
        ways += [f"the last {what}"] if at[0] == wrong.shape[-1] - 1 else []
        places.append([*ways, f"{what} {at[0]} (counting from 0)"])
    shared = [way for way in places[0] if all(way in ways for ways in places)]
    if shared and len(failed) > 1 and max(f.fault.got.shape[-1] for f in failed) >= ENOUGH:
        return Symptom.ONE_PLACE, f"Only {shared[0]} of {result.name} has a wrong value."
    return None


def _too_high_or_low(name: str, failed: list[FailedCase]) -> Pattern | None:
    sides = {direction(each.fault) for each in failed}
    if sides not in ({1}, {-1}) or sum(each.fault.got.size for each in failed) < ENOUGH:
        return None
    symptom, word = (Symptom.TOO_HIGH, "high") if sides == {1} else (Symptom.TOO_LOW, "low")
    if failed[0].fault.symptom == Symptom.POOR_SCORE:
        return symptom, f"In the failing cases, {name} is nearly always too {word}."
    return symptom, f"In this part, every wrong value of {name} is too {word}."


def _formula(result: Result, failed: list[FailedCase]) -> Pattern | None:
    """One simple formula turns the right values into those of the answer."""
    faults, name = [each.fault for each in failed], result.name
    if any(fault.got.dtype.kind not in "biuf" for fault in faults):
        return None

    def always(formula: Any) -> bool:
        return all(same_value(result, f.got, formula(f.expected.astype(float))) for f in faults)

    got = np.concatenate([fault.got.ravel() for fault in faults])
    right = np.concatenate([fault.expected.ravel() for fault in faults]).astype(float)
    if always(np.negative):
        return Symptom.FLIPPED_SIGN, f"{name} has the right size but the opposite sign."
    if always(np.transpose):
        return Symptom.TRANSPOSED, f"{name} is transposed: rows and columns are swapped."
    if (got.any() or got.dtype.kind in "iu") and (always(np.trunc) or always(np.floor)):
        return Symptom.INTEGER_TRUNCATION, (
            f"{name} is right except that its decimals were cut off. Look for `//`, `int()`,"
            " or floats stored in an array of integers."
        )
    # Any wrong number is a multiple of the right one: it takes two to show a pattern.
    sizes = np.where(np.isfinite(right), np.abs(right), 0)
    if len(np.unique(right[sizes > 0])) < 2:
        return None
    factor = float(got[sizes.argmax()] / right[sizes.argmax()])
    if factor and np.isfinite(factor) and always(lambda values: factor * values):
        simple = Fraction(factor).limit_denominator(12)
        shown = simple if abs(simple - factor) < TOLERANCE * abs(factor) else f"{factor:.6g}"
        return Symptom.CONSTANT_FACTOR, f"{name} is always {shown} times the right value."
    for formula, words in ((np.square, "square"), (np.sqrt, "square root")):
        if always(formula):
            return Symptom.WRONG_POWER, f"{name} is the {words} of the right value."
    if got.any() and any(always(lambda values, n=n: np.round(values, n)) for n in range(7)):
        return Symptom.ROUNDED, f"{name} has been rounded. Return it with all its digits."
    return None
