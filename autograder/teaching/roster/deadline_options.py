"""Check and store the deadline options, as typed, for one assignment or for the whole course."""

from collections.abc import Sequence
from datetime import datetime, tzinfo

from autograder.core.folder import Course, CourseError, read_state, write_atomically, write_state
from autograder.teaching.roster.deadlines import LateRule, load_policy
from autograder.teaching.roster.people import assignments_handed_in, read_receipts
from autograder.teaching.roster.times import (
    in_zone,
    nbgrader_timestamp,
    parse_duration,
    parse_time,
    parse_zone,
)


def update_policy(
    course: Course,
    assignment: str,
    due: str | None = None,
    late_policy: str | None = None,
    extensions: Sequence[str] | None = None,
    timezone: str | None = None,
) -> None:
    """An empty `assignment` is the whole course. None changes nothing, and "none" clears."""
    if (due, late_policy, timezone) == (None, None, None) and not extensions:
        return
    path = course.grades(assignment) / "policy.json"
    stored = read_state(path)
    affected = [assignment] if assignment else assignments_handed_in(course)
    before = {name: load_policy(course, name) for name in affected}
    for key, value, parse in (
        ("due", due, parse_time),
        ("late_policy", late_policy, LateRule.parse),
        ("timezone", timezone, parse_zone),
    ):
        if value is not None and _clears(value):
            stored.pop(key, None)
        elif value is not None:
            try:
                parse(value.strip())
            except ValueError as error:
                raise CourseError(f"--{key.replace('_', '-')}: {error}") from None
            stored[key] = value.strip()
    for extension in extensions or ():
        stored["extensions"] = _extended(stored, extension, is_standing=not assignment)
    write_state(path, stored)
    for name, old in before.items():
        _restamp(course, name, old.zone, load_policy(course, name).zone)
        if late_policy is not None and _clears(late_policy) and (assignment or old.late_policy):
            # Unlike no policy at all, a cleared one takes the stored penalties away.
            own = course.grades(name) / "policy.json"
            write_state(own, {"late_policy": ""} | read_state(own))


def _clears(value: str) -> bool:
    return value.strip().lower() in ("", "none")


def _extended(stored: dict, extension: str, is_standing: bool) -> list[list[str]]:
    """The stored [student, until] pairs after one --extension; a later pair wins."""
    if _clears(extension):
        return []
    who, _, until = (part.strip() for part in extension.rpartition("="))
    if not who:
        raise CourseError(f'--extension: write STUDENT=2d or STUDENT=TIME, not "{extension}".')
    others = [pair for pair in stored.get("extensions", ()) if pair[0].casefold() != who.casefold()]
    if _clears(until):
        return others
    if parse_duration(until) is None:
        if is_standing:
            raise CourseError(f"--extension: for the whole course, give a length, as in {who}=2d.")
        try:
            parse_time(until)
        except ValueError as error:
            raise CourseError(f"--extension for {who}: {error} Or give a length: 2d.") from None
    elif "due" not in stored and not is_standing:
        raise CourseError(f'--extension: "{extension}" counts from the deadline, so give --due.')
    return [*others, [who, until]]


def _restamp(course: Course, assignment: str, old: tzinfo, new: tzinfo) -> None:
    """Times that came with no zone follow a change of zone, unless someone has edited them."""
    for student, receipt in read_receipts(course, assignment).items():
        path = course.submission(assignment, student) / "timestamp.txt"
        if receipt.time:
            moment = datetime.fromisoformat(receipt.time)
            was, now = (nbgrader_timestamp(in_zone(moment, zone)) for zone in (old, new))
            if was != now and path.is_file() and path.read_bytes() == was:
                write_atomically(path, now)
