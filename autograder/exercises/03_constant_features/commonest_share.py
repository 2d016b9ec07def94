from collections import Counter

import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case


def commonest_share(X: Array) -> Array:
    """For each column of X, return the share of rows that hold its commonest value."""
    counts = [np.unique(column, return_counts=True)[1].max() for column in X.T]
    return np.array(counts) / len(X)


exercise = Exercise(
    commonest_share,
    title="Measure how nearly constant a column is",
    statement="""
        A small standard deviation does not show that a column is nearly constant, because it
        depends on the unit. Here is a measure that does not depend on the unit: the share of rows
        that hold the column's most common value.

        `X` is a table of integers or floats, with at least one row. All its values are finite.
        Return this share for each column, as a number between 0 and 1. Two values count as the same
        only if they are exactly equal.

        For example, `[[0, 1.5, 7], [0, 2.5, 7], [9, 3.5, 7], [0, 4.5, 7]]` gives `[0.75, 0.25, 1]`.
    """,
    results=[Result("shares")],
    hints=[
        """Solve the problem for one column, and then repeat it for the others. The most common
        value is not always 0.""",
        "`np.unique` can count how often each value occurs. So can `collections.Counter`.",
        """For each column, count how often each distinct value occurs. Take the largest count, and
        divide it by the number of rows.""",
    ],
    reasoning="""
        Counting equal values needs no arithmetic on the values, so the unit has no effect. If two
        values are equally common, either of them gives the same answer.
    """,
)


def _column(rng: Rng, values: list[float], counts: list[int]) -> Array:
    return rng.permutation(np.repeat(values, counts))


@exercise.part("counts and flags")
def whole_numbers(rng: Rng) -> Cases:
    a, b, c = np.sort(rng.choice(np.arange(1, 10), 3, replace=False))
    yield case(np.array([[a, 0], [c, 0], [c, 0], [b, a]]))
    rare = int(rng.integers(1, 5))
    columns = [
        _column(rng, [0, 1], [12 - rare, rare]),
        _column(rng, [a, b, c, 20], [2, 3, 2, 5]),
        _column(rng, [b], [12]),
    ]
    yield case(np.column_stack(columns))
    yield case(np.array([[a, b, c], [a, c, b], [a, b, a]]))


@exercise.part("decimals, negative values and any unit")
def any_values(rng: Rng) -> Cases:
    unit = float(rng.integers(1, 9))
    yield case(np.array([[-unit], [0.25], [0.5], [0.25], [0.75]]))
    many = int(rng.integers(4, 7))
    columns = [
        _column(rng, [unit * 1e-14, 9e-14, 0], [many, 7 - many, 2]),
        _column(rng, [1e9 + 1, 1e9 + 2, -3], [4, 4, 1]),
    ]
    yield case(np.column_stack(columns))
    yield case(rng.normal(size=(1, 6)).round(2))
    columns = [_column(rng, [-7, -2, 3], [1, many, 7 - many]), rng.permutation(8) - 4]
    yield case(np.column_stack(columns), note="negative integers, and a column with no repeats")


@exercise.right
def with_a_counter(X: Array) -> list[float]:
    return [max(Counter(column).values()) / len(column) for column in X.T.tolist()]


@exercise.right
def with_pandas(X: Array) -> pd.Series:
    return pd.DataFrame(X).apply(lambda column: column.value_counts(normalize=True).iloc[0])


@exercise.right
def with_broadcasting(X: Array) -> Array:
    return (X[:, None] == X).mean(axis=0).max(axis=0)


SECTION = "Nearly constant columns"


@exercise.mistake(
    """You returned the number of rows that hold the most common value. Divide it by the number of
    all rows.""",
    section=SECTION,
)
def counts(X: Array) -> Array:
    return commonest_share(X) * len(X)


@exercise.mistake(
    """You divided by the number of columns, entries or distinct values. Divide by the number of
    rows.""",
    section=SECTION,
)
def over_columns(X: Array) -> Array:
    return counts(X) / X.shape[1]


@exercise.variant(of=over_columns)
def over_entries(X: Array) -> Array:
    return counts(X) / X.size


@exercise.variant(of=over_columns)
def over_distinct_values(X: Array) -> Array:
    return counts(X) / pd.DataFrame(X).nunique().to_numpy()


@exercise.mistake(
    """You used the most common value itself, or its position. Use the number of times that it
    occurs.""",
    section=SECTION,
)
def value_for_count(X: Array) -> Array:
    return pd.DataFrame(X).mode().to_numpy()[0] / len(X)


@exercise.variant(of=value_for_count)
def value_returned(X: Array) -> Array:
    return pd.DataFrame(X).mode().to_numpy()[0]


@exercise.variant(of=value_for_count)
def position_for_count(X: Array) -> list[float]:
    return [int(np.unique(column, return_counts=True)[1].argmax()) / len(X) for column in X.T]


@exercise.mistake(
    "You measured the share of zeros. The most common value of a column can be any number.",
    section=SECTION,
)
def zeros(X: Array) -> Array:
    return (X == 0).mean(axis=0)


@exercise.mistake(
    """You measured the share of each column's smallest value. If you use `np.unique`, note that it
    sorts by value. Its first count may not be the largest.""",
    section=SECTION,
)
def smallest_value(X: Array) -> Array:
    return (X.min(axis=0) == X).mean(axis=0)


@exercise.mistake(
    "You measured the share of the value in the first row. That may not be the most common value.",
    section=SECTION,
)
def first_value(X: Array) -> Array:
    return (X[0] == X).mean(axis=0)


@exercise.mistake(
    "You measured the share of the median. The median is not always the most common value.",
    section=SECTION,
)
def median_value(X: Array) -> Array:
    return (np.median(X, axis=0) == X).mean(axis=0)


@exercise.mistake(
    """When several values are equally common, you add their shares. Return the share of only one of
    them.""",
    section=SECTION,
)
def ties_added(X: Array) -> list[float]:
    return [float(np.isin(column, pd.Series(column).mode()).mean()) for column in X.T]


@exercise.mistake(
    """Your result comes from the number of distinct values. A flag has two distinct values, whether
    it is 1 in one row or in half of the rows. Count how often each value occurs.""",
    section=SECTION,
)
def distinct_values(X: Array) -> pd.Series:
    return pd.DataFrame(X).nunique() / len(X)


@exercise.variant(of=distinct_values)
def one_over_distinct(X: Array) -> pd.Series:
    return 1 / pd.DataFrame(X).nunique()


@exercise.mistake(
    "You calculated a share for each row. Calculate one for each column.", section=SECTION
)
def along_rows(X: Array) -> Array:
    return commonest_share(X.T)


@exercise.mistake(
    """You count values as equal when they are only close. Rounding and `np.isclose` do this. The
    share then depends on the unit. Test for exact equality.""",
    section="No fixed epsilon works",
)
def close_values_merged(X: Array) -> Array:
    return commonest_share(X.round(8))


@exercise.variant(of=close_values_merged)
def with_isclose(X: Array) -> Array:
    return np.isclose(X[:, None], X).mean(axis=0).max(axis=0)


@exercise.variant(of=close_values_merged)
def as_integers(X: Array) -> Array:
    return commonest_share(X.astype(int))
