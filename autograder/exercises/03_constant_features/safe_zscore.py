import statistics
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.constants import awkward_constant, narrow_column
from autograder.inputs.matrices import features, small_integers

Scaled = tuple[Array, Array, Array]


def safe_zscore(X: Array) -> Scaled:
    """Return (Z, mu, sigma): z-scores of the columns of X, with sigma 1 for a constant one."""
    constant = X.max(axis=0) == X.min(axis=0)
    mu = np.where(constant, X[0], X.mean(axis=0))
    sigma = np.where(constant, 1.0, X.std(axis=0))
    return (X - mu) / sigma, mu, sigma


exercise = Exercise(
    safe_zscore,
    title="Z-scores that work with constant columns",
    statement=r"""
        `X` has $m \ge 1$ rows and $n$ columns. It holds finite integers or floats. Return
        `(Z, mu, sigma)`. `Z` holds the z-scores, and has the same shape as `X`. `mu` holds the $n$
        means, and `sigma` holds the $n$ numbers that you divided by. So `Z` is `(X - mu) / sigma`.

        - If all the values in a column are **equal**, its `sigma` is 1. This is true for values of
          any size. Its `Z` must be within `1e-6` of 0, which allows for rounding in the mean.
        - If a column **varies** by more than `1e-7` times the size of its values, its `sigma` is
          its standard deviation (dividing by $m$). This is true even if the values are tiny.
        - The tests have no column that varies by less than that.

        For example, `[[1, 7], [5, 7]]` gives `Z = [[-1, 0], [1, 0]]`, `mu = [3, 7]` and
        `sigma = [2, 1]`.

        `StandardScaler` would pass the checks, but you will learn more if you write the guard
        yourself.
    """,
    results=[
        Result("Z", per_entry=True, floor=1),
        Result("mu", per_entry=True),
        Result("sigma", per_entry=True),
    ],
    hints=[
        "First decide which columns are constant. Divide only after that.",
        """A computed standard deviation has a rounding error. No fixed threshold separates that
        error from a small real spread. Comparing the stored values with each other needs no
        arithmetic.""",
        """Make a boolean mask of the columns whose largest and smallest values are equal. Calculate
        the means and the standard deviations. For the masked columns, replace the standard
        deviation with 1. Then subtract and divide. Return the numbers that you really divided
        by.""",
    ],
    reasoning="""
        Comparing the largest value with the smallest needs no arithmetic, so it is exact in any
        unit. This solution also takes the mean of a constant column from its first row. You do not
        have to do that. It makes the z-scores exactly 0, even for huge values whose computed mean
        has an error above 1e-6.
    """,
)


@exercise.part("no constant column")
def ordinary(rng: Rng) -> Cases:
    # Wide spreads, so that an answer with an epsilon fails where the cause is plain to see.
    yield case(small_integers(rng) * 100 + [1, 3])
    yield case(features(rng, 3, [200, 900, 400]))
    yield case(features(rng, 8, [5000]))


@exercise.part("constant columns")
def constant_columns(rng: Rng) -> Cases:
    a, b, c = 100 * rng.choice(np.arange(1, 10), 3, replace=False)
    yield case(np.array([[a, 7], [b, 7], [c + 1, 7]]))
    columns = [[a, a, b, a], [0] * 4, [-2.5] * 4, [-c, c, a, -a], [b * 1e15] * 4, [0, 0, 0, -c]]
    yield case(np.column_stack(columns))
    yield case(np.full((7, 1), -c), note="the only column is constant")
    yield case(features(rng, 1, [1, 2, 3, 4, 5, 6, 7]), note="in one row, every column is constant")
    yield case(np.tile([2.0**-90, -(2.0**-40)], (8, 1)), note="very small constants")


@exercise.part("constants that binary cannot store exactly")
def awkward_constants(rng: Rng) -> Cases:
    yield case(np.column_stack([small_integers(rng, 3, 1) * 100, np.full(3, 0.1)]))
    large = [awkward_constant(rng, 3, 1.4e8, 2.6e8), awkward_constant(rng, 3, -2.6e8, -1.4e8)]
    yield case(np.tile([*large, 3.0], (3, 1)))
    # Over this many rows the residue passes ten machine epsilons, a popular threshold.
    yield case(np.tile([awkward_constant(rng, 130, 1e7, 3e7, share=2.3e-15), 3.0], (130, 1)))


@exercise.part("real variation in tiny units")
def tiny_units(rng: Rng) -> Cases:
    yield case(features(rng, 3, [1e-26]), note="tiny values that do vary")
    yield case(features(rng, 4, [1e-25, 1e6]), note="tiny values beside large ones")


@exercise.part("small variation in large values")
def narrow_columns(rng: Rng) -> Cases:
    start = rng.integers(7_000_000, 9_000_000)
    yield case(np.array([[start], [start + 2]]), note="the values differ in their last digit")
    yield case(np.column_stack([narrow_column(rng, 6, 1e9), narrow_column(rng, 6, -1e11)]))


def _guarded(X: Array, constant: Array | np.bool_) -> Scaled:
    return _scaled(X, np.where(constant, 1, X.std(axis=0)))


def _scaled(X: Array, sigma: Array) -> Scaled:
    return (X - X.mean(axis=0)) / sigma, X.mean(axis=0), sigma


def _flat(X: Array) -> Array:
    return np.ptp(X, axis=0) == 0


@exercise.right
def with_the_range(X: Array) -> Scaled:
    return _guarded(X, _flat(X))


@exercise.right
def with_a_fine_relative_threshold(X: Array) -> Scaled:
    return _guarded(X, X.std(axis=0) <= 1e-14 * np.abs(X.mean(axis=0)))


@exercise.right
def with_the_coarsest_threshold(X: Array) -> Scaled:
    return _guarded(X, X.std(axis=0) <= 1e-7 * np.abs(X).max(axis=0))


@exercise.right
def with_loops(X: Array) -> tuple[Array, list[float], list[float]]:
    columns = X.T.tolist()
    mu = [statistics.fmean(c) for c in columns]
    sigma = [statistics.pstdev(c) if len(np.unique(c)) > 1 else 1 for c in columns]
    return (X - mu) / sigma, mu, sigma


@exercise.right
def with_pandas(X: Array) -> tuple[pd.DataFrame, pd.Series, pd.Series]:
    table = pd.DataFrame(X)
    sigma = table.std(ddof=0).where(table.nunique() > 1, 1)
    return (table - table.mean()) / sigma, table.mean(), sigma


@exercise.right
def with_scikit_learn(X: Array) -> Scaled:
    scaler = StandardScaler()
    return scaler.fit_transform(X), scaler.mean_, scaler.scale_


ZERO, ONE = "Dividing by zero", "Setting sigma to 1"
ROUNDING, EPSILON = "Zero is not always zero", "No fixed epsilon works"
SCALERS = "Five ways to scale"


@exercise.mistake(
    "You still divide a constant column by its standard deviation of 0, and 0 / 0 is NaN.",
    section=ZERO,
)
def no_guard(X: Array) -> Scaled:
    return _scaled(X, X.std(axis=0))


@exercise.mistake(
    """Your sigma is 1 for a constant column, but its Z is NaN, which is 0 / 0. The guard must come
    before the division.""",
    section=ZERO,
)
def guard_too_late(X: Array) -> Scaled:
    return no_guard(X)[0], *safe_zscore(X)[1:]


@exercise.variant(of=guard_too_late)
def zero_test_too_late(X: Array) -> Scaled:
    return no_guard(X)[0], *exact_zero(X)[1:]


@exercise.mistake(
    """For a constant column, your Z is 0, but your sigma is 0 or almost 0. A new value would then
    get a huge z-score. This happens if you replace NaN afterwards, for example with `nan_to_num`.
    It also happens if you divide by a corrected sigma but return the original. Return a sigma of
    1.""",
    section=ONE,
)
def sigma_unguarded(X: Array) -> Scaled:
    return *safe_zscore(X)[:2], X.std(axis=0)


@exercise.variant(of=sigma_unguarded)
def nan_replaced(X: Array) -> Scaled:
    Z, mu, sigma = no_guard(X)
    return np.nan_to_num(Z), mu, sigma


@exercise.mistake(
    """You removed the constant columns. Keep every column, so that Z, mu and sigma match the
    columns of X and of any new rows.""",
    section=ONE,
)
def column_dropped(X: Array) -> Scaled:
    return no_guard(X[:, ~_flat(X)])


@exercise.mistake(
    """A constant column keeps its raw values in Z. You must still subtract its mean, which makes it
    0. Only sigma is different for such a column.""",
    section=ONE,
)
def not_centred(X: Array) -> Scaled:
    Z, mu, sigma = safe_zscore(X)
    return np.where(_flat(X), X, Z), mu, sigma


@exercise.mistake(
    """You returned 0 as the mean of a constant column. Its mean is its value. Only sigma is
    different for such a column.""",
    section=ONE,
)
def mean_zeroed(X: Array) -> Scaled:
    Z, mu, sigma = safe_zscore(X)
    return Z, np.where(_flat(X), 0, mu), sigma


@exercise.mistake(
    "Your guard makes one decision for the whole table. Decide for each column separately.",
    section=ONE,
)
def one_decision(X: Array) -> Scaled:
    return _guarded(X, _flat(X).any())


@exercise.variant(of=one_decision)
def only_if_all_are_constant(X: Array) -> Scaled:
    return _guarded(X, _flat(X).all())


@exercise.variant(of=one_decision)
def if_on_an_array(X: Array) -> Scaled:
    return _scaled(X, np.ones(1) if X.std(axis=0) == 0 else X.std(axis=0))


@exercise.variant(of=one_decision)
def range_of_the_whole_table(X: Array) -> Scaled:
    return _guarded(X, np.ptp(X) == 0)


@exercise.mistake(
    """Columns that vary get a sigma of 1, so they are centred but not scaled. Your condition may be
    reversed. Only a constant column gets a sigma of 1.""",
    section=ONE,
)
def guard_reversed(X: Array) -> Scaled:
    return _guarded(X, ~_flat(X))


@exercise.mistake(
    """Simple constants such as 7 pass, but constants that binary cannot store exactly, such as 0.1,
    fail. The usual cause is testing whether the standard deviation is exactly 0, or extremely close
    to 0. Rounding in the mean can make it larger than that.""",
    section=ROUNDING,
    by_symptom=True,
)
def exact_zero(X: Array) -> Scaled:
    return _guarded(X, X.std(axis=0) == 0)


@exercise.mistake(
    """Your function passes in some units and fails in others. The usual cause is a fixed small
    number: a threshold for sigma, `np.isclose` with 0, rounding, or an epsilon added to sigma. The
    rounding error of a large constant can be above such a number. The real spread of tiny values
    can be below it.""",
    section=EPSILON,
    by_symptom=True,
)
def fixed_threshold(X: Array) -> Scaled:
    return _guarded(X, X.std(axis=0) < 1e-12)


@exercise.variant(of=fixed_threshold)
def wide_fixed_threshold(X: Array) -> Scaled:
    return _guarded(X, X.std(axis=0) < 1e-6)


@exercise.variant(of=fixed_threshold)
def minute_fixed_threshold(X: Array) -> Scaled:
    return _guarded(X, X.std(axis=0) < 1e-20)


@exercise.mistake(
    """Ordinary columns pass, but constant columns fail. The usual cause is adding a small number to
    sigma, or using a small number as the minimum for sigma. That avoids NaN, but a new value then
    gets a huge z-score. It is also wrong for a column with a tiny real spread. A constant column
    needs a sigma of 1.""",
    section=EPSILON,
    by_symptom=True,
)
def added_epsilon(X: Array) -> Scaled:
    return _scaled(X, X.std(axis=0) + 1e-8)


def _adding(epsilon: float) -> Callable[[Array], Scaled]:
    return lambda X: _scaled(X, X.std(axis=0) + epsilon)


# Those below 1e-8 would be taken for a sigma of 0; those above 1e-5 fail on ordinary columns.
for epsilon in (1e-3, 1e-4, 1e-9, 1e-10, 1e-12, 1e-15, 2.0**-52):
    exercise.variant(of=added_epsilon)(_adding(epsilon))


@exercise.variant(of=added_epsilon)
def epsilon_in_the_division_only(X: Array) -> Scaled:
    return *added_epsilon(X)[:2], X.std(axis=0)


@exercise.mistake(
    """Your sigma for a constant column is a tiny number. It must be 1. With a tiny sigma, any new
    value gets a huge z-score.""",
    section=ONE,
)
def tiny_stand_in(X: Array) -> Scaled:
    return _scaled(X, np.where(X.std(axis=0) == 0, 1e-8, X.std(axis=0)))


@exercise.mistake(
    """You treat values as equal when they are only close, as `np.isclose` and `np.allclose` do. By
    default, they miss variation in tiny values, and also small variation in large values.""",
    section=EPSILON,
)
def close_for_equal(X: Array) -> Scaled:
    return _guarded(X, np.isclose(X.max(axis=0), X.min(axis=0)))


@exercise.mistake(
    """You treat a column of large values as constant when it varies only a little. If you use a
    relative threshold, it is too large. Variation above 1e-7 times the size of the values is
    real.""",
    section=EPSILON,
)
def threshold_too_coarse(X: Array) -> Scaled:
    return _guarded(X, X.std(axis=0) <= 1e-6 * np.abs(X.mean(axis=0)))


@exercise.variant(of=threshold_too_coarse)
def too_coarse_and_set_to_zero(X: Array) -> Scaled:
    Z, mu, sigma = threshold_too_coarse(X)
    return np.where(X.std(axis=0) <= 1e-6 * np.abs(mu), 0, Z), mu, sigma


@exercise.mistake(
    """A short constant column passes, but a long one fails. Rounding error grows with the number of
    rows. If you use a relative threshold, it is too small.""",
    section=ROUNDING,
)
def threshold_too_fine(X: Array) -> Scaled:
    return _guarded(X, X.std(axis=0) <= 1e-15 * np.abs(X.mean(axis=0)))


@exercise.mistake(
    """Your guard misses a column of zeros. If you compare sigma with the size of the values, note
    that both are 0 here. Sigma is then not below the threshold, and their ratio is 0 / 0.""",
    section=EPSILON,
)
def zeros_missed(X: Array) -> Scaled:
    return _guarded(X, X.std(axis=0) < 1e-10 * np.abs(X.mean(axis=0)))


@exercise.mistake(
    """Your guard is wrong for columns with negative values. If you compare sigma with the size of
    the values, use their absolute value.""",
    section=EPSILON,
)
def sign_forgotten(X: Array) -> Scaled:
    return _guarded(X, X.std(axis=0) <= 1e-10 * X.mean(axis=0))


@exercise.variant(of=sign_forgotten)
def signed_ratio(X: Array) -> Scaled:
    return _guarded(X, X.std(axis=0) / X.mean(axis=0) < 1e-10)


@exercise.mistake(
    "You treat a varying column as constant when two of its rows are equal. Compare all the rows.",
    section=EPSILON,
)
def two_rows_compared(X: Array) -> Scaled:
    return _guarded(X, X[0] == X[-1])


@exercise.variant(of=two_rows_compared)
def first_two_rows_compared(X: Array) -> Scaled:
    return _guarded(X, _flat(X[:2]))


@exercise.mistake(
    """Your standard deviation divides by m - 1. That is the default in pandas and in
    `statistics.stdev`. This course divides by m, as scikit-learn does.""",
    section=SCALERS,
    lesson="01",
)
def sample_std(X: Array) -> Scaled:
    return _scaled(X, np.where(_flat(X), 1, X.std(axis=0, ddof=1)))


@exercise.mistake(
    """Your sigma is the variance. The standard deviation is the square root of the variance. A
    StandardScaler divides by `scale_`, not by `var_`.""",
    section="What StandardScaler does",
)
def variance(X: Array) -> Scaled:
    return _scaled(X, np.where(_flat(X), 1, X.var(axis=0)))


@exercise.variant(of=variance)
def variance_returned(X: Array) -> Scaled:
    return *safe_zscore(X)[:2], X.var(axis=0)


@exercise.mistake(
    """You calculated one mean and one standard deviation for the whole table. Each column needs its
    own.""",
    section=SCALERS,
    lesson="01",
)
def whole_table(X: Array) -> Scaled:
    return (X - X.mean()) / X.std(), X.mean(), X.std()


@exercise.mistake(
    """You calculated a mean and a sigma for each row, which mixes different features. Calculate
    them for each column.""",
    section=SCALERS,
    lesson="01",
)
def along_rows(X: Array) -> Scaled:
    Z, mu, sigma = safe_zscore(X.T)
    return Z.T, mu, sigma


@exercise.variant(of=along_rows)
def along_rows_without_reshaping(X: Array) -> Scaled:
    _, mu, sigma = along_rows(X)
    return (X - mu) / sigma, mu, sigma


@exercise.mistake(
    """Your sigma is the column's range. The range is a good test for a constant column, but a
    z-score divides by the standard deviation.""",
    section=SCALERS,
    lesson="01",
)
def range_for_sigma(X: Array) -> Scaled:
    return _scaled(X, np.where(_flat(X), 1, np.ptp(X, axis=0)))
