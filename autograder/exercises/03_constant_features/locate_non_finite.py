import math

import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import features, small_integers

Report = tuple[Array, Array]


def locate_non_finite(X: Array) -> Report:
    """Return (counts, first_rows): each column's number of NaN or inf, and where they start."""
    bad = ~np.isfinite(X)
    return bad.sum(axis=0), np.where(bad.any(axis=0), bad.argmax(axis=0), -1)


exercise = Exercise(
    locate_non_finite,
    title="Find the NaN and inf values",
    statement="""
        A check with `np.isfinite` tells you that there is a problem. To find the cause, you need to
        know where the problem is.

        `X` is a table of integers or floats, with at least one row. We call an entry *bad* if it is
        NaN, `inf` or `-inf`. Return `(counts, first_rows)`. Each has one integer for each column:

        - `counts` is the number of bad entries in the column.
        - `first_rows` is the row number of the first bad entry, counting from 0. It is -1 if the
          column has no bad entry.

        For example, `[[1, nan, 5], [2, 4, inf], [3, -inf, 6]]` gives `counts = [0, 2, 1]` and
        `first_rows = [-1, 0, 1]`.
    """,
    results=[Result("counts"), Result("first_rows")],
    hints=[
        """First make a table of True and False that marks the bad entries. It has the same shape as
        X.""",
        """The sum of a boolean column is the number of True values. `argmax` finds the first True.
        Try `argmax` on a column that has no True.""",
        """Mark the entries that are not finite, and count the marks in each column. Find the
        position of the first mark in each column. Where the count is 0, replace that position with
        -1.""",
    ],
    reasoning="""
        isfinite finds NaN and both infinities with one test. argmax returns 0 when the first row is
        bad, and also when no row is bad. So columns with no bad entry need a separate test.
    """,
)


def _damaged(rng: Rng, rows: int, counts: list[int], values: list[float]) -> Array:
    X = features(rng, rows, [10.0**power for power in range(len(counts))])
    for column, count in enumerate(counts):
        X[rng.choice(rows, count, replace=False), column] = np.resize(
            np.roll(values, column), count
        )
    return X


@exercise.part("NaN and both infinities")
def damaged(rng: Rng) -> Cases:
    values = [np.nan, np.inf, -np.inf]
    yield case(np.array([[rng.integers(1, 9), np.nan], [np.inf, 0], [3, -np.inf]]))
    yield case(_damaged(rng, 4, [1, 4, 2, 1], values))
    yield case(_damaged(rng, 6, [3], values))
    yield case(_damaged(rng, 10, [2, 5, 1], values))
    yield case(_damaged(rng, 2, [2, 2, 2, 2], values), note="every entry is bad")


@exercise.part("columns with no bad entry")
def clean(rng: Rng) -> Cases:
    yield case(np.array([[np.nan, 0], [rng.integers(1, 9), 1e300]]))
    yield case(small_integers(rng))
    yield case(_damaged(rng, 7, [0, 3, 0], [np.nan, np.inf]))
    yield case(_damaged(rng, 1, [0, 0, 0, 1, 0], [np.nan]))
    last_row = [np.nan, rng.integers(1, 9), np.inf]
    yield case(np.array([[1, 1e308, 2], [0, 1e308, 3], last_row]), note="huge values are finite")


@exercise.right
def with_loops(X: Array) -> tuple[list[int], list[int]]:
    found = [[i for i, x in enumerate(c) if not math.isfinite(x)] for c in X.T.tolist()]
    return [len(rows) for rows in found], [min(rows, default=-1) for rows in found]


@exercise.right
def with_pandas(X: Array) -> tuple[pd.Series, pd.Series]:
    bad = pd.DataFrame(X).replace([np.inf, -np.inf], np.nan).isna()
    return bad.sum(), bad.idxmax().where(bad.any(), -1)


def _report(bad: Array) -> Report:
    return locate_non_finite(np.where(bad, np.nan, 0))


SECTION = "Check after every step"


@exercise.mistake(
    "You found the NaNs, but missed the infinities. `isnan` and `isna` are false for inf.",
    section=SECTION,
)
def nan_only(X: Array) -> Report:
    return _report(np.isnan(X))


@exercise.mistake(
    """You missed the NaNs. NaN is not infinite. `==` cannot find it either, because NaN is not
    equal to anything, not even to itself.""",
    section=SECTION,
)
def inf_only(X: Array) -> Report:
    return _report(np.isinf(X))


@exercise.variant(of=inf_only)
def compared_with_nan(X: Array) -> Report:
    return _report(np.equal(X, np.inf))


@exercise.mistake(
    "You missed `-inf`. It comes from dividing a negative number by 0, or from the logarithm of 0.",
    section=SECTION,
)
def negative_infinity_missed(X: Array) -> Report:
    return _report(np.isnan(X) | np.isposinf(X))


@exercise.mistake(
    "You reported the finite entries. Report the entries that are not finite.", section=SECTION
)
def finite_entries(X: Array) -> Report:
    return _report(np.isfinite(X))


@exercise.mistake(
    "You returned results for each row. Return them for each column.", section=SECTION
)
def along_rows(X: Array) -> Report:
    return locate_non_finite(X.T)


@exercise.mistake(
    "You returned the last bad row of each column. Return the first bad row.", section=SECTION
)
def last_row(X: Array) -> Report:
    counts, from_the_end = locate_non_finite(X[::-1])
    return counts, np.where(counts > 0, len(X) - 1 - from_the_end, -1)


@exercise.mistake(
    """A column with no bad entry gets 0 as its first row. `argmax` returns 0 when it finds nothing.
    Such a column should get -1.""",
    section=SECTION,
)
def zero_for_clean(X: Array) -> Report:
    bad = ~np.isfinite(X)
    return bad.sum(axis=0), bad.argmax(axis=0)


@exercise.mistake(
    """A column gets -1 when its first bad entry is in row 0. But 0 is a valid row number. Use the
    count to decide which columns have no bad entry.""",
    section=SECTION,
)
def row_zero_taken_for_clean(X: Array) -> Report:
    counts, first_rows = zero_for_clean(X)
    return counts, np.where(first_rows > 0, first_rows, -1)


@exercise.variant(of=row_zero_taken_for_clean)
def any_of_the_positions(X: Array) -> tuple[list[int], list[int]]:
    found = [np.flatnonzero(~np.isfinite(column)) for column in X.T]
    return [len(rows) for rows in found], [rows[0] if rows.any() else -1 for rows in found]
