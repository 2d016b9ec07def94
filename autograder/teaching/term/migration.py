"""Turn what versions 1 and 2 stored into facts: JSON files in grades/, and two extra tables."""

import re
import warnings
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from dateutil import parser

from autograder.core.folder import Course, read_state, shown_path, write_atomically
from autograder.core.zips import zipped
from autograder.teaching.gradebook.tables import graded_assignments, read_due
from autograder.teaching.record.facts import (
    EARLIER_RELEASE,
    Account,
    Attempt,
    Roster,
    RosterRow,
    Setting,
    SettingName,
    Time,
)
from autograder.teaching.record.folders import (
    by_hand,
    files_digest,
    is_sample,
    read_stamp,
    replaced,
)
from autograder.teaching.record.store import Record, has_table
from autograder.teaching.roster.matches import PARTICIPANT, Person
from autograder.teaching.roster.times import (
    END_OF_DAY,
    REGION,
    computers_zone,
    in_zone,
    nbgrader_timestamp,
    parse_duration,
    parse_time,
    parse_zone,
)
from autograder.teaching.scores.policy import policy_for
from autograder.teaching.scores.students import Class
from autograder.teaching.term.migrated_grades import OLD_TABLES, migrate_grades

BACKUP = "backup-before-upgrade.zip"
WIDEST_OFFSET = timedelta(hours=14)
OF_COURSE = ("roster.json", "students.json", "policy.json")
OF_WEEK = ("policy.json", "download.json", "groups.json", "times.json", ".pages.json")


def migrate(course: Course, record: Record) -> list[str]:
    """In one transaction, after a backup. Returns what to tell the instructor."""
    grades, db = course.grades(), record.db
    files = [path for name in OF_COURSE for path in grades.glob(name)]
    files += [path for name in OF_WEEK for path in grades.glob(f"*/{name}")]
    has_tables = any(has_table(db, table) for table in OLD_TABLES)
    if not (files or has_tables):
        with record.transaction():
            return []
    kept = {
        p.relative_to(course.root).as_posix(): p.read_bytes() for p in [course.gradebook, *files]
    }
    write_atomically(grades / BACKUP, zipped(kept))
    weeks = {path.parent.name for path in files if path.parent != grades}
    remarks: list[str] = []
    with record.transaction():
        _people(course, record)
        for name in ["", *sorted({*weeks, *graded_assignments(db)})]:
            _settings(course, record, name, remarks)
            if name:
                _attempts(course, record, name)
                migrate_grades(course, record, name)
        for table in OLD_TABLES:
            db.execute(f"DROP TABLE IF EXISTS {table}")
    for path in files:
        path.unlink()
    return [
        "Upgraded gradebook.db: it now holds the roster, the deadlines and the times too. The old "
        f"files are in {shown_path(grades / BACKUP)}.",
        *remarks,
    ]


def _person(fields: dict[str, Any]) -> Person:
    ids = {PARTICIPANT if kind == "moodle" else kind: v for kind, v in fields["ids"].items()}
    names = {part: fields[part] for part in ("name", "first_name", "last_name", "group", "notes")}
    return Person(ids=ids, **names)


def _add_roster(record: Record, path: Path, roster: Roster) -> None:
    if path.exists():
        roster.source = EARLIER_RELEASE
        record.add(roster)
        for fields in read_state(path)["people"]:
            record.add(RosterRow(roster=roster.serial, person=_person(fields)))


def _people(course: Course, record: Record) -> None:
    for key, student in read_state(course.grades() / "students.json").get("ids", {}).items():
        record.add(Account(key=key, student=student, source=EARLIER_RELEASE))
    _add_roster(record, course.grades() / "roster.json", Roster())
    for path in sorted(course.grades().glob("*/groups.json")):
        _add_roster(record, path, Roster(assignment=path.parent.name, is_partial=True))


def _settings(course: Course, record: Record, name: str, remarks: list[str]) -> None:
    stored = read_state(course.grades(name) / "policy.json")

    def add(option: SettingName, value: str, **more: Any) -> None:
        record.add(
            Setting(assignment=name, option=option, value=value, source=EARLIER_RELEASE, **more)
        )

    for option in (SettingName.TIMEZONE, SettingName.LATE_POLICY):
        if option in stored:
            add(option, stored[option])
    instant = read_due(record.db, name)
    if "due" in stored:
        due = _time(stored["due"], remarks)
        zone = computers_zone(due)
        if instant and not due.tzinfo:  # nbgrader has it as the computer of that day read it
            offset = due.replace(tzinfo=UTC) - instant
            if abs(offset) <= WIDEST_OFFSET:
                zone = f"{due.replace(tzinfo=timezone(offset)):%z}"
        add(SettingName.DUE, _spelling(stored["due"], due), zone=zone)
    elif instant:
        add(SettingName.DUE, instant.astimezone().isoformat())
    for who, until in stored.get("extensions", ()):
        if parse_duration(until) is None:
            moment = _time(until, remarks)
            add(
                SettingName.EXTENSION,
                _spelling(until, moment),
                who=who,
                zone=computers_zone(moment),
            )
        else:
            add(SettingName.EXTENSION, until, who=who)


def _spelling(text: str, moment: datetime) -> str:
    with suppress(ValueError):
        parse_time(text)
        return text
    return moment.isoformat()


def _time(text: str, remarks: list[str]) -> datetime:
    """Version 1 stored whatever dateutil could read."""
    with suppress(ValueError):
        return parse_time(text)
    remarks.append(f'Check how the stored time "{text}" was read. If it is wrong, give it again.')
    named = re.fullmatch(rf"(.+?)\s({REGION}|(?:UTC|GMT)\s*[+-][\d:]+)", text)
    with warnings.catch_warnings(action="ignore"):
        moment, other = (
            parser.parse(named[1] if named else text, default=datetime(2000, 1, 1, hour))
            for hour in (0, 1)
        )
    if moment != other:  # no time of day
        moment = datetime.combine(moment, END_OF_DAY, moment.tzinfo)
    return moment.replace(tzinfo=parse_zone(named[2])) if named else moment


def _attempts(course: Course, record: Record, name: str) -> None:
    receipts = read_state(course.grades(name) / "download.json").get("students", {})
    times = read_state(course.grades(name) / "times.json").get("students", {})
    policy = policy_for(record, Class(record), name)
    folders = {path.parent.name for path in course.root.glob("submitted/*/*/") if path.name == name}
    for student in sorted({*folders, *receipts}):
        folder = course.submission(name, student)
        files = files_digest(folder) if student in folders else receipts[student]["digest"]
        attempt = by_hand(name, student, files, read_stamp(folder), None)
        attempt.source, attempt.is_sample = EARLIER_RELEASE, is_sample(student, folder)
        if receipt := receipts.get(student):
            _add_receipt(attempt, receipt)
            written = attempt.time and in_zone(
                datetime.fromisoformat(attempt.time), policy.zone(attempt.zone)
            )
            if written and attempt.stamp not in (None, nbgrader_timestamp(written)):
                attempt.time = ""  # timestamp.txt counted, and it says another time
        for earlier in _replaced(course, attempt):
            record.add(earlier)
        record.add(attempt)
        if receipt and receipt["digest"] != files:
            # It was repaired by hand. The same download again must leave the repair alone.
            attempt.files, repair = receipt["digest"], files
            attempt = record.add(by_hand(name, student, repair, attempt.stamp, attempt))
        if student in times:
            about: dict[str, Any] = {"assignment": name, "student": student}
            record.add(
                Time(attempt=attempt.origin, time=times[student], source=EARLIER_RELEASE, **about)
            )


def _add_receipt(attempt: Attempt, receipt: dict[str, Any]) -> None:
    attempt.person, attempt.system = _person(receipt["person"]), receipt["system"]
    attempt.series, attempt.order = receipt["series"], receipt["order"]
    attempt.lms_name, attempt.time = receipt["source"], receipt["time"]
    if attempt.time:
        attempt.zone = computers_zone(datetime.fromisoformat(attempt.time))
    if attempt.system == "Canvas":
        attempt.is_late = receipt["person"]["marked_late"]


def _replaced(course: Course, attempt: Attempt) -> Iterator[Attempt]:
    folders = replaced(course, attempt.assignment, attempt.student).glob("*/")
    for folder in sorted(folders, key=lambda path: path.name.zfill(9)):
        stamp = read_stamp(folder)
        earlier = by_hand(attempt.assignment, attempt.student, files_digest(folder), stamp, None)
        earlier.person, earlier.system, earlier.source = (
            attempt.person,
            attempt.system,
            EARLIER_RELEASE,
        )
        yield earlier
