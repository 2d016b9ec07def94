from typing import Any

from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="A smoothed target code",
    form=Form.NUMBER,
    section="Target encoding and smoothing",
    text="""
    These are all the training orders of three shops. The target is 1 if an order was returned.

    {{table}}

    You target encode the shop. Smoothing adds {{m}} imaginary rows to each shop. The target of
    each imaginary row is the mean target of all training orders. What is the code of shop {{shop}}?
    """,
)

SHOPS = ["A", "B", "C"]


@family.draws
def draw(rng: Rng) -> Problem:
    n, m = rng.integers(3, 10), rng.choice([4, 5, 10, 15, 20])
    returned = rng.integers(n // 2 + 1, n + 1)
    order = rng.permutation(3)
    rows: list[list[Any]] = [[n, returned], [10 * rng.integers(3, 7), rng.integers(2, 12)]]
    rows.append([200 - n - rows[1][0], rng.integers(10, 40)])
    overall = sum(row[1] for row in rows) / 200
    mean_of_means = sum(row[1] / row[0] for row in rows) / 3
    require(n != m)
    options = [
        Option(
            (returned + m * overall) / (n + m),
            f"The overall mean is {overall:g}, giving ({returned} + {m} × {overall:g}) / {n + m}.",
            right=True,
        ),
        Option(returned / n, "This is the shop's plain mean, with no smoothing."),
        Option(returned / (n + m), "This gives the imaginary rows a target of 0."),
        Option(
            (returned + m * mean_of_means) / (n + m),
            "This uses the mean of the three shops' means. Use the mean of all the orders.",
        ),
    ]
    table = {
        "Shop": SHOPS,
        "Orders": [rows[at][0] for at in order],
        "Returned": [rows[at][1] for at in order],
    }
    given = {"table": table, "m": m, "shop": SHOPS[order.argmin()]}
    return Problem(given, options, decimals=3)
