"""What the formgrader, or stock nbgrader, has changed in its tables becomes facts.

A memo holds the tables as we last saw or left them. Whatever differs from it is an edit.
"""

from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import timedelta
from typing import Any, NamedTuple

from autograder.core.folder import Course
from autograder.core.scoring.marking_copy import marking_copy_digest
from autograder.teaching.gradebook.tables import CommentRow, GradeRow, Sheet, read_cells, read_due
from autograder.teaching.record.answer_cells import answer_versions, cells_in_folder
from autograder.teaching.record.facts import (
    FORMGRADER,
    NBGRADER,
    Attempt,
    AttemptResult,
    Mark,
    Setting,
    SettingName,
    StoredPenalty,
)
from autograder.teaching.record.folders import by_hand, unknown_files
from autograder.teaching.record.store import Record
from autograder.teaching.scores.week import Week


class HandEntry(NamedTuple):
    points: float | None = None
    extra_credit: float | None = None
    comment: str | None = None
    is_in_doubt: bool = False


def hand_entries(sheet: Sheet) -> dict[str, HandEntry]:
    keys = [
        key for key, row in sheet.grades.items() if row.manual_score is not None or row.extra_credit
    ]
    keys += [key for key, row in sheet.comments.items() if row.manual_comment]
    entries = {}
    for key in keys:
        grade, comment = sheet.grades.get(key, GradeRow()), sheet.comments.get(key, CommentRow())
        is_in_doubt = grade.manual_score is not None and bool(grade.needs_manual_grade)
        entries[key] = HandEntry(
            grade.manual_score,
            grade.extra_credit or None,
            comment.manual_comment or None,
            is_in_doubt,
        )
    return entries


def as_seen(sheet: Sheet) -> dict[str, Any]:
    return {
        "tests": [sheet.grades[key].auto_score for key in sorted(sheet.grades)],
        "by hand": {key: list(entry) for key, entry in hand_entries(sheet).items()},
        "late penalty": sheet.penalty,
        "extension": sheet.extension and sheet.extension.total_seconds(),
    }


def remember(record: Record, name: str, seen: Mapping[str, dict[str, Any]]) -> None:
    due = read_due(record.db, name)
    record.keep_memo(f"tables/{name}", {"due": due and due.isoformat(), "students": seen})


def take_in_edits(
    course: Course, record: Record, name: str, sheets: Mapping[str, Sheet], week: Callable[[], Week]
) -> None:
    """`week` gives the week as the facts then stand. Needs a transaction."""
    memo, now = record.memo(f"tables/{name}"), {s: as_seen(sheet) for s, sheet in sheets.items()}
    due = read_due(record.db, name)
    if (due and due.isoformat()) != memo.get("due"):
        value = due.astimezone().isoformat() if due else ""
        record.add(Setting(assignment=name, option=SettingName.DUE, value=value, source=NBGRADER))

    before = memo.get("students", {})
    edited = [student for student in now if now[student] != before.get(student)]
    held = {a.student: a for a in record.of(Attempt, name) if a.counts and a.files}
    for student in edited:
        if student not in held:
            held[student] = record.add(by_hand(name, student, unknown_files(), None, None))
    master = week().master if edited else None
    for student in edited:
        old, sheet, attempt = before.get(student, {}), sheets[student], held[student]
        about: dict[str, Any] = {"assignment": name, "student": student, "source": NBGRADER}
        is_ours = marking_copy_digest(course, name, student) is not None
        if master and now[student]["tests"] != old.get("tests") and not is_ours:
            scores = {key: row.auto_score for key, row in sheet.grades.items()}
            result = AttemptResult(files=attempt.files, stock_scores=scores, **about)
            cells = cells_in_folder(course.autograded(name, student))
            result.answers = answer_versions(master, result.outcome, cells)
            record.add(result)
        if sheet.penalty != old.get("late penalty"):
            record.add(StoredPenalty(files=attempt.files, points=sheet.penalty or 0, **about))
        if now[student]["extension"] != old.get("extension"):
            length = _length(sheet.extension) if sheet.extension else ""
            record.add(Setting(option=SettingName.EXTENSION, who=student, value=length, **about))
    if edited:
        marked = week()
        for student in edited:
            old = {k: HandEntry(*e) for k, e in before.get(student, {}).get("by hand", {}).items()}
            _take_marks(course, record, marked, held[student], old, hand_entries(sheets[student]))
    if edited or (due and due.isoformat()) != memo.get("due"):
        remember(record, name, now)


def _length(extension: timedelta) -> str:
    return f"{extension.days}d {extension.seconds / 60:g}m"


def _take_marks(
    course: Course,
    record: Record,
    week: Week,
    attempt: Attempt,
    old: Mapping[str, HandEntry],
    new: Mapping[str, HandEntry],
) -> None:
    """A mark is on the notebook in autograded/, which is older if grading has not finished."""
    name, student = attempt.assignment, attempt.student
    edited = [key for key in sorted({*old, *new}) if old.get(key) != new.get(key)]
    if not edited:
        return
    digest = marking_copy_digest(course, name, student)
    results = (r for r in reversed(record.of(AttemptResult, name)) if r.student == student)
    shown = next((result for result in results if digest in (result.digest, None)), attempt)
    worth = {
        cell.key: cell.points for cell in read_cells(record.db, name) if cell.points is not None
    }
    for key in edited:
        before, after = old.get(key, HandEntry()), new.get(key, HandEntry())
        standing = week.answers.standing(shown, key, week.folders_sharing(student))
        mark = replace(standing[-1]) if standing else Mark(assignment=name, files="", cell=key)
        mark.student, mark.files, mark.text_digest = student, shown.files, ""
        mark.marker, mark.source, mark.batch, mark.saved = FORMGRADER, FORMGRADER, "", []
        mark.replaces = [earlier.serial for earlier in standing]
        is_resolved = before.is_in_doubt and not after.is_in_doubt
        if after.points != before.points or is_resolved:
            mark.points, mark.out_of, mark.ticks = after.points, worth.get(key), []
        if after.extra_credit != before.extra_credit:
            mark.extra_credit = after.extra_credit or 0
        if after.comment != before.comment:
            mark.comment = after.comment or ""
        if is_resolved or after[:3] != before[:3]:
            week.answers.note(record.add(mark))
