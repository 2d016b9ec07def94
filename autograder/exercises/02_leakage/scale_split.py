import statistics

import numpy as np
import pandas as pd
from sklearn.preprocessing import StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import features, small_integers

Pair = tuple[Array, Array]


def scale_split(X_train: Array, X_test: Array) -> Pair:
    """Return (Z_train, Z_test): both tables as z-scores, with nothing learnt from X_test."""
    mu = X_train.mean(axis=0)
    sigma = X_train.std(axis=0)
    return (X_train - mu) / sigma, (X_test - mu) / sigma


exercise = Exercise(
    scale_split,
    title="Scale a split without a leak",
    statement="""
        `X_train` and `X_test` have the same columns. They hold integers or floats, in any units.
        Turn each column of both tables into z-scores. Your scaler must learn from the training rows
        only. Return `(Z_train, Z_test)`, with the same shapes as the inputs.

        No training column is constant. For the standard deviation, divide by the number of rows.
        The test set may have only one row, and its values may be far from the training values.

        For example, the training values 10 and 30 become -1 and 1. A test value of 50 then becomes
        3.
    """,
    results=[Result("Z_train"), Result("Z_test", floor=1)],
    hints=[
        "Imagine that the test rows arrive next year. Which numbers could you calculate today?",
        """There is one mean and one standard deviation for each column. Both tables use the same
        ones.""",
        """Calculate the mean and the standard deviation of each training column. Subtract those
        means from both tables, and divide both by those standard deviations. Make new arrays.""",
    ],
    reasoning="""
        The scaler is part of the model, so it learns from the training rows only. Both tables use
        the same mu and sigma. So a value gets the same z-score in either table.
    """,
)


@exercise.part("ordinary splits", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(small_integers(rng), small_integers(rng, rows=2) + 3)
    for train, test, spreads in [(4, 4, [1, 3, 0.5, 2]), (6, 3, [5.0]), (10, 4, [500, 1, 0.2])]:
        X = features(rng, train + test, spreads)
        yield case(X[:train], X[train:])
    X = features(rng, 7, [2, 30, 1])
    yield case(X[:2], X[2:], note="more test rows than training rows")
    X = small_integers(rng, 4) - 5
    yield case(X[[0, 1, 0, 2]], X[1:], note="some test rows are also training rows")


@exercise.part("one test row, and test rows far away")
def unusual_test_rows(rng: Rng) -> Cases:
    yield case(small_integers(rng), rng.integers(20, 40, (1, 2)), note="one test row")
    X = features(rng, 9, [300, 2])
    yield case(X[:6], X[6:] + [9000, -50], note="the test rows are far from the training rows")
    X = features(rng, 7, [1e-9, 4])
    yield case(X[:6], X[6:], note="one test row, and a column in very small units")


@exercise.right
def with_loops(X_train: Array, X_test: Array) -> list[list[list[float]]]:
    learnt = [(statistics.fmean(c), statistics.pstdev(c)) for c in X_train.T.tolist()]
    return [
        [[(x - mu) / sigma for x, (mu, sigma) in zip(row, learnt)] for row in X.tolist()]
        for X in (X_train, X_test)
    ]


@exercise.right
def with_pandas(X_train: Array, X_test: Array) -> tuple[pd.DataFrame, pd.DataFrame]:
    train, test = pd.DataFrame(X_train), pd.DataFrame(X_test)
    return (train - train.mean()) / train.std(ddof=0), (test - train.mean()) / train.std(ddof=0)


@exercise.right
def with_scikit_learn(X_train: Array, X_test: Array) -> Pair:
    scaler = StandardScaler()
    return scaler.fit_transform(X_train), scaler.transform(X_test)


def _z(X: Array, learn_from: Array) -> Array:
    return (X - learn_from.mean(axis=0)) / learn_from.std(axis=0)


def _both(X_train: Array, X_test: Array, mu: Array | float, sigma: Array | float) -> Pair:
    return (X_train - mu) / sigma, (X_test - mu) / sigma


FIT, REFIT, SCALERS = "Fit on the training rows", "Refitting on the test rows", "Five ways to scale"


@exercise.mistake(
    """Your scaler uses the test rows as well as the training rows. That is a leak. Calculate the
    mean and the standard deviation from the training rows only.""",
    section=FIT,
)
def fitted_on_all_rows(X_train: Array, X_test: Array) -> Pair:
    X = np.vstack([X_train, X_test])
    return _z(X_train, X), _z(X_test, X)


@exercise.variant(of=fitted_on_all_rows)
def all_rows_for_mean(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, np.vstack([X_train, X_test]).mean(axis=0), X_train.std(axis=0))


@exercise.variant(of=fitted_on_all_rows)
def all_rows_for_sigma(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, X_train.mean(axis=0), np.vstack([X_train, X_test]).std(axis=0))


@exercise.variant(of=fitted_on_all_rows)
def all_rows_for_test(X_train: Array, X_test: Array) -> Pair:
    return _z(X_train, X_train), _z(X_test, np.vstack([X_train, X_test]))


@exercise.variant(of=fitted_on_all_rows)
def all_rows_with_pandas(X_train: Array, X_test: Array) -> Pair:
    X = np.vstack([X_train, X_test])
    return _both(X_train, X_test, X.mean(axis=0), X.std(axis=0, ddof=1))


@exercise.variant(of=fitted_on_all_rows)
def averaged_scalers(X_train: Array, X_test: Array) -> Pair:
    mu = (X_train.mean(axis=0) + X_test.mean(axis=0)) / 2
    return _both(X_train, X_test, mu, (X_train.std(axis=0) + X_test.std(axis=0)) / 2)


@exercise.mistake(
    """You scaled the test rows with their own mean and standard deviation. This happens if you fit
    a second time. The same value then gets different z-scores in the two tables.""",
    section=REFIT,
)
def refitted_on_test(X_train: Array, X_test: Array) -> Pair:
    return _z(X_train, X_train), _z(X_test, X_test)


@exercise.variant(of=refitted_on_test)
def refitted_with_pandas(X_train: Array, X_test: Array) -> Pair:
    train, test = ((X - X.mean(axis=0)) / X.std(axis=0, ddof=1) for X in (X_train, X_test))
    return train, test


@exercise.mistake(
    """You subtracted the mean of the test rows from the test rows. Subtract the mean of the
    training rows.""",
    section=REFIT,
)
def test_mean(X_train: Array, X_test: Array) -> Pair:
    return _z(X_train, X_train), (X_test - X_test.mean(axis=0)) / X_train.std(axis=0)


@exercise.mistake(
    """You divided the test rows by their own standard deviation. Divide by the standard deviation
    of the training rows.""",
    section=REFIT,
)
def test_sigma(X_train: Array, X_test: Array) -> Pair:
    return _z(X_train, X_train), (X_test - X_train.mean(axis=0)) / X_test.std(axis=0)


@exercise.mistake(
    """You scaled both tables with the mean and the standard deviation of the test rows. Use those
    of the training rows. Note that a second call of `fit` replaces the first.""",
    section=FIT,
)
def fitted_on_test(X_train: Array, X_test: Array) -> Pair:
    return _z(X_train, X_test), _z(X_test, X_test)


@exercise.mistake(
    """The test rows are still in their raw units. Do not fit on them, but do transform them. If you
    tried to, check where your mean and standard deviation come from. For training rows that are
    already scaled, they are 0 and 1, which change nothing.""",
    section=FIT,
)
def test_left_raw(X_train: Array, X_test: Array) -> Pair:
    return _z(X_train, X_train), X_test


@exercise.mistake(
    """Your standard deviation divides by m - 1. That is the default in pandas and in
    `statistics.stdev`. This course divides by m, the number of rows, as scikit-learn does.""",
    section=SCALERS,
    lesson="01",
)
def sample_std(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, X_train.mean(axis=0), X_train.std(axis=0, ddof=1))


@exercise.mistake(
    """You used a mean or a standard deviation of the whole training table. Each column needs its
    own.""",
    section=SCALERS,
    lesson="01",
)
def whole_table(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, X_train.mean(), X_train.std())


@exercise.variant(of=whole_table)
def whole_table_sigma(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, X_train.mean(axis=0), X_train.std())


@exercise.variant(of=whole_table)
def whole_table_mean(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, X_train.mean(), X_train.std(axis=0))


@exercise.mistake(
    """You calculated a mean and a standard deviation for each row, which mixes different features.
    Calculate them for each column.""",
    section=SCALERS,
    lesson="01",
)
def along_rows(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, X_train.mean(axis=1), X_train.std(axis=1))


@exercise.variant(of=along_rows)
def along_rows_keeping_axes(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, X_train.mean(axis=1)[:, None], X_train.std(axis=1)[:, None])


@exercise.variant(of=along_rows)
def each_row_alone(X_train: Array, X_test: Array) -> Pair:
    return _z(X_train.T, X_train.T).T, _z(X_test.T, X_test.T).T


@exercise.mistake(
    """You divided by the variance. A z-score divides by the standard deviation, which is the square
    root of the variance.""",
    section=SCALERS,
    lesson="01",
)
def variance(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, X_train.mean(axis=0), X_train.var(axis=0))


@exercise.mistake(
    "You divided by the range of each column. A z-score divides by the standard deviation.",
    section=SCALERS,
    lesson="01",
)
def range_for_sigma(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, X_train.min(axis=0), np.ptp(X_train, axis=0))


@exercise.variant(of=range_for_sigma)
def centred_range(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, X_train.mean(axis=0), np.ptp(X_train, axis=0))


@exercise.mistake(
    """You divided only the mean by the standard deviation. Python divides before it subtracts, so
    put the subtraction in brackets.""",
    section=SCALERS,
    lesson="01",
)
def missing_brackets(X_train: Array, X_test: Array) -> Pair:
    mu, sigma = X_train.mean(axis=0), X_train.std(axis=0)
    return X_train - mu / sigma, X_test - mu / sigma


@exercise.mistake(
    """You did only one of the two steps. A z-score subtracts the mean, and then divides by the
    standard deviation.""",
    section=SCALERS,
    lesson="01",
)
def half_a_zscore(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, X_train.mean(axis=0), 1)


@exercise.variant(of=half_a_zscore)
def not_centred(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, 0, X_train.std(axis=0))


@exercise.mistake(
    """Your test z-scores are cut off at a limit. A test row that is far from the training rows
    should get a z-score far from 0. Do not limit it.""",
    section=REFIT,
)
def clipped(X_train: Array, X_test: Array) -> Pair:
    return _z(X_train, X_train), _z(X_test, X_train).clip(-3, 3)


@exercise.variant(of=clipped)
def clipped_to_training_range(X_train: Array, X_test: Array) -> Pair:
    Z_train = _z(X_train, X_train)
    return Z_train, _z(X_test, X_train).clip(Z_train.min(axis=0), Z_train.max(axis=0))


@exercise.mistake(
    "The training rows are still in their raw units. Transform both tables.", section=FIT
)
def train_left_raw(X_train: Array, X_test: Array) -> Pair:
    return X_train, _z(X_test, X_train)


@exercise.mistake(
    """Both of your results are the scaled training rows. The second result should be the scaled
    test rows.""",
    section=FIT,
)
def train_twice(X_train: Array, X_test: Array) -> Pair:
    return _z(X_train, X_train), _z(X_train, X_train)


@exercise.mistake(
    "You subtracted the median, as robust scaling does. A z-score subtracts the mean.",
    section=SCALERS,
    lesson="01",
)
def median_for_mean(X_train: Array, X_test: Array) -> Pair:
    return _both(X_train, X_test, np.median(X_train, axis=0), X_train.std(axis=0))


@exercise.variant(of=median_for_mean)
def robust_scaling(X_train: Array, X_test: Array) -> Pair:
    low, median, high = np.percentile(X_train, [25, 50, 75], axis=0)
    return _both(X_train, X_test, median, high - low)


@exercise.mistake(
    """A column in very small units is wrong. Your results match adding a small constant to the
    standard deviation. For that column, the constant is not small. No training column is constant
    here, so you do not need it.""",
    section="No fixed epsilon works",
    lesson="03",
)
def added_epsilon(X_train: Array, X_test: Array, epsilon: float = 1e-8) -> tuple[Array, Array]:
    mu, sigma = X_train.mean(axis=0), X_train.std(axis=0) + epsilon
    return (X_train - mu) / sigma, (X_test - mu) / sigma


for size in (1e-6, 1e-7, 1e-9, 1e-10, 1e-12):

    @exercise.variant(of=added_epsilon)
    def other_epsilon(X_train: Array, X_test: Array, epsilon: float = size) -> tuple[Array, Array]:
        return added_epsilon(X_train, X_test, epsilon)
