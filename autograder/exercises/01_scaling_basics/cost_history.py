from functools import partial
from typing import Any

import numpy as np

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.hessians import spectrum, with_ones, zscores
from autograder.inputs.matrices import features


def cost_history(X: Array, y: Array, alpha: float, n_steps: int) -> Array:
    """Descend from zeros. Return the cost J at the start and after each of n_steps steps."""
    w, b, history = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps + 1):
        errors = X @ w + b - y
        history.append(np.mean(errors**2) / 2)
        w = w - alpha * X.T @ errors / len(X)
        b = b - alpha * errors.mean()
    return np.array(history)


exercise = Exercise(
    cost_history,
    title="Record the cost at every step",
    statement="""
        When a fit goes wrong, first look at a plot of the cost at every step. In this exercise you
        calculate the numbers for that plot.

        Start from $w = 0$ and $b = 0$. Take exactly `n_steps` steps of gradient descent, with the
        learning rate `alpha`. Each step updates $w$ and $b$ from the same gradient. Return `costs`,
        of shape `(n_steps + 1,)`: first $J$ at the start, and then $J$ after each step.

        `X` has shape `(m, n)` and `y` has shape `(m,)`. Both may hold integers. Do not scale `X`.
        `n_steps` may be 0. If the learning rate is too large and the cost rises, continue to record
        it. You may call your `compute_gradient`.

        For example, `X = [[-1], [1]]`, `y = [2, 6]`, `alpha = 0.5` and `n_steps = 2` give
        `[10, 2.5, 0.625]`.
    """,
    results=[Result("costs", per_entry=True)],
    hints=[
        "Two steps give three costs. Which cost do you record before the first step?",
        """Calculate both slopes before you change w or b. After an update, the old errors give the
        old cost, so you need new errors.""",
        """Start with n zeros (floats) for w and 0 for b, and record the cost. Then repeat n_steps
        times: calculate the gradient, subtract alpha times the gradient from w and b, and record
        the new cost.""",
    ],
    reasoning="""
        The cost and the gradient use the same errors. So each pass through the loop records a cost
        and then takes a step. One extra pass records the cost after the last step. The update in
        that extra pass is never used.
    """,
)


def _problem(rng: Rng, rows: int, spreads: list[float], share: float) -> tuple[Array, Array, float]:
    """(X, y, alpha), with alpha at about this share of the critical rate."""
    X, y = features(rng, rows, spreads), features(rng, rows, [10])[:, 0]
    return X, y, float(f"{share * 2 / spectrum(with_ones(X)).max():.2g}")


def _by_hand(rng: Rng) -> tuple[Array, Array]:
    return np.array([[0], [2]]), rng.choice(np.arange(1, 12), 2, replace=False)


@exercise.part("runs in which the cost falls", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(*_by_hand(rng), 0.25, 2)
    yield case(*_problem(rng, 6, [1, 2], 0.3), 5)
    yield case(*_problem(rng, 3, [1, 0.5, 2], 0.1), 4)
    yield case(*_problem(rng, 9, [40, 1, 3], 0.8), 12)
    yield case(*_problem(rng, 2, [1, 3, 0.5, 2], 0.2), 1, note="one step, more columns than rows")
    yield case(*_problem(rng, 1, [2, 1, 4, 1, 3, 1], 0.1), 3, note="one row")


@exercise.part("no steps, many steps, and a rate that is too large")
def edges(rng: Rng) -> Cases:
    yield case(*_by_hand(rng), 0.25, 0)
    yield case(*_by_hand(rng), 2, 3, note="the cost rises")
    yield case(*_problem(rng, 5, [3, 1], 1.5), 8, note="the cost rises")
    yield case(*_by_hand(rng), 0.5, 60, note="the cost levels off")


@exercise.right
def with_loops(X: Array, y: Array, alpha: float, n_steps: int) -> list[float]:
    rows, theta, costs = [[*row, 1] for row in X.tolist()], [0.0] * (X.shape[1] + 1), []
    for _ in range(n_steps + 1):
        errors = [sum(x * t for x, t in zip(row, theta)) - goal for row, goal in zip(rows, y)]
        costs.append(sum(error**2 for error in errors) / (2 * len(y)))
        slopes = [sum(e * x for e, x in zip(errors, column)) / len(y) for column in zip(*rows)]
        theta = [t - alpha * slope for t, slope in zip(theta, slopes)]
    return costs


@exercise.right
def with_matrix_powers(X: Array, y: Array, alpha: float, n_steps: int) -> list[float]:
    step = np.eye(len(y)) - alpha * (X @ X.T + 1) / len(y)
    return [np.mean((np.linalg.matrix_power(step, k) @ y) ** 2) / 2 for k in range(n_steps + 1)]


mistake = partial(exercise.mistake, section="Gradient descent")


def _descend(
    X: Array, y: Array, rate_w: float, rate_b: float, n_steps: int, start: float = 0.0
) -> Array:
    w, b, costs = np.full(X.shape[1], start), start, []
    for _ in range(n_steps + 1):
        errors = X @ w + b - y
        costs.append(np.mean(errors**2) / 2)
        w, b = w - rate_w * errors @ X / len(y), b - rate_b * errors.mean()
    return np.array(costs)


@mistake("The first cost is missing. Record the cost at the start, before any step.")
def start_missing(*run: Any) -> Array:
    return cost_history(*run)[1:]


@exercise.variant(of=start_missing)
def one_step_ahead(X: Array, y: Array, alpha: float, n_steps: int) -> Array:
    return cost_history(X, y, alpha, n_steps + 1)[1:]


@mistake("The cost after the last step is missing. The number of costs is n_steps + 1.")
def end_missing(*run: Any) -> Array:
    return cost_history(*run)[:-1]


@mistake(
    """Your costs are one step late, so the first cost appears twice. After each update, calculate
    the errors again before you record the cost."""
)
def stale_errors(*run: Any) -> Array:
    costs = cost_history(*run)
    return np.append(costs[0], costs[:-1])


@mistake("You returned only the last cost. Return the cost at the start and after every step.")
def final_cost_alone(*run: Any) -> float:
    return cost_history(*run)[-1]


@mistake(
    "Your steps are right, but your costs are a multiple of J. J is half the mean squared error."
)
def another_cost(*run: Any) -> Array:
    return 2 * cost_history(*run)


@exercise.variant(of=another_cost)
def summed_cost(X: Array, *rest: Any) -> Array:
    return len(X) * cost_history(X, *rest)


@exercise.variant(of=another_cost)
def multiplied_by_m(X: Array, *rest: Any) -> Array:
    return len(X) ** 2 * cost_history(X, *rest)


@mistake(
    """Your steps go in the direction that raises the cost. The gradient points uphill, so subtract
    it.""",
)
def uphill(X: Array, y: Array, alpha: float, n_steps: int) -> Array:
    return cost_history(X, y, -alpha, n_steps)


@mistake("Your intercept never changes. Each step must update b as well as w.")
def intercept_not_updated(X: Array, y: Array, alpha: float, n_steps: int) -> Array:
    return _descend(X, y, alpha, 0, n_steps)


@mistake(
    """Your update of b does not use the learning rate. Multiply the slope by alpha for b, as you do
    for w.""",
)
def intercept_without_alpha(X: Array, y: Array, alpha: float, n_steps: int) -> Array:
    return _descend(X, y, alpha, 1, n_steps)


@mistake(
    """Your steps have the wrong length. A step is alpha times the gradient. The gradient is a mean
    over the rows, with no factor of 2."""
)
def wrong_step_length(X: Array, y: Array, alpha: float, n_steps: int) -> Array:
    return cost_history(X, y, alpha * len(y), n_steps)


@exercise.variant(of=wrong_step_length)
def doubled_step(X: Array, y: Array, alpha: float, n_steps: int) -> Array:
    return cost_history(X, y, 2 * alpha, n_steps)


@exercise.variant(of=wrong_step_length)
def alpha_left_out(X: Array, y: Array, alpha: float, n_steps: int) -> Array:
    return cost_history(X, y, 1, n_steps)


@exercise.variant(of=wrong_step_length)
def intercept_slope_summed(X: Array, y: Array, alpha: float, n_steps: int) -> Array:
    return _descend(X, y, alpha, alpha * len(y), n_steps)


@mistake(
    """You update w, and then calculate the slope for b from the new w. Both updates must use the
    same errors."""
)
def one_after_the_other(X: Array, y: Array, alpha: float, n_steps: int) -> list[float]:
    w, b, costs = np.zeros(X.shape[1]), 0.0, []
    for _ in range(n_steps + 1):
        costs.append(np.mean((X @ w + b - y) ** 2) / 2)
        w -= alpha * (X @ w + b - y) @ X / len(y)
        b -= alpha * np.mean(X @ w + b - y)
    return costs


@mistake(
    """Every step uses the first gradient. Calculate the gradient again in each step, from the
    current w and b.""",
)
def gradient_computed_once(X: Array, y: Array, alpha: float, n_steps: int) -> list[float]:
    return [cost_history(X, y, k * alpha, 1)[1] for k in range(n_steps + 1)]


@mistake("Your run starts from ones. Start w and b from zeros.")
def starts_from_ones(X: Array, y: Array, alpha: float, n_steps: int) -> Array:
    return _descend(X, y, alpha, alpha, n_steps, start=1.0)


@mistake(
    """You scaled X first. Use X as it is given, so that your function can compare raw and scaled
    tables.""",
)
def scaled_first(X: Array, *rest: Any) -> Array:
    return cost_history(zscores(X), *rest)


@mistake("You stop when the cost rises. Take all n_steps steps, so that the plot shows the rise.")
def stops_when_rising(*run: Any) -> Array:
    costs = cost_history(*run)
    return costs[: 1 + np.sum(np.diff(costs) <= 0)]


@exercise.variant(of=stops_when_rising)
def stops_after_rising(*run: Any) -> Array:
    return cost_history(*run)[: len(stops_when_rising(*run)) + 1]


@mistake("You stop when the cost no longer changes much. Take exactly n_steps steps.")
def stops_when_level(X: Array, y: Array, alpha: float, n_steps: int, gain: float = 1e-6) -> Array:
    costs = cost_history(X, y, alpha, n_steps)
    level = np.flatnonzero(np.abs(np.diff(costs)) < gain)
    return costs[: level[0] + 2] if len(level) else costs


for tolerance in (1e-4, 1e-5, 1e-8, 1e-9):

    @exercise.variant(of=stops_when_level)
    def other_tolerance(*run: Any, gain: float = tolerance) -> Array:
        X, y, alpha, n_steps = run
        return stops_when_level(X, y, alpha, n_steps, gain)
