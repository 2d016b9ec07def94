"""The results and the marks that versions 1 and 2 kept, each tied to the work that it describes."""

import csv
import json
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from autograder.core.folder import Course, CourseError
from autograder.core.notebook.cells import grade_id, is_blank, squeezed
from autograder.core.notebook.outputs import clean_text
from autograder.core.notebook.stamps import MALFORMED
from autograder.core.scorecard.records import RubricLine
from autograder.core.scoring.master import Master, load_master
from autograder.core.scoring.results import SubmissionResult
from autograder.teaching.gradebook.edits import as_seen, hand_entries, remember
from autograder.teaching.gradebook.tables import Sheet, read_cells, read_sheets
from autograder.teaching.record.answer_cells import answer_versions, cells_in_folder
from autograder.teaching.record.facts import (
    EARLIER_RELEASE,
    Attempt,
    AttemptResult,
    Change,
    Mark,
    Setting,
    SettingName,
    StoredPenalty,
)
from autograder.teaching.record.folders import by_hand, unknown_files
from autograder.teaching.record.store import Record, has_table
from autograder.teaching.scores.changes import NO_SCORE, in_words
from autograder.teaching.scores.students import Class

OLD_TABLES = RESULTS, BASES = "course_grade_result", "course_mark_basis"
EARLIER_FILES = "earlier"  # in place of the digest of files that were replaced


def migrate_grades(course: Course, record: Record, name: str) -> None:
    db, master = record.db, None
    with suppress(CourseError):
        master = load_master(course, name)
    sheets = read_sheets(db, name)
    worth = {cell.key: cell.points for cell in read_cells(db, name) if cell.points is not None}
    results = dict(db.execute(f"SELECT * FROM {RESULTS}")) if has_table(db, RESULTS) else {}
    bases = _bases(record, name)
    attempts = {attempt.student: attempt for attempt in record.of(Attempt, name)}
    own = [
        s for s in record.of(Setting) if s.option == SettingName.EXTENSION and s.assignment == name
    ]
    for student, sheet in sheets.items():
        about: dict[str, Any] = {"assignment": name, "student": student, "source": EARLIER_RELEASE}
        attempt = attempts.get(student)
        attempt = attempt or record.add(by_hand(name, student, unknown_files(), None, None))
        result = AttemptResult(files=attempt.files, detail=results.get(sheet.id, ""), **about)
        outcome, changed = (
            result.outcome,
            json.loads(result.detail or "{}").get("marked_answers", {}),
        )
        if outcome.status == "missing":
            result.files = EARLIER_FILES
            if not course.submission(name, student).exists():
                person = replace(attempt.person, notes=outcome.notes)
                record.add(replace(attempt, files="", person=person))
        else:
            if master and not _holds(course.submission(name, student), outcome, master):
                result.files = EARLIER_FILES  # a new attempt came, and grading it was interrupted
            result.digest = outcome.digest
            result.stock_scores = {key: row.auto_score for key, row in sheet.grades.items()}
            if master:
                cells = cells_in_folder(course.autograded(name, student))
                result.answers = answer_versions(master, outcome, cells)
            record.add(result)

        for key, entry in hand_entries(sheet).items():
            mark = Mark(files=result.files, cell=key, marker=EARLIER_RELEASE, **about)
            mark.points, mark.out_of = entry.points, worth.get(key)
            mark.comment, mark.extra_credit = entry.comment or "", entry.extra_credit or 0
            basis = bases.get((student, key))
            is_current = basis and (entry.is_in_doubt or basis["out_of"] == mark.out_of)
            if basis and is_current and basis["mark"] == entry.points:
                mark.out_of = basis["out_of"]
                mark.ticks = [RubricLine(**line) for line in basis["ticks"]]
            if entry.is_in_doubt and key in changed:
                mark.files, mark.text_digest = EARLIER_FILES, changed[key]
            record.add(mark)
        if sheet.penalty:
            record.add(StoredPenalty(files=attempt.files, points=sheet.penalty, **about))
        if sheet.extension and not any(setting.who == student for setting in own):
            length = f"{sheet.extension.days}d {sheet.extension.seconds / 60:g}m"
            record.add(Setting(option=SettingName.EXTENSION, who=student, value=length, **about))
        then: dict[str, object] = {"attempt": attempt.serial, "late penalty": sheet.penalty or 0}
        _add_score(record, name, student, _score_then(sheet, worth, outcome), then)
    _add_partners_scores(course, record, name, sheets)
    remember(record, name, {student: as_seen(sheet) for student, sheet in sheets.items()})


def _bases(record: Record, name: str) -> dict[tuple[str, str], Any]:
    """What each mark was out of, and the lines that were ticked."""
    if not has_table(record.db, BASES):
        return {}
    keys = {cell.id: cell.key for cell in read_cells(record.db, name)}
    rows = record.db.execute(
        f"""SELECT student_id, cell_id, basis FROM {BASES} JOIN grade g ON g.id = grade_id
        JOIN submitted_notebook n ON n.id = g.notebook_id
        JOIN submitted_assignment s ON s.id = n.assignment_id"""
    )
    return {
        (student, keys[cell]): json.loads(basis) for student, cell, basis in rows if cell in keys
    }


def _holds(folder: Path, outcome: SubmissionResult, master: Master) -> bool:
    """False if the folder plainly has other answers than those that were graded."""
    graded = {k: squeezed(v) for n in outcome.notebooks.values() for k, v in n.answers.items()}
    stubs = {squeezed(cell.source) for t in master.templates for cell in t.released.cells}
    verdicts = []
    for path in folder.glob("*.ipynb"):
        with suppress(OSError, *MALFORMED):
            cells = json.loads(path.read_bytes())["cells"]
            typed = [(grade_id(c), clean_text(c["source"])) for c in cells if grade_id(c) in graded]
            typed = [(k, squeezed(text)) for k, text in typed if not is_blank(text)]
            verdicts.append(all(text in graded[k] or text in stubs for k, text in typed))
    return any(verdicts) or not verdicts


def _add_score(
    record: Record, name: str, student: str, score: str, basis: dict[str, object]
) -> None:
    """So that the next command lists a score that comes out differently now."""
    change = Change(
        assignment=name, student=student, before=NO_SCORE, after=score, why="", basis=basis
    )
    change.source = EARLIER_RELEASE
    record.add(change)


def _score_then(sheet: Sheet, worth: dict[str, float], outcome: SubmissionResult) -> str:
    points = {}
    for key, row in sheet.grades.items():
        earned = row.auto_score if row.manual_score is None else min(row.manual_score, worth[key])
        if earned is not None:
            points[key] = earned + (row.extra_credit or 0)
    if outcome.status == "missing":
        return NO_SCORE
    if len(points) < len(sheet.grades):
        tests = [
            f"{name}/{label}" for name, each in outcome.notebooks.items() for label in each.parts
        ]
        return in_words(None, sum(points.get(key, 0) for key in tests) if tests else None)
    total = sum(points.values())
    return in_words(total - min(sheet.penalty or 0, max(total, 0)), None)


def _add_partners_scores(course: Course, record: Record, name: str, done: Collection[str]) -> None:
    """One who shared a partner's work has no rows in nbgrader's tables, only one in grades.csv."""
    the_class, path = Class(record), course.grades(name) / "grades.csv"
    with suppress(OSError, ValueError, KeyError, csv.Error), path.open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            found = the_class.find(row["student"])
            if row["student"] not in done and len(found) == 1 and row["status"] != "missing":
                numbers = (float(row[key]) if row[key] else None for key in ("score", "auto_score"))
                _add_score(record, name, found[0].keys[0], in_words(*numbers), {})
