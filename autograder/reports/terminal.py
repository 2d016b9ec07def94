"""What `course grade` says at the end."""

from collections import Counter
from typing import get_args

from autograder.core.folder import COURSE
from autograder.core.scorecard.records import Status, StudentRecord
from autograder.core.text import printable

MOST_LISTED = 10


def summary_lines(assignment: str, records: list[StudentRecord], regraded: int) -> list[str]:
    records = [record for record in records if not record.submitter]
    statuses = Counter(record.status for record in records)
    handed_in = len(records) - statuses["missing"]
    lines = [
        f"{assignment}: {regraded} graded now, {handed_in - regraded} unchanged.",
        *(f"  {status:<11}{statuses[status]:>5}" for status in get_args(Status)),
    ]
    looks = [
        f"  {record.student}: {' '.join(record.attention or record.notes)}"
        for record in records
        if record.status == "unreadable" or record.attention
    ]
    if looks:
        lines += ["To look at:", *looks[:MOST_LISTED]]
    if len(looks) > MOST_LISTED:
        lines.append(f"  and {len(looks) - MOST_LISTED} more, in the class report.")
    if awaiting := sum(answer.score is None for record in records for answer in record.written):
        lines.append(f"Written answers to mark: {awaiting}. Run `{COURSE} marks {assignment}`.")
    lines.append(f"Wrote grades.csv, feedback/ and report.html in grades/{assignment}/.")
    return [printable(line) for line in lines]
