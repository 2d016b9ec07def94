import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import shuffled


def recent_sales(table: Table, days: int) -> list[float]:
    """For each row, return the mean sales of its shop over the `days` days before its date."""
    means = []
    for shop, date in zip(table["shop"], table["date"]):
        age = (date - table["date"]).dt.days
        in_window = (table["shop"] == shop) & (age >= 1) & (age <= days)
        means.append(table.loc[in_window, "sales"].mean())
    return means


exercise = Exercise(
    recent_sales,
    title="Find the bugs: a rolling mean that knows too much",
    statement="""
        `table` is a DataFrame with the columns `shop`, `date` and `sales`. `date` holds
        timestamps, and a shop has at most one row for each date.
        The rows can be in any order, and a shop has no row for a day when it
        was closed.

        Return one number for each row, in the order of the rows. It is the mean of the **same
        shop's** sales on the `days` calendar days **before** the row's date. Use the rows that
        exist in that window. If there are none, the result is NaN.

        For example, a shop sold 10, 20 and 60 on 1, 2 and 4 May. With `days=2`, the results are
        NaN, 10 and 20.

        The code below gives a feature that scores very well in cross-validation. It has several
        bugs, and each part of the check shows a different bug. A loop is fine.
    """,
    results=[Result("means")],
    hints=[
        "Work through the example with the code. Which rows go into each of its means?",
        """A row may use another row only if the shop is the same, and the date is between 1 and
        `days` days earlier. `shift` and `rolling(3)` count rows, and not days.""",
        """For each row, subtract all the dates from its date. Select the rows of the same shop
        whose difference is in the window, and take the mean of their sales. The mean of no rows is
        already NaN in pandas.""",
    ],
    reasoning="""
        Selecting by date works for any order of rows and for closed days. For a large table, sort
        it, group by shop, and use a rolling window such as "7D" with closed="left", which leaves
        out the current day.
    """,
)


def _table(rng: Rng, **shops: list[int]) -> Table:
    """Each shop is given with the numbers of its open days. The rows are in order of date."""
    start = pd.Timestamp("2024-05-01")
    rows = [(shop, start + pd.Timedelta(days=day)) for shop, days in shops.items() for day in days]
    table = pd.DataFrame(rows, columns=["shop", "date"])
    table["sales"] = 10 * rng.choice(np.arange(1, 60), len(table), replace=False)
    return table.sort_values("date", kind="stable", ignore_index=True)


@exercise.part("one shop, open every day")
def one_shop(rng: Rng) -> Cases:
    # Under 8 rows, or the check would shuffle one, and row order belongs to a later part.
    for length, days in [(4, 2), (3, 1), (7, 4)]:
        yield case(_table(rng, a=list(range(length))), days)


@exercise.part("several shops")
def several_shops(rng: Rng) -> Cases:
    yield case(_table(rng, a=[0, 1, 2], b=[0, 1]), 2)
    yield case(_table(rng, c=list(range(6)), a=list(range(2, 6)), b=[3]), 3)


@exercise.part("rows in any order")
def any_order(rng: Rng) -> Cases:
    yield case(_table(rng, a=[0, 1, 2, 3]).iloc[[2, 0, 3, 1]], 2)
    yield case(shuffled(rng, _table(rng, b=list(range(6)), a=list(range(1, 6)))), 3)


@exercise.part("days when a shop was closed")
def closed_days(rng: Rng) -> Cases:
    yield case(_table(rng, a=[0, 1, 3]), 2)
    yield case(shuffled(rng, _table(rng, a=[0, 1, 2, 4, 9, 10], b=[0, 3, 4, 6, 33])), 3)


def _by_shop(table: Table, days: int) -> Table:
    """Counts rows, and keeps the order of `table`."""
    groups = table.groupby("shop")["sales"]
    return groups.transform(lambda sales: sales.shift().rolling(days, min_periods=1).mean())


@exercise.right
def with_a_time_window(table: Table, days: int) -> Array:
    groups = table.sort_values("date").set_index("date").groupby("shop")["sales"]
    means = groups.rolling(f"{days}D", closed="left").mean()
    return means.reindex(pd.MultiIndex.from_frame(table[["shop", "date"]])).to_numpy()


@exercise.right
def on_a_full_calendar(table: Table, days: int) -> list[float]:
    wide = table.pivot(index="date", columns="shop", values="sales").asfreq("D")
    means = wide.shift().rolling(days, min_periods=1).mean()
    return [means.loc[date, shop] for shop, date in zip(table["shop"], table["date"])]


SECTION = "Lags and rolling means"


@exercise.show_bug
@exercise.mistake(
    """Each mean includes the sales of the row's own day, which is the value that we want to
    predict. The window must end on the day before.""",
    section=SECTION,
)
def today_included(table: Table, days: int) -> Table:
    return table["sales"].rolling(days, min_periods=1).mean()


@exercise.mistake(
    """Your result is NaN until the window is full. Use the rows that exist, even if there is only
    one.""",
    section=SECTION,
)
def full_window_needed(table: Table, days: int) -> Table:
    return table.groupby("shop")["sales"].transform(lambda s: s.shift().rolling(days).mean())


@exercise.mistake(
    "A row with no earlier sales gets 0, which looks like a real value. Return NaN for it.",
    section=SECTION,
)
def zero_for_no_past(table: Table, days: int) -> Array:
    return np.nan_to_num(recent_sales(table, days))


@exercise.mistake(
    "Your windows mix the sales of different shops. Treat each shop separately.", section=SECTION
)
def shops_mixed(table: Table, days: int) -> Table:
    return _by_shop(table.assign(shop="all"), days)


@exercise.variant(of=shops_mixed)
def shops_mixed_by_date(table: Table, days: int) -> Table:
    return recent_sales(table.assign(shop="all"), days)


@exercise.variant(of=shops_mixed)
def only_the_shift_by_shop(table: Table, days: int) -> Table:
    return table.groupby("shop")["sales"].shift().rolling(days, min_periods=1).mean()


@exercise.mistake(
    """You use the rows above each row, but the table is not sorted by date. Some of those rows are
    in the future.""",
    section=SECTION,
)
def not_sorted(table: Table, days: int) -> Table:
    return _by_shop(table, days)


@exercise.mistake(
    "Your results are in sorted order. Return them in the order of the rows of `table`.",
    section=SECTION,
)
def left_sorted(table: Table, days: int) -> Table:
    return recent_sales(table.sort_values("date", kind="stable"), days)


@exercise.variant(of=left_sorted)
def sorted_by_index(table: Table, days: int) -> Table:
    return recent_sales(table.sort_index(), days)


@exercise.variant(of=left_sorted)
def left_sorted_by_shop(table: Table, days: int) -> Table:
    return recent_sales(table.sort_values(["shop", "date"]), days)


@exercise.mistake(
    """Your window counts rows. After a closed day, it reaches further back than `days` calendar
    days. Choose the rows by their dates.""",
    section=SECTION,
)
def rows_for_days(table: Table, days: int) -> Table:
    return _by_shop(table.sort_values("date"), days).loc[table.index]
