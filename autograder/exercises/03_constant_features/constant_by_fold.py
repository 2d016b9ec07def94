import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import features


def constant_by_fold(X: Array, folds: Array) -> Array:
    """Return a (k, n) table: is column j constant in training, yet not in held-out fold f?"""
    surprises = []
    for fold in np.unique(folds):
        train = X[folds != fold]
        constant_in_training = train.max(axis=0) == train.min(axis=0)
        varies_overall = X.max(axis=0) != X.min(axis=0)
        surprises.append(constant_in_training & varies_overall)
    return np.array(surprises)


exercise = Exercise(
    constant_by_fold,
    title="Find the folds with a surprise",
    statement="""
        With a guard, a column that is constant in all rows does no harm. The difficult column is
        constant in the training rows, but has a new value in the test fold. We call this a
        *surprise*.

        `X` has `m` rows and `n` columns. It holds finite integers or floats, in any unit. `folds`
        gives the fold of each row, as integers from 0 to k - 1 in any order. There are at least 2
        folds, and no fold is empty.

        Return a table of `True` and `False`, of shape `(k, n)`. (1 and 0 are also accepted.) Entry
        `[f, j]` is `True` when both of these conditions are true:

        - In the rows **outside** fold `f`, all values of column `j` are exactly equal.
        - At least one row **inside** fold `f` has a different value in column `j`.

        For example, `X = [[0, 5], [0, 5], [0, 5], [9, 5]]` and `folds = [0, 1, 2, 2]` give
        `[[False, False], [False, False], [True, False]]`.
    """,
    results=[Result("surprised")],
    hints=[
        """When fold f is the test fold, which rows does the scaler learn from? Handle one fold at a
        time.""",
        """Test for "all equal" without using a standard deviation. Also note that the test fold can
        itself be constant. It is still a surprise if its value differs from the training value.""",
        """For each fold in order, take the rows of the other folds. Mark the columns whose largest
        and smallest values are equal there. Keep a mark only if the test fold has a different
        value. The result has one row of marks for each fold.""",
    ],
    reasoning="""
        Suppose that the training rows are all equal. Then the test fold has a different value
        exactly when the whole column is not constant. Both tests only compare stored values, so
        rounding cannot affect them.
    """,
)


def _rare_values(rng: Rng, folds: Array, usual: float, rare: float, where: list[int]) -> Array:
    """A column that holds `usual`, but for one row in each of the folds `where`."""
    column = np.full(len(folds), usual)
    for fold in where:
        column[rng.choice(np.flatnonzero(folds == fold))] = rare
    return column


@exercise.part("rare values", points=2)
def rare_values(rng: Rng) -> Cases:
    a, b, c = rng.choice(np.arange(1, 10), 3, replace=False)
    yield case(np.array([[0, a], [0, a], [0, a], [b, a]]), np.array([0, 1, 2, 2]))
    folds = np.r_[2, rng.permutation(np.repeat([0, 1, 2], [3, 4, 2]))]
    columns = [_rare_values(rng, folds, a, -c, where) for where in ([0], [1, 2], [], [1])]
    yield case(np.column_stack([*columns, features(rng, 10, [5])]), folds)
    folds = np.array([0, 1, 0, 1, 2, 2])
    X = np.column_stack([np.where(folds == 1, b, c), [a, a, a, a, a - 1, a + 1], folds])
    yield case(X, folds, note="a fold may be constant itself, or have the usual mean")
    yield case(np.array([[a], [b], [a], [b], [a], [b], [a], [b], [a]]), np.arange(9) % 2)
    X = np.column_stack([[a, b, a, c, a, a, a], [c] * 7, [a, a, b, b, b, c, c]])
    yield case(X, np.array([3, 1, 0, 1, 2, 4, 4]), note="two different new values in one fold")


@exercise.part("any unit")
def any_unit(rng: Rng) -> Cases:
    folds = np.array([0, 0, 1, 0, 1])
    yield case(_rare_values(rng, folds, 0.1, rng.integers(2, 9) / 10, [1])[:, None], folds)
    folds = rng.permutation(np.arange(9) % 3)
    columns = [
        _rare_values(rng, folds, 1e-20, 3e-20, [0]),
        _rare_values(rng, folds, 1e9 + 0.1, 1e9 + 1, [2]),
        features(rng, 9, [1e-20]),
    ]
    yield case(np.column_stack(columns), folds)
    yield case(np.array([[0.1, 0.3, -2, 0, 5, 1], [0.1, 0.7, -2, 1, 5, 0]]), np.array([1, 0]))


@exercise.right
def with_sets(X: Array, folds: Array) -> list[list[bool]]:
    def surprised(column: Array, fold: int) -> bool:
        known = set(column[folds != fold])
        return len(known) == 1 and bool(set(column[folds == fold]) - known)

    return [[surprised(column, fold) for column in X.T] for fold in range(folds.max() + 1)]


@exercise.right
def with_pandas(X: Array, folds: Array) -> pd.DataFrame:
    table = pd.DataFrame(X)
    distinct = pd.DataFrame([table[folds != fold].nunique() for fold in sorted(set(folds))])
    return ((distinct == 1) & (table.nunique() > 1)).astype(int)


def _flat(X: Array) -> Array:
    return np.ptp(X, axis=0) == 0


SECTION = "Constant in one fold"


@exercise.mistake(
    """You marked every column that is constant in the training rows. If the test fold has the same
    value, there is no surprise.""",
    section=SECTION,
)
def constant_everywhere(X: Array, folds: Array) -> list[Array]:
    return [_flat(X[folds != fold]) for fold in np.unique(folds)]


@exercise.mistake(
    """You looked for constant columns inside fold f. Those are the test rows. The scaler learns
    from the rows of all the other folds.""",
    section=SECTION,
)
def held_out_rows(X: Array, folds: Array) -> list[Array]:
    return [_flat(X[folds == fold]) & ~_flat(X) for fold in np.unique(folds)]


@exercise.variant(of=held_out_rows)
def held_out_rows_alone(X: Array, folds: Array) -> list[Array]:
    return [_flat(X[folds == fold]) for fold in np.unique(folds)]


@exercise.mistake(
    """You tested whether the rows of the test fold differ from each other. They can all be equal,
    and still differ from the training value.""",
    section=SECTION,
)
def varies_within_fold(X: Array, folds: Array) -> list[Array]:
    return [_flat(X[folds != fold]) & ~_flat(X[folds == fold]) for fold in np.unique(folds)]


@exercise.mistake(
    "You tested whether every value in the test fold is new. One new value is enough.",
    section=SECTION,
)
def all_must_differ(X: Array, folds: Array) -> list[Array]:
    return [
        _flat(X[folds != fold]) & (X[folds == fold] != X[folds != fold][0]).all(axis=0)
        for fold in np.unique(folds)
    ]


@exercise.mistake(
    """Your rows are in the order in which the folds first appear in `folds`. Row f of the result
    must belong to fold f.""",
    section=SECTION,
)
def order_of_appearance(X: Array, folds: Array) -> Array:
    return constant_by_fold(X, folds)[pd.unique(folds)]


@exercise.mistake(
    """Your result has no row for the last fold. Folds are numbered from 0, so k is the largest fold
    number plus one.""",
    section=SECTION,
)
def last_fold_missed(X: Array, folds: Array) -> Array:
    return constant_by_fold(X, folds)[:-1]


@exercise.mistake(
    """You miss a constant training column with a value such as 0.1. The usual cause is testing
    whether the standard deviation equals 0. Rounding can make it slightly larger than 0.""",
    section="Zero is not always zero",
)
def exact_zero(X: Array, folds: Array) -> list[Array]:
    return [(X[folds != fold].std(axis=0) == 0) & ~_flat(X) for fold in np.unique(folds)]


@exercise.mistake(
    """Ordinary values pass, but the part with decimals and extreme units fails. The usual cause is
    a tolerance, such as a fixed epsilon or `np.isclose`. The statement asks for exact equality.""",
    section="No fixed epsilon works",
    by_symptom=True,
)
def tolerance(X: Array, folds: Array) -> list[Array]:
    return [(X[folds != fold].std(axis=0) < 1e-12) & ~_flat(X) for fold in np.unique(folds)]
