from typing import Any

import numpy as np

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.least_squares import targets
from autograder.inputs.matrices import features, small_integers

Model = tuple[Array, float]
Totals = dict[str, Any]


def ridge_from_totals(totals: Totals, penalty: float) -> Model:
    """Return the ridge fit (w, b) of a table that is known only by its totals."""
    m = totals["m"]
    mean_x, mean_y = totals["sum_x"] / m, totals["sum_y"] / m
    centred_xx = totals["xx"] - m * np.outer(mean_x, mean_x)
    centred_xy = totals["xy"] - m * mean_x * mean_y
    w = np.linalg.solve(centred_xx + penalty * np.eye(len(mean_x)), centred_xy)
    return w, mean_y - mean_x @ w


exercise = Exercise(
    ridge_from_totals,
    title="An exact fit without the rows",
    statement=r"""
        A table with $m$ rows and $n$ columns was too large to store. Someone read its rows one at a
        time, and kept only some totals. You get these totals in the dict `totals`. They are
        integers or floats.

        | Key | Value | Shape |
        |---|---|---|
        | `"m"` | the number of rows | a number |
        | `"sum_x"` | `X.sum(axis=0)` | `(n,)` |
        | `"sum_y"` | `y.sum()` | a number |
        | `"xx"` | `X.T @ X` | `(n, n)` |
        | `"xy"` | `X.T @ y` | `(n,)` |

        Return `(w, b)`: an array of shape `(n,)` and a single number. They must minimise

        $$\sum_i (x_i \cdot w + b - y_i)^2 + \text{penalty} \times \sum_j w_j^2.$$

        The penalty does not apply to the intercept. `X` and `y` were not centred. `penalty` is 0 or
        more. `X` may have a duplicated column, but only when the penalty is positive. So there is
        always exactly one answer.

        For example, take `X = [[0], [2]]` and `y = [1, 5]`. A penalty of 0 gives `([2], 1)`, and a
        penalty of 2 gives `([1], 2)`.
    """,
    results=[Result("w"), Result("b", floor=1)],
    hints=[
        """Imagine X with an extra column of ones, and write its normal equation on paper. Every
        entry on both sides is one of the totals.""",
        """The dot product of the ones with a column is that column's sum. Their dot product with y
        is the sum of y. Their dot product with themselves is m.""",
        """Build an (n + 1) by (n + 1) matrix of floats. Start with xx, add sum_x as a last row and
        a last column, and put m in the corner. Add the penalty to the first n entries of the
        diagonal. The right side of the equation is xy followed by sum_y. Solve it, and split the
        solution into w and b.""",
    ],
    reasoning="""
        You can calculate the totals for centred data from the raw totals and the means. Centring
        removes the intercept from the equation, so the penalty cannot affect it. The fit predicts
        the mean of y for the average row, and this gives b.
    """,
)


def _totals(rng: Rng, X: Array) -> Totals:
    y = targets(rng, X)
    if X.dtype.kind == "i":
        y = y.round().astype(int)
    return {"m": len(X), "sum_x": X.sum(axis=0), "sum_y": y.sum(), "xx": X.T @ X, "xy": X.T @ y}


@exercise.part("no penalty", points=2)
def unpenalised(rng: Rng) -> Cases:
    for X in (small_integers(rng, 3, 1), features(rng, 6, [1, 3]), features(rng, 30, [20, 1, 2])):
        yield case(_totals(rng, X), 0)
    yield case(_totals(rng, small_integers(rng, 5, 2)), 0, note="integer totals")


@exercise.part("with a penalty", points=1)
def penalised(rng: Rng) -> Cases:
    yield case(_totals(rng, small_integers(rng, 3, 1)), 2.5)
    yield case(_totals(rng, features(rng, 20, [5, 1, 0.5])), 10)
    yield case(_totals(rng, small_integers(rng, 6, 3)), 1000, note="a large penalty")


# Apart and last: a misplaced penalty leaves this matrix singular, and noise names no mistake.
@exercise.part("a duplicated column", points=1)
def duplicated(rng: Rng) -> Cases:
    yield case(_totals(rng, features(rng, 8, [2, 1])[:, [0, 1, 0]]), 0.5)
    yield case(_totals(rng, small_integers(rng, 4, 1)[:, [0, 0]]), 3, note="integer totals")


def _bordered(totals: Totals, added: Any, corner: float | None = None) -> Model:
    """Solve the normal equation of X with ones, after adding `added` to its matrix."""
    sums = totals["sum_x"][None]
    last = totals["m"] if corner is None else corner
    matrix = np.block([[totals["xx"], sums.T], [sums, np.array([[last]])]])
    theta = np.linalg.solve(matrix + added, np.append(totals["xy"], totals["sum_y"]))
    return theta[:-1], theta[-1]


def _on_weights(totals: Totals) -> Array:
    return np.diag([1] * len(totals["xy"]) + [0])


@exercise.right
def with_a_border(totals: Totals, penalty: float) -> Model:
    return _bordered(totals, penalty * _on_weights(totals))


@exercise.right
def with_eigenvalues(totals: Totals, penalty: float) -> tuple[list[float], float]:
    m, sums = totals["m"], totals["sum_x"]
    values, vectors = np.linalg.eigh(totals["xx"] - sums[:, None] * sums / m)
    w = vectors @ (vectors.T @ (totals["xy"] - sums * totals["sum_y"] / m) / (values + penalty))
    return list(w), (totals["sum_y"] - sums @ w) / m


EQUATION, RIDGE = "The normal equation", "A duplicated column"


@exercise.mistake(
    """Your weights use only xx and xy, which gives a fit with no intercept. The data was not
    centred, so the sums affect the weights as well as the intercept.""",
    section=EQUATION,
)
def sums_ignored(totals: Totals, penalty: float) -> Model:
    w = np.linalg.solve(totals["xx"] + penalty * np.eye(len(totals["xy"])), totals["xy"])
    return w, (totals["sum_y"] - totals["sum_x"] @ w) / totals["m"]


@exercise.mistake(
    """Your b is the mean of y. That is the intercept only for centred columns, and these columns
    are not centred.""",
    section=EQUATION,
)
def centred_intercept(totals: Totals, penalty: float) -> Model:
    return ridge_from_totals(totals, penalty)[0], totals["sum_y"] / totals["m"]


@exercise.mistake(
    """Your equation uses 1 where it needs the number of rows. The dot product of a column of ones
    with itself is m. A mean is a sum divided by m.""",
    section=EQUATION,
)
def row_count_ignored(totals: Totals, penalty: float) -> Model:
    return _bordered(totals, penalty * _on_weights(totals), corner=1)


@exercise.mistake(
    """You applied the penalty to the intercept too. Add it only to the diagonal entries that belong
    to the weights.""",
    section=RIDGE,
)
def intercept_penalised(totals: Totals, penalty: float) -> Model:
    return _bordered(totals, penalty * np.eye(len(totals["xy"]) + 1))


@exercise.mistake(
    """You added the penalty to entries outside the diagonal of the matrix. Add it only to the
    diagonal.""",
    section=RIDGE,
)
def penalty_everywhere(totals: Totals, penalty: float) -> Model:
    weights = np.diag(_on_weights(totals))
    return _bordered(totals, penalty * np.outer(weights, weights))


@exercise.variant(of=penalty_everywhere)
def penalty_on_the_border_too(totals: Totals, penalty: float) -> Model:
    return _bordered(totals, penalty)


@exercise.variant(of=penalty_everywhere)
def penalty_on_the_centred_matrix(totals: Totals, penalty: float) -> Model:
    m, sums, sum_y = totals["m"], totals["sum_x"], totals["sum_y"]
    matrix = totals["xx"] - np.outer(sums, sums) / m + penalty
    w = np.linalg.solve(matrix, totals["xy"] - sums * sum_y / m)
    return w, (sum_y - sums @ w) / m


@exercise.mistake(
    """Your penalty is m times too strong. This happens if you add it to means instead of sums. The
    cost here uses the sum of the squared errors.""",
    section=RIDGE,
)
def penalty_against_the_mean(totals: Totals, penalty: float) -> Model:
    return ridge_from_totals(totals, penalty * totals["m"])


@exercise.mistake("Your result is the fit with no penalty at all.", section=RIDGE)
def penalty_ignored(totals: Totals, penalty: float) -> Model:
    return _bordered(totals, 0)


@exercise.mistake(
    """Your penalty is twice as strong as it should be. The derivative gives a factor of 2 in both
    terms of the cost, so the 2 cancels.""",
    section=RIDGE,
)
def penalty_doubled(totals: Totals, penalty: float) -> Model:
    return ridge_from_totals(totals, 2 * penalty)


@exercise.mistake(
    """Your penalty has lost its decimals. The usual cause is adding it to a matrix of integers,
    which cannot hold decimals.""",
    section=RIDGE,
)
def penalty_truncated(totals: Totals, penalty: float) -> Model:
    return ridge_from_totals(totals, int(penalty) if totals["xx"].dtype.kind == "i" else penalty)


@exercise.mistake(
    """You centred xx with one number, the dot product of the means. Each entry of xx needs the
    product of the means of its own two columns. Note that transposing a one-dimensional array does
    not change it.""",
    section=EQUATION,
)
def inner_product_of_means(totals: Totals, penalty: float) -> Model:
    sums = totals["sum_x"]
    slip = (np.outer(sums, sums) - sums @ sums) / totals["m"]
    return ridge_from_totals({**totals, "xx": totals["xx"] + slip}, penalty)


def _centred_by(totals: Totals, penalty: float, on_xx: float, on_xy: float) -> Model:
    """The fit when xx and xy lose these multiples of what centring should take from them."""
    m, sums, sum_y = totals["m"], totals["sum_x"], totals["sum_y"]
    matrix = totals["xx"] - on_xx * np.outer(sums, sums) / m + penalty * np.eye(len(sums))
    w = np.linalg.solve(matrix, totals["xy"] - on_xy * sums * sum_y / m)
    return w, (sum_y - sums @ w) / m


@exercise.mistake(
    "You centred only one of xx and xy. Centre both sides of the equation.", section=EQUATION
)
def one_side_centred(totals: Totals, penalty: float) -> Model:
    return _centred_by(totals, penalty, 1, 0)


@exercise.variant(of=one_side_centred)
def other_side_centred(totals: Totals, penalty: float) -> Model:
    return _centred_by(totals, penalty, 0, 1)


@exercise.mistake(
    """Your centring is wrong by a factor of m. Each total is a sum over m rows. So subtract m times
    the product of the means.""",
    section=EQUATION,
)
def centring_out_by_m(totals: Totals, penalty: float) -> Model:
    return _centred_by(totals, penalty, 1 / totals["m"], 1 / totals["m"])


@exercise.variant(of=centring_out_by_m)
def centred_by_the_sums(totals: Totals, penalty: float) -> Model:
    return _centred_by(totals, penalty, totals["m"], totals["m"])
