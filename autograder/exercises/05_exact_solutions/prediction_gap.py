import numpy as np

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import features, small_integers, varied


def prediction_gap(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    """Return the largest absolute difference between two linear models' predictions on X."""
    return np.abs((X @ w1 + b1) - (X @ w2 + b2)).max()


exercise = Exercise(
    prediction_gap,
    title="Are two fits the same?",
    statement="""
        Two solvers give you different weights. Do the two models really disagree? Write a function
        that measures this. The rest of the assignment uses it.

        `X` has shape `(m, n)`. The first linear model has the weights `w1` and the intercept `b1`.
        The second has `w2` and `b2`. The weights have shape `(n,)`, and the intercepts are numbers.
        All inputs may be integers or floats.

        For each row of `X`, take the absolute difference between the two models' predictions.
        Return the largest of these differences, as one number.

        For example, if the models predict `[3, 5, 9]` and `[4, 9, 7]`, the result is 4.
    """,
    results=[Result("gap", floor=1)],
    hints=[
        "Compare the predictions of the models, row by row. Do not compare their weights.",
        """A difference of -4 is as large as a difference of +4. At which step must you remove the
        sign?""",
        """Calculate the predictions of both models, including the intercepts. Subtract them, take
        the absolute values, and then take the largest.""",
    ],
    reasoning="""
        Predictions are in the unit of the target, whatever units the columns have. Two fits of the
        same model make the same predictions, even if a duplicated column gives them different
        weights.
    """,
)


@exercise.part("models that differ")
def different(rng: Rng) -> Cases:
    for X in varied(rng):
        w1, w2 = rng.choice(np.arange(-9, 10), (2, X.shape[1]), replace=False)
        b1, b2 = rng.choice(np.arange(1, 20), 2, replace=False).tolist()
        yield case(X, w1, b1, w2, b2)
        if X.dtype.kind == "f":
            yield case(X, w2 / 4, b2 + 0.5, w1 / 4, b1 + 0.25)
    X = features(rng, 5, [3, 1])
    yield case(X, np.array([2, 1]), -100, np.array([1, 3]), 5)
    # The largest gap is in the first row alone, and then in the last.
    X = np.cumsum(rng.integers(1, 4, (3, 2)), axis=0)
    for rows in (X[::-1], X):
        yield case(rows, np.array([3, 2]), 2, np.array([1, 1]), 1)
    w1, w2 = rng.normal(size=(2, 6)).round(2)
    yield case(features(rng, 1, [1] * 6), w1, -0.5, w2, 2.25, note="one row")


@exercise.part("different weights on a duplicated column")
def duplicated(rng: Rng) -> Cases:
    X = small_integers(rng, 3, 1)[:, [0, 0]]
    for shift in (0, int(rng.integers(1, 5))):
        yield case(X, np.array([4, 0]), 1, np.array([-3, 7]), 1 + shift)


@exercise.right
def with_a_loop(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return max(abs(sum(row * w1) + b1 - sum(row * w2) - b2) for row in X)


@exercise.right
def with_a_norm(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return float(np.linalg.norm(X @ (w1 - w2) + (b1 - b2), np.inf))


SECTION = "Five routes to one answer"


@exercise.mistake(
    """You took the largest difference before removing the signs. This misses rows with a large
    negative difference. Take the absolute values first.""",
    section=SECTION,
)
def signed_maximum(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return (X @ (w1 - w2) + b1 - b2).max()


@exercise.variant(of=signed_maximum)
def sign_dropped_last(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return abs(signed_maximum(X, w1, b1, w2, b2))


@exercise.mistake(
    """You compared the weights. Different weights can give the same predictions, so compare the
    predictions.""",
    section="A duplicated column",
)
def weights_compared(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return np.abs(w1 - w2).max()


@exercise.variant(of=weights_compared)
def parameters_compared(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return max(np.abs(w1 - w2).max(), abs(b1 - b2))


@exercise.mistake(
    """The intercepts have no effect on your result. Perhaps you left them out, or you used the same
    intercept twice.""",
    section=SECTION,
)
def no_intercepts(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return prediction_gap(X, w1, 0, w2, 0)


@exercise.mistake(
    """You added the second intercept instead of subtracting it. Check for missing brackets around
    the second prediction.""",
    section=SECTION,
)
def missing_brackets(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return np.abs(X @ w1 + b1 - X @ w2 + b2).max()


@exercise.mistake(
    """You compared the largest prediction of each model. Those predictions may be for different
    rows. Subtract row by row, and then take the largest difference.""",
    section=SECTION,
)
def maxima_compared(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return abs((X @ w1 + b1).max() - (X @ w2 + b2).max())


@exercise.mistake(
    """You took the mean of the differences, which can hide one bad row. Return the largest
    difference.""",
    section=SECTION,
)
def averaged(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return np.abs(X @ (w1 - w2) + b1 - b2).mean()


@exercise.mistake(
    """You multiplied entry by entry, and did not add the columns together. A prediction is one
    number for each row.""",
    section=SECTION,
)
def columns_not_summed(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return np.abs(X * (w1 - w2) + b1 - b2).max()


@exercise.mistake(
    "You combined the differences of all the rows. Return only the largest difference.",
    section=SECTION,
)
def rows_combined(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return np.abs(X @ (w1 - w2) + b1 - b2).sum()


@exercise.variant(of=rows_combined)
def length_of_differences(X: Array, w1: Array, b1: float, w2: Array, b2: float) -> float:
    return float(np.linalg.norm(X @ (w1 - w2) + b1 - b2))
