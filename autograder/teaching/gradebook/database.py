"""Open nbgrader's gradebook, and keep its record of an assignment's cells in step with source/."""

import csv
import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from nbgrader import api
from nbgrader.dbutil import ALEMBIC_DIR
from nbgrader.utils import is_locked
from sqlalchemy import URL, create_engine
from sqlalchemy.exc import DatabaseError

from autograder.core.folder import Course, CourseError
from autograder.core.notebook.cells import grade_id, is_answer, marks
from autograder.core.scoring.master import Master, Template
from autograder.core.text import as_text


@contextmanager
def open_gradebook(course: Course, master: Master) -> Iterator[api.Gradebook]:
    path = course.gradebook
    course_id = master.config.CourseDirectory.get("course_id") or "default_course"
    if not path.exists():
        _create(course)
    try:
        with api.Gradebook(_url(path), course_id) as book:
            yield book
    except DatabaseError as error:
        raise CourseError(f"{path} cannot be used: {error.orig}.") from None


def _url(path: Path) -> Any:
    return URL.create("sqlite", database=str(path))  # as text, "%20" or "?" would be misread


def _create(course: Course) -> None:
    """As nbgrader would, less the seconds that it takes to run `alembic` as a program.

    Made aside and moved in, since nbgrader never finishes a gradebook that was left half made.
    """
    course.grades().mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".new-", dir=course.grades()) as folder:
        engine = create_engine(_url(Course(Path(folder)).gradebook))
        with engine.begin() as connection:
            api.Base.metadata.create_all(connection)
            MigrationContext.configure(connection).stamp(ScriptDirectory(ALEMBIC_DIR), "head")
        engine.dispose()
        Path(folder, "gradebook.db").replace(course.gradebook)


def find_assignment(book: api.Gradebook, name: str) -> Any:
    return book.db.query(api.Assignment).filter_by(name=name).one_or_none()


def record_master(book: api.Gradebook, master: Master, removed_marks: Path) -> int:
    """Unlike generate_assignment, this works after grading has begun.

    Hand marks and comments on cells that no longer exist are added to `removed_marks`, and counted.
    """
    assignment = find_assignment(book, master.assignment)
    if assignment is None:
        assignment = api.Assignment(master.assignment, course_id=book.course_id)
        book.db.add(assignment)
    notebooks = {notebook.name: notebook for notebook in assignment.notebooks}
    gone: list[Any] = []
    for template in master.templates:
        notebook = notebooks.pop(template.name, None) or api.Notebook(name=template.name)
        book.db.add(notebook)
        notebook.assignment = assignment
        notebook.kernelspec = json.dumps(template.notebook.metadata.get("kernelspec", {}))
        gone += _record_cells(book, notebook, template)
    for notebook in notebooks.values():
        gone += [*_cells_of(notebook), *notebook.submissions, notebook]

    cells = [row for row in gone if isinstance(row, api.BaseCell)]
    entries = [entry for cell in cells for entry in [*(cell.grades or ()), *(cell.comments or ())]]
    kept = _keep_removed(entries, removed_marks)
    for row in [*entries, *gone]:
        book.db.delete(row)
    book.db.commit()
    return kept


def _cells_of(notebook: Any) -> list[Any]:
    graded = [*notebook.grade_cells, *notebook.task_cells]
    return [*graded, *notebook.solution_cells, *notebook.source_cells]


def _record_cells(book: api.Gradebook, notebook: Any, template: Template) -> list[Any]:
    """Returns the rows of the cells that the template no longer has."""
    rows = {(type(row), row.name): row for row in _cells_of(notebook)}
    for cell in filter(grade_id, template.notebook.cells):
        info, kinds = marks(cell), {}
        scored = {"max_score": float(info.get("points", 0)), "cell_type": cell.cell_type}
        if info.get("grade"):
            kinds[api.GradeCell] = scored
        if info.get("task"):
            kinds[api.TaskCell] = scored
        if is_answer(cell):
            kinds[api.SolutionCell] = {}
        if kinds or is_locked(cell):
            kinds[api.SourceCell] = {
                "cell_type": cell.cell_type,
                "locked": is_locked(cell),
                "source": cell.source,
                "checksum": info.get("checksum"),
            }
        for kind, values in kinds.items():
            row = rows.pop((kind, grade_id(cell)), None) or kind(name=grade_id(cell))
            book.db.add(row)
            for column, value in (values | {"notebook": notebook}).items():
                setattr(row, column, value)
    return list(rows.values())


def _keep_removed(entries: list[Any], removed_marks: Path) -> int:
    rows = [
        [as_text(entry.student.id), entry.notebook.name, entry.name, column, as_text(str(value))]
        for entry in entries
        for column in ("manual_score", "extra_credit", "manual_comment")
        if (value := getattr(entry, column, None)) is not None
    ]
    if rows:
        header = (
            [] if removed_marks.exists() else [["student", "notebook", "cell", "kind", "value"]]
        )
        removed_marks.parent.mkdir(parents=True, exist_ok=True)
        with removed_marks.open("a", encoding="utf-8", newline="") as file:
            csv.writer(file).writerows(header + rows)
    return len(rows)
