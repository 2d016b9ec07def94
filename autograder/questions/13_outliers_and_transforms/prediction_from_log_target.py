import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="What a model of the logarithm predicts",
    form=Form.CHANGE,
    section="Typical values and mean values",
    minutes=2,
    text="""
    One leaf of a regression tree holds three training houses, with the prices {{prices}}.
    A leaf predicts the mean of its training targets.

    You train again with the logarithm of price as the target, and the same three houses share a
    leaf. You undo the logarithm after predicting, with no other correction.

    What price does this leaf now predict?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    prices = 10 * rng.integers([5, 12, 30], [12, 30, 95])
    mean_log = np.log(prices).mean()
    working = f"The mean of the natural logarithms is {mean_log:.4f}. Take its exponential."
    options = [
        Option(np.exp(mean_log), working, right=True),
        Option(prices.mean(), "This is the mean price. A mean of logarithms leads to less."),
        Option(np.median(prices), "This is the median. The leaf still averages all three targets."),
        Option(mean_log, "This is still a logarithm. Undo it to get a price."),
    ]
    return Problem({"prices": rng.permutation(prices)}, options, decimals=0, tolerance=2)
