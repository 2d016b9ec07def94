import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="The z-score of a rare flag",
    form=Form.NUMBER,
    section="Nearly constant columns",
    text="""
    In a training set of {{rows}} houses, the column `has_pool` is 1 for {{flagged}} houses
    and 0 for all the others. You turn it into z-scores, with n as the variance's divisor.

    What is the scaled value for a house that has a pool?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    rows, flagged = 50 * rng.integers(4, 60), rng.integers(2, 16)
    share = flagged / rows
    sigma = np.sqrt(share * (1 - share))
    working = f"The mean is p = {flagged} / {rows} and σ = √(p(1 − p)), so z = (1 − p) / σ."
    options = [
        Option((1 - share) / sigma, working, right=True),
        Option((1 - share) / sigma**2, "This divides by the variance. Take its square root first."),
        Option(-share / sigma, "This is the value for a house without a pool."),
        Option(1 - share, "This uses σ = 1. That guard is only for a column that never varies."),
    ]
    return Problem({"rows": rows, "flagged": flagged}, options, decimals=1)
