"""One assignment's scores for a column of a gradebook, and all that the instructor should know."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.core.folder import COURSE, CourseError
from autograder.core.scorecard.records import StudentRecord
from autograder.teaching.lms.class_lists import ClassList
from autograder.teaching.lms.grade_columns import GradeColumn, is_excused, maximum_of
from autograder.teaching.lms.row_owners import row_owners
from autograder.teaching.roster.tables import parse_number
from autograder.teaching.scores.class_grades import ClassGrades

Cells = dict[tuple[int, int], str]  # by line and position


@dataclass
class FilledColumn:
    cells: Cells = field(default_factory=dict)
    excused: Cells = field(default_factory=dict)  # which the LMS has already, so they may go or not
    count: int = 0  # of students who get a score
    mismatch: str = ""  # what to say if the file has none of the students who handed in
    remarks: list[str] = field(default_factory=list)


def fill_in(
    book: ClassList, column: GradeColumn, grades: ClassGrades, scale: bool, mark: str
) -> FilledColumn:
    """A cell gets a score only if its student is certain, and the score is known.

    `mark` is the file's decimal mark.
    """
    ours, theirs = grades.max_score, maximum_of(book, column, mark)
    if scale and not (ours and theirs):
        raise CourseError(f'--scale: the file does not say what "{column.title}" is out of.')
    factor = theirs / ours if scale and theirs else 1.0
    filled = FilledColumn()
    remarks = filled.remarks
    for position, record in sorted(_owners(book, grades, filled).items()):
        person, rows = book.students[position]
        held = [cell for row in rows if (cell := row[column.position]) not in ("", "-")]
        places = [(row.line, column.position) for row in rows]
        if any(map(is_excused, held)):
            remarks.append(f"Left excused: {person}.")
            filled.excused |= dict.fromkeys(places if book.system.excused else (), held[0])
            continue
        if record.is_excused:
            filled.cells |= dict.fromkeys(
                places if book.system.excused else (), book.system.excused
            )
            by_hand = "" if book.system.excused else " Excuse them in the LMS by hand."
            remarks.append(f"Excused: {person}.{by_hand}")
            continue
        is_absent = record.status == "missing" and not record.ruling
        if record.score is None or (held and is_absent):
            left = f"Left at {held[0]}" if held else "Left blank"
            remarks.append(f"{left}: {person}: {record.unknown or 'nothing was handed in'}.")
            continue
        score = round(record.score * factor, 2)
        if caveat := book.system.caveat(book.table.header, rows[0], score, theirs):
            remarks.append(
                f"{'Left out' if caveat.is_skipped else 'Note'}: {person}: {caveat.text}."
            )
            if caveat.is_skipped:
                continue
        text = f"{score:.2f}".rstrip("0").rstrip(".").replace(".", mark)
        filled.cells |= dict.fromkeys(places, text)
        filled.count += 1
        replaced = [cell for cell in held if parse_number(cell, mark == ",") != score]
        remarks += [
            f"Changed: {person}: from {cell} to {text}." for cell in dict.fromkeys(replaced)
        ]
        if is_absent:
            remarks.append(f"Given 0: {person}: nothing was handed in.")
        elif record.score > record.max_score:
            remarks.append(f"Above the maximum, by extra credit: {person}: {text}.")

    if not theirs:
        remarks.append(f"These scores are out of {ours:g}: check that the column is too.")
    elif round(theirs, 2) != round(ours, 2):
        remarks.append(
            f"Scores were scaled from {ours:g} points to {theirs:g}."
            if scale
            else f"Warning: these scores are out of {ours:g}, and the LMS counts out of "
            f"{theirs:g}. Before you upload, change its maximum or export again with --scale."
        )
    return filled


def _owners(
    book: ClassList, grades: ClassGrades, filled: FilledColumn
) -> Mapping[int, StudentRecord]:
    """The record of each listed student, by position. Everyone left over gets a remark."""
    listed, remarks = [person for person, _ in book.students], filled.remarks
    records = {
        grades.students[record.student]: record
        for record in grades.records
        # The members of a team on the roster have records of their own.
        if record.student not in grades.teams
        if record.status != "missing" or record.score is not None or record.is_excused
    }
    found = row_owners(book, list(records), grades.attempts)
    if records and not found.owners and not found.ties:
        filled.mismatch = (
            f"No student in {book.table.path} matches a submission: it lists {listed[0]} first, "
            f"and the submissions start with {next(iter(records))}. Export the gradebook of this "
            f"class and assignment with its names and ids, or give `{COURSE} grade` a --roster "
            "that has both kinds of id."
        )
    placed = set(found.owners.values())
    for student in records:
        if rows := found.ties.get(student):
            options = " or ".join(str(listed[row]) for row in sorted(rows))
            rival = ", but so could another student" if len(rows) == 1 else ""
            remarks.append(f"Not matched: {student} could be {options}{rival}.")
        elif student not in placed:
            remarks.append(f"Not matched: {student} is not in the gradebook.")
    accounted_for = set(found.owners).union(*found.ties.values())
    remarks += [f"No submission: {p}." for n, p in enumerate(listed) if n not in accounted_for]
    return {position: records[student] for position, student in found.owners.items()}
