"""Take a roster into the record, and the excuses that a gradebook shows."""

from collections import defaultdict
from contextlib import suppress
from pathlib import Path

from autograder.core.folder import CourseError
from autograder.teaching.lms.class_lists import ClassList, is_none, read_class_list
from autograder.teaching.lms.grade_columns import GradeColumn, is_excused, named_column
from autograder.teaching.lms.row_owners import row_owners
from autograder.teaching.record.facts import Decision, Roster, RosterRow, Ruling, in_force
from autograder.teaching.roster.matches import lms_ids
from autograder.teaching.term.access import Term


def set_roster(term: Term, path: Path, assignment: str = "") -> list[str]:
    """The path "none" clears it. Returns what to tell the instructor."""
    book = None if is_none(path) else read_class_list(path)
    roster = Roster(assignment=assignment, source=path.name)
    roster.has_group_column = book is None or "group" in book.columns
    people = [person for person, _ in book.students] if book else []
    record = term.record
    for last in [each for each in record.of(Roster) if not each.is_partial][-1:]:
        if last == roster and people == [row.person for row in term.the_class.rows[last.serial]]:
            break
    else:
        record.add(roster)
        for person in people:
            record.add(RosterRow(roster=roster.serial, person=person))

    lines = []
    for name in term.course.master_names() if book else ():
        with suppress(CourseError):  # no column, or several, may be this assignment's
            if book and (column := named_column(book, name, None)):
                lines += take_excuses(term, book, column, name)
    return lines


def take_new_ids(term: Term, book: ClassList) -> None:
    """A gradebook may show that a student, known by their student number, has a new LMS id."""
    by_number = defaultdict(list)
    for student in term.the_class.students:
        by_number[student.person.ids.get("number")].append(student)
    rows = []
    for person, _ in book.students:
        number, own = person.ids.get("number"), lms_ids(person)
        if number and len(by_number[number]) == 1:
            known = {pair for alias in by_number[number][0].aliases for pair in lms_ids(alias)}
            if known and not own <= known:
                rows.append(person)
    if rows:
        roster = term.record.add(Roster(is_partial=True, source=book.table.path.name))
        for person in rows:
            term.record.add(RosterRow(roster=roster.serial, person=person))


def take_excuses(term: Term, book: ClassList, column: GradeColumn, assignment: str) -> list[str]:
    marked = [
        position
        for position, (_, rows) in enumerate(book.students)
        if any(is_excused(row[column.position]) for row in rows)
    ]
    if not marked:
        return []
    the_class, file = term.the_class, book.table.path.name
    present = [student for student in the_class.students if student.is_listed or student.accounts]
    owners = row_owners(book, present, term.week(assignment).grades.attempts).owners
    excused = {
        the_class.by_key.get(decision.student)
        for decision in in_force(term.record.of(Decision))
        if (decision.ruling, decision.assignment) == (Ruling.EXCUSE, assignment)
    }
    lines = []
    for student in (owners[position] for position in marked if position in owners):
        if student not in excused:
            excuse = Decision(assignment=assignment, student=student.keys[0], ruling=Ruling.EXCUSE)
            excuse.source, excuse.reason = file, "The gradebook says so."
            term.record.add(excuse)
            lines.append(f"Excused from {assignment}, as {file} says: {student}.")
    return lines
