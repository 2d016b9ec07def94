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
    title="Count the rows that break each rule",
    statement="""
        `sales` is a cleaned table with the columns `sale_id`, `zone`, `days` and `price`. It may
        have other columns too. Count the rows that break each of these four rules. Return the four
        counts as a list, in this order. One row can break several rules.

        1. No other row has the same `sale_id`. If two rows have the same id, both break the rule.
        2. `price` is not missing, and is from 10,000 to 2,000,000. Both limits are allowed.
        3. `days` is 0 or more, or it is missing.
        4. `zone` is not missing, and is exactly one of `NA`, `NB`, `SA`, `SB` and `WA`.

        Missing values are NaN. `sale_id` is never missing. A correct table gives `[0, 0, 0, 0]`.
    """,
    results=[Result("counts")],
    hints=[
        """For each rule, should a row with NaN pass or fail? What does your comparison give for
        NaN?""",
        """Write each rule as a column that is True for a good row. Then count the other rows. By
        default, `duplicated` does not mark the first of the rows that have the same value.""",
        """Mark every row whose id is repeated. Test that the price is between the two limits.
        Accept the days if they are not negative, or if they are missing. Test that the zone is in
        the list. Count the rows that fail each test.""",
    ],
    reasoning="""
        Every `<` or `>` with NaN is false. So a rule that describes good rows rejects missing
        values, unless it allows them explicitly, as rule 3 does. We count both rows with the same
        id, because we do not know which one is right.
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


@exercise.part("rows that break the rules", points=2)
def plain(rng: Rng) -> Cases:
    yield case(_sales(rng, 3, sale_id=["S417"] * 2))
    yield case(_sales(rng, 3, price=[rng.integers(90, 300)], days=[-rng.integers(1, 30)]))
    yield case(_sales(rng, 4, zone=["NA"]), note="a correct table")
    ids, zones = ["S417"] * 3 + ["S52"] * 2, ["sa", "NB ", "EA", "NA", *exports.ZONES]
    prices = [185.5, 18_550_000, 0, 99_999_999]
    yield case(_sales(rng, 14, sale_id=ids, price=prices, days=[-1, -40], zone=zones))
    sales = _sales(rng, 3)
    sales.iloc[0, 1:] = ["N", -0.5, 500]
    yield case(sales.iloc[[0, 1, 0, 2]].reset_index(drop=True), note="a bad row occurs twice")


@exercise.part("missing values and limits")
def edges(rng: Rng) -> Cases:
    for name in ("price", "days", "zone"):
        yield case(_sales(rng, 2, **{name: [np.nan]}))
    yield case(_sales(rng, 3, price=[10_000, 2_000_000], days=[0]), note="values on the limits")
    sales = _sales(rng, 8, price=[9_999, 2_000_001, np.nan], days=[np.nan, np.nan, -1])
    yield case(sales.assign(frontage=np.nan), note="another column has missing values")
    yield case(_sales(rng, 3).assign(days=np.nan, price=np.nan), note="two columns are empty")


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
    "You count the rows that follow each rule. Count the rows that break it.", section=CHECKS
)
def good_rows_counted(sales: Table) -> list[int]:
    return [len(sales) - count for count in count_breaches(sales)]


@exercise.mistake(
    "You return whether each rule is broken. Return how many rows break it.", section=CHECKS
)
def only_whether(sales: Table) -> list[bool]:
    return [count > 0 for count in count_breaches(sales)]


@exercise.mistake(
    """When rows have the same id, you do not count the first one. It may be the wrong one, so count
    it too.""",
    section=CHECKS,
)
def first_copy_excused(sales: Table) -> list[int]:
    return _but(sales, 1, sales["sale_id"].duplicated())


@exercise.mistake(
    """You count only rows that are equal in every column. Rows with the same id can differ in other
    columns.""",
    section="Joins that multiply rows",
)
def whole_rows_compared(sales: Table) -> list[int]:
    return _but(sales, 1, sales.duplicated(keep=False))


@exercise.mistake(
    """Your count for the price rule is always 0. Check your condition: no price is both too low and
    too high.""",
    section=CHECKS,
)
def both_ends_at_once(sales: Table) -> list[int]:
    return _but(sales, 2, (sales["price"] < 10_000) & (sales["price"] > 2_000_000))


@exercise.mistake(
    "You do not count a missing price. NaN is not too low and not too high, but it breaks rule 2.",
    section=CHECKS,
)
def unknown_price_passes(sales: Table) -> list[int]:
    return _but(sales, 2, (sales["price"] < 10_000) | (sales["price"] > 2_000_000))


@exercise.mistake("You count rows where `days` is missing. Rule 3 allows that.", section=CHECKS)
def unknown_days_counted(sales: Table) -> list[int]:
    return _but(sales, 3, ~(sales["days"] >= 0))


@exercise.mistake(
    "You count a value that is exactly on a limit. The rules allow such a value.", section=CHECKS
)
def limits_excluded(sales: Table) -> list[int]:
    return _but(sales, 2, ~sales["price"].between(10_000, 2_000_000, inclusive="neither"))


@exercise.variant(of=limits_excluded)
def sold_on_the_day_counted(sales: Table) -> list[int]:
    return _but(sales, 3, sales["days"] <= 0)
