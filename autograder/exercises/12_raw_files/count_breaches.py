from typing import Any

import numpy as np

from autograder.authoring import Cases, Exercise, Result, Rng, Table, case
from autograder.inputs import exports


def count_breaches(sales: Table) -> list[int]:
    """Return the number of rows that break each of the four rules."""
    kept = [
        ~sales["sale_id"].duplicated(keep=False),
        sales["price"].between(10_000, 2_000_000),
        (sales["days"] >= 0) | sales["days"].isna(),
        sales["zone"].isin(["NA", "NB", "SA", "SB", "WA"]),
    ]
    return [(~rule).sum() for rule in kept]


exercise = Exercise(
    count_breaches,
    title="A check that can fail",
    statement="""
        `sales` is a cleaned table with the columns `sale_id`, `zone`, `days` and `price`, and
        perhaps others. Return a list of four counts: how many rows break each of these rules, in
        this order. One row can break several.

        1. No other row has the same `sale_id`. If two rows share one, both break the rule.
        2. `price` is known, and is from 10,000 to 2,000,000, both included.
        3. `days` is 0 or more, or is unknown.
        4. `zone` is known, and is exactly one of `NA`, `NB`, `SA`, `SB` and `WA`.

        Unknown values are NaN. A sound table gives `[0, 0, 0, 0]`.
    """,
    results=[Result("counts")],
    hints=[
        "For each rule, what should happen to a row with NaN? What does your comparison say of it?",
        """Write each rule as a column that is True for a good row, and count the rest. By default,
        duplicated does not mark the first of the rows that share a value.""",
        """Mark every row whose id is repeated. Test the price against both ends at once. Let days
        pass if it is not negative or is a gap. Test the zone against the list. Count each.""",
    ],
    reasoning="""
        NaN fails every comparison, so a rule that describes good rows rejects gaps unless it lets
        them in by name, as the third does. Both rows with one id are counted, since nothing says
        which of them is right.
    """,
)


def _sales(rng: Rng, rows: int, **changes: list[Any]) -> Table:
    """A sound table, but for these values, which go in rows picked at random."""
    facts = exports.sales(rng, rows)
    days = (facts["sold_on"] - facts["listed_on"]).dt.days.astype(float)
    sales = facts.assign(days=days)[["sale_id", "zone", "days", "price"]]
    for name, values in changes.items():
        sales.loc[rng.choice(sales.index, len(values), replace=False), name] = values
    return sales


@exercise.part("plain breaches", points=2)
def plain(rng: Rng) -> Cases:
    yield case(_sales(rng, 3, sale_id=["S417"] * 2))
    yield case(_sales(rng, 3, price=[rng.integers(90, 300)], days=[-rng.integers(1, 30)]))
    yield case(_sales(rng, 4, zone=["NA"]), note="a sound table")
    ids, zones = ["S417"] * 3 + ["S52"] * 2, ["sa", "NB ", "EA", "NA", *exports.ZONES]
    prices = [185.5, 18_550_000, 0, 99_999_999]
    yield case(_sales(rng, 14, sale_id=ids, price=prices, days=[-1, -40], zone=zones))


@exercise.part("gaps and limits")
def edges(rng: Rng) -> Cases:
    for name in ("price", "days", "zone"):
        yield case(_sales(rng, 2, **{name: [np.nan]}))
    yield case(_sales(rng, 3, price=[10_000, 2_000_000], days=[0]), note="values on the limits")
    sales = _sales(rng, 8, price=[9_999, 2_000_001, np.nan], days=[np.nan, np.nan, -1])
    yield case(sales.assign(frontage=np.nan), note="gaps in another column break no rule")


ZONES = ["NA", *exports.ZONES]


@exercise.right
def row_by_row(sales: Table) -> Any:
    ids = list(sales["sale_id"])
    broken = [
        [ids.count(r.sale_id) > 1, not 1e4 <= r.price <= 2e6, r.days < 0, r.zone not in ZONES]
        for r in sales.itertuples()
    ]
    return np.sum(broken, axis=0)


@exercise.right
def by_the_bad_rows(sales: Table) -> tuple[int, ...]:
    sizes = sales["sale_id"].value_counts()
    return (
        sizes[sizes > 1].sum(),
        len(sales.query("price < 10000 or price > 2000000 or price != price")),
        len(sales.query("days < 0")),
        len(sales) - sales["zone"].isin(ZONES).sum(),
    )


def _but(sales: Table, rule: int, broken: Table) -> list[int]:
    """The right counts, but for one rule."""
    counts = count_breaches(sales)
    counts[rule - 1] = broken.sum()
    return counts


CHECKS = "Checks that stop a bad file"


@exercise.mistake(
    "You count the rows that keep each rule, not those that break it.", section=CHECKS
)
def good_rows_counted(sales: Table) -> list[int]:
    return [len(sales) - count for count in count_breaches(sales)]


@exercise.mistake("You say whether each rule is broken, not by how many rows.", section=CHECKS)
def only_whether(sales: Table) -> list[bool]:
    return [count > 0 for count in count_breaches(sales)]


@exercise.mistake(
    "Of the rows that share an id, you leave the first out. It may be the wrong one.",
    section=CHECKS,
)
def first_copy_excused(sales: Table) -> list[int]:
    return _but(sales, 1, sales["sale_id"].duplicated())


@exercise.mistake(
    "You look for whole rows that are repeated. Rows can share an id and differ elsewhere.",
    section="Joins that multiply rows",
)
def whole_rows_compared(sales: Table) -> list[int]:
    return _but(sales, 1, sales.duplicated(keep=False))


@exercise.mistake(
    "Your price rule can never fail: no price is both too low and too high.", section=CHECKS
)
def both_ends_at_once(sales: Table) -> list[int]:
    return _but(sales, 2, (sales["price"] < 10_000) & (sales["price"] > 2_000_000))


@exercise.mistake(
    "An unknown price gets through, since NaN is neither too low nor too high.", section=CHECKS
)
def unknown_price_passes(sales: Table) -> list[int]:
    return _but(sales, 2, (sales["price"] < 10_000) | (sales["price"] > 2_000_000))


@exercise.mistake("You count an unknown number of days, which rule 3 allows.", section=CHECKS)
def unknown_days_counted(sales: Table) -> list[int]:
    return _but(sales, 3, ~(sales["days"] >= 0))


@exercise.mistake("A value that lies exactly on a limit keeps the rule.", section=CHECKS)
def limits_excluded(sales: Table) -> list[int]:
    return _but(sales, 2, ~sales["price"].between(10_000, 2_000_000, inclusive="neither"))


@exercise.variant(of=limits_excluded)
def sold_on_the_day_counted(sales: Table) -> list[int]:
    return _but(sales, 3, sales["days"] <= 0)
