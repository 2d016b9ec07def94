import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import shuffled


def forward_split(orders: Table, test_days: int, gap_days: int) -> tuple[Table, Table]:
    """Return (in_train, in_test): for each row, whether it is a training row or a test row."""
    dates = orders["time"].dt.normalize()
    days_before_end = (dates.max() - dates).dt.days
    return days_before_end >= test_days + gap_days, days_before_end < test_days


exercise = Exercise(
    forward_split,
    title="Split by date, with a gap",
    statement="""
        `TimeSeriesSplit` counts rows. Real tables have many rows on some days and none on others,
        so here you split by the calendar.

        `orders` is a DataFrame whose column `time` holds timestamps, in any order. Return
        `(in_train, in_test)`. Each has one True or False for each row, in the order of the rows.

        - The test period is the last `test_days` calendar days. It ends with the date of the
          latest order. Each day runs from midnight to midnight, and a day with no orders counts.
        - The `gap_days` calendar days before the test period are in neither set. `gap_days` may
          be 0.
        - All earlier rows are training rows.

        For example, the latest order is on 10 May, `test_days` is 2 and `gap_days` is 1. Then 9 and
        10 May are for testing, 8 May is left out, and training ends with 7 May.
    """,
    results=[Result("in_train", floor=1), Result("in_test", floor=1)],
    hints=[
        "For each row, work out how many calendar days it lies before the last date.",
        """Remove the time of day first: `.dt.normalize()` sets it to midnight. The difference of
        two dates has `.dt.days`.""",
        """Subtract each row's date from the latest date. The last date gives 0. Test rows have the
        smallest differences, the gap comes next, and the rest are training rows.""",
    ],
    reasoning="""
        Working with dates, and not with timestamps or positions, keeps each day in one piece and
        needs no sorting. The gap copies real use, where the newest targets are not known yet.
    """,
)


def _orders(rng: Rng, days: list[int], hours: Array | int = 0) -> Table:
    start = pd.Timestamp("2024-05-01") + pd.Timedelta(days=int(rng.integers(0, 300)))
    return pd.DataFrame({"time": start + pd.to_timedelta(24 * np.array(days) + hours, unit="h")})


@exercise.part("one order on each day")
def daily(rng: Rng) -> Cases:
    # Under 8 rows, or the check would shuffle one, and row order belongs to a later part.
    yield case(_orders(rng, list(range(5))), 2, 1)
    yield case(_orders(rng, list(range(6))), 1, 0)
    yield case(_orders(rng, list(range(7))), 3, int(rng.integers(2, 4)))


@exercise.part("rows in any order, and days with several orders or none")
def uneven(rng: Rng) -> Cases:
    yield case(_orders(rng, [6, 0, 6, 3, 2, 4]), 2, 1, note="one day in the test period is empty")
    yield case(shuffled(rng, _orders(rng, [0, 1, 1, 30, 33, 34, 34, 36, 37, 37, 40, 40])), 4, 3)


@exercise.part("times of day")
def times_of_day(rng: Rng) -> Cases:
    days = [0, 0, 1, 1, 2, 2, 3]
    hours = np.array([3, 22, 2, 23, 1, 21, rng.integers(8, 16)])
    yield case(_orders(rng, days, hours), 1, 1)
    yield case(shuffled(rng, _orders(rng, days, hours)), 2, 0)


def _split(age: Table, test_days: int, gap_days: int) -> tuple[Table, Table]:
    return age >= test_days + gap_days, age < test_days


@exercise.right
def with_cut_off_times(orders: Table, test_days: int, gap_days: int) -> tuple[Table, Table]:
    test_start = orders["time"].max().floor("D") - pd.Timedelta(days=test_days - 1)
    return orders["time"] < test_start - pd.Timedelta(days=gap_days), orders["time"] >= test_start


@exercise.right
def with_day_numbers(orders: Table, test_days: int, gap_days: int) -> tuple[Array, Array]:
    numbers = np.array([time.toordinal() for time in orders["time"]])
    return _split(numbers.max() - numbers, test_days, gap_days)


SECTION = "Test on later rows"


@exercise.mistake(
    "Your test period is one day too long. The last date is already one of the `test_days`.",
    section=SECTION,
)
def one_day_too_many(orders: Table, test_days: int, gap_days: int) -> tuple[Table, Table]:
    return forward_split(orders, test_days + 1, gap_days)


@exercise.mistake(
    "You leave no gap. The `gap_days` before the test period belong to neither set.",
    section=SECTION,
)
def no_gap(orders: Table, test_days: int, gap_days: int) -> tuple[Table, Table]:
    return forward_split(orders, test_days, 0)


@exercise.mistake("Your gap is one day too long, so training loses a day.", section=SECTION)
def gap_too_long(orders: Table, test_days: int, gap_days: int) -> tuple[Table, Table]:
    return forward_split(orders, test_days, gap_days + 1)


@exercise.mistake(
    "You count rows, and not days. The rows can be in any order, and a day can have several.",
    section=SECTION,
)
def rows_for_days(orders: Table, test_days: int, gap_days: int) -> tuple[Table, Table]:
    return _split(np.arange(len(orders))[::-1], test_days, gap_days)


@exercise.mistake(
    "You count only the dates that have orders. A day with no orders is a calendar day too.",
    section=SECTION,
)
def empty_days_skipped(orders: Table, test_days: int, gap_days: int) -> tuple[Table, Table]:
    rank = orders["time"].dt.normalize().rank(method="dense", ascending=False)
    return _split(rank - 1, test_days, gap_days)


@exercise.mistake(
    """You count periods of 24 hours back from the latest order, which cuts days in two. Remove the
    time of day first.""",
    section=SECTION,
)
def days_cut_in_two(orders: Table, test_days: int, gap_days: int) -> tuple[Table, Table]:
    return _split((orders["time"].max() - orders["time"]).dt.days, test_days, gap_days)


@exercise.mistake(
    "Your results are in order of time. Return them in the order of the rows of `orders`.",
    section=SECTION,
)
def left_sorted(orders: Table, test_days: int, gap_days: int) -> tuple[Table, Table]:
    return forward_split(orders.sort_values("time"), test_days, gap_days)
