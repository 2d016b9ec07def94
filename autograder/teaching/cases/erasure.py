"""Remove a student from the record, and from every file that the course wrote.

The files go first and the facts last, so a run that is interrupted can be repeated.
"""

import csv
import io
import shutil
from collections.abc import Collection, Iterator
from dataclasses import replace
from hashlib import sha256
from pathlib import Path

from autograder.core.folder import Course, write_atomically
from autograder.core.named_papers import erase_from_exams
from autograder.core.text import as_text
from autograder.teaching.cases.inheritance import pass_on_shared_work
from autograder.teaching.cases.mentions import Mentions, is_in_file
from autograder.teaching.gradebook.tables import delete_student
from autograder.teaching.marking.questions import marking_pages_with
from autograder.teaching.record.facts import (
    EARLIER_RELEASE,
    Decision,
    Fact,
    Mark,
    Roster,
    RosterRow,
    Setting,
)
from autograder.teaching.record.store import KINDS
from autograder.teaching.scores.policy import extended_students
from autograder.teaching.scores.students import Student
from autograder.teaching.term.access import Term
from autograder.teaching.term.migration import BACKUP

# Under the course folder. {} is one of the student's ids.
OWN_FILES = (
    *(
        "submitted/{}",
        "autograded/{}",
        "feedback/{}",
    ),
    *("grades/*/replaced/{}", "grades/*/feedback/{}.html"),
)
# Under grades/. The first are written again at once, and the others by the commands that make them.
REFRESHED = ("*/grades.csv", "*/exercises.csv", "*/changes.csv", "*/report.html", "*/.copies.html")
LEFT_BY_A_KILLED_RUN = ("**/.*.tmp",)
ON_REQUEST = ("term.html", "students/*.html", "upload*.*", "*/upload*.*", "*/feedback.zip")
ROW_BY_ROW = ("totals.csv", "*/removed_marks.csv")


def erase_student(term: Term, student: Student) -> list[str]:
    """Returns what to tell the instructor. The caller writes the reports again, and compacts."""
    course, lines, mentions = term.course, [], Mentions(student)
    ids, keys = {student.roster_id, *student.accounts}, set(student.keys)
    extensions = [
        setting
        for setting in term.record.of(Setting)
        if setting.who and extended_students(setting, term.the_class) == [student]
    ]
    weeks = [term.week(name) for name in term.assignments()]
    while weeks:
        week = weeks.pop(0)
        own = week.the_class.by_key[student.keys[0]]
        if partner := pass_on_shared_work(term, own, week):
            lines.append(f"{partner} keeps the shared work in {week.name}, and its score.")

    facts = [fact for kind in KINDS for fact in term.record.of(kind)]
    gone = [fact for fact in facts if _is_about(fact, keys)] + list[Fact](extensions)
    for pattern in OWN_FILES:
        parent, _, name = pattern.rpartition("/")
        for folder in course.root.glob(parent):
            _remove(*(folder / name.format(each) for each in ids))
    erase_from_exams(course, ids)
    _remove(*_matching(course, REFRESHED + LEFT_BY_A_KILLED_RUN))
    for path in _matching(course, ROW_BY_ROW):
        _remove_rows(path, ids)
    deleted = [*_matching(course, ON_REQUEST), *marking_pages_with(course, ids), *_outputs(term)]
    if _was_upgraded(term, gone):
        deleted += _matching(course, [BACKUP])
    deleted += [
        p for p in course.grades().glob("*/feedback/*.html") if is_in_file(mentions.certain, p)
    ]
    _remove(*deleted)
    _erase_facts(term, facts, gone, ids, mentions)

    shown = [path for path in deleted if path.parent.name not in ("students", "feedback")]
    if shown:
        listed = ", ".join(path.relative_to(course.root).as_posix() for path in sorted(shown))
        lines.append(f"Deleted, since they held the whole class: {listed}.")
        lines.append("The commands marks and export write the pages and the uploads again.")
    return lines


def _is_about(fact: Fact, keys: Collection[str]) -> bool:
    if isinstance(fact, RosterRow):
        return fact.key in keys
    return fact.student in keys or (isinstance(fact, Decision) and fact.other in keys)


def _was_upgraded(term: Term, gone: list[Fact]) -> bool:
    old = {r.serial for r in term.record.of(Roster) if r.source == EARLIER_RELEASE}
    on_roster = any(isinstance(fact, RosterRow) and fact.roster in old for fact in gone)
    return on_roster or any(fact.source == EARLIER_RELEASE for fact in gone)


def _erase_facts(
    term: Term, facts: list[Fact], gone: list[Fact], ids: Collection[str], mentions: Mentions
) -> None:
    record, serials = term.record, {fact.serial for fact in gone}
    kept = (fact for fact in facts if fact.serial not in serials)
    rewritten = [new for fact in kept if (new := _without_name(fact, mentions))]
    with record.transaction():
        record.erase(gone, rewritten)
        for each in ids:
            delete_student(record.db, each)
        for name in record.memo_names():
            if name.startswith(("folders/", "tables/")):
                memo = record.memo(name)
                by_student = memo["students"] if name.startswith("tables/") else memo
                for each in ids:
                    by_student.pop(each, None)
                record.keep_memo(name, memo)
        record.keep_memo("outputs", {})
    record.compact()


def _without_name(fact: Fact, mentions: Mentions) -> Fact | None:
    """What people wrote about somebody else may name the student too. None if it does not."""
    texts = {Mark: ("source", "comment"), Decision: ("source", "reason")}
    names = texts.get(type(fact), ("source",))
    changes = {name: mentions.removed_from(getattr(fact, name)) for name in names}
    if all(changes[name] == getattr(fact, name) for name in names):
        return None
    return replace(fact, **changes)  # type: ignore[arg-type]


def _matching(course: Course, patterns: Collection[str]) -> list[Path]:
    return [path for pattern in patterns for path in course.grades().glob(pattern)]


def _outputs(term: Term) -> Iterator[Path]:
    """What --output wrote in the course folder. If it was edited, it is the instructor's."""
    for name, digest in term.record.memo("outputs").items():
        path = term.course.root / name
        if path.is_file() and sha256(path.read_bytes()).hexdigest() == digest:
            yield path


def _remove_rows(path: Path, ids: Collection[str]) -> None:
    with path.open(encoding="utf-8", errors="surrogateescape", newline="") as file:
        rows = [row for row in csv.reader(file) if not row or row[0] not in map(as_text, ids)]
    csv.writer(table := io.StringIO()).writerows(rows)
    write_atomically(path, table.getvalue().encode(errors="surrogateescape"))


def _remove(*paths: Path) -> None:
    for path in paths:
        if path.is_dir() and not path.is_symlink():
            shutil.rmtree(path)
        else:
            path.unlink(missing_ok=True)
