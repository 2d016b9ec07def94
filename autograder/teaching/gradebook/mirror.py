"""Write a week's scores to nbgrader's tables, for the formgrader and `nbgrader export`."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from datetime import UTC, datetime
from sqlite3 import Connection
from uuid import uuid4

from nbgrader.utils import parse_utc

from autograder.core.scorecard.records import StudentRecord
from autograder.core.scorecard.totals import NO_GRADE, CellGrade
from autograder.teaching.gradebook.edits import as_seen, remember
from autograder.teaching.gradebook.tables import (
    Cell,
    CommentRow,
    GradeRow,
    Sheet,
    as_stored,
    delete_submission,
    put,
    read_cells,
)
from autograder.teaching.record.facts import Attempt
from autograder.teaching.record.store import Record
from autograder.teaching.roster.times import USUAL_STAMP, parse_timestamp
from autograder.teaching.scores.week import Week

# The formgrader puts a student's name into its pages unescaped.
NO_TAGS = str.maketrans("<>", "‹›")
UPSERT = """INSERT INTO {table} (id, notebook_id, cell_id, {columns}) VALUES (?, ?, ?, {marks})
    ON CONFLICT (cell_id, notebook_id) DO UPDATE SET ({columns}) = ({new})"""


def write_mirror(record: Record, week: Week, assignment: str, sheets: Mapping[str, Sheet]) -> None:
    """`assignment` is the id of its row, and `sheets` are the rows as they stand now."""
    db, cells, seen = record.db, read_cells(record.db, week.name), {}
    due = week.policy.due and week.policy.due.astimezone(UTC)
    put(db, "assignment", {"id": assignment}, {"duedate": as_stored(due)})
    records = {each.student: each for each in week.grades.records}
    for student, attempt in week.grades.attempts.items():
        result, sheet = week.answers.result(attempt), sheets.get(student)
        if result is None and sheet is None:
            continue
        _enrol(db, week, student)
        if sheet is None:
            key = {"assignment_id": assignment, "student_id": student}
            sheet = Sheet(put(db, "submitted_assignment", key, {}))
        entries = week.entries(attempt) if result else {}
        new = _write_cells(db, sheet, cells, entries)
        new.penalty = _adjustment(new, records.get(student))
        new.timestamp = as_stored(_as_nbgrader_reads(attempt))
        if new.timestamp != sheet.timestamp:
            put(db, "submitted_assignment", {"id": sheet.id}, {"timestamp": new.timestamp})
        for position, copy in enumerate(
            new.copies.values() if new.penalty != sheet.penalty else ()
        ):
            share = None if position else new.penalty
            put(db, "submitted_notebook", {"id": copy}, {"late_submission_penalty": share})
        seen[student] = as_seen(new)
    for student in sheets.keys() - seen.keys():
        delete_submission(db, sheets[student].id)
        if student in week.the_class.samples:
            has_work = "id IN (SELECT student_id FROM submitted_assignment)"
            db.execute(f"DELETE FROM student WHERE id = ? AND NOT {has_work}", [student])
    remember(record, week.name, seen)


def _enrol(db: Connection, week: Week, student: str) -> None:
    person = week.the_class.by_key[student].person
    known = {"first_name": person.first_name, "last_name": person.last_name, "email": person.email}
    put(db, "student", {"id": student}, {c: v.translate(NO_TAGS) for c, v in known.items() if v})


def _write_cells(
    db: Connection, sheet: Sheet, cells: list[Cell], entries: Mapping[str, CellGrade]
) -> Sheet:
    new = replace(sheet, copies={}, grades={}, comments={})
    for cell in cells:
        if cell.notebook_id not in new.copies:
            key = {"assignment_id": sheet.id, "notebook_id": cell.notebook_id}
            copy = sheet.copies.get(cell.notebook_id)
            new.copies[cell.notebook_id] = copy or put(
                db, "submitted_notebook", key, {"flagged": 0}
            )
        entry, copy = entries.get(cell.key, NO_GRADE), new.copies[cell.notebook_id]
        if cell.points is not None:
            is_in_doubt = entry.mark is not None and entry.out_of not in (None, cell.points)
            needs_marker = is_in_doubt or (entry.mark is None and entry.auto_score is None)
            grade = GradeRow(entry.auto_score, entry.mark, entry.extra_credit or None, needs_marker)
            new.grades[cell.key] = grade
            if grade != sheet.grades.get(cell.key):
                _write_row(db, "grade", copy, cell, grade)
        if cell.type != "GradeCell":
            comment = new.comments[cell.key] = CommentRow(_remark(entry), entry.comment or None)
            if comment != sheet.comments.get(cell.key):
                _write_row(db, "comment", copy, cell, comment)
    return new


def _write_row(
    db: Connection, table: str, copy: str, cell: Cell, row: GradeRow | CommentRow
) -> None:
    columns, marks = ", ".join(row._fields), ", ".join("?" * len(row))
    new = ", ".join(f"excluded.{column}" for column in row._fields)
    statement = UPSERT.format(table=table, columns=columns, marks=marks, new=new)
    db.execute(statement, [uuid4().hex, copy, cell.id, *row])


def _remark(entry: CellGrade) -> str | None:
    """The formgrader shows it in an empty comment box."""
    if entry.earlier_mark is not None:
        earlier = f"An earlier version of this answer was marked {entry.earlier_mark:g}."
        return f"{earlier} {entry.earlier_comment}".strip()
    return "No response." if entry.auto_score == 0 else None


def _adjustment(sheet: Sheet, record: StudentRecord | None) -> float | None:
    """nbgrader's only way to change a total is its late penalty, so a decision goes there too."""
    if record is None:
        return None
    if record.score is None:
        return record.late_penalty or None
    earned = 0.0
    for row in sheet.grades.values():
        points = row.auto_score if row.manual_score is None else row.manual_score
        earned += (points or 0) + (row.extra_credit or 0)
    return round(earned - record.score, 6) or None


def _as_nbgrader_reads(attempt: Attempt) -> datetime | None:
    """Even where it misreads the zone: the formgrader takes any other time for "not graded"."""
    with suppress(ValueError, OverflowError, TypeError):
        if attempt.stamp:
            read = parse_timestamp if USUAL_STAMP.fullmatch(attempt.stamp) else parse_utc
            return read(attempt.stamp)
    return None
