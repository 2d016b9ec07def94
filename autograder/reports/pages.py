"""Write a class's feedback pages and its report. A page whose sources are unchanged is left."""

import json
from collections import Counter
from functools import cache
from hashlib import sha256
from pathlib import Path

from autograder.core import safe_html
from autograder.core.folder import Course, write_if_changed
from autograder.core.scorecard.records import StudentRecord, failures_by_cause
from autograder.core.scoring.master import Master
from autograder.reports import tallies
from autograder.reports.answer_html import answer_html, marking_copy_of
from autograder.reports.grades_csv import write_exercises, write_table
from autograder.reports.page_templates import fill


def feedback_page(assignment: str, record: StudentRecord, autograded: Path | None = None) -> str:
    answers = [answer_html(written, autograded) for written in record.written]
    return fill(
        "feedback.html",
        assignment=assignment,
        record=record,
        answers=answers,
        failures_by_cause=failures_by_cause,
    )


def class_report(assignment: str, records: list[StudentRecord], copies: str = "") -> str:
    """`copies` is that section's HTML."""
    own = [record for record in records if not record.submitter]
    named, others = tallies.tally_mistakes(own)
    looks = [(record, tallies.reasons_to_look(record)) for record in own]
    return fill(
        "report.html",
        assignment=assignment,
        graded=len(tallies.checked(own)),
        statuses=Counter(record.status for record in own),
        awaiting=sum(len(record.awaiting) for record in own),
        distribution=tallies.distribution(own),
        exercises=tallies.tally_exercises(own),
        named=named,
        others=others,
        looks=[(record, reasons) for record, reasons in looks if reasons],
        missing=[r for r in records if r.status == "missing" and not r.is_excused],
        copies=copies,
    )


def write_reports(
    course: Course, assignment: str, records: list[StudentRecord], master: Master | None = None
) -> list[Path]:
    """Write the tables, the feedback pages and the report. Returns where the pages are.

    A caller that has the `master` saves the time of reading it again.
    """
    folder = course.grades(assignment)
    write_table(folder / "grades.csv", records)
    write_exercises(folder / "exercises.csv", records)
    pages = _Pages(folder / ".pages")
    digests = [_digest(_essence(record)) for record in records]
    handed_in = {
        course.feedback(assignment, record.student): (record, digest)
        for record, digest in zip(records, digests)
        if record.has_feedback
    }
    for withdrawn in set(folder.glob("feedback/*.html")) - handed_in.keys():
        withdrawn.unlink()
    for path, (record, digest) in handed_in.items():
        if pages.is_stale(path, digest):
            autograded = marking_copy_of(course, assignment, record)
            pages.write(path, digest, feedback_page(assignment, record, autograded))

    # Marking changes the report, and not what was handed in, so that section is kept apart.
    section, report = folder / ".copies.html", folder / "report.html"
    work = _digest([(r.student, r.name, r.group, r.submitter, r.digest) for r in records])
    if pages.is_stale(section, work):
        from autograder.reports.copies.section import copies_section

        pages.write(section, work, copies_section(course, assignment, records, master))
    if pages.is_stale(report, whole := _digest(digests)):
        copies = section.read_text(encoding="utf-8")
        pages.write(report, whole, class_report(assignment, records, copies))
    pages.remember()
    return [folder / "feedback", report]


class _Pages:
    """What each page was last made from, and when it was written."""

    def __init__(self, path: Path) -> None:
        self.path, self.now = path, dict[str, str]()
        try:
            self.before = dict(json.loads(path.read_bytes()))
        except (OSError, ValueError, TypeError):  # nothing is lost by making them all again
            self.before = {}

    def is_stale(self, page: Path, digest: str) -> bool:
        if page.is_file():
            self._note(page, digest)
            return self.before.get(self._name(page)) != self.now[self._name(page)]
        return True

    def write(self, page: Path, digest: str, html: str) -> None:
        write_if_changed(page, html.encode(errors="replace"))
        self._note(page, digest)

    def remember(self) -> None:
        write_if_changed(self.path, json.dumps(self.now).encode())

    def _note(self, page: Path, digest: str) -> None:
        self.now[self._name(page)] = f"{digest} {page.stat().st_mtime_ns}"

    def _name(self, page: Path) -> str:
        """Not the student's id itself, which must not outlast their erasure."""
        return _digest(f"{page.parent.name}/{page.name}")


def _essence(record: StudentRecord) -> object:
    """A stored result never changes, so its serial can stand for the long texts that it holds."""
    if not record.result:
        return record
    marked = [(each.title, each.comment, each.changes) for each in record.exercises]
    return {**vars(record), "exercises": marked}


def _digest(value: object) -> str:
    return sha256(f"{_own_digest()}{value!r}".encode()).hexdigest()[:20]


@cache
def _own_digest() -> str:
    """Of this package, so that an upgrade or an edited template makes the pages again."""
    files = sorted(p for p in Path(__file__).parent.rglob("*") if p.suffix in (".py", ".html"))
    files.append(Path(safe_html.__file__))
    return sha256(b"".join(path.read_bytes() for path in files)).hexdigest()
