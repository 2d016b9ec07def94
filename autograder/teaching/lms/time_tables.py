"""Submission times from a table, for a download that has none."""

from datetime import UTC, datetime
from pathlib import Path

from autograder.core.folder import CourseError
from autograder.teaching.lms.class_lists import ClassList, is_none, read_class_list
from autograder.teaching.lms.row_owners import row_owners
from autograder.teaching.record.facts import Attempt, Time
from autograder.teaching.roster.matches import squashed
from autograder.teaching.roster.tables import titled
from autograder.teaching.roster.times import date_orders, in_zone, parse_time
from autograder.teaching.scores.lateness import listed_times
from autograder.teaching.scores.students import Student
from autograder.teaching.scores.week import Week, newest_of
from autograder.teaching.term.access import Term

TIME_COLUMNS = titled(
    {
        "moment": "lastmodifiedsubmission submittedat submitted submittedon handedin timestamp "
        "datetime when",
        "date": "submissiondate datesubmitted submitteddate date",
        "time": "submissiontime timesubmitted submittedtime time",
    }
)
NO_TIME = ("", "na", "none", "null", "nat", "missing", "nosubmission", "notsubmitted")


def set_times(term: Term, assignment: str, path: Path) -> list[str]:
    """Each time goes with the student's newest attempt. The path "none" clears all the times."""
    if is_none(path):
        term.record.add(Time(assignment=assignment))
        return []
    book, week = read_class_list(path), term.week(assignment)
    times, attempts = _read_times(book), week.grades.attempts
    owners = row_owners(book, list(week.grades.students.values()), attempts, all_rows=True).owners
    own = {
        owners[row]: times[row]
        for row in sorted(owners.keys() & times, key=lambda r: in_zone(times[r], UTC))
    }
    newest = filter(None, map(newest_of, week.history.values()))
    given = {a.student: found for a in newest if (found := _time_for(a, week, own))}
    if not given:
        first = book.students[0][0]
        raise CourseError(f"--times: nobody in {path}, which starts with {first}, has handed in.")

    earlier, lines = listed_times(term.record, assignment), []
    known = {(week.the_class.by_key.get(time.student), time.time) for time in earlier}
    in_force = {time.attempt: time.time for time in earlier}
    for student, moment in given.items():
        origin, time = attempts[student].origin, moment.isoformat()
        if (week.the_class.by_key[student], time) not in known:
            fact = Time(assignment=assignment, student=student, attempt=origin, time=time)
            fact.source, in_force[origin] = path.name, time
            term.record.add(fact)
        elif in_force.get(origin) != time:
            lines.append(
                f"Time not used: {student} has had a new attempt or a new time since this one was "
                "given. If it is right, grade with --times none, and then give the table again."
            )
    used = {row for row, student in owners.items() if week.shares(student)}
    return [
        f"{path.name} gives the time of {len(given)} of {len(attempts)} submissions.",
        *lines,
        *(
            f"Time not used: {book.students[row][0]} fits no submission, or several."
            for row in sorted(times.keys() - used)
        ),
        *(
            f"No time in the table: {s}."
            for s in sorted(attempts)
            if attempts[s].origin not in in_force
        ),
    ]


def _time_for(attempt: Attempt, week: Week, times: dict[Student, datetime]) -> datetime | None:
    """A group's work may be listed under a member who has no attempt of their own."""
    student = week.the_class.by_key[attempt.student]
    partners = [member for member in week.group_of.get(student, ()) if member not in week.latest]
    theirs = [times[member] for member in partners if member in times]
    return times.get(student) or max(theirs, key=lambda time: in_zone(time, UTC), default=None)


def _read_times(book: ClassList) -> dict[int, datetime]:
    """By position in the list. A student's last time counts, since their last attempt does."""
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
    return {
        position: max(own, key=lambda time: in_zone(time, UTC))
        for position, (_, rows) in enumerate(book.students)
        if (own := [times[row.line] for row in rows if row.line in times])
    }
