import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="The robust z-score of an outlier",
    form=Form.NUMBER,
    section="Finding outliers",
    text="""
    Here are seven prices: {{prices}}.

    A robust z-score measures from the median, in units of 1.4826 times the median absolute
    deviation (MAD). What is the robust z-score of the largest price?
    """,
)

TO_SIGMA = 1.4826


@family.draws
def draw(rng: Rng) -> Problem:
    largest = 10 * rng.integers(40, 99)
    prices = np.append(5 * rng.choice(np.arange(20, 50), size=6, replace=False), largest)
    median = np.median(prices)
    distances = np.abs(prices - median)
    mad = np.median(distances)
    working = f"The median is {median:g} and the MAD is {mad:g}."
    options = [
        Option((largest - median) / (TO_SIGMA * mad), working, right=True),
        Option((largest - median) / mad, "Multiply the MAD by 1.4826 first."),
        Option(
            (largest - median) / (TO_SIGMA * distances.mean()),
            "This takes the mean of the distances, which the outlier inflates. Take their median.",
        ),
        Option(
            (largest - prices.mean()) / prices.std(),
            "This is the ordinary z-score. The outlier inflates both the mean and σ.",
        ),
    ]
    return Problem({"prices": rng.permutation(prices)}, options, decimals=1)
