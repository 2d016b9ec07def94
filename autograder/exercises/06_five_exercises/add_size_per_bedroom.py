import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case


def add_size_per_bedroom(X: Array) -> Array:
    """Return X with size (column 0) per bedroom (column 1) as a new last column."""
    ratio = X[:, 0] / np.maximum(X[:, 1], 1)
    return np.column_stack([X, ratio])


exercise = Exercise(
    add_size_per_bedroom,
    title="A ratio feature",
    statement=r"""
        `X` has $m \ge 1$ rows and $n \ge 2$ columns, of integers or floats. Column 0 is the
        size of a house. Column 1 is its number of bedrooms, a whole number that may be 0.
        Return `X_new`, of shape `(m, n + 1)`. It has the unchanged columns of `X`, and then
        size per bedroom.

        If a house has no bedroom, divide its size by 1. Do not change its value in column 1.

        For example, `[[900, 2], [700, 0]]` gives `[[900, 2, 450], [700, 0, 700]]`.
    """,
    results=[Result("X_new", per_entry=True)],
    hints=[
        "First calculate only the new column. For which houses does the division fail?",
        """Correct the bedroom counts before you divide, in a new array. A slice of X shares its
        data with X, so writing to the slice changes X.""",
        """For each house, take the larger of 1 and the number of bedrooms. Divide the sizes by
        these numbers. Add the result to the right of X as one more column.""",
    ],
    reasoning="""
        np.maximum compares entry by entry and makes a new array, so the bedroom column keeps
        its zeros. Joining a float column to integer columns gives floats, so no decimals are
        lost.
    """,
)


def _houses(rng: Rng, bedrooms: list[int], columns: int) -> Array:
    """Integers. No size is a multiple of 2, 3 or 5, so that no true ratio is whole."""
    sizes = 30 * rng.integers(20, 90, len(bedrooms)) + 1
    return np.column_stack([sizes, bedrooms, rng.integers(1, 60, (len(bedrooms), columns - 2))])


@exercise.part("houses with bedrooms")
def ordinary(rng: Rng) -> Cases:
    yield case(_houses(rng, [2, 4], 2))
    yield case(_houses(rng, [3], 5))
    yield case(_houses(rng, [1, 3, 2, 5], 4) * [0.1, 1, 1, 1])


@exercise.part("houses with no bedroom")
def no_bedroom(rng: Rng) -> Cases:
    yield case(_houses(rng, [2, 0], 2))
    yield case(_houses(rng, [0, 3, 1, 0, 4], 4) * [0.1, 1, 1, 1])
    yield case(_houses(rng, [0], 3), note="the only house has no bedroom")


@exercise.right
def with_loops(X: Array) -> list[list[float]]:
    return [[*row, row[0] / (row[1] or 1)] for row in X.tolist()]


@exercise.right
def with_pandas(X: Array) -> pd.DataFrame:
    table = pd.DataFrame(X)
    return table.assign(ratio=table[0] / table[1].replace(0, 1))


SECTION = "A new feature"


@exercise.mistake(
    """You divided by 0 bedrooms. One infinite value makes the mean of the column infinite, and
    then all its z-scores are NaN.""",
    section=SECTION,
)
def unguarded(X: Array) -> Array:
    return np.c_[X, X[:, 0] / X[:, 1]]


@exercise.mistake(
    """A house with no bedroom gets a ratio of 0, as if it had no space at all. Count one
    bedroom for such a house.""",
    section=SECTION,
)
def zero_ratio(X: Array) -> Array:
    return np.c_[X, np.where(X[:, 1] > 0, X[:, 0] / X[:, 1], 0)]


@exercise.mistake(
    """Only the houses with no bedroom are wrong. Count exactly one bedroom for them. Dividing
    by a tiny number makes a huge outlier, and filling in another value gives a different
    feature.""",
    section=SECTION,
    by_symptom=True,
)
def other_guard(X: Array) -> Array:
    return np.c_[X, X[:, 0] / (X[:, 1] + 1e-9)]


@exercise.mistake(
    "You added 1 to the bedrooms of every house. Only a count of 0 should change.", section=SECTION
)
def one_added_to_all(X: Array) -> Array:
    return np.c_[X, X[:, 0] / (X[:, 1] + 1)]


@exercise.mistake(
    """The ratio is right, but the zeros in the bedroom column have changed. Return that column
    unchanged.""",
    section=SECTION,
)
def bedrooms_overwritten(X: Array) -> Array:
    X[X[:, 1] == 0, 1] = 1
    return add_size_per_bedroom(X)


@exercise.variant(of=bedrooms_overwritten)
def bedrooms_overwritten_in_copy(X: Array) -> Array:
    return bedrooms_overwritten(X.copy())


@exercise.mistake(
    "You dropped the houses with no bedroom, so the rows no longer match their prices.",
    section=SECTION,
)
def rows_dropped(X: Array) -> Array:
    return add_size_per_bedroom(X[X[:, 1] > 0])


@exercise.mistake("You divided bedrooms by size. Divide size by bedrooms.", section=SECTION)
def upside_down(X: Array) -> Array:
    return np.c_[X, X[:, 1] / X[:, 0]]


@exercise.mistake(
    """Your ratio has lost its decimals. This happens with integer division, or with an array of
    integers.""",
    section=SECTION,
)
def whole_numbers(X: Array) -> Array:
    return np.c_[X, X[:, 0] // np.maximum(X[:, 1], 1)]


@exercise.variant(of=whole_numbers)
def stored_as_integers(X: Array) -> Array:
    return add_size_per_bedroom(X).astype(X.dtype)


@exercise.mistake(
    "You returned only the ratio. Return the columns of X, and then the ratio.",
    section=SECTION,
)
def ratio_alone(X: Array) -> Array:
    return add_size_per_bedroom(X)[:, -1]


@exercise.mistake("The ratio is right, but it belongs in the last column.", section=SECTION)
def ratio_first(X: Array) -> Array:
    return np.roll(add_size_per_bedroom(X), 1, axis=1)
