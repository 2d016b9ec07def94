from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.hessians import with_ones, zscores
from autograder.inputs.matrices import features, small_integers

Gradient = tuple[Array, float]


def compute_gradient(X: Array, y: Array, w: Array, b: float) -> Gradient:
    """Return (dj_dw, dj_db): the slope of the cost J along each weight and along b."""
    errors = X @ w + b - y
    dj_dw = X.T @ errors / len(X)
    dj_db = errors.mean()
    return dj_dw, dj_db


exercise = Exercise(
    compute_gradient,
    title="The gradient, for any number of features",
    statement=r"""
        The lesson used one line of code for each of its two weights. Now calculate the gradient for
        any table. The error on row $i$ is $e_i = x_i \cdot w + b - y_i$. The slopes of $J$ are

        $$\frac{\partial J}{\partial w_j} = \frac{1}{m} \sum_{i=1}^{m} e_i \, x_{ij}, \qquad
        \frac{\partial J}{\partial b} = \frac{1}{m} \sum_{i=1}^{m} e_i.$$

        `X` has shape `(m, n)`, `y` has shape `(m,)`, `w` has shape `(n,)` and `b` is a number. Any
        of them may be integers, and $m$ or $n$ may be 1. Return `(dj_dw, dj_db)`: first an array of
        shape `(n,)`, and then a single number.

        For example, take `X = [[1, 2], [3, 4]]`, `y = [1, 2]`, `w = [1, 0]` and `b = 1`. The errors
        are 1 and 2, so the result is `([3.5, 5], 1.5)`.
    """,
    results=[Result("dj_dw", per_entry=True), Result("dj_db")],
    hints=[
        "Both formulas use the same m errors. Calculate them first, as an array of shape (m,).",
        """The matrix product `@` of the table and the weights handles all the rows at once. The
        slope for one weight then uses the errors and one column of the table.""",
        """Multiply the table by the weights, add b, and subtract y. Multiply each column by these
        errors, and take the mean over the rows. One product with the transposed table gives all the
        sums. The slope for b is the mean of the errors.""",
    ],
    reasoning="""
        X @ w gives one number for each row. X.T @ errors gives one sum for each column, and so one
        for each weight. The intercept is like a weight whose feature is always 1. So its slope is
        the mean error.
    """,
)


def _problem(rng: Rng, rows: int, spreads: list[float]) -> tuple[Array, Array, Array, float]:
    X, y = features(rng, rows, spreads), features(rng, rows, [8])[:, 0]
    w = features(rng, 1, [1 / spread for spread in spreads])[0]
    return X, y, w, float(features(rng, 1, [2])[0, 0])


def _in_integers(rng: Rng, rows: int, columns: int) -> tuple[Array, Array, Array, int]:
    """Errors of both signs, and no slope that is a whole number."""
    while True:
        X, y = small_integers(rng, rows, columns), rng.integers(-9, 20, rows)
        w, b = rng.choice([-2, -1, 1, 2], columns), int(rng.choice([-3, 2, 4]))
        errors = X @ w + b - y
        if errors.min() < 0 < errors.max() and np.all(errors @ with_ones(X) % rows):
            return X, y, w, b


@exercise.part("ordinary tables", points=2)
def ordinary(rng: Rng) -> Cases:
    X, y, w, b = _in_integers(rng, 3, 2)
    yield case(X * 1.0, y * 1.0, w * 1.0, float(b))
    yield case(*_problem(rng, 5, [1, 3, 0.5]))
    yield case(*_problem(rng, 12, [500, 1, 0.02, 30]))


@exercise.part("one row, one column, square and wide")
def shapes(rng: Rng) -> Cases:
    yield case(*_problem(rng, 1, [1, 2]))
    yield case(*_problem(rng, 4, [3]))
    yield case(*_problem(rng, 3, [1, 2, 5]))
    yield case(*_problem(rng, 2, [1, 2, 5, 1]))
    yield case(*_problem(rng, 1, [2]))


@exercise.part("integers")
def integers(rng: Rng) -> Cases:
    yield case(*_in_integers(rng, 3, 2))
    X, y, w, b = _in_integers(rng, 6, 3)
    yield case(X, y + 0.25, w / 8, b)
    yield case(X / 8, y, 0 * w, 0, note="the start of a descent")
    yield case(X, X @ w + b, w, b, note="a perfect fit")
    yield case(-X, y, w, b + 0.5, note="negative integers, and only b is a float")


@exercise.right
def with_loops(X: Array, y: Array, w: Array, b: float) -> list[Any]:
    dj_dw, dj_db = [0.0] * len(w), 0.0
    for row, target in zip(X, y):
        error = sum(x * weight for x, weight in zip(row, w)) + b - target
        dj_dw = [slope + error * x / len(y) for slope, x in zip(dj_dw, row)]
        dj_db += error / len(y)
    return [dj_dw, dj_db]


@exercise.right
def with_pandas(X: Array, y: Array, w: Array, b: float) -> tuple[pd.Series, float]:
    table = pd.DataFrame(X)
    errors = table.dot(w) + b - y
    return table.mul(errors, axis=0).mean(), errors.mean()


@exercise.right
def with_the_hessian(X: Array, y: Array, w: Array, b: float) -> Gradient:
    X1 = with_ones(X)
    gradient = X1.T @ X1 / len(y) @ np.append(w, b) - X1.T @ y / len(y)
    return gradient[:-1], gradient[-1]


mistake = partial(exercise.mistake, section="Gradient descent")


def _errors(X: Array, y: Array, w: Array, b: float) -> Array:
    return X @ w + b - y


def _from_errors(X: Array, errors: Array) -> Gradient:
    return errors @ X / len(X), errors.mean()


def _times(for_w: float, for_b: float, *problem: Any) -> Gradient:
    dj_dw, dj_db = compute_gradient(*problem)
    return for_w * dj_dw, for_b * dj_db


@mistake(
    """Your slopes have the wrong sign, so gradient descent would raise the cost. The error is the
    prediction minus the target. The minus sign for going downhill belongs in the update, not in the
    gradient."""
)
def flipped_sign(*problem: Any) -> Gradient:
    return _times(-1, -1, *problem)


@exercise.variant(of=flipped_sign)
def flipped_and_doubled(*problem: Any) -> Gradient:
    return _times(-2, -2, *problem)


@mistake(
    """At least one of your slopes is a sum over the rows. The cost is a mean, so divide both dj_dw
    and dj_db by m.""",
)
def not_averaged(X: Array, *rest: Any) -> Gradient:
    return _times(len(X), len(X), X, *rest)


@exercise.variant(of=not_averaged)
def only_w_averaged(X: Array, *rest: Any) -> Gradient:
    return _times(1, len(X), X, *rest)


@exercise.variant(of=not_averaged)
def only_b_averaged(X: Array, *rest: Any) -> Gradient:
    return _times(len(X), 1, X, *rest)


@mistake(
    """Your slopes are twice the right values. The 1/2 in the cost cancels the 2 that comes from the
    square.""",
)
def doubled(*problem: Any) -> Gradient:
    return _times(2, 2, *problem)


@mistake(
    """Your slopes are half the right values. The cost divides by 2m, but the derivative of the
    square cancels the 2."""
)
def halved(*problem: Any) -> Gradient:
    return _times(0.5, 0.5, *problem)


@mistake("You divided by the wrong number. Divide by m, the number of rows.")
def wrong_count(X: Array, *rest: Any) -> Gradient:
    return _times(len(X) / X.shape[1], len(X) / X.shape[1], X, *rest)


@exercise.variant(of=wrong_count)
def one_row_fewer(X: Array, *rest: Any) -> Gradient:
    return _times(len(X) / (len(X) - 1), len(X) / (len(X) - 1), X, *rest)


@mistake(
    """You divided by m more than once. A mean already divides by m. If you use a loop over the
    rows, divide after the loop."""
)
def averaged_twice(X: Array, *rest: Any) -> Gradient:
    return _times(1 / len(X), 1 / len(X), X, *rest)


@exercise.variant(of=averaged_twice)
def b_averaged_twice(X: Array, *rest: Any) -> Gradient:
    return _times(1, 1 / len(X), X, *rest)


@exercise.variant(of=averaged_twice)
def divided_inside_the_loop(X: Array, *rest: Any) -> Gradient:
    return _from_errors(X, _errors(X, *rest) / len(X) ** np.arange(len(X))[::-1])


@mistake("Your predictions leave out the intercept b.")
def intercept_left_out(X: Array, y: Array, w: Array, b: float) -> Gradient:
    return compute_gradient(X, y, w, 0)


@mistake(
    """Your predictions subtract b, or they add it once for every feature. Add b once to each
    prediction.""",
)
def intercept_misplaced(X: Array, y: Array, w: Array, b: float) -> Gradient:
    return compute_gradient(X, y, w, -b)


@exercise.variant(of=intercept_misplaced)
def intercept_per_feature(X: Array, y: Array, w: Array, b: float) -> Gradient:
    return compute_gradient(X, y, w, b * len(w))


@mistake("You used the predictions instead of the errors. Subtract y first.")
def target_left_out(X: Array, y: Array, w: Array, b: float) -> Gradient:
    return compute_gradient(X, 0 * y, w, b)


@mistake(
    """You squared the errors or removed their signs. The gradient needs the signs, because they
    show which way the cost falls."""
)
def unsigned_errors(X: Array, *rest: Any) -> Gradient:
    return _from_errors(X, _errors(X, *rest) ** 2)


@exercise.variant(of=unsigned_errors)
def absolute_errors(X: Array, *rest: Any) -> Gradient:
    return _from_errors(X, np.abs(_errors(X, *rest)))


@mistake(
    """At least one of your slopes uses only one row. If you use a loop, add each row's term to a
    total, and return after the loop has ended."""
)
def one_row(X: Array, *rest: Any) -> Gradient:
    return _from_errors(X, _errors(X, *rest) * np.eye(len(X))[-1])


@exercise.variant(of=one_row)
def first_row(X: Array, *rest: Any) -> Gradient:
    return _from_errors(X, _errors(X, *rest) * np.eye(len(X))[0])


@exercise.variant(of=one_row)
def last_row_for_b(X: Array, *rest: Any) -> Gradient:
    return compute_gradient(X, *rest)[0], one_row(X, *rest)[1]


@mistake("Your slopes leave out the first or the last row. Rows are numbered from 0 to m - 1.")
def row_skipped(X: Array, *rest: Any) -> Gradient:
    return _from_errors(X, _errors(X, *rest) * (1 - np.eye(len(X))[0]))


@exercise.variant(of=row_skipped)
def last_row_skipped(X: Array, *rest: Any) -> Gradient:
    return _from_errors(X, _errors(X, *rest) * (1 - np.eye(len(X))[-1]))


@mistake(
    """Your dj_db is n times the right value. The usual cause is adding each row's error once for
    every feature. Add it outside the loop over the features."""
)
def b_in_the_inner_loop(X: Array, *rest: Any) -> Gradient:
    return _times(1, X.shape[1], X, *rest)


@mistake("Your dj_db has one value for each row. It should be a single number, the mean error.")
def b_not_summed(X: Array, *rest: Any) -> tuple[Array, Array]:
    return compute_gradient(X, *rest)[0], _errors(X, *rest) / len(X)


@exercise.variant(of=b_not_summed)
def errors_for_b(X: Array, *rest: Any) -> tuple[Array, Array]:
    return compute_gradient(X, *rest)[0], _errors(X, *rest)


@mistake(
    """Your dj_dw does not have one slope for each weight. You summed or averaged over the wrong
    axis, or over both axes. Take the mean over the rows only."""
)
def wrong_axis(X: Array, *rest: Any) -> tuple[Any, float]:
    dj_dw, dj_db = compute_gradient(X, *rest)
    return dj_dw.sum(), dj_db


@exercise.variant(of=wrong_axis)
def mean_of_everything(X: Array, *rest: Any) -> tuple[Any, float]:
    dj_dw, dj_db = compute_gradient(X, *rest)
    return dj_dw.mean(), dj_db


@exercise.variant(of=wrong_axis)
def mean_along_rows(X: Array, *rest: Any) -> Gradient:
    return X.mean(axis=1) * _errors(X, *rest), _errors(X, *rest).mean()


@mistake(
    """You multiplied each column by the mean error. First multiply each row's features by that
    row's error. Take the mean afterwards."""
)
def averaged_too_early(X: Array, *rest: Any) -> Gradient:
    return X.mean(axis=0) * _errors(X, *rest).mean(), _errors(X, *rest).mean()


@mistake(
    """Your dj_dw does not multiply the errors by the features. For each weight, multiply the errors
    by that weight's column of X.""",
)
def feature_left_out(X: Array, *rest: Any) -> Gradient:
    return _from_errors(np.ones(X.shape), _errors(X, *rest))


@exercise.variant(of=feature_left_out)
def weight_for_feature(X: Array, y: Array, w: Array, b: float) -> Gradient:
    return _from_errors(np.ones(X.shape) * w, _errors(X, y, w, b))


@mistake(
    """The shapes in one of your products do not match. `*` multiplies entry by entry, and `@` also
    adds the products. The m errors must be multiplied by the m entries of a column. Print each
    shape to check."""
)
def shapes_do_not_line_up(X: Array, *rest: Any) -> Gradient:
    return (X * _errors(X, *rest)).mean(axis=0), _errors(X, *rest).mean()


@exercise.variant(of=shapes_do_not_line_up)
def not_transposed(X: Array, *rest: Any) -> Gradient:
    return X @ _errors(X, *rest) / len(X), _errors(X, *rest).mean()


@exercise.variant(of=shapes_do_not_line_up)
def dot_not_transposed(X: Array, *rest: Any) -> Gradient:
    return np.dot(X, _errors(X, *rest)) / len(X), _errors(X, *rest).mean()


@mistake(
    """Your errors seem to form an m by m table. This happens when you combine an array of shape (m,
    1) with an array of shape (m,). NumPy then subtracts every target from every prediction. Give
    both the shape (m,)."""
)
def broadcast_errors(X: Array, y: Array, w: Array, b: float) -> Gradient:
    errors = X @ w[:, None] + b - y
    return X.T @ errors / len(X), errors.mean()


@exercise.variant(of=broadcast_errors)
def broadcast_targets(X: Array, y: Array, w: Array, b: float) -> Gradient:
    errors = X @ w + b - y[:, None]
    return X.T @ errors / len(X), errors.mean()


@mistake("You scaled X first. Return the gradient for X as it is given.")
def scaled_first(X: Array, *rest: Any) -> Gradient:
    return compute_gradient(zscores(X), *rest)


@mistake("Your slopes are right, but their order is wrong. Return dj_dw first and dj_db second.")
def swapped(*problem: Any) -> tuple[float, Array]:
    return compute_gradient(*problem)[::-1]


@mistake(
    """Your function passes with floats, but fails with integers. The usual cause is storing the
    slopes in an array with the same dtype as w or X. An integer array cannot hold decimals.""",
    by_symptom=True,
)
def stored_as_integers(X: Array, y: Array, w: Array, b: float) -> Gradient:
    dj_dw, dj_db = compute_gradient(X, y, w, b)
    return dj_dw.astype(w.dtype), dj_db
