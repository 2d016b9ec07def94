import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="Which gain is more than noise?",
    form=Form.DECISION,
    section="Compare models on the same splits",
    text="""
    You compare three new models with an old one, all on the same {{splits}} random splits. Each
    split has {{train}} training rows and {{test}} test rows. A gain is the old model's RMSE minus
    the new model's RMSE on one split.

    {{table}}

    You believe a mean gain if it is over twice its corrected standard error,
    $s \\sqrt{1/n + \\text{test rows} / \\text{training rows}}$. Here $n$ is the number of splits,
    and $s$ is one of the two standard deviations in the table. Which gain do you believe?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    splits, test = rng.choice([10, 20, 25, 40]), 100 * rng.integers(2, 6)
    train, believed = test * rng.choice([3, 4, 9]), rng.integers(4)
    spreads = rng.uniform(0.4, 2.0, size=3).round(2)
    errors = spreads * np.sqrt(1 / splits + test / train)
    ratios = np.where(np.arange(3) == believed, rng.uniform(2.3, 3), rng.uniform(1.1, 1.75, size=3))
    gains = (ratios * errors).round(2)
    passes = gains > 2 * errors
    options = [
        Option(
            f"Only that of model {at + 1}",
            f"Here s is the standard deviation of the gains. Twice the standard error is "
            f"{2 * errors[at]:.2f}, and the mean gain is {gains[at]:g}.",
            right=passes[at],
        )
        for at in range(3)
    ]
    advice = "Compare each mean gain with the spread of the gains, not the spread of the RMSE."
    options.append(Option("None of the three", advice, right=not passes.any()))
    table = {
        "Model": [1, 2, 3],
        "Mean gain": gains,
        "Standard deviation of its RMSE": rng.uniform(3, 4.5, size=3).round(1),
        "Standard deviation of its gains": spreads,
    }
    given = {"splits": splits, "train": train, "test": test, "table": table}
    return Problem(given, options, shuffle=False)
