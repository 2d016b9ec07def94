import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="The spread after filling with the mean",
    form=Form.CHANGE,
    section="What filling does to a column",
    text="""
    A column has {{known}} known values and {{missing}} missing values. The known values have a mean
    of {{mean}} and a standard deviation of {{sigma}}. You fill every missing value with the mean.

    What is the standard deviation of the filled column? In both standard deviations, the sum of
    squares is divided by the number of values, and not by one less.
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    known, missing, sigma = 10 * rng.integers(5, 16), 10 * rng.integers(2, 10), rng.integers(8, 40)
    share = known / (known + missing)
    options = [
        Option(
            sigma * np.sqrt(share),
            f"Filled values add nothing to the sum of squares: √({known} × {sigma}² / "
            f"{known + missing}).",
            right=True,
        ),
        Option(sigma, "The mean stays the same, but the filled values have no spread."),
        Option(sigma * share, "The variance falls by this factor. Take its square root."),
        Option(
            sigma * np.sqrt(1 - share), "This uses the share that is missing, not the known share."
        ),
    ]
    given = {"known": known, "missing": missing, "sigma": sigma, "mean": rng.integers(100, 200)}
    return Problem(given, options, decimals=1)
