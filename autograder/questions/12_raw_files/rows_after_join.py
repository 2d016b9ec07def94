import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="The number of rows after a join",
    form=Form.NUMBER,
    section="Joins that multiply rows",
    minutes=2,
    text="""
    The table `sales` has one row for each sale. The table `repairs` has one row for each repair.

    {{table}}

    `repairs` also has {{unmatched}} rows whose `sale_id` is not in `sales`.

    How many rows does `sales.merge(repairs, on="sale_id", how="{{how}}")` return?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    sales = rng.integers([20, 30, 10, 3], [90, 120, 50, 20])
    unmatched, how = rng.integers(4, 19), rng.choice(["left", "inner"])
    pairs = sales @ np.arange(4)
    kept = sales[0] if how == "left" else 0
    rule = f"A sale with no repair gives {'one row' if kept else 'no row'} in this {how} join."
    options = [
        Option(pairs + kept, f"The sales with repairs give {pairs} rows. {rule}", right=True),
        Option(pairs + sales[0] - kept, rule),
        Option(sales[1:].sum() + kept, "A sale gives one row for each of its repairs."),
        Option(pairs + kept + unmatched, "Both left and inner joins drop a repair with no sale."),
    ]
    table = {"Repairs for one sale": range(4), "Number of such sales": sales}
    return Problem({"table": table, "unmatched": unmatched, "how": how}, options, decimals=0)
