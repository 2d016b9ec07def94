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
from autograder.inputs.matrices import features


def critical_alpha(X: Array) -> float:
    """Return the learning rate above which gradient descent on X diverges."""
    X1 = np.column_stack([X, np.ones(len(X))])
    hessian = X1.T @ X1 / len(X)
    return 2 / np.linalg.eigvalsh(hessian).max()


exercise = Exercise(
    critical_alpha,
    title="The critical learning rate",
    statement="""
        Return the learning rate above which gradient descent on the cost $J$ diverges, as a
        single number. It is 2 divided by the largest eigenvalue of the Hessian $H$. As in
        `condition_number`, $H$ includes the intercept.

        Do not scale or centre `X`. It has one or more rows and columns, of integers or floats
        in any units. This time, the smallest eigenvalue may be 0.

        For example, `[[-3], [3]]` gives 2/9. Notice that you do not need `y`.
    """,
    results=[Result("alpha")],
    hints=[
        "The steepest direction of the cost sets the limit. Which matrix gives the curvatures?",
        """Use the Hessian from `condition_number`, with its column of ones. In that exercise,
        dividing by the number of rows did not change the result. Here it does.""",
        """Add a column of ones to X. Calculate the Hessian as an average over the rows. Find
        its largest eigenvalue, and divide 2 by it.""",
    ],
    reasoning="""
        In a direction with curvature lambda, each step multiplies the distance to the minimum
        by 1 - alpha * lambda. The distance becomes smaller only if alpha * lambda < 2. As alpha
        grows, this fails first for the largest lambda.
    """,
)


@exercise.part("unscaled tables", points=2)
def unscaled(rng: Rng) -> Cases:
    return map(case, unscaled_tables(rng))


@exercise.part("centred and small columns")
def scaled(rng: Rng) -> Cases:
    return map(case, scaled_tables(rng))


@exercise.part("large units and few rows")
def extreme(rng: Rng) -> Cases:
    yield case(features(rng, 2, [5000]), note="the limit is tiny, so do not round it")
    yield case(features(rng, 1, [1, 2, 1]))
    yield case(features(rng, 3, [1, 2, 1]))
    yield case(features(rng, 8, [1e6, 1, 30]))
    repeated = np.repeat(features(rng, 5, [3]), 2, axis=1)
    yield case(repeated, note="two columns are the same")


@exercise.right
def with_spectral_norm(X: Array) -> float:
    return float(2 * len(X) / np.linalg.norm(with_ones(X, first=True), 2) ** 2)


@exercise.right
def with_loops(X: Array) -> float:
    rows = [[1, *row] for row in X.tolist()]
    hessian = sum(np.outer(row, row) for row in rows) / len(rows)
    return 2 / max(np.linalg.eigvals(hessian))


curvature_mistake = partial(exercise.mistake, section="Curvature", lesson="01")


def _hessian(X: Array) -> Array:
    return with_ones(X).T @ with_ones(X) / len(X)


@curvature_mistake(
    """Your value is exactly half the limit. Gradient descent still converges above 1/λ,
    although each step then goes past the minimum. (You also get this value if your Hessian is
    twice too large, because the cost has no 1/2.)"""
)
def half_the_limit(X: Array) -> float:
    return critical_alpha(X) / 2


@curvature_mistake(
    """Your value is exactly twice the limit. The 1/2 in the cost cancels the 2 from the
    derivative of the square. So divide the Hessian by m, not by 2m."""
)
def twice_the_limit(X: Array) -> float:
    return 2 * critical_alpha(X)


@curvature_mistake(
    """You left out the intercept. Gradient descent changes b as well as w, so the Hessian needs
    the column of ones."""
)
def no_intercept(X: Array) -> float:
    return 2 / spectrum(X).max()


@curvature_mistake(
    """Your value is m times too small. The cost is an average over the rows, so its Hessian is
    divided by the number of rows."""
)
def not_averaged(X: Array) -> float:
    return critical_alpha(X) / len(X)


@curvature_mistake(
    """Two things are missing from your Hessian: the column of ones for the intercept, and the
    division by the number of rows."""
)
def no_intercept_and_not_averaged(X: Array) -> float:
    return no_intercept(X) / len(X)


@curvature_mistake(
    """Your value is 1/λ for a Hessian with no intercept. The Hessian needs the column of ones.
    Also, gradient descent still converges above 1/λ."""
)
def no_intercept_and_halved(X: Array) -> float:
    return no_intercept(X) / 2


@curvature_mistake(
    "Your Hessian is divided by the wrong count. It should be m, the number of rows."
)
def wrong_count(X: Array) -> float:
    return not_averaged(X) * (len(X) - 1)


@exercise.variant(of=wrong_count)
def divided_by_columns(X: Array) -> float:
    return not_averaged(X) * X.shape[1]


@exercise.variant(of=wrong_count)
def divided_by_parameters(X: Array) -> float:
    return not_averaged(X) * (X.shape[1] + 1)


@curvature_mistake(
    """You used the smallest eigenvalue. The steepest direction diverges first, and it has the
    largest eigenvalue. Check the order of your eigenvalues."""
)
def smallest_eigenvalue(X: Array) -> float:
    return 2 / spectrum(with_ones(X)).min()


@curvature_mistake(
    """Your value is 2 divided by the sum of the largest and smallest eigenvalues. That is the
    fastest learning rate, which is below the limit."""
)
def fastest_rate(X: Array) -> float:
    return 2 / spectrum(with_ones(X))[[0, -1]].sum()


@curvature_mistake(
    """This is the limit after scaling the columns. Do not scale X. The raw table has a
    different limit."""
)
def scaled_first(X: Array) -> float:
    return critical_alpha(zscores(X))


@exercise.variant(of=scaled_first)
def minmax_first(X: Array) -> float:
    return critical_alpha((X - X.min(axis=0)) / np.ptp(X, axis=0))


@exercise.mistake(
    """You centred the columns, as a covariance matrix does. The Hessian uses X unchanged.
    Columns with a mean far from zero make the cost steeper.""",
    section="Why centring helps",
    lesson="01",
)
def centred_first(X: Array) -> float:
    return critical_alpha(X - X.mean(axis=0))


@exercise.variant(of=centred_first)
def covariance(X: Array) -> float:
    return no_intercept(X - X.mean(axis=0))


@exercise.variant(of=centred_first)
def sample_covariance(X: Array) -> float:
    return covariance(X) * (len(X) - 1) / len(X)


@curvature_mistake(
    """Your value comes from the largest entry of the Hessian. That entry is the largest
    curvature along an axis. A direction between the axes can be steeper, so you need the
    largest eigenvalue."""
)
def largest_entry(X: Array) -> float:
    return 2 / _hessian(X).max()


@curvature_mistake(
    """You used the trace of the Hessian, or its Frobenius norm (NumPy's default norm). Both
    depend on all the eigenvalues. The limit depends only on the largest."""
)
def all_eigenvalues(X: Array) -> float:
    return 2 / np.trace(_hessian(X))


@exercise.variant(of=all_eigenvalues)
def frobenius_norm(X: Array) -> float:
    return float(2 / np.linalg.norm(_hessian(X)))


@curvature_mistake(
    """You used a singular value of the data matrix. The eigenvalues of the Hessian are the
    squares of the singular values, divided by the number of rows."""
)
def singular_value(X: Array) -> float:
    return float(2 / np.linalg.norm(with_ones(X), 2))


@exercise.variant(of=singular_value)
def singular_value_over_m(X: Array) -> float:
    return singular_value(X) * len(X)


@exercise.variant(of=singular_value)
def root_of_eigenvalue(X: Array) -> float:
    return singular_value(X) * len(X) ** 0.5


@curvature_mistake(
    """Your value grows with the largest eigenvalue. A steeper cost needs a smaller step, so
    divide by the eigenvalue."""
)
def not_inverted(X: Array) -> float:
    return 2 / critical_alpha(X)


@exercise.variant(of=not_inverted)
def upside_down(X: Array) -> float:
    return 1 / critical_alpha(X)


@curvature_mistake(
    """You returned a learning rate below the limit. Return the limit itself, with no safety
    margin."""
)
def safety_margin(X: Array) -> float:
    return 0.9 * critical_alpha(X)


@exercise.variant(of=safety_margin)
def thin_safety_margin(X: Array) -> float:
    return 0.99 * critical_alpha(X)


@curvature_mistake(
    """You chose an eigenvalue by its position, but `eig` and `eigvals` do not sort them. Choose
    the largest by value."""
)
def unsorted(X: Array) -> float:
    return 2 / unsorted_spectrum(X, ones_first=False)[0]


@exercise.variant(of=unsorted)
def unsorted_ones_first(X: Array) -> float:
    return 2 / unsorted_spectrum(X, ones_first=True)[0]


@exercise.variant(of=unsorted)
def unsorted_last(X: Array) -> float:
    return 2 / unsorted_spectrum(X, ones_first=False)[-1]


@exercise.variant(of=unsorted)
def unsorted_ones_first_last(X: Array) -> float:
    return 2 / unsorted_spectrum(X, ones_first=True)[-1]


@curvature_mistake(
    """You divided 2 by the condition number. The limit depends only on the steepest direction,
    so you do not need the smallest eigenvalue."""
)
def over_kappa(X: Array) -> float:
    eigenvalues = spectrum(with_ones(X))
    return 2 * eigenvalues.min() / eigenvalues.max()
