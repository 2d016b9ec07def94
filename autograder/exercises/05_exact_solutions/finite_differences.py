from collections.abc import Callable

import numpy as np

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.matrices import features, small_integers

Slopes = tuple[Array, float]


def finite_differences(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    """Return (slopes_w, slope_b): central differences of the fourth-power cost, with step h."""
    theta = np.append(w, b)
    slopes = []
    for nudge in h * np.eye(len(theta)):
        up, down = theta + nudge, theta - nudge
        cost_up = np.mean((X @ up[:-1] + up[-1] - y) ** 4) / 4
        cost_down = np.mean((X @ down[:-1] + down[-1] - y) ** 4) / 4
        slopes.append((cost_up - cost_down) / (2 * h))
    return np.array(slopes[:-1]), slopes[-1]


exercise = Exercise(
    finite_differences,
    title="A gradient check for a new cost",
    statement=r"""
        For one client, large errors are much worse than small errors. So the client wants to use
        this cost:

        $$Q(w, b) = \frac{1}{4m}\sum_i (x_i \cdot w + b - y_i)^4.$$

        Before anyone writes a formula for its gradient, write the gradient check. Estimate the
        slope for one parameter at a time, and keep all the other parameters at their given values:

        1. Calculate $Q$ with that parameter raised by `h`.
        2. Subtract $Q$ with that parameter lowered by `h`.
        3. Divide by $2h$.

        `X` has shape `(m, n)`, `y` has shape `(m,)`, `w` has shape `(n,)` and `b` is a number. Any
        of them may be integers. Return `(slopes_w, slope_b)`: an array of shape `(n,)` and a single
        number.

        The step `h` is positive. Use it as it is given, even when it is large. Return the estimate,
        not the true gradient.

        For example, take `X = [[1]]`, `y = [0]`, `w = [1]`, `b = 0` and `h = 0.5`. Both slopes are
        $(1.5^4 - 0.5^4) / 4 = 1.25$.
    """,
    results=[Result("slopes_w"), Result("slope_b", floor=1)],
    hints=[
        """First write a small function that calculates Q. You will call it twice for each
        parameter.""",
        """Start from the original w for every parameter. Be careful with its dtype: a copy of an
        integer array cannot hold 1.5.""",
        """For each weight, make a float vector that is h in that position and 0 elsewhere.
        Calculate Q at w plus that vector, and at w minus that vector. Divide the difference by 2h.
        Then do the same for b, with w unchanged.""",
    ],
    reasoning="""
        Each row of h times the identity matrix changes one parameter. Adding such a row makes a new
        array of floats. So no decimals are lost, and the change does not affect the next parameter.
    """,
)


@exercise.part("float weights", points=2)
def floats(rng: Rng) -> Cases:
    X = small_integers(rng, 2, 1)
    yield case(X, rng.integers(-4, 0, 2), np.array([1.5]), 0.5, 0.5)
    for rows, spreads, h in [(3, [1, 2, 0.5], 0.25), (9, [3.0, 1], 0.1), (5, [1.0, 1], 1e-4)]:
        w, y = rng.normal(size=len(spreads)).round(3), rng.normal(0, 3, rows).round(3)
        yield case(features(rng, rows, spreads), y, w, round(rng.uniform(1, 3), 2), h)
    w, y = np.array([0, *rng.normal(size=5).round(3)]), rng.normal(0, 3, 1).round(3)
    yield case(features(rng, 1, [1] * 6), y, w, 0.0, 2.0, note="one row, a weight of 0, a large h")


@exercise.part("integer weights")
def integers(rng: Rng) -> Cases:
    for columns, h in [(1, 0.5), (2, 0.01)]:
        X, w = small_integers(rng, 3, columns), rng.integers(1, 4, columns)
        yield case(X, rng.integers(-5, 0, 3), w, int(rng.integers(1, 4)), h)
    X, w = features(rng, 4, [1, 2]), np.array([0, -rng.integers(1, 4)])
    yield case(X, rng.normal(0, 3, 4).round(3), w, 1.5, 0.25, note="only w holds integers")


def _cost(X: Array, y: Array, power: int = 4) -> Callable[[Array], float]:
    return lambda theta: np.mean((X @ theta[:-1] + theta[-1] - y) ** power) / power


def _estimate(
    cost: Callable[[Array], float], theta: Array, above: float, below: float, divisor: float
) -> Slopes:
    rises = [cost(theta + above * e) - cost(theta - below * e) for e in np.eye(len(theta))]
    return np.array(rises[:-1]) / divisor, rises[-1] / divisor


@exercise.right
def with_a_cost_function(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    return _estimate(_cost(X, y), np.append(w, b), h, h, 2 * h)


@exercise.right
def multiplied_out(X: Array, y: Array, w: Array, b: float, h: float) -> tuple[list[float], float]:
    errors = X @ w + b - y
    slopes = [np.mean(errors**3 * x + h**2 * errors * x**3) for x in [*X.T, 1]]
    return slopes[:-1], slopes[-1]


SECTION = "Checking a gradient"


@exercise.mistake(
    """You took a step to only one side. A central difference compares the cost one step above with
    the cost one step below. This is much more accurate.""",
    section=SECTION,
)
def one_sided(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    return _estimate(_cost(X, y), np.append(w, b), h, 0, h)


@exercise.mistake(
    """Your slopes are twice the right values. Check both divisions: the two points are 2h apart,
    and Q divides by 4m.""",
    section=SECTION,
)
def doubled(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    return _estimate(_cost(X, y), np.append(w, b), h, h, h)


@exercise.mistake(
    """You divided by 2, and then multiplied by h. Put 2h in brackets, so that you divide by all of
    it.""",
    section=SECTION,
)
def missing_brackets(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    return _estimate(_cost(X, y), np.append(w, b), h, h, 2 / h)


@exercise.mistake(
    "These are the slopes of the squared cost J. This exercise uses fourth powers.", section=SECTION
)
def squared_cost(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    return _estimate(_cost(X, y, power=2), np.append(w, b), h, h, 2 * h)


@exercise.mistake(
    """Your slopes are m times the right values. Q divides its sum by 4m, where m is the number of
    rows.""",
    section=SECTION,
)
def not_averaged(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    return _estimate(_cost(X, y), np.append(w, b), h, h, 2 * h / len(y))


@exercise.mistake(
    """You returned the true gradient. Perhaps you used a formula, or your own tiny step. Return the
    estimate for the given h.""",
    section=SECTION,
)
def step_ignored(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    cubes = (X @ w + b - y) ** 3
    return X.T @ cubes / len(y), cubes.mean()


@exercise.mistake(
    """You changed all the weights at the same time. For each slope, change one parameter and keep
    the others fixed.""",
    section=SECTION,
)
def all_at_once(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    together, slope_b = finite_differences(X.sum(axis=1)[:, None], y - X @ w, np.zeros(1), b, h)
    return np.repeat(together, len(w)), slope_b


def _in_place(X: Array, y: Array, theta: Array, h: float, restore: bool) -> Slopes:
    cost, slopes = _cost(X, y), np.zeros(len(theta))
    for j, original in enumerate(theta.copy()):
        theta[j] = original + h
        above = cost(theta)
        theta[j] = original - h
        slopes[j] = (above - cost(theta)) / (2 * h)
        if restore:
            theta[j] = original
    return slopes[:-1], slopes[-1]


@exercise.mistake(
    """You did not undo the change to each parameter, so the later slopes are measured at the wrong
    point. Start from the original values for every parameter.""",
    section=SECTION,
)
def nudge_left_in(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    return _in_place(X, y, np.append(w, float(b)), h, restore=False)


@exercise.mistake(
    """The slopes of your weights are all 0, so your two costs are equal. The usual cause is two
    names for the same array: the second change then undoes the first. Use copies.""",
    section=SECTION,
)
def nudges_cancel(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    return np.zeros(len(w)), finite_differences(X, y, w, b, h)[1]


@exercise.mistake(
    """Float weights pass, but integer weights fail. The usual cause is storing a changed weight or
    a slope in an array of integers, such as a copy of w. This removes the decimals.""",
    section=SECTION,
    by_symptom=True,
)
def nudge_truncated(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    return _in_place(X, y, np.append(w, b), h, restore=True)


@exercise.mistake(
    """You moved each parameter by half of h in each direction. Raise it by the whole of h, and
    lower it by the whole of h.""",
    section=SECTION,
)
def half_steps(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    return finite_differences(X, y, w, b, h / 2)


@exercise.mistake(
    "Your slopes are four times the right values. Q divides by 4m, not only by m.", section=SECTION
)
def quarter_left_out(X: Array, y: Array, w: Array, b: float, h: float) -> Slopes:
    return _estimate(_cost(X, y), np.append(w, b), h, h, h / 2)
