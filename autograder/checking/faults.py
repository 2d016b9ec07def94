"""Check the outcomes of one case against its rule."""

from dataclasses import dataclass
from functools import partial
from itertools import permutations
from typing import Any

import numpy as np

from autograder.checking.reference import Case, Outcome, Reference, Result
from autograder.checking.symptoms import Symptom

TOLERANCE = 1e-6
NEAR_ZERO = 1e-3  # what the tolerance is relative to, where the right value is 0
AT_A_GLANCE = 6  # entries; in a longer result, the message points out the first wrong one


@dataclass
class Fault:
    """What is wrong on one case. `got` and `expected` are the values worth showing."""

    symptom: Symptom
    text: str
    call: int = 0
    name: str = ""
    got: Any = None
    expected: Any = None


def split(results: list[Result], value: Any) -> list[Any] | None:
    """One value for each result, or None if their number is wrong."""
    if len(results) == 1:
        return [value]
    return value if isinstance(value, list) and len(value) == len(results) else None


def as_array(result: Result, value: Any) -> np.ndarray | None:
    try:
        array = np.array(value)
    except ValueError:  # ragged
        return None
    if result.kind == "numbers":
        return array if array.dtype.kind in "biuf" else None
    if value is None or isinstance(value, dict):
        return None
    array = np.array(value, dtype=object)
    if result.kind == "set" and array.ndim == 1:
        return np.array(sorted(array, key=str), dtype=object)
    return array


def differences(result: Result, got: np.ndarray, expected: np.ndarray) -> np.ndarray:
    """Which entries of two arrays of one shape differ by more than the tolerance."""
    if result.kind != "numbers":
        return np.asarray((got != expected) & ((got == got) | (expected == expected)))
    got, expected = got.astype(float), expected.astype(float)
    sizes = np.where(np.isfinite(expected), np.abs(expected), 0)
    largest = max(sizes.max(initial=0), result.floor) or NEAR_ZERO
    if result.per_entry:
        sizes = np.maximum(sizes, result.floor)
        largest = np.where(sizes > 0, sizes, min(largest, NEAR_ZERO))
    with np.errstate(all="ignore"):
        close = (np.abs(got - expected) <= TOLERANCE * largest) | (got == expected)
    return np.asarray(~(close | (np.isnan(got) & np.isnan(expected))))


def same_value(result: Result, got: Any, expected: Any) -> bool:
    a, b = as_array(result, got), as_array(result, expected)
    if a is None and b is None and isinstance(got, list) and isinstance(expected, list):
        return len(got) == len(expected) and all(map(partial(same_value, result), got, expected))
    if a is None or b is None:
        return a is None and b is None and got == expected
    return a.shape == b.shape and not differences(result, a, b).any()


def judged_values(reference: Reference, case: Case, value: Any) -> list[tuple[Result, Any]] | None:
    """The results that a case compares: as returned, or a linear model's fitted values."""
    values = split(reference.results, value)
    if values is None:
        return None
    if case.rule == "fitted":
        X = case.calls[0][0]
        w, b = map(as_array, reference.results, values)
        if w is not None and b is not None and (w.shape, b.shape) == (X.shape[1:], ()):
            with np.errstate(all="ignore"):
                return [(Result("X @ w + b"), (X @ w.astype(float) + b).tolist())]
    return list(zip(reference.results, values))


def find_fault(reference: Reference, case: Case, outcomes: list[Outcome]) -> Fault | None:
    for call, (outcome, expected) in enumerate(zip(outcomes, case.expected, strict=True)):
        if fault := _form_fault(reference.results, outcome, expected):
            fault.call = call
            return _order_fault(reference.results, outcome.value, expected) or fault
    rule = {"agree": _disagreement, "score": _poor_score}.get(case.rule, _wrong_value)
    fault = rule(reference, case, [outcome.value for outcome in outcomes])
    if fault is None and any(outcome.modified for outcome in outcomes):
        return Fault(
            Symptom.MODIFIED_INPUT, "The result is right, but your function changed an argument."
        )
    return fault and (_order_fault(reference.results, outcomes[0].value, case.expected[0]) or fault)


def _order_fault(results: list[Result], value: Any, expected: Any) -> Fault | None:
    values, wanted = split(results, value), split(results, expected) or []
    if len(results) == 1 or values is None or all(map(same_value, results, values, wanted)):
        return None
    fits = [
        [same_value(result, got, right) for result, right in zip(results, wanted)] for got in values
    ]
    for order in permutations(range(len(results))):
        if all(row[i] for row, i in zip(fits, order)):
            yours, names = (", ".join(results[i].name for i in o) for o in (order, sorted(order)))
            text = f"The values are right but in the wrong order: ({yours}), not ({names})."
            return Fault(Symptom.RESULT_ORDER, text)
    return None


def _form_fault(results: list[Result], outcome: Outcome, expected: Any) -> Fault | None:
    """Faults that show before any value is compared."""
    names = ", ".join(result.name for result in results)
    if outcome.obstacle:
        return Fault(Symptom.UNFINISHED, outcome.obstacle)
    if outcome.error == "NotImplementedError":
        return Fault(Symptom.NOT_ATTEMPTED, "Replace `raise NotImplementedError()` with your code.")
    if outcome.error:
        return Fault(
            Symptom.EXCEPTION, f"Your function raised {outcome.error}: {outcome.error_text}"
        )
    if outcome.value is None:
        return Fault(
            Symptom.NO_RETURN, f"Your function returned None. It needs to `return` {names}."
        )
    values, wanted = split(results, outcome.value), split(results, expected) or []
    if values is None:
        value = outcome.value
        found = f"{len(value)} values" if isinstance(value, list) else _describe(value)
        return Fault(
            Symptom.RESULT_COUNT, f"Return {len(results)} results, ({names}), not {found}."
        )
    return next(filter(None, map(_result_fault, results, values, wanted)), None)


def _describe(value: Any) -> str:
    if isinstance(value, dict):
        return f"a value of type {value.get('type')}"
    if isinstance(value, list):
        odd = [item for item in value if as_array(Result(""), item) is None]
        return (
            f"a list that holds {_describe(odd[0])}"
            if odd
            else "a list of lists of different lengths"
        )
    return f"the text {value[:40]!r}" if isinstance(value, str) else f"the single value {value}"


def _result_fault(result: Result, value: Any, wanted: Any) -> Fault | None:
    name, got, expected = result.name, as_array(result, value), as_array(result, wanted)
    assert expected is not None, f"the stored {name} is not plain data"
    if got is None:
        if isinstance(value, list) and any(same_value(result, item, wanted) for item in value):
            return Fault(Symptom.RESULT_COUNT, f"Return only {name}, and no other results.")
        return Fault(
            Symptom.NOT_A_NUMBER, f"{name} should be {result.kind}, not {_describe(value)}."
        )
    if got.shape == expected.shape:
        if result.kind == "numbers" and (np.isfinite(expected) & ~np.isfinite(got)).any():
            text = f"{name} has NaN or inf where there should be a finite number."
            return Fault(Symptom.NOT_FINITE, text, 0, name, got, expected)
        return None
    shapes = [
        f"an array of shape {a.shape}" if a.ndim else "a single value" for a in (got, expected)
    ]
    symptom, text = Symptom.WRONG_SHAPE, f"{name} should be {shapes[1]}, but yours is {shapes[0]}."
    if got.ndim == 2 and got.shape[::-1] == expected.shape:
        symptom, text = (
            Symptom.TRANSPOSED,
            f"{text} It looks transposed: rows and columns are swapped.",
        )
    elif got.size == 0:
        text += " It is empty."
    elif got.ndim > expected.ndim and got.size == expected.size:
        text += " It has an extra axis of length 1."
    elif got.ndim and any(same_value(result, item, wanted) for item in value):
        symptom, text = Symptom.RESULT_COUNT, f"{text} Return only {name}, and no other results."
    return Fault(symptom, text, 0, name, got, expected)


def _wrong_value(reference: Reference, case: Case, values: list[Any]) -> Fault | None:
    got, expected = (judged_values(reference, case, v) or [] for v in (values[0], case.expected[0]))
    for (result, mine), (_, right) in zip(got, expected, strict=True):
        if not same_value(result, mine, right):
            a, b = np.asarray(as_array(result, mine)), np.asarray(as_array(result, right))
            text = f"{result.name} is not right."
            if a.size > AT_A_GLANCE:
                wrong = np.argwhere(differences(result, a, b))
                first = tuple(wrong[0])
                text += (
                    f" It is wrong in {len(wrong)} of {a.size} entries. At {wrong[0].tolist()},"
                    f" it is {_short(a[first])} and should be {_short(b[first])}."
                )
            return Fault(Symptom.WRONG_VALUE, text, 0, result.name, a, b)
    return None


def _short(entry: Any) -> str:
    return f"{entry:.8g}" if isinstance(entry, float) else str(entry)


def _chosen_result(reference: Reference, case: Case, value: Any) -> tuple[Result, np.ndarray]:
    index = case.options["result"]
    result = reference.results[index]
    return result, np.asarray(as_array(result, (split(reference.results, value) or [])[index]))


def _disagreement(reference: Reference, case: Case, values: list[Any]) -> Fault | None:
    (result, first), (_, second) = (_chosen_result(reference, case, value) for value in values)
    rows, other_rows = case.options["rows"]
    first, second = (a if r is None else a[r] for a, r in [(first, rows), (second, other_rows)])
    if same_value(result, first.tolist(), second.tolist()):
        return None
    text = f"Two calls should give the same {result.name}, but they do not."
    return Fault(Symptom.DISAGREEMENT, text, 1, result.name, second, first)


def _poor_score(reference: Reference, case: Case, values: list[Any]) -> Fault | None:
    result, got = _chosen_result(reference, case, values[0])
    truth, limit = np.asarray(as_array(result, case.options["truth"])), case.options["limit"]
    with np.errstate(all="ignore"):
        if case.options["metric"] == "rmse":
            error, measure = np.sqrt(np.mean((got - truth) ** 2)), "root mean squared error"
        else:
            error, measure = np.mean(got != truth), "share of wrong labels"
    if error <= limit:
        return None
    text = f"The {measure} of {result.name} is {error:.4g}. It should be at most {limit:.4g}."
    if got.size == 1 and case.options["metric"] == "rmse":
        text = f"{result.name} is {error:.4g} from the true value. The limit is {limit:.4g}."
    return Fault(Symptom.POOR_SCORE, text, 0, result.name, got, truth)
