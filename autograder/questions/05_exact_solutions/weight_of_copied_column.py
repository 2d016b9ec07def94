from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="One column in two units",
    form=Form.CHANGE,
    section="A duplicated column",
    minutes=2,
    text="""
    In a least-squares fit on raw features, the column `{{large}}` has the weight {{weight}}.

    Someone adds the column `{{small}}`, which is exactly {{factor}} times `{{large}}`, and fits
    again. The solver finds a fit with the lowest cost. It now gives `{{large}}` the weight
    {{kept}}.

    What weight does it give `{{small}}`?
    """,
)

UNITS = [("years", "months", 12), ("weeks", "days", 7), ("yards", "feet", 3), ("days", "hours", 24)]


@family.draws
def draw(rng: Rng) -> Problem:
    large, small, factor = UNITS[rng.integers(len(UNITS))]
    weight, kept = rng.integers(10, 90), rng.integers(-30, 60)
    working = (
        "The copy adds nothing new, so the predictions stay the same. "
        f"That needs {kept} + {factor} × the new weight = {weight}."
    )
    options = [
        Option((weight - kept) / factor, working, right=True),
        Option(weight - kept, f"The new column's values are {factor} times as large."),
        Option((weight - kept) * factor, "Larger values need a smaller weight, so divide."),
        Option(weight / factor, f"This ignores the weight that `{large}` still has."),
        Option(0, f"Then the predictions would change, as `{large}` has another weight."),
    ]
    given = {"large": large, "small": small, "factor": factor, "weight": weight, "kept": kept}
    return Problem(given, options, decimals=2)
