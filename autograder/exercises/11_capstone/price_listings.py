from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table
from autograder.inputs import agency, inherited


def price_listings(export: Table, listings: Table) -> Array:
    """From the offices' export, return a price for each listing."""
    history = export.dropna(subset="price").drop_duplicates("sale_id")
    inputs = make_column_transformer(
        (make_pipeline(SimpleImputer(), StandardScaler()), ["size", "age", "lot_frontage"]),
        (OneHotEncoder(handle_unknown="ignore"), ["neighborhood", "heating_quality"]),
    )
    service = make_pipeline(inputs, Ridge()).fit(history, history["price"])
    return service.predict(listings)


exercise = Exercise(
    price_listings,
    title="The function that the agents use",
    statement="""
        This is the function that the agents call. `export` is a table in the form that the offices
        send, with about 500 sales. Return a price for each row of `listings`, shape
        `(len(listings),)`. You may call your other functions.

        We check only the accuracy of this function. We compare its prices with the prices at which
        the houses were later sold. The first promise must hold in each of four weeks.
    """,
    results=[Result("prices")],
    hints=[
        """If your other functions pass, this function can be a single line. Which of them does it
        need?""",
        """Check whether a new function still calls an old function. For example, a model can pass
        its own checks, and still get its neighbourhood prices from the old code.""",
        """Clean the export, and give all of it to your model as the history. If one week still
        fails, read its listings. How do they differ from the others? Which step should handle
        that?""",
    ],
    reasoning="""
        When the other functions are repaired, `price_houses(tidy_sales(export), listings)` is
        enough. This solution does the same in one function. It holds out no sales, because the
        testing is finished, and the latest sales are the most useful ones.
    """,
    slow=True,
)


@exercise.part("four weeks of later sales", points=4)
def later_sales(rng: Rng) -> Cases:
    market = agency.Market(rng, premiums=(-60, -60, 0, 60, 60), per_grade=8)
    remote = market.areas[[0, -1]]

    def recorded(sales: Table) -> Table:
        return agency.unmeasured(sales, sales["neighborhood"].isin(remote))

    export = agency.exported(rng, recorded(market.sales(500)), shared=20, resent=5, fell_through=10)
    new = [agency.NEW_AREA, *market.areas_worth(-60, 60)]
    weeks = [
        market.sales(30),
        market.sales(10, (1900, 2400), market.areas_worth(60)),
        market.sales(20, (1300, 1600), remote),
        market.sales(40, areas=new),
    ]
    for number, sold in enumerate(weeks, 1):
        yield from agency.priced_well(export, recorded(sold), f"week {number}")


@exercise.right
def repaired_line_by_line(export: Table, listings: Table) -> Array:
    return inherited.prices(inherited.tidy(export), listings)


@exercise.right
def with_a_forest(export: Table, listings: Table) -> Array:
    return inherited.forest(inherited.tidy(export), listings)


@exercise.right
def with_neighbours(export: Table, listings: Table) -> Array:
    return inherited.neighbours(inherited.tidy(export), listings)


@exercise.right
def with_boosting(export: Table, listings: Table) -> Array:
    return inherited.boosting(inherited.tidy(export), listings)


@exercise.right
def with_pandas_alone(export: Table, listings: Table) -> Table:
    return inherited.pandas_alone(inherited.tidy(export), listings)


SECTION = "Repair one fault at a time"


@exercise.mistake(
    "Your function returns the same as the old one. Does it still call the old functions?",
    section=SECTION,
)
def as_inherited(export: Table, listings: Table) -> Array:
    return inherited.prices(inherited.tidy(export, inherited.FAULTS), listings, inherited.FAULTS)


@exercise.mistake(
    """Your model is right, but it learns from too few sales. Does it get them from
    `old_tidy_sales`?""",
    section="Count the rows",
)
def old_tidying(export: Table, listings: Table) -> Array:
    return inherited.prices(inherited.tidy(export, inherited.FAULTS), listings)


@exercise.mistake(
    """A few listings get a price that is far too low. Does your model still get its neighbourhood
    prices from the old function?""",
    section="Find where the errors are",
)
def old_area_prices(export: Table, listings: Table) -> Array:
    return inherited.prices(inherited.tidy(export), listings, {"pooled", "zero"})


@exercise.mistake(
    "Your sales are clean, but your prices still come from the old model.", section=SECTION
)
def old_model(export: Table, listings: Table) -> Array:
    return inherited.prices(inherited.tidy(export), listings, inherited.FAULTS)


@exercise.mistake(
    """Your prices are good in a typical week, but poor in an unusual week. Does a step make every
    batch look like an average batch?""",
    section="Change one thing",
)
def scaler_refitted(export: Table, listings: Table) -> Array:
    return inherited.prices(inherited.tidy(export), listings, {"refitted"})


@exercise.mistake(
    """Your model gets a target with missing values. The export contains deals that have no price,
    so clean it first.""",
    section="Count the rows",
)
def export_not_tidied(export: Table, listings: Table) -> Array:
    model = Ridge().fit(export[["size", "age"]], export["price"])
    return model.predict(listings[["size", "age"]])


@exercise.mistake(
    "Your model seems to depend on something that is known for past sales, but not for listings.",
    section="Compare the old data with the new data",
)
def commission_used(export: Table, listings: Table) -> Array:
    return inherited.pipeline_with_commission(inherited.tidy(export), listings)


@exercise.variant(of=commission_used)
def commission_and_median_fill(export: Table, listings: Table) -> Array:
    return inherited.pipeline_with_commission(inherited.tidy(export), listings, "median")


@exercise.mistake(
    """Your prices are good, but they are sorted by `sale_id`. Clean only the export. Return the
    prices in the order of the listings.""",
    section=SECTION,
)
def listings_sorted(export: Table, listings: Table) -> Array:
    return price_listings(export, listings.sort_values("sale_id"))


@exercise.variant(of=listings_sorted)
def listings_sorted_for_the_repaired_model(export: Table, listings: Table) -> Array:
    return inherited.prices(inherited.tidy(export), listings.sort_values("sale_id"))
