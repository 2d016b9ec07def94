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
    title="Is the new column worth having?",
    statement="""
        `sales` is a DataFrame of numbers. One column is `price`, and the others are features, of
        which `extra` names one. `splits` is a list of at least two pairs: the positions of the
        training rows, and of the test rows. All the splits have the same sizes. scikit-learn
        accepts such a list as `cv`.

        On each split, find the test RMSE of `LinearRegression` without `extra`, and with it. The
        split's gain is the first minus the second. Return the mean `gain`, and its standard
        `error` with Nadeau and Bengio's correction, as in the lesson.
    """,
    results=[Result("gain", floor=1), Result("error", floor=1)],
    hints=[
        "Both models must meet the same splits. What is it that you take the spread of?",
        """`cross_val_score` can return each split's RMSE, negated. The error is made from the
        standard deviation of the differences, dividing by one less than their number.""",
        """Score the table without the extra column and with it. Subtract, split by split. Take the
        mean. Multiply the standard deviation by the square root of: one over the number of
        splits, plus the test size over the training size.""",
    ],
    reasoning="""
        Subtracting first cancels the luck that the two models share. The second term under the root
        does not shrink with more splits, because they bring no new houses.
    """,
    slow=True,
)


def _sales(rng: Rng, rows: int) -> Table:
    size, age = rng.integers(900, 2400, rows), rng.integers(0, 70, rows)
    price = (50 + 0.1 * size - 0.6 * age + rng.normal(0, 12, rows)).round(1)
    return shuffled(
        rng, {"size": size, "age": age, "price": price, "month": rng.integers(1, 13, rows)}
    )


@exercise.part("the gain and its standard error", points=3)
def ordinary(rng: Rng) -> Cases:
    yield case(_sales(rng, 12).drop(columns="month"), "age", folds(rng, 12, 3))
    splitter = ShuffleSplit(4, test_size=0.3, random_state=int(rng.integers(10**6)))
    yield case(_sales(rng, 40), "month", list(splitter.split(np.arange(40))))
    yield case(_sales(rng, 30), "size", folds(rng, 30, 2))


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
    """Your gain has the wrong sign. A useful column lowers the RMSE, and scikit-learn's scorer
    returns the RMSE negated.""",
    section="The score depends on the split",
)
def sign_reversed(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(-_gains(sales, extra, splits), splits)


@exercise.mistake(
    "This standard error treats the splits as independent. They share rows, so it is too small.",
    section=SECTION,
)
def uncorrected(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(_gains(sales, extra, splits), splits, ratio=0)


@exercise.variant(of=uncorrected)
def uncorrected_over_n(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(_gains(sales, extra, splits), splits, ratio=0, ddof=0)


@exercise.mistake(
    """Your standard deviation divides by the number of splits, as NumPy does unless told. This
    formula divides by one fewer.""",
    section=SECTION,
)
def divides_by_n(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(_gains(sales, extra, splits), splits, ddof=0)


@exercise.mistake(
    "Your correction is the test rows over all the rows. It should be over the training rows.",
    section=SECTION,
)
def share_of_all_rows(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(_gains(sales, extra, splits), splits, ratio=len(splits[0][1]) / len(sales))


@exercise.mistake(
    "You use the lesson's 80/20 ratio. Read the sizes from the splits that you are given.",
    section=SECTION,
)
def ratio_copied(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(_gains(sales, extra, splits), splits, ratio=0.25)


@exercise.mistake(
    """You add the two models' variances, as if each had its own splits. Subtract split by split
    first, so that their shared luck cancels.""",
    section=SECTION,
)
def unpaired(sales: Table, extra: str, splits: Any) -> Pair:
    first, second = (_summary(e, splits) for e in np.sqrt(_squared_errors(sales, extra, splits)))
    return first[0] - second[0], np.hypot(first[1], second[1])


@exercise.mistake("You compare mean squared errors. Take their roots first.", section=SECTION)
def no_root(sales: Table, extra: str, splits: Any) -> Pair:
    return _summary(np.subtract(*_squared_errors(sales, extra, splits)), splits)


@exercise.mistake(
    "You compare R², which `cross_val_score` reports unless it is given a `scoring`.",
    section="The score depends on the split",
)
def default_scoring(sales: Table, extra: str, splits: Any) -> Pair:
    variances = [sales["price"].iloc[test].var(ddof=0) for _, test in splits]
    return _summary(np.subtract(*_squared_errors(sales, extra, splits)) / variances, splits)


@exercise.variant(of=default_scoring)
def default_scoring_negated(sales: Table, extra: str, splits: Any) -> Pair:
    gain, error = default_scoring(sales, extra, splits)
    return -gain, error
