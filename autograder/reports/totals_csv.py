"""totals.csv: a row for each student, a column for each assignment, and the total."""

import csv
import io
from collections.abc import Sequence

from autograder.core.text import as_text
from autograder.teaching.gradebook.term_totals import TermRow, Weighting


def totals_table(
    rows: Sequence[TermRow], weighting: Weighting, missing_as_zero: bool
) -> tuple[bytes, list[str]]:
    """The file, and what to tell the instructor about it."""
    table, names, known = io.StringIO(), list(weighting.maxima), 0
    writer = csv.writer(table)
    writer.writerow(
        ["student", "name", *map(as_text, names), "total", "out_of", "percent", "notes"]
    )
    for row in rows:
        absent = 0.0 if missing_as_zero else None
        scores = {
            name: row.records[name].score if name in row.records else absent for name in names
        }
        numbers: list[float | None] = [None] * 3
        if total := weighting.total(scores):
            numbers = [total.points, total.out_of, round(100 * total.points / total.out_of, 2)]
            note = f"Dropped: {', '.join(total.dropped)}." if total.dropped else ""
            known += 1
        else:
            unknown = [name for name in weighting.worth if scores[name] is None]
            note = f"No score for {', '.join(f'{name} ({_why(row, name)})' for name in unknown)}."
        cells = ["" if n is None else f"{round(n, 6):.10g}" for n in (*scores.values(), *numbers)]
        writer.writerow([as_text(row.student), as_text(row.name), *cells, note])

    counts = ", ".join(f"{name} for {worth:g}" for name, worth in weighting.worth.items())
    lines = [f"{known} of {len(rows)} students have a total.", f"It counts {counts}."]
    if weighting.drop_lowest:
        lines[-1] += f" Of each student's percentages, the lowest {weighting.drop_lowest} dropped."
    if known < len(rows):
        hint = "" if missing_as_zero else " --missing-as-zero counts work not handed in as 0."
        lines.append(f"The notes say which scores the others lack.{hint}")
    if any(row.is_on_roster for row in rows):
        lines += [f"Not on the roster: {row.student}." for row in rows if not row.is_on_roster]
    return table.getvalue().encode(errors="replace"), lines


def _why(row: TermRow, assignment: str) -> str:
    status = row.records[assignment].status if assignment in row.records else "missing"
    return status if status in ("missing", "unreadable") else "awaits its mark"
