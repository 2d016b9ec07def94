import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="The rows that dropna leaves",
    form=Form.NUMBER,
    section="Dropping rows",
    minutes=2,
    text="""
    A table has {{rows}} rows and four columns. In each column, values are missing at random, and
    independently of the other columns.

    {{table}}

    You drop the column `{{dropped}}`. Then you drop every row that still has a missing value. How
    many rows do you expect to be left?
    """,
)

COLUMNS = ["age", "income", "height", "weight"]


@family.draws
def draw(rng: Rng) -> Problem:
    rows, percents = 500 * rng.integers(2, 13), 5 * rng.choice(np.arange(1, 8), 4, replace=False)
    dropped = rng.integers(4)
    shares = np.delete(percents, dropped) / 100
    require(abs(rows * np.prod(1 - shares) % 1 - 0.5) > 0.01)  # no tie in rounding
    product = " × ".join(f"{1 - share:.2f}" for share in shares)
    options = [
        Option(
            rows * np.prod(1 - shares), f"A row needs all three values: {rows} × {product}.", True
        ),
        Option(
            rows * (1 - shares.sum()),
            "This adds the shares, so a row with two missing values is removed twice.",
        ),
        Option(
            rows * (1 - shares.max()),
            "This counts only the worst column. The other columns remove other rows.",
        ),
        Option(
            rows * np.prod(1 - percents / 100),
            "This includes the dropped column, whose missing values no longer remove any row.",
        ),
    ]
    table = {"Column": COLUMNS, "Missing (%)": percents}
    given = {"rows": rows, "table": table, "dropped": COLUMNS[dropped]}
    return Problem(given, options, decimals=0, tolerance=1)
