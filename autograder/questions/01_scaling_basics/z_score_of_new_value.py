import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="The z-score of a new value",
    form=Form.NUMBER,
    section="Five ways to scale",
    text="""
    A feature has these five training values: {{train}}.
    You fit a z-score scaler on them. Like `StandardScaler`, it divides by n, not by n − 1,
    when it computes the variance.

    A new row has the value {{new}}. What is its z-score?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    train, new = rng.integers(2, 30, size=5), rng.integers(0, 45)
    mu, sigma = train.mean(), train.std()
    require(train.sum() % 5 == 0 and sigma > 2)
    both = np.append(train, new)
    working = f"The mean is {mu:g} and σ is {sigma:.3f}, so z = ({new} − {mu:g}) / {sigma:.3f}."
    options = [
        Option((new - mu) / sigma, working, right=True),
        Option((new - mu) / sigma**2, "This divides by the variance. Take its square root first."),
        Option((new - mu) / train.std(ddof=1), "This divides by n − 1 in the variance."),
        Option((new - mu) / np.ptp(train), "This divides by the range, not by σ."),
        Option(
            (new - both.mean()) / both.std(),
            "This includes the new value in the mean and σ. They come from the training rows only.",
        ),
    ]
    return Problem({"train": train, "new": new}, options, decimals=2)
