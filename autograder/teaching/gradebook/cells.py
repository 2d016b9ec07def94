"""Keep nbgrader's list of an assignment's cells in step with source/."""

import csv
import json
from collections.abc import Collection, Mapping
from pathlib import Path
from sqlite3 import Connection

from nbgrader.utils import is_locked

from autograder.core.notebook.cells import (
    grade_id,
    is_answer,
    is_hand_marked,
    is_test,
    marks,
    points,
)
from autograder.core.scoring.master import Master, Template
from autograder.core.text import as_text
from autograder.teaching.gradebook.tables import Cell, Sheet, put, read_cells

TABLES = {"GradeCell": "grade_cells", "TaskCell": "task_cells", "SolutionCell": "solution_cells"}


def has_same_points(cells: Collection[Cell], master: Master) -> bool:
    present = {
        (f"{template.name}/{grade_id(cell)}", points(cell))
        for template in master.templates
        for cell in template.notebook.cells
        if is_test(cell) or is_hand_marked(cell)
    }
    return present == {(cell.key, cell.points) for cell in cells if cell.points is not None}


def record_master(db: Connection, master: Master) -> str:
    """Unlike generate_assignment, this works after grading has begun. Returns the row's id."""
    course = master.config.CourseDirectory.get("course_id") or "default_course"
    put(db, "course", {"id": course}, {})
    known = db.execute("SELECT course_id FROM assignment WHERE name = ?", [master.assignment])
    values = {} if known.fetchone() else {"course_id": course}
    assignment = put(db, "assignment", {"name": master.assignment}, values)
    kept: set[str] = set()
    for template in master.templates:
        kernel = json.dumps(template.notebook.metadata.get("kernelspec", {}))
        key = {"name": template.name, "assignment_id": assignment}
        notebook = put(db, "notebook", key, {"kernelspec": kernel})
        kept |= {notebook, *_record_cells(db, notebook, template)}

    for cell in read_cells(db, master.assignment):
        if cell.id not in kept:
            for table in ("grade", "comment"):
                db.execute(f"DELETE FROM {table} WHERE cell_id = ?", [cell.id])
            for table in (TABLES[cell.type], "base_cell"):
                db.execute(f"DELETE FROM {table} WHERE id = ?", [cell.id])
    query = "SELECT id FROM notebook WHERE assignment_id = ?"
    for (notebook,) in db.execute(query, [assignment]).fetchall():
        sources = db.execute("SELECT id FROM source_cell WHERE notebook_id = ?", [notebook])
        gone = [row for row in sources if row[0] not in kept]
        db.executemany("DELETE FROM source_cell WHERE id = ?", gone)
        if notebook not in kept:
            db.execute("DELETE FROM submitted_notebook WHERE notebook_id = ?", [notebook])
            db.execute("DELETE FROM notebook WHERE id = ?", [notebook])
    return assignment


def _record_cells(db: Connection, notebook: str, template: Template) -> list[str]:
    rows = []
    for cell in filter(grade_id, template.notebook.cells):
        info, key = marks(cell), {"name": grade_id(cell), "notebook_id": notebook}
        scored = {"max_score": float(info.get("points", 0)), "cell_type": cell.cell_type}
        kinds = {}
        if info.get("grade"):
            kinds["GradeCell"] = scored
        if info.get("task"):
            kinds["TaskCell"] = scored
        if is_answer(cell):
            kinds["SolutionCell"] = {}
        for kind, values in kinds.items():
            row = put(db, "base_cell", key | {"type": kind}, {})
            rows.append(put(db, TABLES[kind], {"id": row}, values))
        if kinds or is_locked(cell):
            source = {"cell_type": cell.cell_type, "locked": is_locked(cell), "source": cell.source}
            rows.append(put(db, "source_cell", key, source | {"checksum": info.get("checksum")}))
    return rows


def list_removed_marks(sheets: Mapping[str, Sheet], kept: Collection[str], path: Path) -> int:
    """Adds the marks and comments on cells that are gone to a table, and counts them."""
    rows = [
        [as_text(student), *key.split("/", 1), column, as_text(str(value))]
        for student, sheet in sheets.items()
        for entries in (sheet.grades, sheet.comments)
        for key in entries.keys() - kept
        for column in ("manual_score", "extra_credit", "manual_comment")
        if (value := getattr(entries[key], column, None)) is not None
    ]
    if rows:
        header = [] if path.exists() else [["student", "notebook", "cell", "kind", "value"]]
        path.parent.mkdir(parents=True, exist_ok=True)
        with path.open("a", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(header + rows)
    return len(rows)
