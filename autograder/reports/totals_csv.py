"""totals.csv: a row for each student, a column for each assignment, and the total."""

from collections.abc import Sequence

from autograder.reports.grades_csv import csv_table
from autograder.teaching.scores.totals import TermRow, Weighting

AFTER_THE_WEEKS = ("total", "out_of", "percent", "notes", "student_number", "email")


def totals_table(rows: Sequence[TermRow], weighting: Weighting) -> bytes:
    table: list[list[str | float | None]] = [
        ["student", "name", *weighting.maxima, *AFTER_THE_WEEKS]
    ]
    for row in rows:
        person, total = row.student.person, row.total
        sums = [total.points, total.out_of, total.percent] if total else [None] * 3
        after = [*sums, _note(row, weighting), person.ids.get("number", ""), person.email]
        table.append([row.student.id, person.name, *row.scores.values(), *after])
    return csv_table(table)


def _note(row: TermRow, weighting: Weighting) -> str:
    notes = [f"Excused from {', '.join(row.excused)}."] if row.excused else []
    if row.total is None:
        lacking = [n for n in weighting.worth if row.scores[n] is None and n not in row.excused]
        notes.append(f"No score for {', '.join(f'{n} ({_why(row, n)})' for n in lacking)}.")
    elif row.total.dropped:
        notes.append(f"Dropped: {', '.join(row.total.dropped)}.")
    return " ".join(notes)


def _why(row: TermRow, assignment: str) -> str:
    record = row.records.get(assignment)
    return "missing" if record is None or record.status == "missing" else record.unknown


def totals_lines(rows: Sequence[TermRow], weighting: Weighting, missing_as_zero: bool) -> list[str]:
    known = sum(row.total is not None for row in rows)
    counts = ", ".join(f"{name} for {worth:g}" for name, worth in weighting.worth.items())
    lines = [f"{known} of {len(rows)} students have a total.", f"It counts {counts}."]
    if weighting.drop_lowest:
        lines.append(f"Lowest percentages dropped for each student: {weighting.drop_lowest}.")
    if known < len(rows):
        hint = (
            "" if missing_as_zero else " To count work not handed in as 0, add --missing-as-zero."
        )
        lines.append(f"The column notes says which scores the others lack.{hint}")
    if any(row.student.is_listed for row in rows):
        lines += [f"Not on the roster: {r.student.id}." for r in rows if not r.student.is_listed]
    return lines
