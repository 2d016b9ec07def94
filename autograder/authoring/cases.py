"""The four ways to test an answer. A `note` tells the learner what is special about the input."""

from collections.abc import Iterable, Sequence
from typing import Any, Literal

from autograder.checking.plain import flatten
from autograder.checking.reference import Case


def case(*arguments: Any, note: str = "") -> Case:
    """The answer's results must equal the solution's."""
    return Case([list(arguments)], "equal", note)


def fit_case(*arguments: Any, note: str = "") -> Case:
    """For (X, ...) -> (w, b): the fitted values X @ w + b must equal the solution's."""
    return Case([list(arguments)], "fitted", note)


def agreement(
    first: Sequence[Any],
    second: Sequence[Any],
    *,
    note: str,
    rows: Iterable[int] | None = None,
    second_rows: Iterable[int] | None = None,
    result: int = 0,
) -> Case:
    """Two calls must give the same values: `rows` of the first, `second_rows` of the second."""
    chosen = [None if some is None else [int(row) for row in some] for some in (rows, second_rows)]
    return Case([list(first), list(second)], "agree", note, {"rows": chosen, "result": result})


def score_case(
    *arguments: Any,
    truth: Any,
    limit: float,
    metric: Literal["rmse", "error_rate"] = "rmse",
    result: int = 0,
    note: str = "",
) -> Case:
    """The error of a result against `truth`, which the answer is not given, is at most `limit`."""
    options = {"truth": flatten(truth), "limit": float(limit), "metric": metric, "result": result}
    return Case([list(arguments)], "score", note, options)
