"""nbgrader's rows for one assignment, read as plain columns: its objects are slow to build."""

from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from sqlite3 import Connection
from typing import Any, NamedTuple
from uuid import uuid4

EPOCH = datetime(1970, 1, 1)  # SQLAlchemy stores a length of time as a date this far from it
OF_ASSIGNMENT = """
    JOIN submitted_assignment s ON s.id = n.assignment_id
    JOIN assignment a ON a.id = s.assignment_id WHERE a.name = ?"""


class Cell(NamedTuple):
    id: str
    type: str  # GradeCell, TaskCell or SolutionCell
    notebook_id: str
    key: str  # "NOTEBOOK/GRADE_ID"
    points: float | None


class GradeRow(NamedTuple):
    auto_score: float | None = None
    manual_score: float | None = None
    extra_credit: float | None = None
    needs_manual_grade: int = 0


class CommentRow(NamedTuple):
    auto_comment: str | None = None
    manual_comment: str | None = None


@dataclass
class Sheet:
    """One student's submission. Grades and comments are by the cell's key."""

    id: str
    timestamp: str | None = None
    extension: timedelta | None = None
    penalty: float | None = None
    copies: dict[str, str] = field(default_factory=dict)  # by the id of the master's notebook
    grades: dict[str, GradeRow] = field(default_factory=dict)
    comments: dict[str, CommentRow] = field(default_factory=dict)


def read_cells(db: Connection, assignment: str) -> list[Cell]:
    rows = db.execute(
        """SELECT c.id, c.type, n.id, n.name || '/' || c.name, coalesce(g.max_score, t.max_score)
        FROM base_cell c JOIN notebook n ON n.id = c.notebook_id
        JOIN assignment a ON a.id = n.assignment_id
        LEFT JOIN grade_cells g ON g.id = c.id LEFT JOIN task_cells t ON t.id = c.id
        WHERE a.name = ?""",
        [assignment],
    )
    return [Cell(*row) for row in rows]


def read_sheets(db: Connection, assignment: str) -> dict[str, Sheet]:
    keys = {cell.id: cell.key for cell in read_cells(db, assignment)}
    sheets, by_copy = {}, {}
    for student, row, timestamp, extension in db.execute(
        """SELECT student_id, s.id, timestamp, extension FROM submitted_assignment s
        JOIN assignment a ON a.id = s.assignment_id WHERE a.name = ?""",
        [assignment],
    ):
        sheets[student] = Sheet(
            row, timestamp, extension and datetime.fromisoformat(extension) - EPOCH
        )
    for student, copy, notebook, penalty in db.execute(
        "SELECT student_id, n.id, notebook_id, late_submission_penalty FROM submitted_notebook n"
        + OF_ASSIGNMENT,
        [assignment],
    ):
        sheet = by_copy[copy] = sheets[student]
        sheet.copies[notebook] = copy
        if penalty is not None:
            sheet.penalty = (sheet.penalty or 0) + penalty
    for cell, key in keys.items():  # cell by cell, since that is how nbgrader's index runs
        query = f"SELECT notebook_id, {', '.join(GradeRow._fields)} FROM grade WHERE cell_id = ?"
        for row in db.execute(query, [cell]):
            if row[0] in by_copy:
                by_copy[row[0]].grades[key] = GradeRow._make(row[1:])
        query = "SELECT notebook_id, auto_comment, manual_comment FROM comment WHERE cell_id = ?"
        for row in db.execute(query, [cell]):
            if row[0] in by_copy:
                by_copy[row[0]].comments[key] = CommentRow._make(row[1:])
    return sheets


def read_due(db: Connection, assignment: str) -> datetime | None:
    row = db.execute("SELECT duedate FROM assignment WHERE name = ?", [assignment]).fetchone()
    return datetime.fromisoformat(row[0]).replace(tzinfo=UTC) if row and row[0] else None


def graded_assignments(db: Connection) -> list[str]:
    query = (
        "SELECT name FROM assignment WHERE id IN (SELECT assignment_id FROM submitted_assignment)"
    )
    return [name for (name,) in db.execute(query)]


def as_stored(moment: datetime | None) -> str | None:
    return f"{moment:%Y-%m-%d %H:%M:%S.%f}" if moment else None


def put(db: Connection, table: str, key: dict[str, Any], values: dict[str, Any]) -> str:
    """Adds the row that has this key, or brings it up to date. Returns its id."""
    condition = " AND ".join(f"{column} = ?" for column in key)
    query = f"SELECT {', '.join(['id', *values])} FROM {table} WHERE {condition}"
    row = db.execute(query, [*key.values()]).fetchone()
    if row is None:
        new = {"id": uuid4().hex} | key | values
        marks = ", ".join("?" * len(new))
        db.execute(f"INSERT INTO {table} ({', '.join(new)}) VALUES ({marks})", [*new.values()])
        return new["id"]
    if list(row[1:]) != [*values.values()]:
        settings = ", ".join(f"{column} = ?" for column in values)
        db.execute(f"UPDATE {table} SET {settings} WHERE id = ?", [*values.values(), row[0]])
    return row[0]


def delete_submission(db: Connection, submission: str) -> None:
    copies = "SELECT id FROM submitted_notebook WHERE assignment_id = ?1"
    cells = f"""SELECT id FROM base_cell WHERE notebook_id IN
        (SELECT notebook_id FROM submitted_notebook WHERE id IN ({copies}))"""
    for table in ("grade", "comment"):
        condition = f"cell_id IN ({cells}) AND notebook_id IN ({copies})"
        db.execute(f"DELETE FROM {table} WHERE {condition}", [submission])
    db.execute("DELETE FROM submitted_notebook WHERE assignment_id = ?", [submission])
    db.execute("DELETE FROM submitted_assignment WHERE id = ?", [submission])


def delete_student(db: Connection, student: str) -> None:
    query = "SELECT id FROM submitted_assignment WHERE student_id = ?"
    for (submission,) in db.execute(query, [student]).fetchall():
        delete_submission(db, submission)
    db.execute("DELETE FROM student WHERE id = ?", [student])
