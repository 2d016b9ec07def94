import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="The threshold with the lowest cost",
    form=Form.DECISION,
    section="Choosing a threshold",
    text="""
    A validation set has {{ill}} ill patients, and many healthy ones. The table shows who is flagged
    at four thresholds. Missing an ill patient costs {{miss}}. A false alarm costs {{alarm}}.

    {{table}}

    Which threshold has the lowest total cost on this set?
    """,
)

MISS_COSTS = np.arange(10, 400, 10)
CLEAR_LEAD = 1.04


@family.draws
def draw(rng: Rng) -> Problem:
    thresholds = np.sort(rng.choice(np.arange(1, 15), size=4, replace=False)) / 20
    ill, alarm = 10 * rng.integers(5, 10), rng.choice([5, 10])
    missed = np.cumsum(rng.integers([1, 3, 5, 7], [5, 7, 10, 14]))
    alarms = np.cumsum(rng.integers([2, 15, 40, 90], [10, 35, 70, 150]))[::-1]
    # The best threshold is drawn first, so that each position is the best equally often.
    best = rng.integers(4)
    totals = MISS_COSTS[:, None] * missed + alarm * alarms
    suitable = CLEAR_LEAD * totals[:, best] < np.delete(totals, best, axis=1).min(axis=1)
    require(suitable.any())
    miss = rng.choice(MISS_COSTS[suitable])
    costs = miss * missed + alarm * alarms
    options = [
        Option(
            threshold,
            f"It costs {missed[at]} × {miss} for misses and {alarms[at]} × {alarm} for false "
            f"alarms, which is {costs[at]}.",
            right=costs[at] == costs.min(),
        )
        for at, threshold in enumerate(thresholds)
    ]
    table = {
        "Threshold": thresholds,
        "Ill and flagged": ill - missed,
        "Healthy and flagged": alarms,
    }
    given = {"ill": ill, "miss": miss, "alarm": alarm, "table": table}
    return Problem(given, options, shuffle=False)
