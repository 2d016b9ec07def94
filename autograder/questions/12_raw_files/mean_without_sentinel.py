from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="The mean without a sentinel value",
    form=Form.NUMBER,
    section="Hidden missing values",
    text="""
    A file has {{rows}} rows. In {{unknown}} of them the frontage is unknown, and is written as
    {{sentinel}}. pandas reads that as an ordinary number, and reports a mean frontage of {{mean}}.

    What is the mean of the frontages that are known?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    rows, unknown = 50 * rng.integers(4, 13), rng.integers(10, 45)
    sentinel, known = rng.choice([-99, -9, 999]), rows - unknown
    mean = round((known * rng.uniform(50, 90) + unknown * sentinel) / rows, 1)
    total = rows * mean - unknown * sentinel
    working = (
        f"All values add up to {rows * mean:g}. Without the sentinels they add up to {total:g}. "
        f"Divide that by the {known} known rows."
    )
    options = [
        Option(total / known, working, right=True),
        Option(total / rows, "This treats the unknown values as 0. Leave those rows out."),
        Option(rows * mean / known, "This leaves the sentinels in the sum."),
        Option(mean, "pandas skips NaN, but it does not know that this number means unknown."),
    ]
    given = {"rows": rows, "unknown": unknown, "sentinel": sentinel, "mean": mean}
    return Problem(given, options, decimals=1)
