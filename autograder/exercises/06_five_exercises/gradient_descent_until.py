from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.hessians import spectrum, with_ones

Fit = tuple[Array, float, int]


def gradient_descent_until(X: Array, y: Array, alpha: float, tol: float, max_iters: int) -> Fit:
    """Descend from zeros until the gradient is below tol. Return (w, b, n_steps)."""
    w, b, n_steps = np.zeros(X.shape[1]), 0.0, 0
    while n_steps < max_iters:
        errors = X @ w + b - y
        dj_dw, dj_db = X.T @ errors / len(y), errors.mean()
        if max(np.abs(dj_dw).max(), abs(dj_db)) < tol:
            break
        w, b = w - alpha * dj_dw, b - alpha * dj_db
        n_steps += 1
    return w, b, n_steps


exercise = Exercise(
    gradient_descent_until,
    title="Gradient descent with a stopping rule",
    statement="""
        Run gradient descent on the cost $J$ with learning rate `alpha`, from $w = 0$ and $b =
        0$. `X` has shape `(m, n)` and `y` has shape `(m,)`. Either may hold integers.

        - **Before each step**, compute the gradient. It has $n + 1$ entries, including the
          entry for $b$. Stop if the largest absolute value of these entries is below `tol`. Do
          not stop if it equals `tol`.
        - Otherwise update $w$ and $b$ together, using that same gradient.
        - Make at most `max_iters` updates (`max_iters` is at least 1).

        Return `(w, b, n_steps)`: an array of shape `(n,)`, a number, and the number of updates
        made. This is 0 if the gradient at the start is already below `tol`. No run in the tests
        diverges.

        For example, with `X = [[-1], [1]]`, `y = [2, 6]`, `alpha = 0.5` and `tol = 1.5`, the
        largest entry is 4, then 2, then 1, so the result is `([1.5], 3.0, 2)`.

        You may copy your `compute_gradient` from assignment 01. Loops over the rows pass the
        checks, but the experiments below will be much faster with matrix products.
    """,
    results=[Result("w"), Result("b"), Result("n_steps")],
    hints=[
        "Calculate the example by hand. How many gradients do you compute, and how many updates?",
        """Each pass of the loop has three stages, in this order: gradient, test, update. Add to
        your count when you update. When a loop ends normally, its index is one less than the
        count.""",
        """Start w, b and a counter at zero. Repeat while the counter is below max_iters.
        Calculate the errors and both gradients. Leave the loop if the absolute value of every
        entry is below tol. Otherwise, update w and b, and add one to the counter.""",
    ],
    reasoning="""
        The test comes before the update, so the returned w and b are the values that passed the
        test. The counter rises with each update, so it is right however the loop ends.
    """,
)

CAP = 120


def _gradient(X1: Array, y: Array, theta: Array) -> Array:
    return (X1 @ theta - y) @ X1 / len(y)


def _largest(gradient: Array) -> float:
    return np.abs(gradient).max()


def _ignoring_the_slower_weight(gradient: Array) -> float:
    return max(np.abs(gradient[:-1]).min(), abs(gradient[-1]))


def _descend(
    X: Array,
    y: Array,
    alpha: float,
    tol: float,
    max_iters: int,
    *,
    size: Callable[[Array], Any] = _largest,
    start: float = 0.0,
) -> Fit:
    """Descent on (w, b) as one vector, with `size` as the measure of the gradient."""
    X1, theta, n_steps = with_ones(X), np.full(X.shape[1] + 1, start), 0
    while n_steps < max_iters and size(gradient := _gradient(X1, y, theta)) >= tol:
        theta, n_steps = theta - alpha * gradient, n_steps + 1
    return theta[:-1], theta[-1], n_steps


def _problem(
    rng: Rng, rows: int, spreads: list[float], rival: Callable[[Array], Any] | None = None
) -> tuple[Array, Array, float, float]:
    """(X, y, alpha, tol) that stops clear of tol, and not where the `rival` measure would."""
    while True:
        X = (rng.normal(0.3, 1, (rows, len(spreads))) * spreads).round(1)
        y = (X @ rng.normal(0, 3, len(spreads)) + rng.normal(8, 2, rows)).round(1)
        alpha = float(f"{rng.uniform(0.6, 0.9) / spectrum(with_ones(X)).max():.1g}")
        tol = float(rng.choice([0.1, 0.05, 0.01]))
        _, b, steps = _descend(X, y, alpha, 0.999 * tol, 40)
        if not (5 < steps < 40 and abs(b) > 1):
            continue
        clear = _descend(X, y, alpha, 1.001 * tol, CAP)[2] == steps
        if clear and (rival is None or _descend(X, y, alpha, tol, CAP, size=rival)[2] != steps):
            return X, y, alpha, tol


def _by_hand(rng: Rng, slope: int, intercept: int) -> tuple[Array, Array]:
    """Two rows of integers, on which halving steps are exact in floating point."""
    X = np.array([[-1], [1]])
    return X, (slope * X[:, 0] + intercept) * rng.choice([-1, 1])


@exercise.part("runs that converge", points=2)
def converges(rng: Rng) -> Cases:
    yield case(*_by_hand(rng, rng.choice([5, 7]), 2), 0.5, 1.0, CAP)
    X, y, alpha, tol = _problem(rng, 8, [1, 1, 0.7], rival=np.linalg.norm)
    yield case(X, y, alpha, tol, CAP)
    yield case(X, -y, alpha, tol, CAP)
    yield case(*_problem(rng, 5, [0.6], rival=lambda gradient: abs(gradient[-1])), CAP)
    X, y, alpha, tol = _problem(rng, 6, [1, 0.5], rival=_ignoring_the_slower_weight)
    yield case(X, y, alpha, tol, CAP)
    yield case(X, -y, alpha, tol, CAP)


@exercise.part("the intercept converges last")
def intercept(rng: Rng) -> Cases:
    X, y = _by_hand(rng, 1, rng.choice([5, 7, 9]))
    yield case(X, y, 0.5, 1.0, CAP)
    yield case(X, -y, 0.5, 1.0, CAP)  # tells a missing absolute value from a missing test
    yield case(*_problem(rng, 7, [2, 2], rival=lambda gradient: _largest(gradient[:-1])), CAP)


@exercise.part("the maximum number of steps")
def capped(rng: Rng) -> Cases:
    yield case(*_by_hand(rng, 3, int(rng.integers(4, 9))), 0.5, 0.01, 1)
    yield case(*_problem(rng, 2, [1, 1]), 3)
    yield case(*_problem(rng, 6, [1, 2]), 5)
    yield case(*_by_hand(rng, 3, int(rng.integers(4, 9))), 0.5, 0, 4, note="tol is 0")


@exercise.part("a start at or below tol")
def start(rng: Rng) -> Cases:
    largest = int(rng.integers(3, 9))
    X, y = _by_hand(rng, 2, largest)
    yield case(X, y, 0.5, largest + 0.5, CAP, note="the first gradient is already below tol")
    yield case(X, y, 0.5, float(largest), CAP, note="the first gradient equals tol exactly")
    X, y, alpha, tol = _problem(rng, 6, [1, 1])
    yield case(X, y * 1e-6, alpha, tol, CAP, note="the first gradient is already below tol")


@exercise.right
def with_loops(X: Array, y: Array, alpha: float, tol: float, max_iters: int) -> list[Any]:
    rows, theta = [[*row, 1] for row in X.tolist()], [0.0] * (X.shape[1] + 1)
    for step in range(max_iters + 1):
        errors = [sum(x * t for x, t in zip(row, theta)) - goal for row, goal in zip(rows, y)]
        slopes = [sum(e * x / len(y) for e, x in zip(errors, column)) for column in zip(*rows)]
        if step == max_iters or all(abs(slope) < tol for slope in slopes):
            break
        theta = [t - alpha * slope for t, slope in zip(theta, slopes)]
    return [theta[:-1], theta[-1], step]


@exercise.right
def with_the_hessian(X: Array, y: Array, alpha: float, tol: float, max_iters: int) -> Fit:
    X1 = with_ones(X, first=True)
    hessian, pull, theta = X1.T @ X1 / len(y), X1.T @ y / len(y), np.zeros(X1.shape[1])
    for step in range(max_iters):
        if np.linalg.norm(hessian @ theta - pull, np.inf) < tol:
            return theta[1:], theta[0], step
        theta -= alpha * (hessian @ theta - pull)
    return theta[1:], theta[0], max_iters


SECTION = "When to stop"
gradient_mistake = partial(exercise.mistake, section="Gradient descent", lesson="01")


@exercise.mistake(
    "Your stopping test uses only the gradient for w. So it can stop while b is still changing.",
    section=SECTION,
)
def intercept_not_tested(*run: Any) -> Fit:
    return _descend(*run, size=lambda gradient: _largest(gradient[:-1]))


@exercise.mistake(
    """You stop as soon as one part of the gradient is below tol. All the entries, for w and for
    b, must be below tol at the same time.""",
    section=SECTION,
)
def any_entry(*run: Any) -> Fit:
    return _descend(*run, size=lambda gradient: np.abs(gradient).min())


@exercise.variant(of=any_entry)
def either_gradient(*run: Any) -> Fit:
    return _descend(*run, size=lambda g: min(_largest(g[:-1]), abs(g[-1])))


@exercise.variant(of=any_entry)
def intercept_alone(*run: Any) -> Fit:
    return _descend(*run, size=lambda gradient: abs(gradient[-1]))


@exercise.mistake(
    """You combine the entries of the gradient into a length, a sum or a mean. Test only the
    largest absolute value.""",
    section=SECTION,
)
def other_norm(*run: Any) -> Fit:
    return _descend(*run, size=np.linalg.norm)


@exercise.variant(of=other_norm)
def sum_of_entries(*run: Any) -> Fit:
    return _descend(*run, size=lambda gradient: np.abs(gradient).sum())


@exercise.variant(of=other_norm)
def mean_of_entries(*run: Any) -> Fit:
    return _descend(*run, size=lambda gradient: np.abs(gradient).mean())


@exercise.mistake(
    """Your test misses large negative entries. First take the absolute values, and then take
    the largest. A large negative slope is also steep.""",
    section=SECTION,
)
def signed_entries(*run: Any) -> Fit:
    return _descend(*run, size=np.max)


@exercise.variant(of=signed_entries)
def absolute_of_largest(*run: Any) -> Fit:
    return _descend(*run, size=lambda gradient: abs(gradient.max()))


@exercise.variant(of=signed_entries)
def absolute_of_largest_weight(*run: Any) -> Fit:
    return _descend(*run, size=lambda g: max(abs(g[:-1].max()), abs(g[-1])))


@exercise.variant(of=signed_entries)
def signed_weights(*run: Any) -> Fit:
    return _descend(*run, size=lambda g: max(g[:-1].max(), abs(g[-1])))


@exercise.variant(of=signed_entries)
def signed_intercept(*run: Any) -> Fit:
    return _descend(*run, size=lambda g: max(_largest(g[:-1]), g[-1]))


@exercise.mistake(
    "You stop when the gradient equals tol. Stop only when it is below tol.", section=SECTION
)
def stops_at_equal(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return _descend(X, y, alpha, np.nextafter(tol, np.inf), cap)


@exercise.mistake(
    """You compare the size of the update with tol. The update is alpha times the gradient, so a
    small learning rate would look like convergence. Test the gradient itself.""",
    section=SECTION,
)
def tests_the_update(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return _descend(X, y, alpha, tol / alpha, cap)


@exercise.variant(of=tests_the_update)
def tests_the_update_afterwards(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return tests_after_updating(X, y, alpha, tol / alpha, cap)


@exercise.mistake(
    """You stop when the cost changes by less than tol. A cost can fall slowly even far from the
    minimum. In this exercise, test the gradient.""",
    section=SECTION,
)
def tests_the_cost(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    X1, theta, before, n_steps = with_ones(X), np.zeros(X.shape[1] + 1), np.inf, 0
    while n_steps < cap and abs(before - (cost := np.mean((X1 @ theta - y) ** 2) / 2)) >= tol:
        theta, before, n_steps = theta - alpha * _gradient(X1, y, theta), cost, n_steps + 1
    return theta[:-1], theta[-1], n_steps


@exercise.mistake(
    """You make one more update after the gradient is below tol. Test before the step, so that a
    good enough starting point is returned unchanged.""",
    section=SECTION,
)
def tests_after_updating(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return _descend(X, y, alpha, 0, min(_descend(X, y, alpha, tol, cap)[2] + 1, cap))


@exercise.variant(of=tests_after_updating)
def extra_update_not_counted(*run: Any) -> Fit:
    return *tests_after_updating(*run)[:2], _descend(*run)[2]


@exercise.mistake(
    """You always make a first update. Test the starting point too. If its gradient is below
    tol, the result is zeros, and n_steps is 0.""",
    section=SECTION,
)
def start_not_tested(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return _descend(X, y, alpha, 0, max(_descend(X, y, alpha, tol, cap)[2], 1))


@exercise.mistake(
    """w and b are right, but n_steps is one too many. The last pass only tests the gradient and
    makes no update, so it does not count.""",
    section=SECTION,
)
def counts_the_last_test(*run: Any) -> Fit:
    w, b, n_steps = _descend(*run)
    return w, b, min(n_steps + 1, run[-1])


@exercise.mistake(
    """w and b are right, but n_steps is one too few. The index of a loop starts at 0. So when
    the loop ends normally, the index is one less than the number of updates.""",
    section=SECTION,
)
def returns_the_index(*run: Any) -> Fit:
    w, b, n_steps = _descend(*run)
    return w, b, min(n_steps, run[-1] - 1)


@exercise.variant(of=returns_the_index)
def always_one_short(*run: Any) -> Fit:
    w, b, n_steps = _descend(*run)
    return w, b, n_steps - 1


@exercise.mistake(
    """You stop at the right step, but you return max_iters. n_steps is the number of updates
    that you made.""",
    section=SECTION,
)
def reports_the_cap(*run: Any) -> Fit:
    return *_descend(*run)[:2], run[-1]


@exercise.mistake(
    """Your run never stops early. It makes max_iters updates, even when the gradient is below
    tol.""",
    section=SECTION,
)
def never_stops(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return _descend(X, y, alpha, 0, cap)


@exercise.mistake(
    "Your run continues after max_iters updates. Without this limit, a slow run might never end.",
    section=SECTION,
)
def cap_ignored(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return _descend(X, y, alpha, tol, CAP)


@exercise.mistake(
    """Your maximum number of updates is wrong by one. If the gradient is never below tol, make
    exactly max_iters updates.""",
    section=SECTION,
)
def cap_off_by_one(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return _descend(X, y, alpha, tol, cap + 1)


@exercise.variant(of=cap_off_by_one)
def cap_one_short(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return _descend(X, y, alpha, tol, cap - 1)


@gradient_mistake(
    """Your gradient is a sum over the rows. The cost is an average, so its gradient is also an
    average."""
)
def not_averaged(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return _descend(X, y, alpha * len(y), tol / len(y), cap)


@gradient_mistake(
    "Your gradient is twice too large. The 1/2 in the cost cancels the 2 from the square."
)
def doubled_gradient(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return _descend(X, y, 2 * alpha, tol / 2, cap)


@gradient_mistake(
    """Your steps raise the cost. Either your errors are y minus the prediction, or your update
    adds the gradient instead of subtracting it."""
)
def uphill(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return _descend(X, y, -alpha, tol, cap)


@gradient_mistake(
    """You update w, and then calculate the gradient for b from the new w. Both updates must use
    the same errors."""
)
def one_after_the_other(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    X1, theta, n_steps = with_ones(X), np.zeros(X.shape[1] + 1), 0
    while n_steps < cap and _largest(gradient := _gradient(X1, y, theta)) >= tol:
        theta[:-1] -= alpha * gradient[:-1]
        theta[-1] -= alpha * _gradient(X1, y, theta)[-1]
        n_steps += 1
    return theta[:-1], theta[-1], n_steps


@exercise.mistake("Your run starts from ones. Start w and b from zeros.", section=SECTION)
def starts_from_ones(*run: Any) -> Fit:
    return _descend(*run, start=1.0)


@gradient_mistake(
    """One of your two gradients (for w or for b) is a sum over the rows, and the other is an
    average. Both should be averages."""
)
def one_gradient_summed(
    X: Array, y: Array, alpha: float, tol: float, cap: int, summed: slice = slice(-1, None)
) -> Fit:
    X1, theta, n_steps = with_ones(X), np.zeros(X.shape[1] + 1), 0
    factors = np.ones(len(theta))
    factors[summed] = len(y)
    while n_steps < cap and _largest(gradient := factors * _gradient(X1, y, theta)) >= tol:
        theta, n_steps = theta - alpha * gradient, n_steps + 1
    return theta[:-1], theta[-1], n_steps


@exercise.variant(of=one_gradient_summed)
def weights_summed(X: Array, y: Array, alpha: float, tol: float, cap: int) -> Fit:
    return one_gradient_summed(X, y, alpha, tol, cap, slice(-1))
