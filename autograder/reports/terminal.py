"""What the commands say about an assignment's scores."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from autograder.core.folder import COURSE
from autograder.core.scorecard.records import StudentRecord
from autograder.core.scoring.results import Status
from autograder.teaching.record.facts import Attempt, Facts
from autograder.teaching.scores.students import Class, Student, likely_merges

MOST_LISTED = 10
STATUSES: list[Status] = ["graded", "repaired", "unreadable", "missing"]


def summary_lines(
    name: str, records: list[StudentRecord], graded: int, unchanged: int
) -> list[str]:
    records = [record for record in records if not record.submitter]
    statuses = Counter(record.status for record in records)
    lines = [
        f"{name}: {graded} graded now, {unchanged} unchanged.",
        *(f"  {status:<11}{statuses[status]:>5}" for status in STATUSES),
    ]
    looks = looks_by_reason(r for r in records if r.status == "unreadable" or r.attention)
    if looks:
        lines += ["To look at:", *(f"  {look}" for look in looks[:MOST_LISTED])]
    if len(looks) > MOST_LISTED:
        lines.append(f"  and {len(looks) - MOST_LISTED} more, in the class report.")
    if awaiting := sum(len(record.awaiting) for record in records):
        lines.append(f"Written answers to mark: {awaiting}. Run `{COURSE} marks {name}`.")
    return [
        *lines,
        f"Wrote grades.csv, exercises.csv, feedback/ and report.html in grades/{name}/.",
    ]


def looks_by_reason(records: Iterable[StudentRecord]) -> list[str]:
    """One line for each reason, since a whole class may share one."""
    students = defaultdict(list)
    for record in records:
        students[" ".join(record.attention or record.notes)].append(record.student)
    return [f"{_some_of(ids)}: {reason}" for reason, ids in students.items()]


def _some_of(ids: Sequence[str]) -> str:
    rest = f" and {len(ids) - MOST_LISTED} more" if len(ids) > MOST_LISTED else ""
    return ", ".join(ids[:MOST_LISTED]) + rest


def merge_lines(facts: Facts, the_class: Class, about: Student | None = None) -> list[str]:
    return [
        f"These may be one student: {one} and {other}. If they are, run "
        f'`{COURSE} student {one.id} --same-as {other.id} --reason "..."`.'
        for one, other in likely_merges(the_class.students, facts.of(Attempt))
        if about in (None, one, other)
    ]
