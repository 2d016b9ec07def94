"""Check the deadline options as they were typed, and add them to the record."""

from collections.abc import Callable

from autograder.core.folder import CourseError
from autograder.teaching.record.facts import Setting, SettingName
from autograder.teaching.roster.late_rules import LateRule
from autograder.teaching.roster.times import computers_zone, parse_duration, parse_time, parse_zone
from autograder.teaching.scores.policy import policy_for
from autograder.teaching.term.access import Term


def _group_size(text: str) -> int:
    if not (text.isdecimal() and int(text)):
        raise ValueError(f'"{text}" is not a number of students.')
    return int(text)


PARSERS: dict[SettingName, Callable[[str], object]] = {
    SettingName.TIMEZONE: parse_zone,
    SettingName.DUE: parse_time,
    SettingName.LATE_POLICY: LateRule.parse,
    SettingName.GROUP_SIZE: _group_size,
}


def set_option(term: Term, assignment: str, option: SettingName, typed: str) -> None:
    """An empty `assignment` is the whole course. The value "none" clears the option."""
    setting = Setting(assignment=assignment, option=option, value=_value(typed))
    if setting.value:
        try:
            PARSERS[option](setting.value)
        except ValueError as error:
            raise CourseError(f"--{option.replace('_', '-')}: {error}") from None
        if option == SettingName.DUE:
            setting.zone = computers_zone(parse_time(setting.value))
    _add(term, setting)


def set_extension(term: Term, assignment: str, typed: str) -> None:
    who, _, until = (part.strip() for part in typed.rpartition("="))
    setting = Setting(
        assignment=assignment, option=SettingName.EXTENSION, who=who, value=_value(until)
    )
    if setting.value and not who:
        raise CourseError(f'--extension: write STUDENT=2d or STUDENT=TIME, not "{typed}".')
    if setting.value and parse_duration(until) is None:
        if not assignment:
            raise CourseError(f"--extension: for the whole course, give a length, as in {who}=2d.")
        try:
            setting.zone = computers_zone(parse_time(until))
        except ValueError as error:
            raise CourseError(f"--extension for {who}: {error} Or give a length: 2d.") from None
    elif (
        setting.value and assignment and not policy_for(term.record, term.the_class, assignment).due
    ):
        raise CourseError(f'--extension: "{typed}" counts from the deadline, so give --due.')
    if who and len(students := term.the_class.find(who)) == 1:
        setting.student = students[0].key_called(who)
    _add(term, setting)


def _value(typed: str) -> str:
    return "" if typed.strip().lower() == "none" else typed.strip()


def _add(term: Term, setting: Setting) -> None:
    """The same words again change nothing, even on a computer in another zone."""
    earlier = [s for s in term.record.of(Setting, setting.assignment) if s.option == setting.option]
    repeats = earlier and (earlier[-1].value, earlier[-1].who) == (setting.value, setting.who)
    zones = [s for s in term.record.of(Setting) if s.option == SettingName.TIMEZONE]
    if not repeats or (zones and zones[-1].serial > earlier[-1].serial):
        term.record.add(setting)
