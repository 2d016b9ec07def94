import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="A missing value goes through a pipeline",
    form=Form.NUMBER,
    section="Filling missing values",
    text="""
    A pipeline first fills missing values with the median, and then applies min-max scaling.
    It is fitted on one training column: {{train}}.

    Then it transforms a batch of four new rows: {{batch}}.
    What does it return for the new row whose value is missing?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    known, batch = rng.choice(np.arange(10, 99), 6, replace=False), rng.integers(10, 99, size=3)
    low, width, median = known.min(), np.ptp(known), np.median(known)
    working = f"The training median is {median:g}. It scales to ({median:g} − {low}) / {width}."
    options = [
        Option((median - low) / width, working, right=True),
        Option((known.mean() - low) / width, "This fills with the mean, not the median."),
        Option((np.median(batch) - low) / width, "The median is learnt from the training rows."),
        Option(median, "This is the filled value. The scaler comes after it."),
        Option(-low / width, "This fills with 0, not with the median."),
    ]
    given = {
        "train": rng.permutation([*map(str, known), "missing"]),
        "batch": rng.permutation([*map(str, batch), "missing"]),
    }
    return Problem(given, options, decimals=2)
