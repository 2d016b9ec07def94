import numpy as np

from autograder.authoring import Cases, Exercise, Result, Rng, Table, agreement
from autograder.inputs import agency, inherited


def area_prices(history: Table, houses: Table) -> Table:
    """Return what a typical house costs in the neighbourhood of each of the houses."""
    typical = history.groupby("neighborhood")["price"].mean()
    return houses["neighborhood"].map(typical).fillna(history["price"].mean())


exercise = Exercise(
    area_prices,
    title="Estimate a price from the neighbourhood",
    statement="""
        `history` is a table of completed sales. `houses` has the same columns. It holds either
        listings or test sales. Estimate the price of each house from its neighbourhood only, shape
        `(len(houses),)`. You may use a mean, a median, or a mean with a little smoothing.

        The agency's three promises apply to this function. We check them in towns where the
        neighbourhood affects the price much more than anything else does.
    """,
    results=[Result("estimates")],
    hints=[
        """Call the old function on some test sales, and on the listings. Is the first result too
        good? Is the second result too bad? Both can be true.""",
        """Double the price of one test house, and call the old function again. Should the estimate
        for that house change? Should the estimates for its neighbours change?""",
        """Find the lowest estimates for the listings. Look for their neighbourhood in the history.
        If you know nothing about a neighbourhood, what is a reasonable guess for a price there?""",
    ],
    reasoning="""
        There were two faults. First, the means included the prices of the houses that we wanted to
        estimate. Those prices are known in a test, but never in real use. Second, a neighbourhood
        with no past sale got the price 0. The mean of all past prices is a better guess.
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
UNSEEN = "Unseen categories"


@exercise.mistake(
    """Your function returns the same as the old function. Give it the same house twice, and change
    one thing that should not matter. Also look at its most surprising estimates.""",
    section=CHANGE,
)
def as_inherited(history: Table, houses: Table) -> Table:
    return inherited.areas(history, houses, inherited.FAULTS)


@exercise.mistake(
    "An estimate changes with something that is not known on the day when the house is listed.",
    section=CHANGE,
)
def own_prices_used(history: Table, houses: Table) -> Table:
    return inherited.areas(history, houses, {"pooled"})


@exercise.mistake(
    """Your estimates are not accurate enough for the spring listings. Look at the houses with the
    largest errors. What do they have in common?""",
    section=SLICE,
)
def worthless_new_area(history: Table, houses: Table) -> Table:
    return inherited.areas(history, houses, {"zero"})


@exercise.mistake(
    "A house in a neighbourhood with no past sale gets NaN. It needs an estimate too.",
    section=UNSEEN,
    lesson="07",
)
def new_area_left_nan(history: Table, houses: Table) -> Table:
    return houses["neighborhood"].map(history.groupby("neighborhood")["price"].mean())


@exercise.mistake(
    """Your function raises an error for a neighbourhood with no past sale. Those houses need an
    estimate too.""",
    section=UNSEEN,
    lesson="07",
)
def new_area_raises(history: Table, houses: Table) -> Table:
    return history.groupby("neighborhood")["price"].mean().loc[houses["neighborhood"]]


@exercise.mistake(
    "You average the prices in `houses`. Listings have no price, so learn from `history`.",
    section="Target encoding",
    lesson="02",
)
def history_ignored(history: Table, houses: Table) -> Table:
    return houses.groupby("neighborhood")["price"].transform("mean")


@exercise.mistake(
    """The estimate for a neighbourhood with no past sale depends on the other houses in the batch.
    Learn that estimate from `history` too.""",
    section="Look for leaks",
    lesson="07",
)
def fallback_from_the_batch(history: Table, houses: Table) -> Table:
    estimates = houses["neighborhood"].map(history.groupby("neighborhood")["price"].mean())
    return estimates.fillna(estimates.mean())
