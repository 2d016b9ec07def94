import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng, printed

family = Family(
    title="The intercept in real units",
    form=Form.NUMBER,
    section="Weights in real units",
    text="""
    A linear model was fitted on the z-scores of two features. Its intercept is {{intercept}}.

    {{table}}

    You rewrite the model so that it takes raw sizes and ages, and makes the same predictions.
    What is its intercept then?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    intercept = 5 * rng.integers(30, 60)
    means = np.array([10 * rng.integers(9, 18), rng.integers(15, 45)])
    sigmas = np.array([rng.choice([20, 25, 40, 50]), rng.choice([8, 10, 16, 20])])
    weights = np.array([rng.integers(20, 70), -rng.integers(5, 30)])
    raw = weights / sigmas
    working = (
        f"Each raw weight is the weight divided by σ: {printed(raw)}. "
        f"Subtract each raw weight times its mean from {intercept}."
    )
    options = [
        Option(intercept - raw @ means, working, right=True),
        Option(intercept, "This is the prediction at the means. We need it at raw values of 0."),
        Option(intercept + raw @ means, "A z-score subtracts the mean, so subtract these terms."),
        Option(intercept - weights @ means, "Divide each weight by its σ first."),
    ]
    table = {"Feature": ["size", "age"], "Mean": means, "σ": sigmas, "Weight on z-score": weights}
    return Problem({"intercept": intercept, "table": table}, options, decimals=1)
