"""Dates, zones and lengths of time as people type them. Each raises ValueError with the cause."""

import re
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo

from dateutil import tz

OFFSET = r"(?:UTC|GMT)?\s*([+-])\s?(\d\d?)(?::?([0-5]\d))?"
REGION = r"[A-Za-z]{3,}(?:/[A-Za-z][\w+-]*)+"
CLOCK = re.compile(
    r"(?:(?<=\d)T|(?<![\w:.+/]))(?P<hour>\d\d?)(?=:\d\d|\s*[ap]\.?m\b)"
    r"(?::(?P<minute>\d\d)(?::(?P<second>\d\d)(?:\.(?P<fraction>\d+))?)?)?"
    r"(?:\s*(?P<half>[ap])\.?m\b\.?)?"
    rf"(?:[\s(]*(?P<zone>{OFFSET}(?![\d:])|(?:UTC|GMT|Z)\b)\)?)?",
    re.I,
)
USUAL_STAMP = re.compile(r"20\d\d-\d\d-\d\d \d\d:\d\d:\d\d(\.\d{6})? UTC", re.ASCII)
WEEKDAY = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)(?:s|r|rs|[a-z]*day)?\b", re.I)
DATES = ("%Y %m %d", "%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%Y %b %d", "%Y %B %d")
DAY_OR_MONTH_FIRST = ("%d %m %Y", "%m %d %Y")
END_OF_DAY = time(23, 59, 59)
UNITS = {"w": "weeks", "d": "days", "h": "hours", "m": "minutes"}
DURATION = r"(\d{1,4}(?:\.\d+)?)\s*(w(?:eeks?)?|d(?:ays?)?|h(?:ours?|rs?)?|m(?:in(?:ute)?s?)?)"


def parse_zone(text: str) -> tzinfo:
    """GMT-5 is five hours behind Greenwich, as people mean it, and not ahead as in POSIX."""
    if text.upper() in ("UTC", "GMT", "Z"):
        return UTC
    if (offset := re.fullmatch(OFFSET, text, re.I)) and int(offset[2]) <= 14:
        sign, hours, minutes = offset.groups("0")
        return timezone(timedelta(hours=int(sign + hours), minutes=int(sign + minutes)))
    if re.fullmatch(REGION, text) and (zone := tz.gettz(text) or tz.gettz(text.title())):
        return zone
    raise ValueError(f'"{text}" does not name one time zone. Write Europe/Berlin, +0100 or UTC.')


def parse_time(
    text: str, needs_clock: bool = False, orders: Sequence[str] = DAY_OR_MONTH_FIRST
) -> datetime:
    """A date, a time of day and a zone, with nothing left over. Naive if it names no zone.

    A date alone means the end of that day.
    """
    rest = " ".join(text.replace("\N{MINUS SIGN}", "-").replace("\N{EN DASH}", "-").split())
    rest = re.sub(r"(?<=\d{8}T)(\d\d)(\d\d)(\d\d)", r"\1:\2:\3", rest)  # ISO 8601's basic form
    zones, time_of_day = [], END_OF_DAY
    if named := re.search(rf"\s\(?({REGION}|UTC|GMT)\)?$", rest, re.I):
        rest = rest[: named.start()]
        zones.append(named[1])
    if clock := CLOCK.search(rest):
        rest, time_of_day = f"{rest[: clock.start()]} {rest[clock.end() :]}", _clock(clock, text)
        zones += filter(None, [clock["zone"]])
    day = _date(rest, text, orders)
    if needs_clock and not clock:
        raise ValueError(f'"{text}" has no time of day. Write it as 2026-03-02 17:00.')
    if len(zones) > 1:
        raise ValueError(f'"{text}" names two zones.')
    return datetime.combine(day, time_of_day, parse_zone(zones[0]) if zones else None)


def date_orders(texts: Sequence[str]) -> Sequence[str]:
    """In one column of times, a 13 March settles whether the day or the month comes first."""

    def fits(order: str) -> bool:
        try:
            return all(parse_time(text, orders=[order]) for text in texts)
        except ValueError:
            return False

    return list(filter(fits, DAY_OR_MONTH_FIRST)) or DAY_OR_MONTH_FIRST


def _clock(found: re.Match[str], text: str) -> time:
    hour, minute, second = (int(found[part] or 0) for part in ("hour", "minute", "second"))
    half = (found["half"] or "").lower()
    if hour > 23 or max(minute, second) > 59 or (half, hour > 12) == ("a", True):
        raise ValueError(f'"{text}" is not a time of day. Write one from 00:00 to 23:59.')
    hour = hour % 12 + (12 if half == "p" else 0) if half else hour
    return time(hour, minute, second, int((found["fraction"] or "").ljust(6, "0")[:6]))


def _date(written: str, text: str, orders: Sequence[str]) -> date:
    bare = re.sub(
        r"(?i)(?<=\d)(st|nd|rd|th)\b|\b(at|of)\b|(?<=sep)t\b", "", WEEKDAY.sub("", written)
    )
    bare = re.sub(r"^\s*(\d{4})(\d\d)(\d\d)\b", r"\1 \2 \3", bare)
    parts = re.findall(r"\d+|[^\d\s/.,-]+", bare)
    days = []
    for form in (*DATES, *orders):
        with suppress(ValueError):
            days.append(datetime.strptime(" ".join(parts), form).date())
            if form in DATES:
                break
    if not days:
        if len(parts) > 3 and re.fullmatch("(?i)[a-z]{1,4}t|aoe", parts[-1]):
            raise ValueError(
                f'The zone in "{text}" is an abbreviation, and those differ between countries. '
                "Write Europe/Berlin, +0100 or UTC."
            )
        whole = "" if re.search(r"\d{4}", written) else "whole "
        raise ValueError(f'"{text}" is not a {whole}date. Write it as 2026-03-02 17:00.')
    day, other = days[0], days[-1]
    if day != other:
        raise ValueError(
            f'"{text}" is ambiguous: it could be {day.day} {day:%B} or {other.day} {other:%B}. '
            f"Write {day} or {other}."
        )
    if not 1971 <= day.year <= 2999:
        raise ValueError(f'The year in "{text}" cannot be right.')
    if (weekday := WEEKDAY.search(written)) and weekday[1].title() != f"{day:%a}":
        raise ValueError(f'"{text}" contradicts itself: {day} is a {day:%A}.')
    return day


def parse_duration(text: str) -> timedelta | None:
    """Such as "2d" or "1 day 12 hours"; None if the text is something else."""
    if not re.fullmatch(rf"\+?(?:\s*{DURATION})+", text.strip(), re.I):
        return None
    parts = re.findall(DURATION, text.lower())
    return sum((timedelta(**{UNITS[unit[0]]: float(n)}) for n, unit in parts), timedelta())


def in_zone(moment: datetime, zone: tzinfo) -> datetime:
    return moment if moment.tzinfo else moment.replace(tzinfo=zone)


def spelt_out(moment: datetime) -> str:
    """So that a wrong day, half of the day or sign of the zone catches the eye."""
    clock = f"{moment:%H:%M:%S}".removesuffix(":00")
    offset = re.sub(r"(\d\d)$", r":\1", f"{moment:%z}")
    utc = f"{moment.astimezone(UTC):%Y-%m-%d %H:%M} UTC"
    return f"{moment:%A} {moment.day} {moment:%B %Y} at {clock} {offset} ({utc})"


def nbgrader_timestamp(moment: datetime) -> str:
    """Always UTC: nbgrader takes the offset in "13:30:00 +0200" for 200 seconds."""
    return f"{moment.astimezone(UTC):%Y-%m-%d %H:%M:%S} UTC"


def computers_zone(moment: datetime) -> str:
    """This computer's offset at that time, to be recorded beside a time that names no zone."""
    return f"{moment.astimezone():%z}"


def parse_timestamp(text: str) -> datetime:
    """The time in a timestamp.txt."""
    if USUAL_STAMP.fullmatch(text):  # a term has thousands, and the general way is slow
        return datetime.fromisoformat(text.removesuffix(" UTC")).replace(tzinfo=UTC)
    # nbgrader's exchange may write an abbreviation such as EST, and reads it with gettz.
    clock, _, name = text.rpartition(" ")
    if re.fullmatch("[A-Z]{3,4}", name) and (zone := tz.gettz(name)):
        return in_zone(parse_time(clock, needs_clock=True), zone)
    return parse_time(text, needs_clock=True)
