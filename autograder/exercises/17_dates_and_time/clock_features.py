from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import shuffled


def clock_features(orders: Table, zone: str) -> Array:
    """Return three columns: the sine and cosine of the local time of day, and a weekend flag."""
    local = pd.to_datetime(orders["time"], utc=True).dt.tz_convert(zone)
    angle = 2 * np.pi * (local.dt.hour + local.dt.minute / 60) / 24
    return np.column_stack([np.sin(angle), np.cos(angle), local.dt.day_of_week >= 5])


exercise = Exercise(
    clock_features,
    title="Features from the local clock",
    statement="""
        `orders` is a DataFrame. Its column `time` holds times **in UTC**, as text such as
        `"2024-03-09 23:30"`. `zone` is the name of the shop's time zone, such as `"Asia/Tokyo"`.

        Return an array with one row for each order, and three columns. All three use the shop's
        **local** time:

        1. the sine of $2\\pi h / 24$, where $h$ is the time of day in hours, so 06:30 is 6.5;
        2. the cosine of the same angle;
        3. 1 on a Saturday or a Sunday, and 0 on other days.

        For example, 21:00 UTC on a Friday is 06:00 on Saturday in Tokyo, so its row is 1, 0, 1.
        Some zones change their clocks in summer.
    """,
    results=[Result("features", floor=1)],
    hints=[
        "First turn the text into local times. Take the hour and the weekday only after that.",
        """`pd.to_datetime` has an option that marks the times as UTC. Then `.dt.tz_convert` changes
        the zone. pandas numbers the weekdays from 0 for Monday.""",
        """Parse the text as UTC and convert it to the zone. Add the minutes to the hour as a
        fraction, and turn that into an angle. Put its sine, its cosine and the weekend test side
        by side.""",
    ],
    reasoning="""
        The conversion can change the day as well as the hour, and the zone's rules include summer
        time. Dividing by 24 puts 23:59 next to 00:00 on the circle, and not on top of it.
    """,
)


def _orders(rng: Rng, start: str, hours: Array) -> Table:
    times = pd.Timestamp(start) + pd.to_timedelta(hours, unit="h")
    return shuffled(rng, {"time": times.round("min").strftime("%Y-%m-%d %H:%M")})


def _week(rng: Rng) -> Array:
    """A whole hour on each of seven days."""
    return 24 * np.arange(7) + rng.integers(1, 23, 7)


@exercise.part("whole hours, in UTC")
def whole_hours(rng: Rng) -> Cases:
    yield case(_orders(rng, "2024-03-08", np.array([6, 24 + rng.integers(13, 23)])), "UTC")
    yield case(_orders(rng, "2023-10-02", _week(rng)), "UTC")


@exercise.part("minutes")
def minutes(rng: Rng) -> Cases:
    yield case(_orders(rng, "2024-03-08", np.array([rng.integers(1, 23) + 0.5])), "UTC")
    yield case(_orders(rng, "2024-05-13", _week(rng) + rng.uniform(0.1, 0.9, 7)), "UTC")


@exercise.part("other time zones", points=2)
def other_zones(rng: Rng) -> Cases:
    friday_evening = _orders(rng, "2024-03-08", np.array([rng.integers(16, 24)]))
    yield case(friday_evening, "Asia/Tokyo", note="it is already Saturday in Tokyo")
    yield case(_orders(rng, "2024-01-15", _week(rng)), "Asia/Kolkata")
    both_seasons = _orders(rng, "2024-01-15", rng.integers(0, 4) + 24 * np.array([0, 182]))
    yield case(both_seasons, "America/New_York", note="one time is in winter and one in summer")


def _local(orders: Table, zone: str) -> Table:
    return pd.to_datetime(orders["time"]).dt.tz_localize("UTC").dt.tz_convert(zone)


def _features(times: Table, period: float = 24, weekend: tuple[int, ...] = (5, 6)) -> Array:
    angle = 2 * np.pi * (60 * times.dt.hour + times.dt.minute) / (60 * period)
    return np.column_stack([np.sin(angle), np.cos(angle), times.dt.day_of_week.isin(weekend)])


@exercise.right
def localised_first(orders: Table, zone: str) -> Array:
    return _features(_local(orders, zone))


@exercise.right
def with_the_standard_library(orders: Table, zone: str) -> list[list[float]]:
    rows = []
    for text in orders["time"]:
        local = datetime.fromisoformat(text + "+00:00").astimezone(ZoneInfo(zone))
        angle = np.radians(15 * local.hour + local.minute / 4)
        rows.append([np.sin(angle), np.cos(angle), int(local.isoweekday() > 5)])
    return rows


CALENDAR, CYCLIC = "Calendar features", "Cyclic features"


@exercise.mistake(
    "You divide by 23, so 23:00 and 00:00 become the same point. A day has 24 hours.",
    section=CYCLIC,
)
def divided_by_23(orders: Table, zone: str) -> Array:
    return _features(_local(orders, zone), period=23)


@exercise.mistake(
    "Your angle does not go round the circle once in a day. A full circle is 2π.", section=CYCLIC
)
def not_a_full_circle(orders: Table, zone: str) -> Array:
    return _features(_local(orders, zone), period=48 * np.pi)


@exercise.variant(of=not_a_full_circle)
def half_a_circle(orders: Table, zone: str) -> Array:
    return _features(_local(orders, zone), period=48)


@exercise.mistake(
    "Your weekend is only Sunday. pandas numbers Monday as 0, so Saturday is 5 and Sunday is 6.",
    section=CALENDAR,
)
def only_sunday(orders: Table, zone: str) -> Array:
    return _features(_local(orders, zone), weekend=(6, 7))


@exercise.mistake("You use only the hour. Add the minutes as a fraction of it.", section=CYCLIC)
def minutes_ignored(orders: Table, zone: str) -> Array:
    return _features(_local(orders, zone).dt.tz_localize(None).dt.floor("h"))


@exercise.mistake(
    """Your features follow the clock in UTC. Mark the times as UTC, and then convert them to the
    zone. `tz_localize(zone)` only attaches a zone, and does not change the clock time.""",
    section=CYCLIC,
)
def not_converted(orders: Table, zone: str) -> Array:
    return _features(_local(orders, "UTC"))


@exercise.mistake(
    "Your weekend flag uses the day in UTC. The local time can be on another day.", section=CYCLIC
)
def weekend_in_utc(orders: Table, zone: str) -> Array:
    return np.c_[localised_first(orders, zone)[:, :2], not_converted(orders, zone)[:, 2]]
