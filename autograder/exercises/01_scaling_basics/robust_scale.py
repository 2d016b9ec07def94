import statistics
from functools import partial

import numpy as np
import pandas as pd
from sklearn.preprocessing import RobustScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import features, small_integers, varied


def robust_scale(X: Array) -> Array:
    """Return X with each column less its median, over its interquartile range (1 if that is 0)."""
    lower, middle, upper = np.percentile(X, [25, 50, 75], axis=0)
    width = upper - lower
    return (X - middle) / np.where(width > 0, width, 1)


exercise = Exercise(
    robust_scale,
    title="Robust scaling, with one special case",
    statement="""
        `X` has two or more rows and one or more columns. It holds integers or floats, in any units.
        Return `Z`, which has the same shape. To make `Z`, subtract each column's median, and then
        divide by the column's interquartile range (IQR).

        The IQR is the 75th percentile minus the 25th percentile. If a percentile falls between two
        values, use linear interpolation. NumPy and pandas do this by default.

        There is one special case. Most houses have no pool, so the column of pool areas has an IQR
        of 0, although it is not constant. If a column's IQR is exactly 0, subtract the median but
        do not divide.

        For example, the column `[1, 2, 3, 4, 100]` becomes `[-1, -0.5, 0, 0.5, 48.5]`. The column
        `[5, 5, 5, 5, 9]` becomes `[0, 0, 0, 0, 4]`.
    """,
    results=[Result("Z", per_entry=True, floor=1)],
    hints=[
        "You need three numbers from each column. Which percentile is the median?",
        """`np.percentile` takes percentiles from 0 to 100, and it has an `axis` argument. Not
        dividing is the same as dividing by 1.""",
        """Find the 25th, 50th and 75th percentiles of each column, and calculate the IQRs. Replace
        each IQR that is exactly 0 with 1. Subtract the medians from X, and divide by the IQRs.""",
    ],
    reasoning="""
        The three percentiles depend on the middle of the sorted column. So one extreme value cannot
        change them much. For the same reason, a column that mostly holds one value has an IQR of 0.
        RobustScaler does not divide such a column either.
    """,
)


@exercise.part("ordinary tables", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(small_integers(rng, 5, 1) ** 2)
    for X in varied(rng):
        yield case(X)
    yield case(features(rng, 2, [1, 40]))
    yield case(-small_integers(rng, 3, 5)[[0, 1, 2, 0]], note="more columns than rows")


@exercise.part("an IQR of 0, and one that is only small")
def no_spread(rng: Rng) -> Cases:
    mostly_one_value = rng.integers(2, 9) + rng.permutation([0] * 4 + [int(rng.integers(2, 9))])
    yield case(np.column_stack([mostly_one_value, small_integers(rng, 5, 1)]))
    pools = rng.permutation([0] * 8 + [int(rng.integers(200, 800))])
    yield case(np.column_stack([features(rng, 9, [500]), pools]))
    yield case(features(rng, 5, [1e-9, 1e6]), note="small units, but no IQR is 0")
    one_low_value = rng.permutation([-1.5] * 5 + [-int(rng.integers(3, 9))])
    yield case(np.column_stack([one_low_value, np.full(6, 7)]), note="every IQR is 0")


@exercise.right
def with_loops(X: Array) -> list[tuple[float, ...]]:
    columns = []
    for column in X.T.tolist():
        lower, middle, upper = statistics.quantiles(column, method="inclusive")
        columns.append([(x - middle) / (upper - lower or 1) for x in column])
    return list(zip(*columns))


@exercise.right
def with_pandas(X: Array) -> pd.DataFrame:
    table = pd.DataFrame(X)
    return (table - table.median()) / (table.quantile(0.75) - table.quantile(0.25)).replace(0, 1)


@exercise.right
def with_scikit_learn(X: Array) -> Array:
    return RobustScaler().fit_transform(X)


mistake = partial(exercise.mistake, section="Five ways to scale")


def _iqr(X: Array) -> Array:
    return np.ptp(np.percentile(X, [25, 75], axis=0), axis=0)


def _centred(X: Array) -> Array:
    return X - np.median(X, axis=0)


def _divide(top: Array, bottom: Array) -> Array:
    return top / np.where(bottom == 0, 1, bottom)


@mistake(
    """You subtracted the mean. One extreme value can change the mean a lot, so robust scaling
    subtracts the median.""",
)
def mean_subtracted(X: Array) -> Array:
    return _divide(X - X.mean(axis=0), _iqr(X))


@mistake("Your columns have the right spread, but their medians are not 0. Subtract the median.")
def median_not_subtracted(X: Array) -> Array:
    return _divide(X, _iqr(X))


@exercise.variant(of=median_not_subtracted)
def lower_quartile_subtracted(X: Array) -> Array:
    return _divide(X - np.percentile(X, 25, axis=0), _iqr(X))


@mistake(
    """You divided by the standard deviation or by the full range. One extreme value can change both
    a lot. Divide by the IQR, which covers only the middle half of the values."""
)
def another_spread(X: Array) -> Array:
    return _divide(_centred(X), X.std(axis=0))


@exercise.variant(of=another_spread)
def full_range(X: Array) -> Array:
    return _divide(_centred(X), np.ptp(X, axis=0))


@mistake(
    """You used the percentiles 0.25 and 0.75, which are both very close to the minimum. Percentiles
    go from 0 to 100. Quantiles go from 0 to 1."""
)
def fractions_for_percentiles(X: Array) -> Array:
    return _divide(_centred(X), np.ptp(np.percentile(X, [0.25, 0.75], axis=0), axis=0))


@exercise.variant(of=fractions_for_percentiles)
def fractions_for_all_three(X: Array) -> Array:
    lower, middle, upper = np.percentile(X, [0.25, 0.5, 0.75], axis=0)
    return _divide(X - middle, upper - lower)


@mistake(
    """Your results have the wrong sign. Subtract the median from the values, and the 25th
    percentile from the 75th.""",
)
def quartiles_swapped(X: Array) -> Array:
    return _divide(_centred(X), -_iqr(X))


@mistake(
    """You took the 25th and 75th percentiles directly from the sorted values. A percentile often
    falls between two values, and then you must interpolate."""
)
def not_interpolated(X: Array) -> Array:
    ordered = np.sort(X, axis=0)
    return _divide(_centred(X), ordered[3 * len(X) // 4] - ordered[len(X) // 4])


@mistake(
    """You took the median directly from the sorted values. With an even number of rows, the median
    is halfway between the two middle values."""
)
def median_by_position(X: Array) -> Array:
    return _divide(X - np.sort(X, axis=0)[len(X) // 2], _iqr(X))


@mistake("You took percentiles of the whole table. Each column needs its own.")
def whole_table(X: Array) -> Array:
    return robust_scale(X.ravel()).reshape(X.shape)


@exercise.variant(of=whole_table)
def whole_table_iqr(X: Array) -> Array:
    return _divide(_centred(X), _iqr(X.ravel()))


@exercise.variant(of=whole_table)
def whole_table_median(X: Array) -> Array:
    return _divide(X - np.median(X), _iqr(X))


@mistake("You scaled each row, which mixes different features. Scale each column.")
def along_rows(X: Array) -> Array:
    return robust_scale(X.T).T


@mistake("You divided by an IQR of 0. For such a column, only subtract the median.")
def unguarded(X: Array) -> Array:
    return _centred(X) / _iqr(X)


@mistake(
    """A column with an IQR of 0 becomes all zeros, so its few unusual values are lost. Keep their
    differences from the median."""
)
def column_erased(X: Array) -> Array:
    return robust_scale(X) * (_iqr(X) > 0)


@mistake(
    "A column with an IQR of 0 is unchanged in your result. You must still subtract its median."
)
def column_left_alone(X: Array) -> Array:
    return np.where(_iqr(X) > 0, robust_scale(X), X)


@mistake(
    """When one column has an IQR of 0, you do not divide any column. Decide for each column
    separately.""",
)
def one_decision(X: Array) -> Array:
    return robust_scale(X) if _iqr(X).all() else _centred(X)


@mistake("You replace every IQR below 1 with 1. Replace only an IQR that is exactly 0.")
def iqr_at_least_one(X: Array) -> Array:
    return _centred(X) / np.maximum(_iqr(X), 1)


@mistake(
    """Ordinary tables pass, but a table with a zero or very small IQR fails. The usual cause is
    adding a small constant to the IQR, or testing for "nearly 0". Skip the division only when the
    IQR is exactly 0.""",
    by_symptom=True,
)
def epsilon_guard(X: Array) -> Array:
    return _centred(X) / (_iqr(X) + 1e-12)


@mistake(
    """When X holds integers, your results lose their decimals. The usual cause is storing them in a
    copy of X, or in another array of integers. Use an array of floats."""
)
def integer_result(X: Array) -> Array:
    return robust_scale(X).astype(X.dtype)
