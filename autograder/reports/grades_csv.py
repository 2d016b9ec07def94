"""grades.csv."""

import csv
import io
from pathlib import Path

from autograder.core.folder import write_atomically
from autograder.core.scorecard.records import StudentRecord
from autograder.core.text import as_text

SCORES = ("auto_score", "manual_score", "late_penalty", "score", "max_score")


def write_table(path: Path, records: list[StudentRecord]) -> None:
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(["student", "name", "status", *SCORES, "notes"])
    for record in records:
        scores = [getattr(record, column) for column in SCORES]
        notes = " ".join(dict.fromkeys([*record.notes, *record.attention]))
        writer.writerow(
            [as_text(record.student), as_text(record.name), record.status]
            + ["" if score is None else f"{round(score, 6):.10g}" for score in scores]
            + [as_text(notes)]
        )
    write_atomically(path, table.getvalue().encode(errors="replace"))
