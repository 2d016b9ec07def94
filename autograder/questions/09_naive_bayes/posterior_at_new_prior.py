from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="The same evidence with another prior",
    form=Form.CHANGE,
    section="Priors",
    text="""
    A naive Bayes model has a prior of {{old}} for flu. It gives one patient a probability of flu
    of {{posterior}}.

    You change the prior for flu to {{new}}, and keep all the likelihoods.
    What probability of flu does the model now give this patient?
    """,
)


def odds(probability: float) -> float:
    return probability / (1 - probability)


@family.draws
def draw(rng: Rng) -> Problem:
    old, new = rng.choice([0.2, 0.25, 0.3, 0.4, 0.6, 0.7]), rng.integers(2, 16) / 100
    posterior = rng.integers(75, 98) / 100
    evidence = odds(posterior) / odds(old)
    after, with_both = evidence * odds(new), odds(posterior) * odds(new)
    working = (
        f"The evidence took the odds from {odds(old):.3g} to {odds(posterior):.3g}, so it "
        f"multiplies them by {evidence:.3g}. The new odds are {odds(new):.3g} × {evidence:.3g}. "
        "The probability is odds / (1 + odds)."
    )
    options = [
        Option(after / (1 + after), working, right=True),
        Option(posterior * new / old, "This rescales the probability. Rescale the odds."),
        Option(
            with_both / (1 + with_both), "Take the old prior out before you put the new one in."
        ),
        Option(posterior, "The posterior depends on the prior, and not only on the evidence."),
    ]
    return Problem({"old": old, "posterior": posterior, "new": new}, options, decimals=2)
