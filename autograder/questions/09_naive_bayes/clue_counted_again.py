from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="A clue that is counted more than once",
    form=Form.CHANGE,
    section="Double counting",
    text="""
    A naive Bayes model has a prior of {{prior}} for flu, and these likelihoods.

    {{table}}

    By mistake, the column for {{clue}} appears {{times}} times in the data, and the model treats
    each copy as a separate clue. A patient has both a fever and a cough.

    What probability of flu does this model give?
    """,
)

CLUES = ["fever", "cough"]


@family.draws
def draw(rng: Rng) -> Problem:
    prior, times, copied = rng.integers(1, 7) / 20, rng.integers(2, 4), rng.integers(2)
    with_flu, without = rng.integers(5, 10, size=2) / 10, rng.integers(2, 6, size=2) / 10
    ratios = with_flu / without
    once = prior / (1 - prior) * ratios.prod()
    odds = once * ratios[copied] ** (times - 1)
    working = (
        f"The prior odds are {prior / (1 - prior):.3g}. Multiply by {ratios[1 - copied]:.3g} once "
        f"and by {ratios[copied]:.3g} for each of the {times} copies. "
        "The probability is odds / (1 + odds)."
    )
    options = [
        Option(odds / (1 + odds), working, right=True),
        Option(once / (1 + once), "This counts the clue once. The model does not notice a copy."),
        Option(
            odds / (odds + prior / (1 - prior)),
            "This leaves out the prior, as if both classes were equally common.",
        ),
    ]
    table = {"Clue": CLUES, "P(clue given flu)": with_flu, "P(clue given not flu)": without}
    given = {"prior": prior, "table": table, "clue": CLUES[copied], "times": times}
    return Problem(given, options, decimals=2)
