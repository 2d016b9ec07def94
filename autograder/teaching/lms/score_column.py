"""One assignment's scores for a column of a gradebook, and all that the instructor should know."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from autograder.core.folder import COURSE, CourseError
from autograder.core.scorecard.records import StudentRecord
from autograder.teaching.gradebook.class_grades import ClassGrades
from autograder.teaching.lms.class_lists import ClassList
from autograder.teaching.lms.grade_columns import GradeColumn, decimal_mark, maximum_of
from autograder.teaching.roster.matches import Person, match, squashed
from autograder.teaching.roster.tables import parse_number

EXCUSED = ("ex", "excused", "exempt", "exempted")


@dataclass
class FilledColumn:
    cells: dict[tuple[int, int], str] = field(default_factory=dict)  # by line and position
    count: int = 0  # of students who get a score
    remarks: list[str] = field(default_factory=list)


def fill_in(book: ClassList, column: GradeColumn, grades: ClassGrades, scale: bool) -> FilledColumn:
    """A cell gets a score only if its student is certain, and the score is known."""
    ours, theirs = grades.max_score, maximum_of(book, column)
    if scale and not (ours and theirs):
        raise CourseError(f'--scale: the file does not say what "{column.title}" is out of.')
    factor = theirs / ours if scale and theirs else 1.0
    filled, mark = FilledColumn(), decimal_mark(book)[0]
    remarks = filled.remarks
    for position, record in sorted(_owners(book, grades, remarks).items()):
        person, rows = book.students[position]
        held = [cell for row in rows if (cell := row[column.position]) not in ("", "-")]
        if any(squashed(cell) in EXCUSED for cell in held):
            remarks.append(f"Left excused: {person}.")
            continue
        if record.score is None or (held and record.status == "missing"):
            left = f"Left at {held[0]}" if held else "Left blank"
            remarks.append(f"{left}: {person}: {_why_unknown(record)}.")
            continue
        score = round(record.score * factor, 2)
        if caveat := book.system.caveat(book.table.header, rows[0], score, theirs):
            remarks.append(
                f"{'Left out' if caveat.is_skipped else 'Note'}: {person}: {caveat.text}."
            )
            if caveat.is_skipped:
                continue
        text = f"{score:.2f}".rstrip("0").rstrip(".").replace(".", mark)
        filled.cells |= {(row.line, column.position): text for row in rows}
        filled.count += 1
        replaced = [cell for cell in held if parse_number(cell, mark == ",") != score]
        remarks += [
            f"Changed: {person}: from {cell} to {text}." for cell in dict.fromkeys(replaced)
        ]
        if record.status == "missing":
            remarks.append(f"Given 0: {person}: {_why_unknown(record)}.")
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
    book: ClassList, grades: ClassGrades, remarks: list[str]
) -> Mapping[int, StudentRecord]:
    """The record of each listed student, by position. Everyone left over gets a remark."""
    listed, records, submitters = [person for person, _ in book.students], [], []
    for record in grades.records:
        person = grades.people.get(record.student)
        # The members of a team on the roster have records of their own.
        if (record.status != "missing" or record.score == 0) and not (person and person.is_team):
            records.append(record)
            submitters.append(person or Person(record.name, ids={"label": record.student}))
    matches = match(submitters, listed)
    for position in matches.by_name:
        # Their namesake may be the one in this file, if it holds only part of the class.
        if submitters[submitter := matches.pairs[position]].has_namesake:
            del matches.pairs[position]
            matches.ties[submitter] = {position}
    owners = matches.teams | matches.pairs
    if records and not owners and not matches.ties:
        raise CourseError(
            f"No student in {book.table.path} matches a submission: it lists {listed[0]} first, "
            f"and the submissions start with {submitters[0]}. Export the gradebook of this class "
            f"and assignment with its names and ids, or give `{COURSE} grade` a --roster that has "
            "both kinds of id."
        )

    placed = set(owners.values())
    for submitter, record in enumerate(records):
        who = f"{record.name} ({record.student})" if record.name else record.student
        if submitter in matches.ties:
            options = " or ".join(str(listed[p]) for p in sorted(matches.ties[submitter]))
            rival = ", but so could another student" * (len(matches.ties[submitter]) == 1)
            remarks.append(f"Not matched: {who} could be {options}{rival}.")
        elif submitter not in placed:
            remarks.append(f"Not matched: {who} is not in the gradebook.")
    accounted_for = set(owners).union(*matches.ties.values())
    remarks += [f"No submission: {p}." for n, p in enumerate(listed) if n not in accounted_for]
    return {position: records[submitter] for position, submitter in owners.items()}


def _why_unknown(record: StudentRecord) -> str:
    if record.status == "missing":
        return "nothing was handed in"
    if record.status == "unreadable":
        return "the submission could not be read"
    if any(answer.score is None for answer in record.written):
        return "a written answer awaits its mark"
    return "the score is not known yet"
