"""A late policy as the instructor types it, and what it takes off."""

import math
import re
from dataclasses import dataclass
from datetime import timedelta

from autograder.teaching.roster.times import parse_duration

AMOUNT = r"(\d+(?:\.\d+)?\s*(?:%|points?|pts?)?)"
PERIODS = {"hour": timedelta(hours=1), "day": timedelta(days=1), "week": timedelta(weeks=1)}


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

    def penalty(self, late: timedelta, max_score: float) -> float:
        if late <= self.grace:
            return 0.0
        cost, most = (
            float(re.sub(r"[^\d.]", "", amount)) * (max_score / 100 if "%" in amount else 1)
            for amount in (self.cost, self.most)
        )
        periods = math.ceil(late / self.period) if self.period else 1
        return round(float(min(periods * cost, most, max_score)), 6)
