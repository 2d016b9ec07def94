"""Which student each row of a table is about."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograder.teaching.lms.class_lists import ClassList
from autograder.teaching.record.facts import Attempt
from autograder.teaching.roster.matches import Person, match
from autograder.teaching.scores.students import Student


@dataclass
class RowOwners:
    """Rows are positions in the table's list of students."""

    owners: dict[int, Student] = field(default_factory=dict)
    ties: dict[Student, set[int]] = field(default_factory=dict)  # the rows that might be theirs


def row_owners(
    book: ClassList,
    students: Sequence[Student],
    attempts: Mapping[str, Attempt],
    all_rows: bool = False,
) -> RowOwners:
    """By each student's ids in this week's `attempts`, and then by their other ids in turn.

    A student whose ids were joined may have a row under each. They get one, or else `all_rows`.
    """
    listed, found = [person for person, _ in book.students], RowOwners()
    aliases = {student: _aliases(student, attempts) for student in students}
    waiting, teams = list(students), dict[int, Student]()
    while tried := {s: alias for s in waiting if (alias := next(aliases[s], None))}:
        waiting, matches = list(tried), match(list(tried.values()), listed)
        for row, n in matches.pairs.items():
            # Their namesake may be the one in this file, if it holds only part of the class.
            is_taken = found.owners.get(row, waiting[n]) is not waiting[n]
            if is_taken or (row in matches.by_name and waiting[n].has_namesake):
                matches.ties[n] = {row}
            else:
                found.owners[row] = waiting[n]
        found.ties |= {waiting[n]: rows for n, rows in matches.ties.items()}
        teams = {row: waiting[n] for row, n in matches.teams.items()} | teams
        settled = {*(() if all_rows else found.owners.values()), *teams.values(), *found.ties}
        waiting = [student for student in waiting if student not in settled]
    found.owners = teams | found.owners
    return found


def _aliases(student: Student, attempts: Mapping[str, Attempt]) -> Iterator[Person]:
    own = [attempts[folder] for folder in student.accounts if folder in attempts]
    own.sort(key=lambda attempt: (attempt.order, attempt.serial), reverse=True)
    for attempt in own:
        yield replace(student.person, ids=student.person.ids | attempt.person.ids)
    yield student.person
    if student.aliases[1:]:
        yield from student.aliases
