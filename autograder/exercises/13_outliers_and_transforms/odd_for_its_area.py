from typing import Any

import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import shuffled


def odd_for_its_area(sales: Table) -> Table:
    """Return each sale's distance, in MADs, from its neighbourhood's price per square foot."""
    rate, areas = sales["price"] / sales["size"], sales["neighborhood"]
    distance = rate - rate.groupby(areas).transform("median")
    mad = distance.abs().groupby(areas).transform("median")
    return distance / mad.where(mad != 0)


exercise = Exercise(
    odd_for_its_area,
    title="Unusual prices in each neighbourhood",
    statement="""
        A price can be normal for the town, but very unusual for its neighbourhood. `sales` is a
        DataFrame with the columns `neighborhood`, `size` and `price`. These columns have no missing
        values. Ignore any other columns.

        Return one score for each sale, shape `(len(sales),)`:

        1. Compute the sale's price per square foot.
        2. Subtract the median price per square foot of its neighbourhood.
        3. Divide by the MAD (median absolute deviation) of the prices per square foot in that
           neighbourhood. Do not use the factor 1.4826.

        A cheap sale gets a negative score. If the MAD of a neighbourhood is 0, all its sales get
        NaN. That happens, for example, when a neighbourhood has only one sale.

        For example, the values 10, 11, 12, 13 and 50 have a median of 12 and a MAD of 1. Their
        scores are -2, -1, 0, 1 and 38.
    """,
    results=[Result("scores")],
    hints=[
        "You need two medians for each neighbourhood. The second one is a median of distances.",
        """After `groupby`, `transform("median")` gives each row the median of its own group. The
        result is in the order of the rows. You can group a Series by another Series.""",
        """Divide the price by the size. Subtract the group median from each row. Take the group
        median of the absolute distances, and replace its zeros with NaN. Divide the signed
        distances by it.""",
    ],
    reasoning="""
        `transform` returns one value for each row, so all results stay in the order of the table.
        NaN means "we cannot tell". A score of 0 would mean "normal", and infinity would mean
        "certainly wrong".
    """,
)

AREAS = ["Sawyer", "Edwards", "Gilbert", "Crawford"]


def _sales(rng: Rng, counts: list[int]) -> Table:
    area = np.repeat(np.arange(len(counts)), counts)
    size = rng.integers(800, 2600, len(area))
    rate = rng.uniform(0.08, 0.18, len(counts))[area] * rng.lognormal(0, 0.15, len(area))
    rate[0] *= rng.choice([0.3, 3])
    names = np.array(AREAS)[area]
    return pd.DataFrame({"neighborhood": names, "size": size, "price": (size * rate).round(2)})


@exercise.part("one neighbourhood, and several", points=2)
def ordinary(rng: Rng) -> Cases:
    by_hand = {"neighborhood": "Sawyer", "size": 1000, "price": [100, 110, 120, 130, 500]}
    yield case(pd.DataFrame(by_hand))
    for counts in ([6], [3, 4], [9, 5, 12, 8]):
        yield case(shuffled(rng, _sales(rng, counts)))
    sales = shuffled(rng, _sales(rng, [2, 5]))
    yield case(sales.assign(frontage=np.nan), note="another column has missing values")


@exercise.part("a MAD of 0")
def nothing_to_measure_by(rng: Rng) -> Cases:
    yield case(shuffled(rng, _sales(rng, [4, 1])), note="Edwards has only one sale")
    terrace = {"neighborhood": "Gilbert", "size": 1000, "price": [150.0, 150, 150, 180]}
    both = pd.concat([_sales(rng, [3]), pd.DataFrame(terrace)])
    yield case(shuffled(rng, both), note="most sales in Gilbert have the same price")
    yield case(shuffled(rng, _sales(rng, [1, 1, 1, 1])), note="each neighbourhood has one sale")


def _by_group(sales: Table, score: Any, rate: Table = None) -> Array:
    rate = (sales["price"] / sales["size"] if rate is None else rate).to_numpy(float)
    scores = np.empty(len(sales))
    for rows in sales.groupby("neighborhood").indices.values():
        scores[rows] = score(rate[rows])
    return scores


def _in_mads(values: Array) -> Array:
    distance = values - np.median(values)
    return distance / (np.median(abs(distance)) or np.nan)


@exercise.right
def in_a_loop(sales: Table) -> Array:
    return _by_group(sales, _in_mads)


@exercise.right
def in_dollars_with_map(sales: Table) -> Table:
    table = sales.assign(rate=1000 * sales["price"] / sales["size"])
    groups = table.groupby("neighborhood")["rate"]
    mads = groups.agg(lambda rate: (rate - rate.median()).abs().median()).replace(0, np.nan)
    areas = table["neighborhood"]
    return (table["rate"] - areas.map(groups.median())) / areas.map(mads)


SECTION = "Finding outliers"


@exercise.mistake(
    """These are ordinary z-scores. An outlier changes the mean and σ a lot. Use the median and the
    MAD.""",
    section=SECTION,
)
def mean_and_sigma(sales: Table) -> Array:
    return _by_group(sales, lambda rate: (rate - rate.mean()) / rate.std())


@exercise.variant(of=mean_and_sigma)
def mean_and_sample_sigma(sales: Table) -> Array:
    return _by_group(sales, lambda rate: (rate - rate.mean()) / rate.std(ddof=1))


@exercise.mistake(
    "You divide by the mean of the distances. The MAD is the median of the distances.",
    section=SECTION,
)
def mean_distance(sales: Table) -> Array:
    return _by_group(sales, lambda r: (r - np.median(r)) / abs(r - np.median(r)).mean())


@exercise.mistake(
    "You compare each sale with the whole town. Each neighbourhood needs its own median and MAD.",
    section=SECTION,
)
def whole_town(sales: Table) -> Array:
    return _in_mads(sales["price"] / sales["size"])


@exercise.mistake(
    "You use the price, so a large house looks unusual. Use the price per square foot.",
    section=SECTION,
)
def size_ignored(sales: Table) -> Array:
    return _by_group(sales, _in_mads, sales["price"])


@exercise.mistake(
    "Your scores are all positive or 0. Use absolute distances only to compute the MAD.",
    section=SECTION,
)
def unsigned(sales: Table) -> Array:
    return abs(in_a_loop(sales))


@exercise.mistake(
    "You used the factor 1.4826. This exercise uses the MAD without that factor.", section=SECTION
)
def scaled_to_sigma(sales: Table) -> Array:
    return in_a_loop(sales) / 1.4826


@exercise.mistake(
    "The scores are right, but sorted by neighbourhood. Return them in the order of the rows.",
    section=SECTION,
)
def in_group_order(sales: Table) -> Array:
    return in_a_loop(sales.sort_values("neighborhood", kind="stable"))


@exercise.mistake(
    """You divide by a MAD of 0, which gives infinite scores. The MAD is 0 when most values in a
    group are equal. All sales in such a neighbourhood should get NaN.""",
    section=SECTION,
)
def divides_by_zero(sales: Table) -> Array:
    return _by_group(sales, lambda r: (r - np.median(r)) / np.median(abs(r - np.median(r))))
