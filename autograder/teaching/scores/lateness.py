"""What lateness costs an attempt: an exact penalty, or only its least and its most."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta

from autograder.teaching.record.facts import Attempt, Facts, StoredPenalty, Time
from autograder.teaching.roster.late_rules import LateRule
from autograder.teaching.roster.times import in_zone, parse_timestamp
from autograder.teaching.scores.policy import Policy
from autograder.teaching.scores.students import Student

ON_TIME, JUST_LATE, NEVER_CAME = timedelta(), timedelta(seconds=1), timedelta(weeks=10_000)


@dataclass
class Penalty:
    least: float = 0
    most: float = 0
    notes: list[str] = field(default_factory=list)  # the student reads these
    attention: list[str] = field(default_factory=list)


def listed_times(facts: Facts, assignment: str) -> list[Time]:
    """Those given since the last `--times none`."""
    times = facts.of(Time, assignment)
    cleared = max((time.serial for time in times if not time.student), default=0)
    return [time for time in times if time.serial > cleared]


class Lateness:
    def __init__(self, facts: Facts, assignment: str, policy: Policy, max_score: float) -> None:
        self.policy, self.max_score = policy, max_score
        self.rule = LateRule.parse(policy.late_policy) if policy.late_policy else None
        self.listed = {time.attempt: time.time for time in listed_times(facts, assignment)}
        stored = facts.of(StoredPenalty, assignment)
        self.stored = {(each.student, each.files): each.points for each in stored}

    def time_of(self, attempt: Attempt) -> tuple[datetime | None, str]:
        """The time, if it is known, and any doubt about it."""
        policy = self.policy
        if written := self.listed.get(attempt.origin) or attempt.time:
            return in_zone(datetime.fromisoformat(written), policy.zone(attempt.zone)), ""
        if attempt.stamp is None:
            return None, ""
        try:
            time = parse_timestamp(attempt.stamp)
        except ValueError as cause:
            return None, f"timestamp.txt holds no readable time, so it was not used. {cause}"
        if time.tzinfo:
            return time, ""
        time = time.replace(tzinfo=policy.zone() if policy.timezone else UTC)
        could_matter = policy.due and (policy.due.utcoffset() or time.utcoffset())
        zone = policy.timezone or "UTC, as nbgrader reads it"
        return time, f"timestamp.txt names no zone, and was read as {zone}." if could_matter else ""

    def due_for(self, members: Sequence[Student]) -> datetime | None:
        """An extension for one member is the whole group's."""
        return max(filter(None, map(self.policy.due_for, members)), default=None)

    def penalty(
        self, attempt: Attempt, earlier: Sequence[Attempt], members: Sequence[Student]
    ) -> Penalty:
        """`members` share the attempt. It came after the `earlier` ones."""
        penalty = Penalty()
        soonest, latest = self._delay(attempt, earlier, members, penalty)
        stored = self.stored.get((attempt.student, attempt.files))
        if self.rule:
            penalty.least = self.rule.penalty(soonest, self.max_score)
            penalty.most = self.rule.penalty(latest, self.max_score)
        elif stored and self.policy.late_policy is None:
            penalty.least = penalty.most = stored
            penalty.attention.append(
                f"The late penalty of {stored:g} that nbgrader stored is kept. To replace it, give "
                "--late-policy."
            )
        elif soonest > ON_TIME:
            penalty.attention.append("Late, and nothing is taken off: there is no --late-policy.")
        return penalty

    def _delay(
        self,
        attempt: Attempt,
        earlier: Sequence[Attempt],
        members: Sequence[Student],
        penalty: Penalty,
    ) -> tuple[timedelta, timedelta]:
        """The shortest and the longest time after the deadline that fits what is known."""
        due, (time, doubt) = self.due_for(members), self.time_of(attempt)
        if doubt:
            penalty.notes.append(doubt)
            penalty.attention.append(doubt)
        if time and due:
            if (delay := _between(due, time)) > ON_TIME:
                zone = self.policy.zone()
                at, by = (f"{t.astimezone(zone):%Y-%m-%d %H:%M:%S %z}" for t in (time, due))
                penalty.notes.append(f"Handed in at {at}, after the deadline of {by}.")
            return delay, delay

        times = [self.time_of(other)[0] for other in earlier if other.files != attempt.files]
        delays = [_between(due, time) for time in times if time and due]
        if (known := max(delays, default=ON_TIME)) > ON_TIME:
            penalty.notes.append("An earlier attempt was late, so this one is late too.")
            return known, NEVER_CAME
        if attempt.is_late:
            penalty.notes.append("The LMS marked this submission as late.")
            has_extension = any(member in self.policy.extensions for member in members)
            return ON_TIME if has_extension else JUST_LATE, NEVER_CAME
        # As in nbgrader, a folder that was made by hand with no timestamp.txt is not late.
        is_unstamped = not attempt.system and attempt.stamp is None
        if is_unstamped and due and self.rule and not attempt.is_sample:
            penalty.attention.append("The folder has no timestamp.txt, so it counts as on time.")
        if due is None or attempt.is_late is False or is_unstamped:
            return ON_TIME, ON_TIME
        return ON_TIME, NEVER_CAME


def _between(start: datetime, end: datetime) -> timedelta:
    """In UTC, since within one zone Python ignores the change to summer time."""
    return end.astimezone(UTC) - start.astimezone(UTC)
