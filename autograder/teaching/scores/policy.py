"""The deadline, the late policy and the extensions that are in force for one assignment."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta, tzinfo

from autograder.teaching.record.facts import Facts, Setting, SettingName
from autograder.teaching.roster.times import (
    in_zone,
    parse_duration,
    parse_time,
    parse_zone,
    spelt_out,
)
from autograder.teaching.scores.students import Class, Student

LARGEST_GROUP = 4  # a larger one is more likely a tutorial group, so the instructor must confirm it
Extension = datetime | timedelta  # a deadline of one's own, or how much later than the class's


@dataclass
class Policy:
    due: datetime | None = None
    late_policy: str | None = None  # None if none was ever given, and empty if it was cleared
    timezone: str = ""
    extensions: dict[Student, Extension] = field(default_factory=dict)
    group_size: int | None = None  # as the instructor confirmed it
    remarks: list[str] = field(default_factory=list)

    def zone(self, computers: str = "") -> tzinfo:
        """Of a time that names none. `computers` is the zone of the computer that recorded it."""
        if self.timezone:
            return parse_zone(self.timezone)
        return (self.due and self.due.tzinfo) or (parse_zone(computers) if computers else UTC)

    def due_for(self, student: Student) -> datetime | None:
        until = self.extensions.get(student, timedelta())
        return until if isinstance(until, datetime) else self.due and self.due + until

    def lines(self) -> list[str]:
        """The settings as they were understood."""
        lines = [f"Due: {spelt_out(self.due)}."] if self.due else []
        for student, until in self.extensions.items():
            due, length = self.due_for(student), str(until).removesuffix(", 0:00:00")
            lines.append(f"Extension for {student}: {spelt_out(due) if due else length}.")
        if self.late_policy:
            lines.append(f"Late policy: {self.late_policy}.")
        if self.timezone and not self.due:
            lines.append(f"Time zone: {self.timezone}.")
        return lines + self.remarks


def policy_for(facts: Facts, the_class: Class, assignment: str) -> Policy:
    """The assignment's own settings, and the course's where it has none."""
    shared = [setting for setting in facts.of(Setting) if not setting.assignment]
    own = [s for s in facts.of(Setting) if assignment and s.assignment == assignment]

    def value(option: SettingName) -> str | None:
        given = [last.value for each in (own, shared) if (last := _last(each, option))]
        return next(filter(None, given), "") if given else None

    policy = Policy(None, value(SettingName.LATE_POLICY), value(SettingName.TIMEZONE) or "")
    if size := value(SettingName.GROUP_SIZE):
        policy.group_size = int(size)
    if (due := _last(own, SettingName.DUE)) and due.value:
        moment, own_zone = parse_time(due.value), _last(own, SettingName.TIMEZONE)
        if not (own_zone and own_zone.value):
            policy.timezone = _course_zone_when(due, shared)
        policy.due = in_zone(moment, policy.zone(due.zone))
    for settings in (shared, own):
        policy.extensions |= _extensions(settings, the_class, policy)
    return policy


def _last(settings: list[Setting], option: SettingName) -> Setting | None:
    return next((setting for setting in reversed(settings) if setting.option == option), None)


def _course_zone_when(due: Setting, shared: list[Setting]) -> str:
    """A deadline keeps its zone. But the first zone that is given replaces the computer's."""
    zones = [setting for setting in shared if setting.option == SettingName.TIMEZONE]
    before = [zone.value for zone in zones if zone.serial < due.serial][-1:]
    after = [zone.value for zone in zones if zone.serial > due.serial]
    return next(filter(None, before + after), "")


def _extensions(
    settings: list[Setting], the_class: Class, policy: Policy
) -> dict[Student, Extension]:
    granted: dict[Student | str, Setting] = {}
    for setting in (s for s in settings if s.option == SettingName.EXTENSION):
        if not setting.who:
            granted.clear()
            continue
        students = extended_students(setting, the_class)
        granted[students[0] if len(students) == 1 else setting.who.casefold()] = setting
    extensions: dict[Student, Extension] = {}
    for student, setting in granted.items():
        if not setting.value:
            continue
        if isinstance(student, Student):
            length, zone = parse_duration(setting.value), policy.zone(setting.zone)
            extensions[student] = (
                in_zone(parse_time(setting.value), zone) if length is None else length
            )
        elif rivals := " and ".join(each.id for each in the_class.find(setting.who)):
            policy.remarks.append(f'The extension for "{setting.who}" fits {rivals}. Give the id.')
        else:
            policy.remarks.append(f'The extension for "{setting.who}" fits no student so far.')
    return extensions


def extended_students(extension: Setting, the_class: Class) -> list[Student]:
    """An extension may be given before its student is known, so the name is looked up late."""
    known = the_class.by_key.get(extension.student)
    return [known] if known else the_class.find(extension.who)
