from collections.abc import Callable

import numpy as np
from sklearn.compose import make_column_transformer
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, agreement
from autograder.inputs import agency, inherited


def price_houses(history: Table, houses: Table) -> Array:
    """Learn from the history, and return a price for each of the houses."""
    quantities = make_pipeline(SimpleImputer(), StandardScaler())
    known_at_listing = make_column_transformer(
        (quantities, ["size", "age", "lot_frontage"]),
        (OneHotEncoder(handle_unknown="ignore"), ["neighborhood", "heating_quality"]),
    )
    pricer = make_pipeline(known_at_listing, Ridge()).fit(history, history["price"])
    return pricer.predict(houses)


exercise = Exercise(
    price_houses,
    title="The model",
    statement="""
        `history` is a table of about 400 completed sales. `houses` holds listings or test sales.
        Return a price for each house, shape `(len(houses),)`. The agency's three promises apply to
        this function.

        Repair the old model, or write your own. You may call your `area_prices`.

        The checks use three towns, whose buyers care about different things. As in the spring, a
        neighbourhood may have no past sale, or no measured frontage.
    """,
    results=[Result("prices")],
    hints=[
        """Print the columns that the old model gets, and their weights. Then compare each of those
        columns in the history and in the listings. When does each value become known?""",
        """Predict one listing alone, and then together with others. Which step learns from the
        houses that it should only predict? If a repair makes the error worse, it has revealed
        another fault.""",
        """When the large errors are gone, compute the mean residual for each value of each
        category. If the means go up and down, print the number that the model gets for each
        value.""",
    ],
    reasoning="""
        There were three faults. First, the model used every numeric column, including the
        commission. The commission is a share of the price, and it is 0 until the sale. So we name
        the columns that we want. Second, the scaler was fitted again on each batch. A pipeline
        prevents that. Third, the heating quality was numbered in alphabetical order. One-hot
        columns fix that, and so does the true order.
    """,
    slow=True,
)

# Each town shows one fault and is blind to the other two, so that each repair earns its points.


def _history(market: agency.Market) -> Table:
    # With half as many sales, nearest neighbours would pass or fail by the luck of the draw.
    return agency.unmeasured(market.sales(400), market.rng.random(400) < 0.1)


@exercise.part("in Alder", points=2)
def alder(rng: Rng) -> Cases:
    market = agency.Market(rng)
    history, sold = _history(market), market.sales(40)
    yield from agency.priced_well(history, sold, "forty listings")
    listed = agency.as_listed(sold)
    later = listed.assign(commission=sold["commission"])
    note = "the same houses after their sale: only the commission, unknown at listing, has changed"
    yield agreement([history, listed], [history, later], note=note)
    twice = [history, listed]
    yield agreement(twice, twice, note="the same call twice: does everything random have a seed?")
    yield from _a_new_estate(rng)


def _a_new_estate(rng: Rng) -> Cases:
    """Small premiums, so that any sane guess for the new area passes, and size has to be used.

    The whole batch is from that area. A scaler refitted on it then hides the inherited value of 0,
    so the commission's repair still earns this town alone.
    """
    market = agency.Market(rng, premiums=(-15, 0, 0, 15))
    history, sold = _history(market), market.sales(30, areas=[agency.NEW_AREA])
    history = agency.unmeasured(history, history["neighborhood"] == market.areas[1])
    sold = agency.unmeasured(sold, np.arange(len(sold)) % 10 == 0)
    yield from agency.priced_well(history, sold, "listings in a neighbourhood with no past sale")


@exercise.part("in Birch", points=2)
def birch(rng: Rng) -> Cases:
    market = agency.Market(rng, flat_fee=True)
    history, dear = _history(market), market.sales(8, (1900, 2400), market.areas_worth(55))
    dear = agency.unmeasured(dear, np.arange(len(dear)) == 0)
    yield from agency.priced_well(history, dear, "a week of expensive houses")
    middling = market.sales(30, (1300, 1600), market.areas_worth(-55, 55))
    yield from agency.priced_well(history, middling, "a week of medium-sized houses")
    batch = agency.as_listed(dear)
    yield agreement(
        [history, batch], [history, batch.iloc[:1]], rows=[0], note="the first house alone"
    )


@exercise.part("in Cedar", points=2)
def cedar(rng: Rng) -> Cases:
    market = agency.Market(rng, (0, 0), per_grade=30, sizes=(1400, 1600), flat_fee=True)
    yield from agency.priced_well(_history(market), market.sales(40), "forty listings")


@exercise.right
def repaired_line_by_line(history: Table, houses: Table) -> Array:
    return inherited.prices(history, houses)


@exercise.right
def with_a_forest(history: Table, houses: Table) -> Array:
    return inherited.forest(history, houses)


@exercise.right
def with_neighbours(history: Table, houses: Table) -> Array:
    return inherited.neighbours(history, houses)


@exercise.right
def with_boosting(history: Table, houses: Table) -> Array:
    return inherited.boosting(history, houses)


@exercise.right
def with_pandas_alone(history: Table, houses: Table) -> Table:
    return inherited.pandas_alone(history, houses)


@exercise.mistake(
    """Your function returns the same as the old model. Find out which columns it depends on most.
    Then check how the listings differ from the history.""",
    section="Compare the old data with the new data",
)
def as_inherited(history: Table, houses: Table) -> Array:
    return inherited.prices(history, houses, inherited.FAULTS)


@exercise.mistake(
    "Your model seems to depend on something that is known in a test, but not in real use.",
    section="Compare the old data with the new data",
)
def commission_used(history: Table, houses: Table) -> Array:
    return inherited.prices(history, houses, {"commission"})


def _half_repaired(*faults: str) -> Callable[[Table, Table], Array]:
    return lambda history, houses: inherited.prices(history, houses, faults)


# The first town that fails is the one diagnosed, whichever other faults are still there.
for others in (["refitted"], ["alphabetical"], ["zero"], ["alphabetical", "zero"]):
    exercise.variant(of=commission_used)(_half_repaired("commission", *others))


@exercise.variant(of=commission_used)
def commission_in_a_pipeline(history: Table, houses: Table) -> Array:
    return inherited.pipeline_with_commission(history, houses)


@exercise.variant(of=commission_used)
def commission_and_median_fill(history: Table, houses: Table) -> Array:
    return inherited.pipeline_with_commission(history, houses, "median")


@exercise.mistake(
    """Does the price of a house depend on the other houses in its batch? Look for a step that
    learns from them.""",
    section="Change one thing",
)
def scaler_refitted(history: Table, houses: Table) -> Array:
    return inherited.prices(history, houses, {"refitted"})


@exercise.mistake(
    """Your prices are not accurate enough in this town. Its buyers may pay for something that your
    model does not get, or gets in a form that it cannot use.""",
    section="Find where the errors are",
)
def heating_misread(history: Table, houses: Table) -> Array:
    return inherited.prices(history, houses, {"alphabetical"})


@exercise.variant(of=heating_misread)
def heating_left_out(history: Table, houses: Table) -> Array:
    return inherited.through(Ridge(), history, houses, ["neighborhood"])


@exercise.mistake(
    """Your encoder raises an error for a category that it has not seen. Houses in a neighbourhood
    with no past sale need a price too.""",
    section="Unseen categories",
    lesson="07",
)
def new_area_refused(history: Table, houses: Table) -> Array:
    OneHotEncoder().fit(history[["neighborhood"]]).transform(houses[["neighborhood"]])
    return price_houses(history, houses)


@exercise.mistake(
    """Your prices are far too low in a neighbourhood with no past sale. Which value does your model
    get for such a neighbourhood? Does that value still come from the old function?""",
    section="Find where the errors are",
)
def worthless_new_area(history: Table, houses: Table) -> Array:
    return inherited.prices(history, houses, {"zero"})


exercise.variant(of=worthless_new_area)(_half_repaired("zero", "alphabetical"))


@exercise.mistake(
    "Your model does not use the size of a house. Buyers pay for size.",
    section="Find where the errors are",
)
def size_left_out(history: Table, houses: Table) -> Array:
    return price_houses(history.assign(size=0), houses.assign(size=0))


@exercise.mistake(
    """Do you drop the houses that have a missing value? Every listing has some missing values, and
    every house needs a price.""",
    section="Filling missing values",
    lesson="07",
)
def listings_dropped(history: Table, houses: Table) -> Array:
    return inherited.prices(history, houses.dropna())


@exercise.mistake(
    """Your prices are logarithms. A model that is trained on a transformed target predicts the
    transformed value. Convert its predictions back.""",
    section="Start with a baseline",
)
def logarithm_not_undone(history: Table, houses: Table) -> Array:
    return inherited.prices(history.assign(price=np.log(history["price"])), houses)


@exercise.mistake(
    """Your model uses the numeric columns, but no text column. Buyers care about those columns too,
    so you cannot leave them out.""",
    section="Turning words into numbers",
    lesson="07",
)
def text_left_out(history: Table, houses: Table) -> Array:
    numbers = ["size", "age", "lot_frontage"]
    model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), Ridge())
    return model.fit(history[numbers], history["price"]).predict(houses[numbers])
