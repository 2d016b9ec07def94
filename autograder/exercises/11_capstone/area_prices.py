import numpy as np

from autograder.authoring import Cases, Exercise, Result, Rng, Table, agreement
from autograder.inputs import agency, inherited


def area_prices(history: Table, houses: Table) -> Table:
    """Return what a typical house costs in the neighbourhood of each of the houses."""
    typical = history.groupby("neighborhood")["price"].mean()
    return houses["neighborhood"].map(typical).fillna(history["price"].mean())


exercise = Exercise(
    area_prices,
    title="What an address is worth",
    statement="""
        `history` is a table of completed sales. `houses` has the same columns, and holds either
        listings or the test sales of a rehearsal. Estimate each house's price from its
        neighbourhood alone, shape `(len(houses),)`. A mean, a median or a lightly smoothed mean
        will all do.

        The three promises apply. For this function they are checked in markets where the
        neighbourhood matters far more than anything else.
    """,
    results=[Result("estimates")],
    hints=[
        """Call the old function on some test sales, and on the listings. Is the first result too
        good, or the second too bad? It can be both.""",
        """Double the price of one test house and call the old function again. Should that house's
        estimate, or its neighbour's, have moved?""",
        """Find the lowest estimates for the listings, and look for their neighbourhood in the
        history. Knowing nothing about an area, what would you guess that a house there costs?""",
    ],
    reasoning="""
        There were two faults. The means took in the prices of the very houses being estimated,
        which exist in a rehearsal and never in real use. And an area with no past sale was worth
        0, where the overall mean is the neutral guess.
    """,
)


def _market(rng: Rng) -> agency.Market:
    return agency.Market(rng, premiums=(-70, 0, 70), sizes=(1400, 1600))


@exercise.part("on the test sales", points=2)
def rehearsal(rng: Rng) -> Cases:
    market = _market(rng)
    history, sold = market.sales(75), market.sales(6)
    listed = agency.as_listed(sold)
    yield from agency.priced_well(history, market.sales(36), "a month of listings")
    yield agreement([history, listed], [history, sold], note="the same houses, as test sales")
    yield agreement(
        [history, listed], [history, listed.iloc[:1]], rows=[0], note="the first house alone"
    )


@exercise.part("on the spring listings", points=2)
def spring(rng: Rng) -> Cases:
    market = _market(rng)
    areas = [*market.areas_worth(-70, 70), agency.NEW_AREA]
    history, sold = market.sales(75), market.sales(36, areas=areas)
    yield from agency.priced_well(history, sold, "a month of listings")
    listed = agency.as_listed(sold).sort_values("neighborhood", key=lambda n: n != agency.NEW_AREA)
    yield agreement(
        [history, listed], [history, listed.iloc[:1]], rows=[0], note="the first house alone"
    )


@exercise.right
def medians_in_a_loop(history: Table, houses: Table) -> list[float]:
    nearby = (history["price"][history["neighborhood"] == name] for name in houses["neighborhood"])
    return [np.median(prices if len(prices) else history["price"]) for prices in nearby]


@exercise.right
def smoothed(history: Table, houses: Table) -> Table:
    overall, groups = history["price"].mean(), history.groupby("neighborhood")["price"]
    means = (groups.sum() + 5 * overall) / (groups.size() + 5)
    return means.reindex(houses["neighborhood"], fill_value=overall)


CHANGE = "Change one thing"
SLICE = "Find where the errors are"
UNSEEN = "Categories that you have not met"


@exercise.mistake(
    """This is what the inherited function returns. Give it the same house twice, with one thing
    changed that should not matter, and look at its most surprising estimates.""",
    section=CHANGE,
)
def as_inherited(history: Table, houses: Table) -> Table:
    return inherited.areas(history, houses, inherited.FAULTS)


@exercise.mistake(
    "An estimate moves with something that is not known on the day a house is listed.",
    section=CHANGE,
)
def own_prices_used(history: Table, houses: Table) -> Table:
    return inherited.areas(history, houses, {"pooled"})


@exercise.mistake(
    "Most of your estimates are good, and a few are absurd. What do those houses share?",
    section=SLICE,
)
def worthless_new_area(history: Table, houses: Table) -> Table:
    return inherited.areas(history, houses, {"zero"})


@exercise.mistake(
    "A house in an area with no past sale gets NaN. It needs an estimate like any other.",
    section=UNSEEN,
    lesson="07",
)
def new_area_left_nan(history: Table, houses: Table) -> Table:
    return houses["neighborhood"].map(history.groupby("neighborhood")["price"].mean())


@exercise.mistake(
    "Looking up an area with no past sale raises an error. It needs an estimate like any other.",
    section=UNSEEN,
    lesson="07",
)
def new_area_raises(history: Table, houses: Table) -> Table:
    return history.groupby("neighborhood")["price"].mean().loc[houses["neighborhood"]]


@exercise.mistake(
    "You average the prices of the houses themselves. Listings have none: learn from the history.",
    section="Target encoding",
    lesson="02",
)
def history_ignored(history: Table, houses: Table) -> Table:
    return houses.groupby("neighborhood")["price"].transform("mean")


@exercise.mistake(
    """The estimate for an area with no past sale depends on the other houses in the batch. Learn
    that fallback from the history too.""",
    section="Look for leaks",
    lesson="07",
)
def fallback_from_the_batch(history: Table, houses: Table) -> Table:
    estimates = houses["neighborhood"].map(history.groupby("neighborhood")["price"].mean())
    return estimates.fillna(estimates.mean())
