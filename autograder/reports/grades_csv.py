"""grades.csv and exercises.csv: one assignment's scores, whole and by exercise."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from autograder.core.folder import write_if_changed
from autograder.core.scorecard.records import StudentRecord
from autograder.core.text import as_text

SCORES = ("auto_score", "manual_score", "late_penalty", "score", "max_score")


def csv_table(rows: Iterable[Iterable[str | float | None]]) -> bytes:
    table = io.StringIO()
    csv.writer(table).writerows([_cell(value) for value in row] for row in rows)
    return table.getvalue().encode(errors="replace")


def _cell(value: str | float | None) -> str:
    if isinstance(value, str):
        return as_text(value)
    return "" if value is None else f"{round(value, 6):.10g}"


def write_table(path: Path, records: list[StudentRecord]) -> None:
    rows = [["student", "name", "status", *SCORES, "notes"]]
    for record in records:
        notes = dict.fromkeys(filter(None, [record.ruling, *record.notes, *record.attention]))
        scores = [getattr(record, column) for column in SCORES]
        rows.append([record.student, record.name, record.status, *scores, " ".join(notes)])
    write_if_changed(path, csv_table(rows))


def write_exercises(path: Path, records: list[StudentRecord]) -> None:
    """Before any late penalty or decision. The last column is the score that counts."""
    points = [_by_exercise(record) for record in records]
    columns = list(dict.fromkeys(key for each in points for key in each))
    has_one_notebook = len({notebook for notebook, _ in columns}) == 1
    titles = [name if has_one_notebook else f"{notebook}/{name}" for notebook, name in columns]
    rows = (
        [record.student, record.name, *map(own.get, columns), record.score]
        for record, own in zip(records, points)
    )
    write_if_changed(path, csv_table([["student", "name", *titles, "score"], *rows]))


def _by_exercise(record: StudentRecord) -> dict[tuple[str, str], float | None]:
    points: dict[tuple[str, str], float | None] = {
        (exercise.notebook, exercise.name): exercise.score for exercise in record.exercises
    }
    for answer in record.written:
        key = answer.notebook, answer.name  # one cell may have both tests and a mark
        points[key] = None if answer.score is None else answer.score + (points.get(key) or 0)
    return points
