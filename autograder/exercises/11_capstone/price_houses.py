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
        `history` is a table of about 400 completed sales, and `houses` holds listings or test
        sales. Return a price for each house, shape `(len(houses),)`. The three promises apply.

        Repair the old model or bring your own. You may call your `area_prices`. The checks visit
        three towns, whose buyers care about different things. As in the spring, a neighbourhood may
        have no past sale, or no measured plot.
    """,
    results=[Result("prices")],
    hints=[
        """Print the names of the columns that reach the old model, with their weights. Then compare
        each of those columns in the history and in the listings. When is each value known?""",
        """Price one listing alone, and then among others. Which step learns from the houses that
        it is asked to price? If a repair makes the error worse, it has uncovered another fault.""",
        """Once the large errors are gone, average the residuals for each value of each category.
        Where they zigzag, print the number that the model is given for each word.""",
    ],
    reasoning="""
        There were three faults. Taking every numeric column took the commission, a share of the
        price that is 0 until the sale; here the columns are named. The scaler was fitted again on
        each batch; a pipeline cannot do that. And heating was ranked alphabetically; one-hot
        columns, or the true order, mend that.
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
    listed = agency.as_listed(sold.iloc[:5])
    later = listed.assign(commission=sold["commission"])
    yield agreement([history, listed], [history, later], note="the same houses, some weeks later")
    twice = [history, listed.iloc[:3]]
    yield agreement(twice, twice, note="the very same call twice: is anything random unseeded?")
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
    yield from agency.priced_well(history, dear, "a good week")
    middling = market.sales(30, (1300, 1600), market.areas_worth(-55, 55))
    yield from agency.priced_well(history, middling, "a quiet week")
    batch = agency.as_listed(agency.unmeasured(market.sales(5), [True] + [False] * 4))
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
    """This is what the inherited model returns. Start with what it leans on, and with how the
    listings differ from the history.""",
    section="Compare the old data with the new data",
)
def as_inherited(history: Table, houses: Table) -> Array:
    return inherited.prices(history, houses, inherited.FAULTS)


@exercise.mistake(
    "Your model seems to lean on something that it has in a rehearsal and lacks in real use.",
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
    "A house's price depends on the houses that come with it. Which step could be looking at them?",
    section="Change one thing",
)
def scaler_refitted(history: Table, houses: Table) -> Array:
    return inherited.prices(history, houses, {"refitted"})


@exercise.mistake(
    """The buyers of this town pay for something that your model does not see, or sees in a form
    that it cannot use.""",
    section="Find where the errors are",
)
def heating_misread(history: Table, houses: Table) -> Array:
    return inherited.prices(history, houses, {"alphabetical"})


@exercise.variant(of=heating_misread)
def heating_left_out(history: Table, houses: Table) -> Array:
    return inherited.through(Ridge(), history, houses, ["neighborhood"])


@exercise.mistake(
    "Your encoder refuses a neighbourhood with no past sale. Those houses need a price too.",
    section="Categories that you have not met",
    lesson="07",
)
def new_area_refused(history: Table, houses: Table) -> Array:
    OneHotEncoder().fit(history[["neighborhood"]]).transform(houses[["neighborhood"]])
    return price_houses(history, houses)


@exercise.mistake(
    """Houses in a neighbourhood with no past sale are priced far too low. What is your model told
    that such an area is worth? Does it still come from the old function?""",
    section="Find where the errors are",
)
def worthless_new_area(history: Table, houses: Table) -> Array:
    return inherited.prices(history, houses, {"zero"})


exercise.variant(of=worthless_new_area)(_half_repaired("zero", "alphabetical"))


@exercise.mistake(
    "Your model does not see the size of a house, which buyers pay for.",
    section="Find where the errors are",
)
def size_left_out(history: Table, houses: Table) -> Array:
    return price_houses(history.assign(size=0), houses.assign(size=0))


@exercise.mistake(
    """Houses with a blank get no price, and every listing has blanks. Each house that you are asked
    about needs an answer.""",
    section="Filling gaps",
    lesson="07",
)
def listings_dropped(history: Table, houses: Table) -> Array:
    return inherited.prices(history, houses.dropna())


@exercise.mistake(
    """Your prices are logarithms. A model that learns a transformed target answers in the same
    units, so its predictions have to be turned back.""",
    section="Start with a baseline",
)
def logarithm_not_undone(history: Table, houses: Table) -> Array:
    return inherited.prices(history.assign(price=np.log(history["price"])), houses)


@exercise.mistake(
    """Your model sees the numeric columns and none of the text. Leaving a troublesome column out is
    no repair when buyers care about it.""",
    section="Turning words into numbers",
    lesson="07",
)
def text_left_out(history: Table, houses: Table) -> Array:
    numbers = ["size", "age", "lot_frontage"]
    model = make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), Ridge())
    return model.fit(history[numbers], history["price"]).predict(houses[numbers])
