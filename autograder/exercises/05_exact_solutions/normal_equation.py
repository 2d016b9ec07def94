import numpy as np
import scipy.linalg
from sklearn.linear_model import LinearRegression

from autograder.authoring import Array, Cases, Exercise, Result, Rng, fit_case
from autograder.inputs.least_squares import exactly_singular, quietly_singular, targets
from autograder.inputs.matrices import features, small_integers

Model = tuple[Array, float]


def normal_equation(X: Array, y: Array) -> Model:
    """Return (w, b) that minimise the squared error of X @ w + b, without iterating."""
    with_ones = np.column_stack([X, np.ones(len(X))])
    theta = np.linalg.lstsq(with_ones, y)[0]
    return theta[:-1], theta[-1]


exercise = Exercise(
    normal_equation,
    title="The exact fit, on raw columns",
    statement=r"""
        The lesson found the weights for centred data, where the intercept is 0. Now find both the
        weights and the intercept.

        `X` has shape `(m, n)` and `y` has shape `(m,)`, with $m > n$. They hold integers or floats,
        and they are not centred or scaled. `X` has no column of ones.

        Return `(w, b)`: an array of shape `(n,)` and a single number. They must minimise
        $J = \frac{1}{2m}\sum_i (x_i \cdot w + b - y_i)^2$ for `X` as it is given.

        Your function must also work when one column is an exact copy of another. Many different `w`
        then have the lowest cost. Any of them is right, because the check compares the predictions
        `X @ w + b`.

        Any exact method passes, but you will learn most if you use only `np.linalg`.

        For example, `X = [[0], [1], [2]]` and `y = [1, 3, 5]` give `([2], 1)`.
    """,
    results=[Result("w"), Result("b")],
    hints=[
        "You can treat the intercept as one more weight. What values would its column have?",
        """With a duplicated column, the matrix in the normal equation has no inverse. Which solver
        in the lesson did not need an inverse?""",
        """Add a column of ones to X. Give that table and y to a least-squares solver. Then split
        its solution: the entry for the column of ones is b, and the other entries are w.""",
    ],
    reasoning="""
        A column of ones turns b into one more weight. lstsq solves the problem without calculating
        X.T @ X. When there are many solutions, it chooses the one with the smallest weights.
    """,
)


@exercise.part("ordinary tables", points=2)
def ordinary(rng: Rng) -> Cases:
    X = small_integers(rng, 4, 1)
    yield fit_case(X, targets(rng, X).round().astype(int))
    X = small_integers(rng, 6, 2)
    yield fit_case(X, targets(rng, X).round().astype(int))
    for rows, spreads in [(8, [0.3, 2]), (14, [40, 1, 0.5])]:
        X = features(rng, rows, spreads)
        yield fit_case(X, targets(rng, X))
    X = small_integers(rng, 3, 2)
    yield fit_case(X, targets(rng, X), note="only one more row than columns")


@exercise.part("a duplicated column", points=2)
def duplicated(rng: Rng) -> Cases:
    yield fit_case(*exactly_singular(rng))
    for X, y in quietly_singular(rng):
        yield fit_case(X, y)


def _ones_first(X: Array) -> Array:
    return np.c_[np.ones(len(X)), X]


def _split(theta: Array) -> Model:
    return theta[1:], theta[0]


def _through_the_means(X: Array, y: Array, w: Array) -> Model:
    return w, y.mean() - X.mean(axis=0) @ w


@exercise.right
def with_the_pseudoinverse(X: Array, y: Array) -> Model:
    return _split(np.linalg.pinv(_ones_first(X)) @ y)


@exercise.right
def with_the_pseudoinverse_of_the_square(X: Array, y: Array) -> Model:
    A = _ones_first(X)
    return _split(np.linalg.pinv(A.T @ A) @ A.T @ y)


@exercise.right
def with_scikit_learn(X: Array, y: Array) -> tuple[list[float], float]:
    model = LinearRegression().fit(X, y)
    return model.coef_.tolist(), model.intercept_


@exercise.right
def with_singular_values(X: Array, y: Array) -> Model:
    U, s, Vt = np.linalg.svd(X - X.mean(axis=0), full_matrices=False)
    kept = s > 1e-10 * s[0]
    return _through_the_means(X, y, Vt[kept].T @ (U[:, kept].T @ y / s[kept]))


@exercise.right
def with_pivoted_qr(X: Array, y: Array) -> Model:
    Q, R, order = scipy.linalg.qr(_ones_first(X), mode="economic", pivoting=True)
    rank = np.sum(np.abs(np.diag(R)) > 1e-10 * abs(R[0, 0]))
    theta = np.zeros(len(order))
    theta[order[:rank]] = np.linalg.solve(R[:rank, :rank], Q[:, :rank].T @ y)
    return _split(theta)


EQUATION, DUPLICATE = "The normal equation", "A duplicated column"


@exercise.mistake(
    """Ordinary tables pass, but a duplicated column fails. The usual cause is `inv`, `solve` or
    another method that needs exactly one solution. With two equal columns, the matrix is singular.
    Such a method then raises an error, or returns meaningless numbers. Use a method that allows
    many solutions.""",
    section=DUPLICATE,
    by_symptom=True,
)
def singular_matrix(X: Array, y: Array) -> Model:
    A = _ones_first(X)
    return _split(np.linalg.inv(A.T @ A) @ A.T @ y)


@exercise.variant(of=singular_matrix)
def solved_directly(X: Array, y: Array) -> Model:
    A = _ones_first(X)
    return _split(np.linalg.solve(A.T @ A, A.T @ y))


@exercise.mistake(
    """Your w is too short. Perhaps you removed the duplicated column. w needs one entry for every
    column of X. Give a weight of 0 to a column that you do not use.""",
    section=DUPLICATE,
)
def copy_dropped(X: Array, y: Array) -> Model:
    return normal_equation(X[:, np.sort(np.unique(X, axis=1, return_index=True)[1])], y)


@exercise.mistake(
    """Your weights come from a fit with no intercept. Solve for the intercept together with the
    weights, or centre both X and y first.""",
    section=EQUATION,
)
def no_intercept(X: Array, y: Array) -> Model:
    return np.linalg.pinv(X) @ y, 0.0


@exercise.variant(of=no_intercept)
def intercept_added_later(X: Array, y: Array) -> Model:
    return _through_the_means(X, y, np.linalg.pinv(X) @ y)


@exercise.variant(of=no_intercept)
def mean_added_later(X: Array, y: Array) -> Model:
    return np.linalg.pinv(X) @ y, y.mean()


@exercise.variant(of=no_intercept)
def only_y_centred(X: Array, y: Array) -> Model:
    return np.linalg.pinv(X) @ (y - y.mean()), y.mean()


@exercise.variant(of=no_intercept)
def only_y_centred_then_corrected(X: Array, y: Array) -> Model:
    return _through_the_means(X, y, np.linalg.pinv(X) @ (y - y.mean()))


@exercise.variant(of=no_intercept)
def first_weight_as_intercept(X: Array, y: Array) -> Model:
    return _split(np.linalg.pinv(X) @ y)


@exercise.mistake(
    """You took the intercept from the wrong end of the solution. It is in the same position as your
    column of ones.""",
    section=EQUATION,
)
def wrong_end(X: Array, y: Array) -> Model:
    theta = np.linalg.pinv(_ones_first(X)) @ y
    return theta[:-1], theta[-1]


@exercise.variant(of=wrong_end)
def other_wrong_end(X: Array, y: Array) -> Model:
    return _split(np.append(*normal_equation(X, y)))


@exercise.mistake(
    "Your w still contains the intercept. w should have exactly one entry for each column of X.",
    section=EQUATION,
)
def intercept_left_in_w(X: Array, y: Array) -> Model:
    w, b = normal_equation(X, y)
    return np.append(b, w), b


@exercise.variant(of=intercept_left_in_w)
def intercept_left_at_the_end(X: Array, y: Array) -> Model:
    w, b = normal_equation(X, y)
    return np.append(w, b), b


@exercise.mistake(
    "You returned the whole solution as one array. Split it into the weights and the intercept.",
    section=EQUATION,
)
def not_split(X: Array, y: Array) -> Array:
    return np.append(*normal_equation(X, y))


@exercise.variant(of=not_split)
def not_split_intercept_first(X: Array, y: Array) -> Array:
    return np.linalg.pinv(_ones_first(X)) @ y


@exercise.mistake(
    """Your weights are right, but b is the mean of y. That is the intercept only for centred
    columns, and X is not centred.""",
    section=EQUATION,
)
def centred_intercept(X: Array, y: Array) -> Model:
    return normal_equation(X, y)[0], y.mean()


@exercise.mistake(
    "Your weights are right, but b is 0. The best fit usually needs an intercept.",
    section=EQUATION,
)
def intercept_discarded(X: Array, y: Array) -> Model:
    return normal_equation(X, y)[0], 0.0


@exercise.mistake(
    """Your weights are right, but your b adds the effect of the column means instead of subtracting
    it. For the average row, the fit should predict the mean of y.""",
    section=EQUATION,
)
def means_added(X: Array, y: Array) -> Model:
    w = normal_equation(X, y)[0]
    return w, y.mean() + X.mean(axis=0) @ w


@exercise.mistake(
    "Your w and b are for the z-scores of X. Return them for X as it is given, in its own units.",
    section="Weights in real units",
    lesson="04",
)
def left_in_z_scores(X: Array, y: Array) -> Model:
    return normal_equation((X - X.mean(axis=0)) / X.std(axis=0), y)


@exercise.mistake(
    """You fitted each column separately. When columns are correlated, their weights depend on each
    other. Solve for all the weights together.""",
    section=EQUATION,
)
def one_column_at_a_time(X: Array, y: Array) -> Model:
    centred = X - X.mean(axis=0)
    return _through_the_means(X, y, centred.T @ y / (centred**2).sum(axis=0))


@exercise.mistake(
    """You calculated 1 divided by each entry of the matrix. In NumPy, a power of -1 does this. It
    does not give the inverse of the matrix.""",
    section=EQUATION,
)
def entrywise_reciprocal(X: Array, y: Array) -> Model:
    A = _ones_first(X)
    return _split((A.T @ A) ** -1 @ A.T @ y)


@exercise.mistake(
    """You multiplied by the matrix on the left side of the normal equation. You need to solve the
    equation, which undoes that multiplication.""",
    section=EQUATION,
)
def never_solved(X: Array, y: Array) -> Model:
    A = _ones_first(X)
    return _split(A.T @ A @ A.T @ y)


@exercise.mistake(
    """You seem to have used `solve` or `inv` on a table that is not square. They need a square
    matrix, such as the one in the normal equation. A least-squares solver accepts a table of any
    shape.""",
    section=EQUATION,
)
def not_square(X: Array, y: Array) -> Model:
    return _split(np.linalg.solve(_ones_first(X), y))


@exercise.mistake(
    """You seem to have split the whole tuple that `lstsq` returns. It returns four results, and
    only the first is the solution.""",
    section=EQUATION,
)
def solver_results_split(X: Array, y: Array) -> tuple[object, object]:
    results = np.linalg.lstsq(_ones_first(X), y)
    return results[1:], results[0]


@exercise.variant(of=solver_results_split)
def solver_results_split_at_the_end(X: Array, y: Array) -> tuple[object, object]:
    results = np.linalg.lstsq(np.column_stack([X, np.ones(len(X))]), y)
    return results[:-1], results[-1]


@exercise.mistake(
    """Your results are wrong by a factor of m. The usual cause is dividing only one side of the
    normal equation by m.""",
    section=EQUATION,
)
def one_side_averaged(X: Array, y: Array) -> Model:
    return normal_equation(X, y * len(y))


@exercise.variant(of=one_side_averaged)
def other_side_averaged(X: Array, y: Array) -> Model:
    return normal_equation(X, y / len(y))


def _ridge(X: Array, y: Array, penalty: float, on_intercept: bool = True) -> Model:
    A = _ones_first(X)
    diagonal = penalty * np.diag([on_intercept] + [1] * X.shape[1])
    return _split(np.linalg.solve(A.T @ A + diagonal, A.T @ y))


@exercise.mistake(
    """Your result is a ridge fit. Adding to the diagonal gives the matrix an inverse, but it also
    shrinks the weights. The cost is then not the lowest possible.""",
    section=DUPLICATE,
)
def penalised(X: Array, y: Array) -> Model:
    return _ridge(X, y, 1, on_intercept=False)


for strength in (1, 0.1, 1e-2, 1e-3, 1e-4, 1e-5):

    @exercise.variant(of=penalised)
    def padded_diagonal(X: Array, y: Array, penalty: float = strength) -> Model:
        return _ridge(X, y, penalty)
