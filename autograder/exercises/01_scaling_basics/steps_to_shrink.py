import math
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case


def steps_to_shrink(curvatures: Array, alpha: float, fraction: float) -> float:
    """Return the steps until every direction has at most `fraction` of its distance left."""
    slowest = np.abs(1 - alpha * curvatures).max()
    if slowest >= 1:
        return np.inf
    if slowest == 0:
        return 1
    return np.ceil(np.log(fraction) / np.log(slowest))


exercise = Exercise(
    steps_to_shrink,
    title="Count the steps without taking them",
    statement=r"""
        In a direction with curvature $\lambda$, each step multiplies the distance to the bottom by
        the factor $1 - \alpha\lambda$. A negative factor means that the step ends on the other side
        of the bottom. Only the absolute value of the distance matters here.

        `curvatures` holds one or more positive numbers, in any order. `alpha` is positive.
        `fraction` is greater than 0 and less than 1.

        Return the smallest whole number of steps after which **every** direction has at most
        `fraction` of its starting distance left. If that never happens, return `np.inf`. In the
        tests, no finite answer is above 20,000.

        For example, curvatures `[1, 6]` and `alpha = 0.3` give the factors 0.7 and -0.8. For
        `fraction = 0.5` the answer is 4, because $0.8^3 = 0.512$ and $0.8^4 = 0.4096$.
    """,
    results=[Result("steps")],
    hints=[
        """After k steps, how much of the distance is left in one direction? Which direction is the
        slowest?""",
        """Only the factor with the largest absolute value matters. It can belong to the flattest
        direction or to the steepest. What happens if its absolute value is 1 or more? What happens
        if it is 0?""",
        """Find the largest absolute factor. If it is 1 or more, the answer is infinite. If it is 0,
        the answer is one step. Otherwise, count how many times you must multiply by it to reach the
        fraction. You can use a loop, or divide two logarithms and round up.""",
    ],
    reasoning="""
        After k steps, the fraction of the distance that is left is |1 - alpha * lambda| ** k. So
        the direction with the largest absolute factor finishes last. Logarithms give k, and
        rounding up gives a whole number of steps.
    """,
)


def _clear_case(rng: Rng, curvatures: Array, share: float) -> tuple[Array, float, float]:
    """At this share of the critical rate, with a count that is no close call however rounded."""
    alpha = float(f"{share * 2 / curvatures.max():.3g}")
    while True:
        fraction = float(f"{10 ** rng.uniform(-3, -1):.2g}")
        if 0.05 < _exact(curvatures, alpha, fraction) % 1 < 0.45:
            return curvatures, alpha, fraction


def _exact(curvatures: Array, alpha: float, fraction: float) -> float:
    return np.log(fraction) / np.log(np.abs(1 - alpha * curvatures).max())


@exercise.part("the flattest direction finishes last", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(*_clear_case(rng, np.array([rng.integers(3, 6), 1]), 0.5))
    yield case(*_clear_case(rng, np.array([rng.integers(2, 9)]), 0.1))
    yield case(*_clear_case(rng, rng.uniform([3, 0.1, 20, 1], [5, 0.3, 30, 2]).round(2), 0.9))
    yield case(*_clear_case(rng, rng.integers(1000, 2000, 3) * [1, 1000, 100], 0.7))
    flat = rng.uniform(1, 1.2, 1).round(2)
    yield case(flat, 0.5, 0.9, note="one step is enough")
    yield case(np.array([rng.integers(2, 9), 1]), 0.00022, 0.1, note="a very slow run")


@exercise.part("steps that overshoot, or reach the goal exactly")
def overshoot(rng: Rng) -> Cases:
    yield case(*_clear_case(rng, np.array([2, rng.integers(4, 9)]), 0.95))
    yield case(*_clear_case(rng, rng.uniform([2, 8, 1], [3, 9, 2]).round(1), 0.99))
    exact = 2.0 ** rng.integers(1, 4)
    yield case(np.array([exact, exact]), 1 / exact, 0.01, note="the first step lands on the bottom")
    yield case(np.array([exact, 3 * exact]), 0.5 / exact, 0.5, note="exactly the fraction is left")


@exercise.part("runs that never reach the goal")
def never(rng: Rng) -> Cases:
    yield case(np.array([1, rng.integers(5, 9)]), 0.5, 0.1)
    yield case(np.array([1, 8, rng.integers(2, 7)]), 0.25, 0.1, note="exactly the critical rate")
    yield case(rng.uniform([0.5, 30, 2], [1, 40, 3]).round(1), 0.07, 0.01)
    yield case(np.array([rng.integers(3, 9)]), 1, 0.5, note="only one direction")


@exercise.right
def with_a_loop(curvatures: Array, alpha: float, fraction: float) -> float:
    if alpha * max(curvatures) >= 2:
        return math.inf
    factors = [1 - alpha * curvature for curvature in curvatures.tolist()]
    left, steps = [1.0] * len(factors), 0
    while any(abs(distance) > fraction for distance in left):
        left, steps = [distance * factor for distance, factor in zip(left, factors)], steps + 1
    return steps


@exercise.right
def direction_by_direction(curvatures: Array, alpha: float, fraction: float) -> float:
    factors = [abs(1 - alpha * curvature) for curvature in curvatures]
    if max(factors) >= 1:
        return float("inf")
    return max(math.ceil(math.log(fraction, factor)) if factor else 1 for factor in factors)


mistake = partial(exercise.mistake, section="Curvature")


def _adjusted(adjust: Callable[[float], float], *run: Any) -> float:
    steps = steps_to_shrink(*run)
    return adjust(_exact(*run)) if 1 < steps < np.inf else steps


@mistake(
    """Your count is one step too small, so more than the fraction is still left. If you use a
    formula, round up. If you use a loop, count the last step too."""
)
def rounded_down(*run: Any) -> float:
    return _adjusted(math.floor, *run)


@mistake(
    """Your count is not a whole number. Round it up, because gradient descent takes only whole
    steps.""",
)
def not_rounded(*run: Any) -> float:
    return _adjusted(float, *run)


@mistake(
    """Your count is one step too large. Before the first step, the count is 0 and the whole
    distance is left."""
)
def one_too_many(*run: Any) -> float:
    return steps_to_shrink(*run) + 1


@mistake(
    """You take another step when exactly the fraction is left. "At most" means that this is already
    enough.""",
)
def strictly_below(*run: Any) -> float:
    return steps_to_shrink(*run) + (_exact(*run) == 1)


@mistake(
    """Your count is much too small. You get this count if you divide the two logarithms in the
    wrong order. A smaller fraction should need more steps."""
)
def logarithms_swapped(*run: Any) -> float:
    return _adjusted(lambda steps: math.ceil(1 / steps), *run)


@mistake(
    """Your count is for the steepest direction, or for the direction that finishes first. The run
    is finished only when the slowest direction has finished."""
)
def fastest_direction(curvatures: Array, alpha: float, fraction: float) -> float:
    return steps_to_shrink(curvatures.max(keepdims=True), alpha, fraction)


@exercise.variant(of=fastest_direction)
def first_to_arrive(curvatures: Array, alpha: float, fraction: float) -> float:
    return min(steps_to_shrink(one, alpha, fraction) for one in curvatures[:, None])


@mistake(
    """Your count is for the flattest direction only. This also happens if you compare the factors
    without taking absolute values. Near the critical rate, the steepest direction has a factor
    close to -1, so it can finish last."""
)
def overshoot_ignored(curvatures: Array, alpha: float, fraction: float) -> float:
    return steps_to_shrink(curvatures.min(keepdims=True), alpha, fraction)


@exercise.variant(of=overshoot_ignored)
def flattest_by_formula(curvatures: Array, alpha: float, fraction: float) -> float:
    return np.ceil(_exact(curvatures.min(keepdims=True), alpha, fraction))


@mistake(
    """Your count uses only the first or the last curvature. The curvatures are not sorted, so any
    of them can be the slowest.""",
)
def assumed_sorted(curvatures: Array, alpha: float, fraction: float) -> float:
    return steps_to_shrink(curvatures[-1:], alpha, fraction)


@exercise.variant(of=assumed_sorted)
def both_ends(curvatures: Array, alpha: float, fraction: float) -> float:
    return steps_to_shrink(curvatures[[0, -1]], alpha, fraction)


@mistake(
    """You return infinity whenever a step overshoots. A factor between -1 and 0 still makes the
    distance smaller.""",
)
def overshoot_means_never(curvatures: Array, alpha: float, fraction: float) -> float:
    return np.inf if alpha * curvatures.max() > 1 else steps_to_shrink(curvatures, alpha, fraction)


@mistake("You return infinity for a run that is only slow. An answer can be as large as 20,000.")
def gives_up_early(*run: Any) -> float:
    steps = steps_to_shrink(*run)
    return steps if steps < 1000 else np.inf


@mistake(
    """You counted the steps that remove that fraction of the distance. `fraction` is the part of
    the distance that may be left.""",
)
def fraction_removed(curvatures: Array, alpha: float, fraction: float) -> float:
    return steps_to_shrink(curvatures, alpha, 1 - fraction)


@mistake(
    """Your count matches the square of the factor, which describes how the cost falls. This
    exercise is about the distance, so do not square the factor.""",
)
def cost_for_distance(curvatures: Array, alpha: float, fraction: float) -> float:
    return steps_to_shrink(curvatures, alpha, fraction**0.5)


@mistake(
    """Your function fails when the factor is 0. That direction reaches the bottom in exactly one
    step. Zero has no logarithm, so handle this case separately."""
)
def zero_factor(*run: Any) -> float:
    return steps_to_shrink(*run) if _exact(*run) else 0


@exercise.variant(of=zero_factor)
def logarithm_of_zero(curvatures: Array, alpha: float, fraction: float) -> float:
    slowest = np.abs(1 - alpha * curvatures).max()
    return np.inf if slowest >= 1 else math.ceil(math.log(fraction) / math.log(slowest))


@mistake(
    """Your function fails only on runs that never reach the goal. If any factor has an absolute
    value of 1 or more, that distance never gets smaller. This includes exactly 1. Return infinity
    for these runs.""",
    by_symptom=True,
)
def divergence_missed(curvatures: Array, alpha: float, fraction: float) -> float:
    return max(np.ceil(_exact(curvatures, alpha, fraction)), 1)
