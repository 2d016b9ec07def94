from autograder.authoring import Cases, Exercise, Result, Rng, Table, case
from autograder.inputs import agency, inherited


def tidy_sales(export: Table) -> Table:
    """Return one row for each completed sale, in order of sale_id, without the office."""
    completed = export.dropna(subset="price").drop_duplicates("sale_id")
    return completed.sort_values("sale_id").drop(columns="office")


exercise = Exercise(
    tidy_sales,
    title="Clean the export",
    statement="""
        `export` is a table in the form that the offices send. Return a DataFrame with one row for
        each completed sale, sorted from the lowest `sale_id` to the highest.

        Remove the column `office`. Keep all other columns in the same order, and do not change
        their values. Dates stay text. The result may have any index.

        Rows that describe the same sale always agree about the house, the date and the money. So
        you may keep any one of them.
    """,
    results=[Result("sales", kind="labels")],
    hints=[
        """How many completed sales does the export describe? How many rows does the old function
        return? One fault can add rows while another fault removes rows.""",
        """In the old function's output, count the rows for each `sale_id`. Find an id that occurs
        more than once, and read its rows in the export. Why did the old function not treat them as
        copies?""",
        """List the sales that have a price, but are not in the old function's output. What do they
        have in common? In which neighbourhoods are they? A missing value does not always mean that
        there was no sale.""",
    ],
    reasoning="""
        There were two faults. First, when both offices report a sale, its two rows differ in
        `office`. Only the id shows that they are copies. Second, the old function dropped every row
        with a missing value. So it lost all sales with no measured frontage. In some
        neighbourhoods, that was most of the sales.
    """,
)


@exercise.part("the January export", points=2)
def january(rng: Rng) -> Cases:
    market = agency.Market(rng)
    yield case(agency.exported(rng, market.sales(2), shared=1, resent=0, fell_through=0))
    yield case(agency.exported(rng, market.sales(9), shared=3, resent=1, fell_through=2))
    # Identical houses, sold on one day at one price, are still separate sales.
    pair = market.sales(2)
    twins = pair.iloc[[0, 0]].assign(sale_id=pair["sale_id"].to_numpy())
    yield case(agency.exported(rng, twins, shared=0, resent=0, fell_through=0))
    export = agency.exported(rng, market.sales(3), shared=3, resent=0, fell_through=0)
    yield case(export.iloc[[*range(len(export)), 0]].reset_index(drop=True))  # one sale three times


@exercise.part("the February export", points=2)
def february(rng: Rng) -> Cases:
    market = agency.Market(rng)
    for rows, gaps, others in [(2, 1, 0), (9, 4, 2)]:
        sales = agency.unmeasured(market.sales(rows), rng.permutation(rows) < gaps)
        yield case(agency.exported(rng, sales, shared=0, resent=others, fell_through=others))


@exercise.right
def office_dropped_first(export: Table) -> Table:
    sales = export.drop(columns="office").drop_duplicates()
    return sales[sales["price"].notna()].sort_values("sale_id", ignore_index=True)


@exercise.right
def by_group(export: Table) -> Table:
    sales = export[export["sold_on"].notna()].groupby("sale_id", as_index=False).first()
    return sales.drop(columns="office")


SECTION = "Count the rows"


@exercise.mistake(
    """Your function returns the same as the old function. Compare the sales in its input with the
    rows in its output.""",
    section=SECTION,
)
def as_inherited(export: Table) -> Table:
    return inherited.tidy(export, inherited.FAULTS)


@exercise.mistake("You return more rows than there were sales.", section=SECTION)
def copies_kept(export: Table) -> Table:
    return inherited.tidy(export, {"copies"})


@exercise.mistake("Some completed sales are missing from your table.", section=SECTION)
def sales_lost(export: Table) -> Table:
    return inherited.tidy(export, {"dropped"})


@exercise.mistake(
    "Your table contains deals that were not completed. They have no price to learn from.",
    section=SECTION,
)
def failed_deals_kept(export: Table) -> Table:
    return export.drop_duplicates("sale_id").sort_values("sale_id").drop(columns="office")


@exercise.mistake(
    "A sale that was reported twice is missing from your table. Keep one of its rows.",
    section=SECTION,
)
def every_copy_dropped(export: Table) -> Table:
    return inherited.tidy(export.drop_duplicates("sale_id", keep=False))


@exercise.mistake(
    """You treat two different sales as one. Two houses can have equal values. Only the id tells you
    whether they are the same sale.""",
    section=SECTION,
)
def twins_merged(export: Table) -> Table:
    return inherited.tidy(export.drop_duplicates(export.columns.drop(["office", "sale_id"])))


@exercise.mistake(
    """You filled the missing values. This table has not been split yet, so the fill value would be
    learned from test rows too. Leave the filling to the model's pipeline.""",
    section="Filling missing values",
    lesson="07",
)
def filled_before_the_split(export: Table) -> Table:
    sales = inherited.tidy(export)
    return sales.fillna(sales.median(numeric_only=True))


@exercise.variant(of=filled_before_the_split)
def filled_with_the_mean(export: Table) -> Table:
    sales = inherited.tidy(export)
    return sales.fillna(sales.mean(numeric_only=True))


@exercise.variant(of=filled_before_the_split)
def filled_from_all_deals(export: Table) -> Table:
    deals = export.drop_duplicates("sale_id")
    return inherited.tidy(export).fillna(deals.median(numeric_only=True))


@exercise.mistake("Your rows are right, but they are not sorted by `sale_id`.", section=SECTION)
def left_unsorted(export: Table) -> Table:
    return export.dropna(subset="price").drop_duplicates("sale_id").drop(columns="office")


@exercise.variant(of=left_unsorted)
def sorted_by_date(export: Table) -> Table:
    return left_unsorted(export).sort_values("sold_on")
