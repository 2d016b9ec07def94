import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs import agency


def hold_out(sales: Table) -> Table:
    """Return True for each sale that is kept for testing, and False for the rest."""
    place = sales["sold_on"].rank(method="first")
    return place > 0.8 * len(sales)


exercise = Exercise(
    hold_out,
    title="Choose the test sales",
    statement="""
        `sales` is a table of completed sales. Choose a fifth of them for testing. Return `True` (or
        1) for the test sales, and `False` (or 0) for the others. Keep the order of the rows, shape
        `(len(sales),)`.

        The test must resemble real use. The model may learn only from sales that had already
        happened when each test house was sold.

        In the checks, a fifth is always a whole number, and no two sales are on the same day. For
        other tables, you may round up or down. You may also separate the sales of one day, or keep
        them together.
    """,
    results=[Result("held_out", kind="labels")],
    hints=[
        """In real use, how do the houses that need a price differ from the sales that the model
        knows?""",
        """Take one test house that the old function chose. How many of the training sales happened
        after that house was sold?""",
        """Rank the sales by date, and mark the latest fifth. The rows are not sorted by date. Your
        result must be in the order of the rows that you were given.""",
    ],
    reasoning="""
        The model is used on future sales, so we test it on future sales. With a shuffled split, it
        can learn the price level of the same months on which it is tested. Dates that are written
        as year-month-day sort correctly as text.
    """,
)


@exercise.part("the test sales", points=2)
def rehearsal(rng: Rng) -> Cases:
    market = agency.Market(rng)
    for rows in (5, 10, 25, 40):
        yield case(market.sales(rows).sort_values("sale_id"))


@exercise.right
def after_a_cut_off(sales: Table) -> Table:
    dates = pd.to_datetime(sales["sold_on"])
    return dates > dates.quantile(0.8)


@exercise.right
def the_tail_by_date(sales: Table) -> list[int]:
    latest = sales.sort_values("sold_on").tail(len(sales) // 5)
    return [int(label in latest.index) for label in sales.index]


SECTION = "Make the test look like real use"


@exercise.mistake(
    """Your function returns the same as the old function. Look at the training sales. Had each of
    them already happened when the test houses were sold?""",
    section=SECTION,
)
def as_inherited(sales: Table) -> Array:
    return sales.index.isin(sales.sample(frac=0.2, random_state=0).index)


@exercise.mistake(
    """You choose the last rows of the table. The position of a row and its `sale_id` do not tell
    you when the house was sold. If you sorted the table first, put your result back in the original
    order.""",
    section=SECTION,
)
def last_rows(sales: Table) -> Array:
    return np.arange(len(sales)) >= 0.8 * len(sales)


@exercise.mistake(
    """You choose the earliest sales for testing. Then the model would predict the past from the
    future.""",
    section=SECTION,
)
def earliest_held_out(sales: Table) -> Table:
    return sales["sold_on"].rank() <= 0.2 * len(sales)


@exercise.mistake("You marked the training sales. `True` is for the test sales.", section=SECTION)
def training_marked(sales: Table) -> Table:
    return sales["sold_on"].rank() <= 0.8 * len(sales)


@exercise.mistake(
    "You choose one test sale too many. Check the comparison at the boundary.",
    section=SECTION,
)
def one_too_many(sales: Table) -> Table:
    return sales["sold_on"].rank() >= 0.8 * len(sales)


@exercise.mistake(
    "You choose one test sale too few. Check the comparison at the boundary.",
    section=SECTION,
)
def one_too_few(sales: Table) -> Table:
    return sales["sold_on"].rank() > 0.8 * len(sales) + 1


@exercise.mistake(
    """You use the result of `argsort` as if it were the rank of each date. `argsort` says which row
    goes to each position. A rank says which position each row goes to.""",
    section=SECTION,
)
def sorting_order_as_rank(sales: Table) -> Array:
    return np.argsort(sales["sold_on"].to_numpy()) >= 0.8 * len(sales)
