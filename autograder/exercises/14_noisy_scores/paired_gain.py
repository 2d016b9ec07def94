from typing import Any

import numpy as np
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import ShuffleSplit, cross_val_score

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import folds, shuffled

Pair = tuple[float, float]


def paired_gain(sales: Table, extra: str, splits: Any) -> Pair:
    """Return (gain, error): how far the column `extra` lowers the RMSE, and the standard error."""
    X, y = sales.drop(columns="price"), sales["price"]
    without, with_it = (
        -cross_val_score(LinearRegression(), t, y, cv=splits, scoring="neg_root_mean_squared_error")
        for t in (X.drop(columns=extra), X)
    )
    gains = without - with_it
    train, test = splits[0]
    return gains.mean(), gains.std(ddof=1) * np.sqrt(1 / len(gains) + len(test) / len(train))


exercise = Exercise(
    paired_gain,
    title="Does the new column help?",
    statement="""
        `sales` is a DataFrame of numbers. One column is `price`, and the others are features. There
        are at least two features. `extra` is the name of one of them.

        `splits` is a list of at least two pairs. Each pair holds the positions of the training
        rows, and the positions of the test rows. All splits have the same sizes. scikit-learn
        accepts such a list as `cv`.

        On each split, compute the test RMSE of `LinearRegression` without the column `extra`, and
        with it. The gain on that split is the first RMSE minus the second. It can be negative.
        Return two numbers:

        - `gain`: the mean of the gains;
        - `error`: the standard error of that mean, with Nadeau and Bengio's correction, as in the
          lesson.
    """,
    results=[Result("gain", floor=1), Result("error", floor=1)],
    hints=[
        """Both models must use the same splits. Which numbers do you need the standard deviation
        of?""",
        """`cross_val_score` can return the RMSE of each split, with a minus sign. The standard
        error uses the standard deviation of the gains, with the divisor n - 1.""",
        """Score the table without the extra column, and with it. Subtract the scores on each split,
        and take the mean. For the error, add 1 / (number of splits) and (test size) / (training
        size). Multiply the square root of this sum by the standard deviation of the gains.""",
    ],
    reasoning="""
        Both models have the same luck on a split, so it cancels when we subtract. The second term
        under the square root does not become smaller with more splits, because more splits bring no
        new houses.
    """,
    slow=True,
)


def _sales(rng: Rng, rows: int) -> Table:
    size, age = rng.integers(900, 2400, rows), rng.integers(0, 70, rows)
    price = (50 + 0.1 * size - 0.6 * age + rng.normal(0, 12, rows)).round(1)
    return shuffled(
        rng, {"size": size, "age": age, "price": price, "month": rng.integers(1, 13, rows)}
    )


def _with_a_harmful_column(rng: Rng) -> tuple[Table, str, Any]:
    while True:
        splitter = ShuffleSplit(2, test_size=0.3, random_state=int(rng.integers(10**6)))
        sales, splits = _sales(rng, 20), list(splitter.split(np.arange(20)))
        if _gains(sales, "month", splits).mean() < -0.1:
            return sales, "month", splits


@exercise.part("the gain and its standard error", points=3)
def ordinary(rng: Rng) -> Cases:
    yield case(_sales(rng, 12).drop(columns="month"), "size", folds(rng, 12, 3))
    yield case(*_with_a_harmful_column(rng), note="the extra column makes the model worse")


def _squared_errors(sales: Table, extra: str, splits: Any) -> Array:
    """Each split's mean squared error: one row without the column, and one with it."""
    y = sales["price"].to_numpy()
    tables = [t.assign(price=1).to_numpy(float) for t in (sales.drop(columns=extra), sales)]

    def error(A: Array, train: Array, test: Array) -> float:
        return float(np.mean((A[test] @ np.linalg.lstsq(A[train], y[train])[0] - y[test]) ** 2))

    return np.array([[error(A, *split) for split in splits] for A in tables])


def _gains(sales: Table, extra: str, splits: Any) -> Array:
    return np.subtract(*np.sqrt(_squared_errors(sales, extra, splits)))


def _summary(gains: Array, splits: Any, ratio: float | None = None, ddof: int = 1) -> Pair:
    ratio = len(splits[0][1]) / len(splits[0][0]) if ratio is None else ratio
    return gains.mean(), np.sqrt(gains.var(ddof=ddof) * (1 / len(splits) + ratio))


@exercise.right
def with_least_squares(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(_gains(sales, extra, splits), splits)


@exercise.right
def in_a_loop(sales: Table, extra: str, splits: Any) -> Pair:
    def rmse(X: Table, train: Array, test: Array) -> float:
        line = LinearRegression().fit(X.iloc[train], sales["price"].iloc[train])
        return float(((line.predict(X.iloc[test]) - sales["price"].iloc[test]) ** 2).mean() ** 0.5)

    X = sales.drop(columns="price")
    gains = [rmse(X.drop(columns=extra), *split) - rmse(X, *split) for split in splits]
    return _summary(np.array(gains), splits)


SECTION = "Compare models on the same splits"


@exercise.mistake(
    """Your gain has the wrong sign. A useful column lowers the RMSE, and has a positive gain.
    Remember that scikit-learn returns the RMSE with a minus sign.""",
    section="The score depends on the split",
)
def sign_reversed(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(-_gains(sales, extra, splits), splits)


@exercise.mistake(
    "Your standard error treats the splits as independent. They share rows, so it is too small.",
    section=SECTION,
)
def uncorrected(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(_gains(sales, extra, splits), splits, ratio=0)


@exercise.variant(of=uncorrected)
def uncorrected_over_n(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(_gains(sales, extra, splits), splits, ratio=0, ddof=0)


@exercise.mistake(
    """Your standard deviation uses the divisor n, which is NumPy's default. This formula needs the
    divisor n - 1.""",
    section=SECTION,
)
def divides_by_n(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(_gains(sales, extra, splits), splits, ddof=0)


@exercise.mistake(
    "Your correction divides the test rows by all the rows. Divide by the training rows.",
    section=SECTION,
)
def share_of_all_rows(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(_gains(sales, extra, splits), splits, ratio=len(splits[0][1]) / len(sales))


@exercise.mistake(
    "You use the lesson's 80/20 split. Take the sizes from the splits that you are given.",
    section=SECTION,
)
def ratio_copied(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(_gains(sales, extra, splits), splits, ratio=0.25)


@exercise.mistake(
    """You add the variances of the two models, as if each had its own splits. First subtract the
    two scores on each split. Then take the standard deviation of the differences.""",
    section=SECTION,
)
def unpaired(sales: Table, extra: str, splits: Any) -> Pair:
    first, second = (_summary(e, splits) for e in np.sqrt(_squared_errors(sales, extra, splits)))
    return first[0] - second[0], np.hypot(first[1], second[1])


@exercise.mistake(
    "You compare mean squared errors. Take their square roots first.", section=SECTION
)
def no_root(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(np.subtract(*_squared_errors(sales, extra, splits)), splits)


@exercise.mistake(
    "You compare R² scores. `cross_val_score` returns R² unless you pass `scoring`.",
    section="The score depends on the split",
)
def default_scoring(sales: Table, extra: str, splits: Any) -> Pair:
    variances = [sales["price"].iloc[test].var(ddof=0) for _, test in splits]
    return _summary(np.subtract(*_squared_errors(sales, extra, splits)) / variances, splits)


@exercise.variant(of=default_scoring)
def default_scoring_negated(sales: Table, extra: str, splits: Any) -> Pair:
    gain, error = default_scoring(sales, extra, splits)
    return -gain, error
