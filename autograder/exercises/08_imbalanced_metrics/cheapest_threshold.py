from collections.abc import Callable

import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.screening import overlapping, ranked

Choice = tuple[float, float]


def cheapest_threshold(y_true: Array, scores: Array, miss_cost: float, alarm_cost: float) -> Choice:
    """Return (threshold, cost): the threshold with the lowest total cost, and that cost."""
    best_threshold, best_cost = 1.0, miss_cost * np.sum(y_true == 1)
    for threshold in sorted(set(scores), reverse=True):
        misses = np.sum(scores[y_true == 1] < threshold)
        false_alarms = np.sum(scores[y_true == 0] >= threshold)
        cost = miss_cost * misses + alarm_cost * false_alarms
        if cost < best_cost:
            best_threshold, best_cost = threshold, cost
    return best_threshold, best_cost


exercise = Exercise(
    cheapest_threshold,
    title="The cheapest threshold",
    statement="""
        The lesson tried equally spaced thresholds, so it could miss the best one. Write an
        exact search.

        `y_true` is a 1-D integer array of 0 and 1. `scores` has the same shape, and holds
        numbers from 0 up to but not including 1. Scores may repeat. A threshold flags every row
        whose score is **at or above** it. Each miss costs `miss_cost` and each false alarm
        costs `alarm_cost`. Both costs are positive.

        The candidate thresholds are all the scores, and also `1.0`, which flags nobody. Return
        `(threshold, cost)`: the candidate with the lowest total cost, and that total. If
        several candidates have the lowest cost, return the **highest** of them.

        For `y_true = [0, 1, 0, 1]`, `scores = [0.1, 0.3, 0.4, 0.9]`, `miss_cost = 5` and
        `alarm_cost = 2`, the result is `(0.3, 2)`.
    """,
    results=[Result("threshold"), Result("cost", floor=1)],
    hints=[
        """Solve it for one threshold first. Who is flagged, and what is the total cost of the
        errors?""",
        """Decisions change only when the threshold passes a score. So you only need to try the
        scores and 1.0. If you try them in a good order, equal costs need no extra code.""",
        """Start with 1.0 as the best so far. Go through the distinct scores from the highest down,
        counting misses and false alarms at each. Replace the best only when the cost is strictly
        lower.""",
    ],
    reasoning="""
        The search starts with flagging nobody, and changes its choice only for a lower cost. So
        among thresholds with equal cost, it keeps the highest. Comparing every score with the
        threshold gives equal scores the same decision.
    """,
)


def errors(y_true: Array, scores: Array, thresholds: Array) -> tuple[Array, Array]:
    """The numbers of misses and of false alarms at each threshold."""
    flagged = scores >= thresholds[:, None]
    return ~flagged @ y_true, flagged @ (1 - y_true)


def candidates(scores: Array) -> Array:
    return np.append(np.unique(scores), 1.0)[::-1]


def choose(
    y_true: Array,
    scores: Array,
    prices: tuple[float, float],
    thresholds: Array | None = None,
    pick: Callable[[Array], np.intp] = np.argmin,
) -> Choice:
    thresholds = candidates(scores) if thresholds is None else thresholds
    costs = np.dot(prices, errors(y_true, scores, thresholds))
    return thresholds[pick(costs)], costs[pick(costs)]


@exercise.part("one threshold is clearly the best", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(*ranked(rng, *"100100"), 5, 2)
    yield case(*ranked(rng, *"110101000"), 1, 4)
    # Costs that binary floats hold exactly, so that rounding never decides.
    for prices in [(9.5, 1.0), (30, 7)]:
        while True:
            y_true, scores = overlapping(rng, 9, 35)
            costs = np.dot(prices, errors(y_true, scores, candidates(scores)))
            if np.sum(costs == costs.min()) == 1 and costs[0] > costs.min():
                break
        yield case(y_true, scores, *prices)


@exercise.part("tied costs and repeated scores")
def ties(rng: Rng) -> Cases:
    for labels, miss_cost in [("10010", 2), ("101000", 1), ("110001", 3)]:
        y_true, scores = ranked(rng, *labels)
        # Both ways round, so that no order of the rows settles the tie by luck.
        for rows in (slice(None), slice(None, None, -1)):
            yield case(
                y_true[rows], scores[rows], miss_cost, 1, note="two thresholds cost the same"
            )
    yield case(*ranked(rng, "1", "100", "0"), 3, 1, note="three rows share a score")
    yield case(*ranked(rng, "11", "10100", "0"), 1, 1, note="several rows share a score")
    yield case(*ranked(rng, "1", "1110000", "000", "10"), 2, 1, note="several rows share a score")


@exercise.part("flagging nobody, or everyone")
def extremes(rng: Rng) -> Cases:
    yield case(*ranked(rng, *"0010"), 3, 2, note="flagging nobody is cheapest")
    yield case(*ranked(rng, *"10001"), 20, 1, note="a miss is very expensive")
    yield case(*ranked(rng, *"000000"), 9, 1, note="nobody is positive")
    yield case(*ranked(rng, *"011000"), 1, 2, note="flagging costs the same as flagging nobody")
    yield case(*ranked(rng, *"111"), 2, 1, note="everyone is positive")
    y_true, scores = ranked(rng, *"1001")
    yield case(y_true, np.where(scores == scores.min(), 0, scores), 5, 1, note="one score is 0")


@exercise.right
def with_broadcasting(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    return choose(y_true, scores, (miss, alarm))


@exercise.right
def with_running_totals(y_true: Array, scores: Array, miss: float, alarm: float) -> list[float]:
    changes = pd.Series(np.where(y_true, -miss, alarm)).groupby(scores).sum()
    changes.loc[1.0] = miss * y_true.sum()
    costs = changes.sort_index(ascending=False).cumsum()
    return [costs.idxmin(), costs.min()]


SECTION = "Choosing a threshold"


@exercise.mistake(
    """You swapped the two costs. A miss is a positive that is not flagged. A false alarm is a
    negative that is flagged.""",
    section="The confusion matrix",
)
def costs_swapped(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    return choose(y_true, scores, (alarm, miss))


@exercise.mistake(
    """You flag only the scores above the threshold, so your threshold is too low. A score that
    equals the threshold must also be flagged.""",
    section="Scores and thresholds",
)
def strictly_above(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    threshold, cost = choose(y_true, scores, (miss, alarm), candidates(scores) + 1e-9)
    return threshold - 1e-9, cost


@exercise.mistake(
    "You give every error a cost of 1. Multiply the misses and the false alarms by their costs.",
    section=SECTION,
)
def costs_ignored(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    return choose(y_true, scores, (1, 1))


@exercise.mistake(
    "Your cost is the mean cost per row. Return the total for all the rows.",
    section=SECTION,
)
def mean_cost(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    threshold, cost = choose(y_true, scores, (miss, alarm))
    return threshold, cost / len(scores)


@exercise.mistake(
    """Your threshold comes from the formula with the two costs. If the scores are accurate
    probabilities, it is the best threshold on average. Here, search for the best threshold on
    these rows.""",
    section=SECTION,
)
def formula(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    return choose(y_true, scores, (miss, alarm), np.array([alarm / (alarm + miss)]))


@exercise.mistake(
    """You tried thresholds in steps of 0.01, which can miss the best one. The candidates are
    the scores themselves, and 1.0.""",
    section=SECTION,
)
def grid(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    return choose(y_true, scores, (miss, alarm), np.linspace(1, 0, 101))


@exercise.variant(of=grid)
def rising_grid(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    return choose(y_true, scores, (miss, alarm), np.linspace(0, 1, 101))


@exercise.mistake(
    "You chose the threshold with the highest cost. Choose the one with the lowest cost.",
    section=SECTION,
)
def dearest(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    return choose(y_true, scores, (miss, alarm), pick=np.argmax)


@exercise.mistake(
    """When costs are equal, you return the lowest threshold. Return the highest, which flags
    the fewest people for the same cost.""",
    section=SECTION,
)
def lowest_of_tied(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    return choose(y_true, scores, (miss, alarm), candidates(scores)[::-1])


@exercise.mistake(
    """When costs are equal, your choice depends on the order of the rows. The scores are not
    sorted. Return the highest of the thresholds with equal cost.""",
    section=SECTION,
)
def tie_by_position(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    return choose(y_true, scores, (miss, alarm), np.append(1.0, scores))


@exercise.variant(of=tie_by_position)
def last_of_tied(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    return choose(y_true, scores, (miss, alarm), np.append(scores, 1.0)[::-1])


@exercise.mistake(
    """You never try flagging nobody. If the highest scores belong to negatives, a threshold of
    1.0 can be the cheapest.""",
    section=SECTION,
)
def always_flags(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    return choose(y_true, scores, (miss, alarm), candidates(scores)[1:])


@exercise.mistake(
    """Your function fails on repeated scores or on equal costs. One possible cause is a running
    total that flags one row at a time. A threshold must flag all the rows with the same score,
    or none of them. Another possible cause is your rule for equal costs.""",
    section="Scores and thresholds",
    by_symptom=True,
)
def splits_equal_scores(y_true: Array, scores: Array, miss: float, alarm: float) -> Choice:
    order = np.lexsort((-y_true, -scores))
    costs = np.cumsum([miss * y_true.sum(), *np.where(y_true[order], -miss, alarm)])
    return np.append(1.0, scores[order])[costs.argmin()], costs.min()
