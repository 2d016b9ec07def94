from functools import partial

import numpy as np
import pandas as pd
from sklearn.preprocessing import MinMaxScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import features, small_integers, varied


def minmax_scale(X: Array) -> Array:
    """Return X with each column mapped onto [0, 1]. A constant column becomes 0."""
    low = X.min(axis=0)
    span = X.max(axis=0) - low
    return (X - low) / np.where(span > 0, span, 1)


exercise = Exercise(
    minmax_scale,
    title="Min-max scaling",
    statement="""
        `X` has one or more rows and columns, of integers or floats in any units. Return `Z`, of
        the same shape. In each column of `Z`, the smallest value becomes 0 and the largest
        becomes 1. The other values keep their relative positions between 0 and 1. If all the
        values in a column are equal, they all become 0.

        For example, `[[2, 7], [4, 7], [10, 7]]` gives `[[0, 0], [0.25, 0], [1, 0]]`.
    """,
    results=[Result("Z", floor=1)],
    hints=[
        "In one column, what do you subtract to make its smallest value 0? What comes next?",
        """You need a minimum and a range for each column. A constant column is already 0 after
        the subtraction. You only need to avoid dividing it by 0.""",
        """Find the minimum and the range of each column. If a range is exactly 0, replace it by
        1. Subtract the minimums and divide by the ranges. Put the result in a new array.""",
    ],
    reasoning="""
        After you subtract its minimum, a constant column is all 0. So you can divide it by any
        number except 0. The range of equal values is exactly 0, so you need no tolerance. This
        keeps the function right for columns with tiny values.
    """,
)


@exercise.part("ordinary tables", points=2)
def ordinary(rng: Rng) -> Cases:
    for X in varied(rng):
        yield case(X)
    yield case(small_integers(rng, 5) - [20, 4])


@exercise.part("constant columns")
def constant(rng: Rng) -> Cases:
    yield case(np.insert(small_integers(rng, 3, 1), 1, rng.integers(2, 9), axis=1))
    yield case(np.insert(features(rng, 6, [40, 1]), [0, 1, 2], [0.1, 0, -1413.71], axis=1))
    yield case(features(rng, 1, [1, 5, 20, 1, 3, 2, 9]), note="one row: every column is constant")


@exercise.part("very small and very large units")
def units(rng: Rng) -> Cases:
    yield case(features(rng, 3, [1e-9, 1e6]))
    yield case(small_integers(rng, 4) + [1e7, 0], note="a small spread far from zero")


@exercise.right
def with_loops(X: Array) -> list[list[float]]:
    limits = [(min(column), max(column)) for column in X.T.tolist()]
    return [
        [(x - low) / (high - low) if high > low else 0 for x, (low, high) in zip(row, limits)]
        for row in X.tolist()
    ]


@exercise.right
def with_pandas(X: Array) -> pd.DataFrame:
    table = pd.DataFrame(X)
    return ((table - table.min()) / (table.max() - table.min())).fillna(0)


@exercise.right
def with_scikit_learn(X: Array) -> Array:
    return MinMaxScaler().fit_transform(X)


formula_mistake = partial(exercise.mistake, section="Five ways to scale", lesson="01")
SECTION = "Min-max against z-score"


def _divide(top: Array, bottom: Array) -> Array:
    return top / np.where(bottom == 0, 1, bottom)


def _with_constants(X: Array, value: Array | float) -> Array:
    return np.where(np.ptp(X, axis=0) == 0, value, minmax_scale(X))


@exercise.mistake(
    """A constant column has a range of 0, and 0 divided by 0 gives NaN. Such a column should
    become 0.""",
    section=SECTION,
)
def unguarded(X: Array) -> Array:
    return (X - X.min(axis=0)) / np.ptp(X, axis=0)


@exercise.variant(of=unguarded)
def unguarded_python_floats(X: Array) -> Array:
    columns = X.T.astype(float).tolist()
    return np.transpose([[(x - min(c)) / (max(c) - min(c)) for x in c] for c in columns])


@exercise.mistake(
    "A constant column keeps its original values. It should become 0.",
    section=SECTION,
)
def constant_left_alone(X: Array) -> Array:
    return _with_constants(X, X)


@exercise.mistake(
    """A constant column becomes 0.5 or 1. Every value in it equals its minimum, so it should
    become 0.""",
    section=SECTION,
)
def constant_not_zero(X: Array) -> Array:
    return _with_constants(X, 0.5)


@exercise.variant(of=constant_not_zero)
def constant_is_one(X: Array) -> Array:
    return _with_constants(X, 1)


@exercise.mistake(
    "You dropped the constant columns. Keep them, as zeros, so that Z has the shape of X.",
    section=SECTION,
)
def constant_dropped(X: Array) -> Array:
    return minmax_scale(X)[:, np.ptp(X, axis=0) > 0]


@exercise.mistake(
    "One constant column turns your whole result to 0. The other columns should still be scaled.",
    section=SECTION,
)
def gives_up_on_constant(X: Array) -> Array:
    return minmax_scale(X) * np.all(np.ptp(X, axis=0))


@formula_mistake(
    "You used one minimum and one maximum for the whole table. Each column needs its own."
)
def whole_table(X: Array) -> Array:
    return _divide(X - X.min(), np.ptp(X))


@formula_mistake("You scaled each row, which compares one feature with another. Scale each column.")
def along_rows(X: Array) -> Array:
    return minmax_scale(X.T).T


@formula_mistake(
    """You divided by the maximum. After you subtract the minimum, the largest value equals the
    range. So divide by the range."""
)
def divided_by_maximum(X: Array) -> Array:
    return _divide(X - X.min(axis=0), X.max(axis=0))


@formula_mistake(
    "You divided without first subtracting the minimum, so the columns do not start at 0."
)
def minimum_not_subtracted(X: Array) -> Array:
    return _divide(X, np.ptp(X, axis=0))


@exercise.variant(of=minimum_not_subtracted)
def share_of_maximum(X: Array) -> Array:
    return _divide(X, X.max(axis=0))


@formula_mistake(
    "You subtracted the mean, which is mean scaling. Min-max scaling puts the minimum at 0."
)
def mean_subtracted(X: Array) -> Array:
    return _divide(X - X.mean(axis=0), np.ptp(X, axis=0))


@formula_mistake("You divided by the standard deviation. Min-max scaling divides by the range.")
def divided_by_sigma(X: Array) -> Array:
    return _divide(X - X.min(axis=0), X.std(axis=0) * (np.ptp(X, axis=0) > 0))


@exercise.variant(of=divided_by_sigma)
def zscores(X: Array) -> Array:
    return _divide(X - X.mean(axis=0), X.std(axis=0) * (np.ptp(X, axis=0) > 0))


@formula_mistake("Your columns go from -1 to 1. Here they should go from 0 to 1.")
def minus_one_to_one(X: Array) -> Array:
    return 2 * minmax_scale(X) - 1


@formula_mistake(
    """Only the minimum was divided by the range. Without brackets, Python divides before it
    subtracts."""
)
def missing_brackets(X: Array) -> Array:
    return X - _divide(X.min(axis=0), np.ptp(X, axis=0))


@formula_mistake(
    """With integer input, your fractions are rounded down to 0. A copy of an integer array can
    hold only integers. So can an array from `zeros_like`."""
)
def integer_result(X: Array) -> Array:
    return minmax_scale(X).astype(X.dtype)


@exercise.mistake(
    """Columns with a range below 1 do not reach 1, because you replace every small range by 1.
    Replace only a range of exactly 0.""",
    section=SECTION,
)
def range_at_least_one(X: Array) -> Array:
    return (X - X.min(axis=0)) / np.maximum(np.ptp(X, axis=0), 1)


@exercise.mistake(
    """A column with a small range is wrong. The usual cause is a small constant added to the
    range, or a test for "nearly 0". Only a range of exactly 0 needs special treatment.""",
    section=SECTION,
    by_symptom=True,
)
def epsilon_guard(X: Array) -> Array:
    return (X - X.min(axis=0)) / (np.ptp(X, axis=0) + 1e-12)


@exercise.variant(of=epsilon_guard)
def larger_epsilon(X: Array) -> Array:
    return (X - X.min(axis=0)) / (np.ptp(X, axis=0) + 1e-8)


@exercise.variant(of=epsilon_guard)
def largest_epsilon(X: Array) -> Array:
    return (X - X.min(axis=0)) / (np.ptp(X, axis=0) + 1e-6)


@formula_mistake(
    """Your values are right, but you wrote them into X itself. So the caller's original data is
    lost."""
)
def scaled_in_place(X: Array) -> Array:
    Z = np.asarray(X, dtype=float)
    Z[:] = minmax_scale(X)
    return Z


@exercise.variant(of=integer_result)
def integer_result_in_place(X: Array) -> Array:
    X[:] = minmax_scale(X)
    return X


@formula_mistake(
    """You divide by the maximum, and then subtract the minimum. Python divides before it
    subtracts, so put brackets around the range."""
)
def range_without_brackets(X: Array) -> Array:
    return _divide(X - X.min(axis=0), X.max(axis=0)) - X.min(axis=0)


@formula_mistake(
    "Only your first column is scaled. Check whether you return from inside the loop over columns."
)
def first_column_only(X: Array) -> Array:
    return np.where(np.arange(X.shape[1]) == 0, minmax_scale(X), 0)


@exercise.variant(of=first_column_only)
def first_column_of_a_copy(X: Array) -> Array:
    return np.where(np.arange(X.shape[1]) == 0, minmax_scale(X), X)


@exercise.mistake(
    """The columns after a constant column are not scaled. At a constant column, your loop
    should continue with the next column.""",
    section=SECTION,
)
def stops_at_constant(X: Array) -> Array:
    return minmax_scale(X) * np.logical_and.accumulate(np.ptp(X, axis=0) > 0)
