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
    title="Odd for its area",
    statement="""
        A price can be ordinary for the town and absurd for its street. `sales` is a DataFrame
        with the columns `neighborhood`, `size` and `price`, and no gaps. Work out each sale's
        price per square foot. Then return how far that lies from the median of its own
        neighbourhood, in units of that neighbourhood's MAD, shape `(len(sales),)`.

        A cheap sale gets a negative score. Use the plain MAD, without the factor 1.4826. Where a
        neighbourhood's MAD is 0, as it is for a lone sale, there is nothing to measure by: all
        its sales get NaN.

        For example, rates of 10, 11, 12, 13 and 50 have a median of 12 and a MAD of 1, and so
        score -2, -1, 0, 1 and 38.
    """,
    results=[Result("scores")],
    hints=[
        "You need two medians for each neighbourhood. The second is taken of distances.",
        """After `groupby`, `transform("median")` gives every row the median of its own group, in
        the order of the rows. A Series can be grouped by another Series.""",
        """Divide price by size. Subtract each row's group median. Take the group median of the
        absolute distances, turn its zeros into NaN, and divide the signed distances by it.""",
    ],
    reasoning="""
        `transform` returns one value for each row, so everything stays lined up with the table.
        NaN says "cannot tell", where 0 would say "ordinary" and inf "certainly wrong".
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


@exercise.part("a MAD of 0")
def nothing_to_measure_by(rng: Rng) -> Cases:
    yield case(shuffled(rng, _sales(rng, [4, 1])), note="a lone sale in Edwards")
    terrace = {"neighborhood": "Gilbert", "size": 1000, "price": [150.0, 150, 150, 180]}
    both = pd.concat([_sales(rng, [3]), pd.DataFrame(terrace)])
    yield case(shuffled(rng, both), note="most sales in Gilbert have one price")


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
    "These are ordinary z-scores. An outlier drags the mean, and inflates the σ that judges it.",
    section=SECTION,
)
def mean_and_sigma(sales: Table) -> Array:
    return _by_group(sales, lambda rate: (rate - rate.mean()) / rate.std())


@exercise.variant(of=mean_and_sigma)
def mean_and_sample_sigma(sales: Table) -> Array:
    return _by_group(sales, lambda rate: (rate - rate.mean()) / rate.std(ddof=1))


@exercise.mistake(
    "You divide by the mean of the distances, which an outlier inflates. The MAD is their median.",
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
    "You score the price itself, so a large house looks odd. Score the price per square foot.",
    section=SECTION,
)
def size_ignored(sales: Table) -> Array:
    return _by_group(sales, _in_mads, sales["price"])


@exercise.mistake(
    "Your scores have lost their sign. Only the MAD is made from absolute distances.",
    section=SECTION,
)
def unsigned(sales: Table) -> Array:
    return abs(in_a_loop(sales))


@exercise.mistake("You used the factor 1.4826. This exercise counts plain MADs.", section=SECTION)
def scaled_to_sigma(sales: Table) -> Array:
    return in_a_loop(sales) / 1.4826


@exercise.mistake(
    "The scores are right, but sorted by neighbourhood. Return them in the order of the rows.",
    section=SECTION,
)
def in_group_order(sales: Table) -> Array:
    return in_a_loop(sales.sort_values("neighborhood", kind="stable"))


@exercise.mistake(
    """You divide by a MAD of 0. That happens whenever most of a group is equal, and it makes the
    rest infinite. All of that neighbourhood's sales should get NaN.""",
    section=SECTION,
)
def divides_by_zero(sales: Table) -> Array:
    return _by_group(sales, lambda r: (r - np.median(r)) / np.median(abs(r - np.median(r))))
