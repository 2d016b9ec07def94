"""Submission times from a table, for a download that has none."""

from datetime import UTC, datetime
from pathlib import Path

from autograder.core.folder import Course, CourseError
from autograder.teaching.lms.class_lists import ClassList, is_none, read_class_list
from autograder.teaching.roster.matches import Person, group_key, match, squashed
from autograder.teaching.roster.people import known_people
from autograder.teaching.roster.submission_times import read_listed_times, write_listed_times
from autograder.teaching.roster.tables import titled
from autograder.teaching.roster.times import date_orders, in_zone, parse_time

TIME_COLUMNS = titled(
    {
        "moment": "lastmodifiedsubmission submittedat submitted submittedon handedin timestamp "
        "datetime when",
        "date": "submissiondate datesubmitted submitteddate date",
        "time": "submissiontime timesubmitted submittedtime time",
    }
)
NO_TIME = ("", "na", "none", "null", "nat", "missing", "nosubmission", "notsubmitted")


def set_times(course: Course, assignment: str, path: Path) -> list[str]:
    """Add to the remembered times; "none" clears them. Returns what to tell the instructor."""
    if is_none(path):
        write_listed_times(course, assignment, {})
        return []
    listed, times = zip(*_read_times(read_class_list(path)))
    people = known_people(course, assignment)
    students = list(people)
    matches = match(list(people.values()), listed)
    found = {row: students[n] for row, n in (matches.teams | matches.pairs).items()}
    own = {s: times[row] for row, s in found.items() if people[s].has_folder}
    # A group's work may be listed under any of its members.
    groups = {group_key(people[s].group): times[row] for row, s in found.items() if people[s].group}
    submitters = [student for student in students if people[student].has_folder]
    given = {
        s: t for s in submitters if (t := own.get(s) or groups.get(group_key(people[s].group)))
    }
    if not given:
        raise CourseError(
            f"--times: nobody in {path}, which starts with {listed[0]}, matches a submission."
        )
    known = read_listed_times(course, assignment) | given
    write_listed_times(course, assignment, known)
    unused = [
        person
        for row, person in enumerate(listed)
        if row not in found or not (found[row] in given or people[found[row]].group)
    ]
    return [
        f"{path.name} gives the time of {len(given)} of {len(submitters)} submissions.",
        *(f"Time not used: {person} fits no submission, or several." for person in unused),
        *(f"No time in the table: {s}." for s in submitters if s not in known),
    ]


def _read_times(book: ClassList) -> list[tuple[Person, datetime]]:
    """The last time of each person who has one, since the last attempt counts."""
    path, at = book.table.path, TIME_COLUMNS(book.table.header)
    columns = [at["moment"]] if "moment" in at else list(at.values())
    written = {
        row.line: text
        for _, rows in book.students
        for row in rows
        if squashed(text := " ".join(row[column] for column in columns).strip()) not in NO_TIME
    }
    if not written:
        raise CourseError(f'--times: {path} has no times under a title such as "submitted".')
    orders, times = date_orders(list(written.values())), {}
    for line, text in written.items():
        try:
            times[line] = parse_time(text, needs_clock=True, orders=orders)
        except ValueError as error:
            raise CourseError(f"--times: {path}, line {line}: {error}") from None
    return [
        (person, max(own, key=lambda time: in_zone(time, UTC)))
        for person, rows in book.students
        if (own := [times[row.line] for row in rows if row.line in times])
    ]
