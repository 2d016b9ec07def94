"""The due date, late policy and extensions in force for an assignment, and the penalty."""

import math
import re
import warnings
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta, tzinfo

from dateutil import parser, tz

from autograder.core.folder import Course, read_state
from autograder.teaching.roster.matches import Directory, Person
from autograder.teaching.roster.times import (
    END_OF_DAY,
    REGION,
    in_zone,
    parse_duration,
    parse_time,
    parse_zone,
    spelt_out,
)

AMOUNT = r"(\d+(?:\.\d+)?\s*(?:%|points?|pts?)?)"
PERIODS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}
Extension = datetime | timedelta  # a deadline of one's own, or how much later than the class's


@dataclass(frozen=True)
class LateRule:
    cost: str  # "10%" of the maximum, or "2" points
    period: timedelta | None  # None for a flat penalty
    most: str
    grace: timedelta

    @classmethod
    def parse(cls, text: str) -> "LateRule":
        found = re.fullmatch(
            rf"{AMOUNT}(?:\s*(?:/|per|an?)\s*(hour|day|week))?"
            rf"(?:[,\s]+max\s*{AMOUNT}|[,\s]+grace\s*([\w. ]+?))*",
            text.strip().lower(),
        )
        grace = parse_duration(found[4] or "0m") if found else None
        if not found or grace is None:
            raise ValueError(
                f'"{text}" is not a late policy. Write "10%/day", "0.5/hour", "20%" or '
                '"10%/day, max 50%, grace 15m".'
            )
        return cls(found[1], PERIODS.get(found[2]), found[3] or "100%", grace)

    def penalty(self, late: timedelta | None, max_score: float) -> float:
        """If it is not known how late the work is, only the first period is certain."""
        if late is not None and late <= self.grace:
            return 0.0
        cost, most = (
            float(re.sub(r"[^\d.]", "", amount)) * (max_score / 100 if "%" in amount else 1)
            for amount in (self.cost, self.most)
        )
        periods = math.ceil(late / self.period) if late and self.period else 1
        return round(float(min(periods * cost, most, max_score)), 6)


@dataclass(frozen=True)
class Policy:
    due: datetime | None = None
    late_policy: str | None = None  # None if none was ever set, and empty if it was cleared
    timezone: str = ""
    extensions: dict[str, Extension] = field(default_factory=dict)  # by the name that was typed
    remarks: tuple[str, ...] = ()  # for the instructor

    @property
    def zone(self) -> tzinfo:
        """The zone of the times that an LMS gives without one."""
        if self.timezone:
            return parse_zone(self.timezone)
        return (self.due and self.due.tzinfo) or tz.tzlocal()

    def due_for(self, student: str) -> datetime | None:
        until = self.extensions.get(student, timedelta())
        return until if isinstance(until, datetime) else self.due and self.due + until

    def for_class(self, people: Mapping[str, Person]) -> "Policy":
        """The same, with the extensions under student ids."""
        extensions, remarks = {}, list(self.remarks)
        directory = Directory(people)
        for who, until in self.extensions.items():
            students = directory.find(who)
            if len(students) > 1:
                remarks.append(
                    f'The extension for "{who}" fits {" and ".join(students)}: name one.'
                )
                continue
            if not students:
                remarks.append(f'The extension for "{who}" fits no student so far.')
            extensions[(students or [who])[0]] = until
        return replace(self, extensions=extensions, remarks=tuple(remarks))

    def lines(self, people: Mapping[str, Person]) -> list[str]:
        """The settings as they were understood."""
        lines = [f"Due: {spelt_out(self.due)}."] if self.due else []
        for student, until in self.extensions.items():
            due, name = self.due_for(student), people.get(student, Person()).name
            who = f"{name} ({student})" if name else student
            lines.append(f"Extension for {who}: {spelt_out(due) if due else _length(until)}.")
        if self.late_policy:
            lines.append(f"Late policy: {self.late_policy}.")
        if self.timezone and not self.due:
            lines.append(f"Time zone: {self.timezone}.")
        return lines + list(self.remarks)


def load_policy(course: Course, assignment: str) -> Policy:
    """The assignment's own settings, and the course's where it has none."""
    shared, own = (read_state(course.grades(name) / "policy.json") for name in ("", assignment))
    late_policy, remarks = own.get("late_policy"), list[str]()
    if "late_policy" in shared and not late_policy:
        late_policy = shared["late_policy"]
    timezone = own.get("timezone") or shared.get("timezone", "")
    due = _stored_time(own["due"], remarks) if "due" in own else None
    zone = Policy(due, timezone=timezone).zone
    extensions = dict[str, Extension]()
    for who, until in (*shared.get("extensions", ()), *own.get("extensions", ())):
        length = parse_duration(until)
        extensions.pop(who, None)  # the later of two for one student counts
        extensions[who] = in_zone(_stored_time(until, remarks), zone) if length is None else length
    return Policy(due and in_zone(due, zone), late_policy, timezone, extensions, tuple(remarks))


def _length(extension: Extension) -> str:
    return str(extension).removesuffix(", 0:00:00")


def _stored_time(text: str, remarks: list[str]) -> datetime:
    """The first release stored whatever dateutil could read."""
    try:
        return parse_time(text)
    except ValueError:
        remarks.append(f'Check how the stored time "{text}" was read, and give it again.')
    named = re.fullmatch(rf"(.+?)\s({REGION}|(?:UTC|GMT)\s*[+-][\d:]+)", text)
    with warnings.catch_warnings(action="ignore"):
        moment, other = (
            parser.parse(named[1] if named else text, default=datetime(2000, 1, 1, hour))
            for hour in (0, 1)
        )
    if moment != other:  # no time of day
        moment = datetime.combine(moment, END_OF_DAY, moment.tzinfo)
    return moment.replace(tzinfo=parse_zone(named[2])) if named else moment
