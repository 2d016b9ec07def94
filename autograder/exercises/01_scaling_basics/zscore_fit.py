import statistics
from functools import partial

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import features, small_integers, varied

Pair = tuple[Array, Array]


def zscore_fit(X: Array) -> Pair:
    """Return (mu, sigma): the mean and the standard deviation of each column of X."""
    mu = X.mean(axis=0)
    sigma = X.std(axis=0)
    return mu, sigma


exercise = Exercise(
    zscore_fit,
    title="Learn a z-score scaler",
    statement="""
        A scaler does two things. First it *learns* some numbers from the data. Later it *uses*
        those numbers to scale a table. In this exercise you write the first step.

        `X` has $m$ rows and $n$ columns. It holds integers or floats, in any units, and no column
        is constant. Return `(mu, sigma)`: the mean and the standard deviation of every column. Each
        has shape `(n,)`. For the standard deviation, divide by $m$, not by $m - 1$.

        For example, `[[1, 10], [3, 50]]` gives `mu = [2, 30]` and `sigma = [1, 20]`.
    """,
    results=[Result("mu", per_entry=True), Result("sigma", per_entry=True)],
    hints=[
        """Each feature is scaled separately. So you need one mean and one standard deviation for
        each column.""",
        """NumPy's summary functions take an `axis` argument. Axis 0 combines the rows, and leaves
        one number for each column.""",
        """Take the mean over the rows, and then the standard deviation over the rows. NumPy already
        divides by m. Return the two arrays, with the means first.""",
    ],
    reasoning="""
        Axis 0 combines the rows, so one number remains for each column. NumPy's std divides by m,
        as StandardScaler does. By default, pandas divides by m - 1.
    """,
)


@exercise.part("ordinary tables", points=2)
def ordinary(rng: Rng) -> Cases:
    for X in varied(rng):
        yield case(X)
    yield case(features(rng, 2, [1, 20, 3, 0.5, 8]), note="more columns than rows")
    yield case(-small_integers(rng)[[0, 1, 0, 2, 0]], note="negative integers, and a repeated row")


@exercise.part("very small and very large units")
def units(rng: Rng) -> Cases:
    yield case(features(rng, 3, [1e-9, 1e6]))
    yield case(features(rng, 9, [1e8, 1e-7, 1]))


@exercise.right
def with_loops(X: Array) -> list[list[float]]:
    columns = X.T.tolist()
    return [[statistics.fmean(c) for c in columns], [statistics.pstdev(c) for c in columns]]


@exercise.right
def with_pandas(X: Array) -> tuple[pd.Series, pd.Series]:
    table = pd.DataFrame(X)
    return table.mean(), table.std(ddof=0)


@exercise.right
def with_scikit_learn(X: Array) -> Pair:
    scaler = StandardScaler().fit(X)
    return scaler.mean_, scaler.scale_


mistake = partial(exercise.mistake, section="Five ways to scale")


@mistake(
    """Your sigma divides by m - 1. That is the default in pandas and in `statistics.stdev`. This
    course divides by m, as scikit-learn does."""
)
def sample_std(X: Array) -> Pair:
    return X.mean(axis=0), X.std(axis=0, ddof=1)


@mistake(
    "You calculated a mean or a standard deviation of the whole table. Each column needs its own."
)
def whole_table(X: Array) -> tuple[float, float]:
    return X.mean(), X.std()


@exercise.variant(of=whole_table)
def whole_table_sigma(X: Array) -> tuple[Array, float]:
    return X.mean(axis=0), X.std()


@exercise.variant(of=whole_table)
def whole_table_mu(X: Array) -> tuple[float, Array]:
    return X.mean(), X.std(axis=0)


@exercise.variant(of=whole_table)
def deviations_from_overall_mean(X: Array) -> Pair:
    return X.mean(axis=0), np.sqrt(np.mean((X - X.mean()) ** 2, axis=0))


@mistake(
    """You calculated a result for each row, which mixes different features. Calculate one for each
    column.""",
)
def along_rows(X: Array) -> Pair:
    return X.mean(axis=1), X.std(axis=1)


@exercise.variant(of=along_rows)
def sigma_along_rows(X: Array) -> Pair:
    return X.mean(axis=0), X.std(axis=1)


@mistake(
    """Only one column has a result. If you use a loop, store the result of each column, and return
    after the loop has ended."""
)
def one_column(X: Array) -> tuple[float, float]:
    return X[:, -1].mean(), X[:, -1].std()


@exercise.variant(of=one_column)
def first_column(X: Array) -> tuple[float, float]:
    return one_column(X[:, :1])


@exercise.variant(of=one_column)
def returns_inside_the_loop(X: Array) -> Pair:
    return zscore_fit(X * (np.arange(X.shape[1]) == 0))


@mistake("Your sigma is the variance. The standard deviation is the square root of the variance.")
def variance(X: Array) -> Pair:
    return X.mean(axis=0), X.var(axis=0)


@mistake(
    """Your sigma is the range: the largest value minus the smallest. The standard deviation
    measures how far all the values are from the mean."""
)
def range_for_sigma(X: Array) -> Pair:
    return X.mean(axis=0), np.ptp(X, axis=0)


@mistake(
    """Your sigma is the average distance from the mean. For the standard deviation, square the
    distances, average the squares, and then take the square root."""
)
def mean_distance(X: Array) -> Pair:
    return X.mean(axis=0), np.abs(X - X.mean(axis=0)).mean(axis=0)


@mistake("Your sigma measures distances from 0. Subtract the column's mean before you square.")
def not_centred(X: Array) -> Pair:
    return X.mean(axis=0), np.sqrt(np.mean(X**2, axis=0))


@mistake(
    """Your sigma uses the sum of the squared distances. Take their mean before you take the square
    root.""",
)
def not_averaged(X: Array) -> Pair:
    return X.mean(axis=0), X.std(axis=0) * np.sqrt(len(X))


@mistake(
    """Your sigma is 0, or very close to 0. The usual cause is adding the distances from the mean
    before squaring them. Positive and negative distances then cancel. Square each distance
    first."""
)
def squared_after_the_sum(X: Array) -> Pair:
    return X.mean(axis=0), np.sqrt(np.sum(X - X.mean(axis=0), axis=0) ** 2 / len(X))


@mistake(
    """Your first column is right, but each later column includes the columns before it. If you keep
    a total in a loop, set it to 0 again for every column."""
)
def total_carried_over(X: Array) -> Pair:
    return X.mean(axis=0), np.sqrt(X.var(axis=0).cumsum())


@exercise.variant(of=total_carried_over)
def sum_carried_over(X: Array) -> Pair:
    return X.mean(axis=0).cumsum(), X.std(axis=0)


@mistake(
    """Your sigma is the right value divided by the square root of m. Divide by the number of rows
    only once, before you take the square root."""
)
def divided_after_the_root(X: Array) -> Pair:
    return X.mean(axis=0), X.std(axis=0) / np.sqrt(len(X))


@mistake(
    """You divided by the number of columns. Divide by the number of rows, because a column has one
    value in each row.""",
)
def divided_by_columns(X: Array) -> Pair:
    mu = X.sum(axis=0) / X.shape[1]
    return mu, np.sqrt(np.sum((X - mu) ** 2, axis=0) / X.shape[1])


@exercise.variant(of=divided_by_columns)
def sigma_divided_by_columns(X: Array) -> Pair:
    return X.mean(axis=0), np.sqrt(X.var(axis=0) * len(X) / X.shape[1])


@mistake("Your mu is the median, which robust scaling uses. A z-score uses the mean.")
def median_for_mu(X: Array) -> Pair:
    return np.median(X, axis=0), X.std(axis=0)


@mistake("Your mu is the minimum, which min-max scaling uses. A z-score uses the mean.")
def minimum_for_mu(X: Array) -> Pair:
    return X.min(axis=0), np.ptp(X, axis=0)


@mistake(
    """Your means are all 0, as they are after centring or scaling. A scaler must keep the mean and
    the standard deviation of the raw values."""
)
def measured_after_scaling(X: Array) -> Pair:
    return np.zeros(X.shape[1]), np.ones(X.shape[1])


@mistake("You returned the scaled table. This function should return only mu and sigma.")
def applies_the_scaler(X: Array) -> Array:
    return StandardScaler().fit_transform(X)


@mistake(
    """It looks as if you changed X itself, for example with `-=`. That changes the caller's table,
    and it fails if X holds integers. Make a new array."""
)
def centred_in_place(X: Array) -> Pair:
    mu = X.mean(axis=0)
    X -= mu
    return mu, X.std(axis=0)


@mistake(
    """When X holds integers, your results lose their decimals. The usual cause is storing them in
    an array with the same dtype as X. Use an array of floats."""
)
def stored_as_integers(X: Array) -> Pair:
    return X.mean(axis=0).astype(X.dtype), X.std(axis=0).astype(X.dtype)


# The constant differs from one learner to the next, so this one is also named by its symptom.
@mistake(
    """Ordinary tables pass, but very small or very large units fail. The usual cause is a small
    constant that you add to sigma or compare with sigma. Some real values are smaller than such a
    constant. No column here is constant, so you do not need one.""",
    by_symptom=True,
)
def added_epsilon(X: Array) -> Pair:
    return X.mean(axis=0), X.std(axis=0) + 1e-12


@exercise.variant(of=added_epsilon)
def larger_epsilon(X: Array) -> Pair:
    return X.mean(axis=0), X.std(axis=0) + 1e-6


@exercise.variant(of=added_epsilon)
def epsilon_under_the_root(X: Array) -> Pair:
    return X.mean(axis=0), np.sqrt(X.var(axis=0) + 1e-8)
