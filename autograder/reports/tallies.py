"""What a class got wrong, counted."""

import math
import statistics
from collections import defaultdict
from dataclasses import dataclass, field

from autograder.core.scorecard.records import StudentRecord

MOST_BARS = 10


@dataclass
class ExerciseTally:
    name: str
    title: str
    passed: int = 0
    failed: int = 0
    blank: int = 0

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.blank


@dataclass
class MistakeTally:
    exercise: str
    messages: tuple[str, ...]  # more than one where the outputs cannot tell the mistakes apart
    students: list[StudentRecord] = field(default_factory=list)
    example: str = ""


@dataclass
class Bar:
    low: float
    high: float
    count: int


def graded(records: list[StudentRecord]) -> list[StudentRecord]:
    return [record for record in records if record.auto_score is not None]


def checked(records: list[StudentRecord]) -> list[StudentRecord]:
    """Without those that only a person could score."""
    return [record for record in graded(records) if record.status != "unreadable"]


def tally_exercises(records: list[StudentRecord]) -> list[ExerciseTally]:
    tallies: dict[str, ExerciseTally] = {}
    for exercise in (exercise for record in checked(records) for exercise in record.exercises):
        tally = tallies.setdefault(exercise.name, ExerciseTally(exercise.name, exercise.title))
        if not exercise.failed_parts:
            tally.passed += 1
        elif exercise.is_blank:
            tally.blank += 1
        else:
            tally.failed += 1
    return list(tallies.values())


def tally_mistakes(records: list[StudentRecord]) -> tuple[list[MistakeTally], list[MistakeTally]]:
    """The named mistakes and the other faults, commonest first.

    A student counts once for each exercise, by the first part that they failed.
    """
    groups: dict[tuple[bool, str, tuple[str, ...]], list[tuple[StudentRecord, str]]]
    groups = defaultdict(list)
    for record in checked(records):
        for exercise in record.exercises:
            if exercise.failed_parts and not exercise.is_blank:
                part = exercise.failed_parts[0]
                symptom = (part.symptom or "a test failed").replace("_", " ")
                messages = tuple(part.mistakes.values()) or (symptom,)
                groups[bool(part.mistakes), exercise.name, messages].append((record, exercise.code))
    named: list[MistakeTally] = []
    others: list[MistakeTally] = []
    for (is_named, name, messages), found in sorted(groups.items(), key=lambda g: -len(g[1])):
        shortest = min((code for _, code in found), key=len)
        tally = MistakeTally(name, messages, [record for record, _ in found], shortest)
        (named if is_named else others).append(tally)
    return named, others


@dataclass
class Distribution:
    label: str
    maximum: float
    median: float
    bars: list[Bar]


def distribution(records: list[StudentRecord]) -> Distribution | None:
    """Of final scores once all are known; until then, of the autograded points."""
    known = [record for record in graded(records) if not record.is_excused]
    if not known:
        return None
    if all(record.score is not None for record in known):
        label, maximum, scores = "Final score", known[0].max_score, [r.score or 0 for r in known]
    else:
        label, scores = "Autograded points", [record.auto_score or 0 for record in known]
        maximum = sum(exercise.max_score for exercise in known[0].exercises)
    step = max(1, math.ceil(maximum / MOST_BARS))
    lows = range(0, max(math.ceil(maximum), 1), step)
    bars = [Bar(low, min(low + step, maximum), 0) for low in lows]
    for score in scores:
        bars[max(0, min(int(score // step), len(bars) - 1))].count += 1
    return Distribution(label, maximum, statistics.median(scores), bars)


def reasons_to_look(record: StudentRecord) -> list[str]:
    """Why a person should open this submission. Waiting for a mark is counted elsewhere."""
    reasons = list(record.attention)
    if not reasons and record.status in ("repaired", "unreadable"):
        reasons = record.notes or [record.status]
    return reasons
