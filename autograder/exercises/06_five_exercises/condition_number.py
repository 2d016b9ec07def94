from functools import partial

import numpy as np

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.hessians import (
    scaled_tables,
    spectrum,
    unscaled_tables,
    unsorted_spectrum,
    with_ones,
    zscores,
)


def condition_number(X: Array) -> float:
    """Return the largest eigenvalue of the cost's Hessian over the smallest."""
    X1 = np.column_stack([X, np.ones(len(X))])
    eigenvalues = np.linalg.eigvalsh(X1.T @ X1 / len(X))
    return eigenvalues.max() / eigenvalues.min()


exercise = Exercise(
    condition_number,
    title="The condition number",
    statement=r"""
        `X` has $m$ rows and one or more columns, of integers or floats. Let $X_1$ be `X` with a
        column of ones added for the intercept. The Hessian of the cost is

        $$H = \frac{1}{m} X_1^\top X_1,$$

        and its eigenvalues are the curvatures from lesson 01. Return $\kappa$ as a single
        number: the largest eigenvalue divided by the smallest. Do not scale or centre `X`. The
        smallest eigenvalue is never 0. Build $H$ yourself, without `Bowl` from the lessons.
        Then `np.linalg.eigvalsh(H)` gives its eigenvalues.

        For example, `[[-3], [3]]` has $H$ = `[[9, 0], [0, 1]]`, so $\kappa = 9$.
    """,
    results=[Result("kappa")],
    hints=[
        "With n features the model has n + 1 parameters. What shape should the Hessian have?",
        """The Hessian is symmetric, and `np.linalg.eigvalsh` is made for symmetric matrices.
        Other functions may return the eigenvalues in any order.""",
        """Add a column of ones to X. Multiply the transpose of this matrix by the matrix, and
        divide by the number of rows. Divide the largest eigenvalue of the result by the
        smallest.""",
    ],
    reasoning="""
        The intercept is the weight of a feature that is always 1. So it has a row and a column
        in the Hessian, like any other weight. Without it, you would not see the problem with
        columns that are not centred.
    """,
)


@exercise.part("unscaled tables", points=2)
def unscaled(rng: Rng) -> Cases:
    return map(case, unscaled_tables(rng))


@exercise.part("centred and small columns")
def scaled(rng: Rng) -> Cases:
    return map(case, scaled_tables(rng))


@exercise.right
def with_singular_values(X: Array) -> float:
    singular = np.linalg.svd(with_ones(X, first=True), compute_uv=False)
    return (singular[0] / singular[-1]) ** 2


@exercise.right
def with_cond(X: Array) -> float:
    return np.linalg.cond(with_ones(X).T @ with_ones(X))


@exercise.right
def with_eigvals(X: Array) -> float:
    eigenvalues = unsorted_spectrum(X, ones_first=True)
    return max(eigenvalues) / min(eigenvalues)


curvature_mistake = partial(exercise.mistake, section="Curvature", lesson="01")


def _ratio(values: Array) -> float:
    return values.max() / values.min()


@curvature_mistake(
    """You left out the intercept. Gradient descent changes b as well as w, so the Hessian needs
    the column of ones."""
)
def no_intercept(X: Array) -> float:
    return _ratio(spectrum(X))


@curvature_mistake(
    """Your value is the square root of kappa. That is the condition number of the table itself.
    The Hessian multiplies the table by its own transpose, which squares this number."""
)
def square_root(X: Array) -> float:
    return np.linalg.cond(with_ones(X))


@curvature_mistake(
    """This is the condition number of X itself. You need the condition number of the Hessian,
    which is built from X and a column of ones."""
)
def of_the_table(X: Array) -> float:
    return np.linalg.cond(X)


@curvature_mistake(
    """Your value is the square of kappa. The eigenvalues of the Hessian are already the
    curvatures, so do not square their ratio."""
)
def squared(X: Array) -> float:
    return condition_number(X) ** 2


@curvature_mistake(
    """You divided the smallest eigenvalue by the largest. Kappa is never below 1. Check the
    order of your eigenvalues."""
)
def upside_down(X: Array) -> float:
    return 1 / condition_number(X)


@curvature_mistake(
    """This is kappa after scaling the columns. Do not scale X. The function must show whether
    the given table is well scaled."""
)
def scaled_first(X: Array) -> float:
    return condition_number(zscores(X))


@exercise.variant(of=scaled_first)
def minmax_first(X: Array) -> float:
    return condition_number((X - X.min(axis=0)) / np.ptp(X, axis=0))


@exercise.mistake(
    """You centred the columns, as a covariance matrix does. The Hessian uses X unchanged.
    Columns with a mean far from zero are one cause of a large kappa.""",
    section="Why centring helps",
    lesson="01",
)
def centred_first(X: Array) -> float:
    return condition_number(X - X.mean(axis=0))


@exercise.variant(of=centred_first)
def covariance(X: Array) -> float:
    return _ratio(spectrum(X - X.mean(axis=0)))


@curvature_mistake(
    """You compared the entries on the diagonal of the Hessian. They are the curvatures along
    the axes. The steepest and flattest directions are usually between the axes, so you need the
    eigenvalues."""
)
def diagonal(X: Array) -> float:
    return _ratio((with_ones(X) ** 2).mean(axis=0))


@curvature_mistake(
    """You compared the spreads of the columns. Kappa also depends on their means and their
    correlations. The eigenvalues of the Hessian include all three."""
)
def ratio_of_spreads(X: Array) -> float:
    return _ratio(X.std(axis=0))


@exercise.variant(of=ratio_of_spreads)
def ratio_of_variances(X: Array) -> float:
    return _ratio(X.var(axis=0))


@curvature_mistake("Your value is only the largest eigenvalue. Divide it by the smallest.")
def largest_alone(X: Array) -> float:
    return spectrum(with_ones(X)).max()


@curvature_mistake(
    """You chose eigenvalues by their position, but `eig` and `eigvals` do not sort them. Choose
    the largest and the smallest by value."""
)
def unsorted(X: Array) -> float:
    return np.divide(*unsorted_spectrum(X, ones_first=False)[[0, -1]])


@exercise.variant(of=unsorted)
def unsorted_ones_first(X: Array) -> float:
    return np.divide(*unsorted_spectrum(X, ones_first=True)[[0, -1]])


@exercise.variant(of=unsorted)
def unsorted_last_over_first(X: Array) -> float:
    return 1 / unsorted(X)


@exercise.variant(of=unsorted)
def unsorted_ones_first_last_over_first(X: Array) -> float:
    return 1 / unsorted_ones_first(X)


@curvature_mistake(
    """Your value is slightly too low. This happens when a small constant is added to the
    smallest eigenvalue. That eigenvalue is never 0 here, but it can be so small that the
    constant changes the result."""
)
def epsilon_guard(X: Array, epsilon: float = 1e-6) -> float:
    eigenvalues = spectrum(with_ones(X))
    return eigenvalues.max() / (eigenvalues.min() + epsilon)


@exercise.variant(of=epsilon_guard)
def smaller_epsilon(X: Array) -> float:
    return epsilon_guard(X, 1e-8)


@curvature_mistake(
    """You compared the largest and smallest entries of the Hessian. Kappa compares its
    eigenvalues."""
)
def ratio_of_entries(X: Array) -> float:
    return _ratio(with_ones(X).T @ with_ones(X))
