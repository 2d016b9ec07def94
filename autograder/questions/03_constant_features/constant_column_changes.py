from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="A constant column that starts to vary",
    form=Form.CHANGE,
    section="Setting sigma to 1",
    minutes=2,
    text="""
    The column `fee` is {{old}} in every training row. A z-score scaler is fitted on these rows.
    Wherever a column is constant, it uses σ = 1.

    A linear model is then trained on the scaled rows by gradient descent, with no penalty.
    The weight of `fee` starts at {{weight}}.

    After training, one house's fee changes from {{old}} to {{new}}. By how much does its
    prediction change? Use a minus sign if it falls.
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    old, change = 50 * rng.integers(4, 30), 5 * rng.integers(-20, 30)
    weight, new = round(rng.uniform(-0.9, 0.9), 2), old + change
    working = (
        "The scaled column is all zeros, so descent never moves its weight. "
        f"The new fee scales to ({new} − {old}) / 1 = {change}, which is multiplied by {weight}."
    )
    options = [
        Option(weight * change, working, right=True),
        Option(0, "The column is not switched off. Its gradient is 0, so its weight never moves."),
        Option(weight * new, "The scaler still subtracts the training mean."),
        Option(weight, f"The scaled value changes by {change}, not by 1. It is in raw units."),
    ]
    return Problem({"old": old, "new": new, "weight": weight}, options, decimals=1)
