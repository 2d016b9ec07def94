"""One assignment's submissions in the gradebook. Grading never writes a hand mark or a comment.

Rows are read and written as plain columns, since nbgrader's objects are slow to build.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from hashlib import sha256
from typing import Any

from nbgrader import api
from sqlalchemy import Column, MetaData, Select, String, Table, Text, insert, select, update

from autograder.core.notebook.cells import squeezed
from autograder.core.scorecard.totals import CellGrade
from autograder.core.scoring.master import Master, Template
from autograder.core.scoring.results import NotebookResult, SubmissionResult
from autograder.teaching.gradebook.database import find_assignment
from autograder.teaching.gradebook.hand_marks import BASES, COMMENTS, GRADES, MarkBasis
from autograder.teaching.roster.matches import Person

# Beside nbgrader's tables, so that a result and its grades are saved in one transaction.
RESULTS = Table(
    "course_grade_result",
    MetaData(),
    Column("submission_id", String(32), primary_key=True),
    Column("result", Text, nullable=False),
)
STUDENTS, SUBMISSIONS = api.Student.__table__, api.SubmittedAssignment.__table__
COPIES = api.SubmittedNotebook.__table__
# The formgrader puts a student's name into its pages unescaped.
NO_TAGS = str.maketrans("<>", "‹›")


@dataclass
class StoredSubmission:
    """The three dictionaries of cells are by "NOTEBOOK/GRADE_ID"."""

    id: str
    timestamp: datetime | None = None
    extension: timedelta | None = None
    penalty: float | None = None
    copy_ids: dict[str, str] = field(default_factory=dict)  # by the id of the master's notebook
    grades: dict[str, CellGrade] = field(default_factory=dict)
    grade_ids: dict[str, str] = field(default_factory=dict)
    comment_ids: dict[str, str] = field(default_factory=dict)


class ResultStore:
    def __init__(self, book: api.Gradebook, master: Master) -> None:
        self.db, self.master = book.db, master
        for table in (RESULTS, BASES):
            table.create(book.engine, checkfirst=True)
        self.assignment = find_assignment(book, master.assignment)

    def _rows(self, query: Select[Any], students: Iterable[str] | None) -> Any:
        query = query.where(SUBMISSIONS.c.assignment_id == self.assignment.id)
        if students is not None:
            query = query.where(SUBMISSIONS.c.student_id.in_(list(students)))
        return self.db.execute(query).all()

    def results(self, students: Iterable[str] | None = None) -> dict[str, SubmissionResult]:
        query = select(SUBMISSIONS.c.student_id, RESULTS.c.result)
        rows = self._rows(query.where(RESULTS.c.submission_id == SUBMISSIONS.c.id), students)
        return {student: SubmissionResult.from_json(text) for student, text in rows}

    def stored(self, students: Iterable[str] | None = None) -> dict[str, StoredSubmission]:
        """By student, with their grades and comments."""
        query = select(SUBMISSIONS.c["student_id", "id", "timestamp", "extension"])
        found = {row[0]: StoredSubmission(*row[1:]) for row in self._rows(query, students)}
        copies = select(SUBMISSIONS.c.student_id).join_from(SUBMISSIONS, COPIES)
        labels = _cell_labels(self.assignment)

        query = copies.add_columns(*COPIES.c["id", "notebook_id", "late_submission_penalty"])
        for student, copy, notebook, penalty in self._rows(query, students):
            found[student].copy_ids[notebook] = copy
            if penalty is not None:
                found[student].penalty = (found[student].penalty or 0) + penalty

        scores = GRADES.c["auto_score", "manual_score", "extra_credit", "needs_manual_grade"]
        query = copies.add_columns(GRADES.c.id, GRADES.c.cell_id, BASES.c.basis, *scores)
        query = query.join_from(COPIES, GRADES).outerjoin(BASES, BASES.c.grade_id == GRADES.c.id)
        for student, row, cell, text, auto, mark, extra, flag in self._rows(query, students):
            entry = found[student].grades[labels[cell]] = CellGrade(auto, mark, extra or 0, flag)
            found[student].grade_ids[labels[cell]] = row
            if basis := MarkBasis.from_json(text, mark):
                entry.out_of, entry.ticks = basis.out_of, basis.ticks

        query = copies.add_columns(*COMMENTS.c["id", "cell_id", "manual_comment"])
        query = query.join_from(COPIES, COMMENTS)
        for student, row, cell, text in self._rows(query, students):
            found[student].comment_ids[labels[cell]] = row
            if text:
                found[student].grades.setdefault(labels[cell], CellGrade()).comment = text
        return found

    def names(self) -> dict[str, str]:
        rows = self.db.execute(select(STUDENTS.c["id", "first_name", "last_name"]))
        return {student: " ".join(filter(None, names)) for student, *names in rows}

    def enrol(self, people: Mapping[str, Person]) -> None:
        columns = ("first_name", "last_name", "email")
        known = {row.id: row._asdict() for row in self.db.execute(select(STUDENTS))}
        changes = _Changes()
        for student, person in people.items():
            given = {c: value.translate(NO_TAGS) for c in columns if (value := getattr(person, c))}
            if student not in known:
                changes.new[api.Student].append({"id": student, **given})
            elif given.items() - known[student].items():
                changes.altered[api.Student].append({"id": student, **given})
        changes.write(self.db)
        self.db.commit()

    def save(self, results: Mapping[str, SubmissionResult]) -> None:
        """One transaction: a run that is killed has saved all of a batch or none of it."""
        if results:
            stored, earlier, changes = self.stored(results), self.results(results), _Changes()
            notebooks = {notebook.name: notebook for notebook in self.assignment.notebooks}
            for student, result in results.items():
                if student not in stored:
                    links = {"assignment_id": self.assignment.id, "student_id": student}
                    row = changes.put(api.SubmittedAssignment, None, links)
                    stored[student] = StoredSubmission(row)
                for template in self.master.templates:
                    notebook, before = notebooks[template.name], earlier.get(student)
                    _enter(changes, stored[student], notebook, template, result, before)
            changes.write(self.db)
            rows = [
                {"submission_id": stored[s].id, "result": results[s].to_json()} for s in results
            ]
            self.db.execute(insert(RESULTS).prefix_with("OR REPLACE"), rows)
        self.db.commit()

    def store_lateness(
        self, submission: StoredSubmission, timestamp: datetime | None, penalty: float | None
    ) -> None:
        """The caller commits. The whole penalty goes on one notebook."""
        if timestamp != submission.timestamp:
            row = update(SUBMISSIONS).where(SUBMISSIONS.c.id == submission.id)
            self.db.execute(row.values(timestamp=timestamp))
        if (penalty or 0) != (submission.penalty or 0):
            for position, copy in enumerate(submission.copy_ids.values()):
                share = (position == 0 and penalty) or None
                row = update(COPIES).where(COPIES.c.id == copy)
                self.db.execute(row.values(late_submission_penalty=share))


class _Changes:
    """Rows to write, by nbgrader's class, so that each kind takes one statement."""

    def __init__(self) -> None:
        self.new: dict[Any, list[dict[str, Any]]] = defaultdict(list)
        self.altered: dict[Any, list[dict[str, Any]]] = defaultdict(list)

    def put(self, kind: Any, row: str | None, values: dict[str, Any]) -> str:
        """Returns the row's id, which is new if `row` is None."""
        rows, row = self.altered if row else self.new, row or api.new_uuid()
        rows[kind].append({"id": row, **values})
        return row

    def write(self, db: Any) -> None:
        for kind, rows in self.new.items():
            db.execute(insert(kind).execution_options(render_nulls=True), rows)
        for kind, rows in self.altered.items():
            db.execute(update(kind).execution_options(synchronize_session=False), rows)


def _enter(
    changes: _Changes,
    submission: StoredSubmission,
    notebook: Any,
    template: Template,
    result: SubmissionResult,
    earlier: SubmissionResult | None,
) -> None:
    links = {"assignment_id": submission.id, "notebook_id": notebook.id}
    copy = submission.copy_ids.get(notebook.id) or changes.put(api.SubmittedNotebook, None, links)
    found = result.notebooks.get(template.name)

    def is_untouched(cell: Any) -> bool:
        return bool(found and cell not in notebook.task_cells and not found.answers.get(cell.name))

    for cell in notebook.grade_cells + notebook.task_cells:
        label, key = cell.name, f"{template.name}/{cell.name}"
        entry = submission.grades.get(key, CellGrade())
        score: float | None = 0 if is_untouched(cell) else None
        if found and label in found.parts:
            score = found.parts[label].score
        needs_marker = score is None if entry.mark is None else entry.needs_marker
        if entry.mark is not None and earlier:
            unresolved = entry.needs_marker and earlier.marked_answers.get(key)
            marked = unresolved or _answer_digest(earlier, template, label)
            if marked != _answer_digest(result, template, label):
                result.marked_answers[key] = marked
            has_new_points = entry.needs_marker and entry.out_of not in (None, cell.max_score)
            needs_marker = key in result.marked_answers or has_new_points
        values = {"auto_score": score, "needs_manual_grade": needs_marker}
        links = {"notebook_id": copy, "cell_id": cell.id}
        changes.put(api.Grade, submission.grade_ids.get(key), links | values)
    for cell in notebook.solution_cells + notebook.task_cells:
        row = submission.comment_ids.get(f"{template.name}/{cell.name}")
        remark = "No response." if is_untouched(cell) else None
        links = {"notebook_id": copy, "cell_id": cell.id}
        changes.put(api.Comment, row, links | {"auto_comment": remark})


def _answer_digest(result: SubmissionResult, template: Template, label: str) -> str:
    """Of what a mark on this cell is about. For a task, that is the whole notebook's answers."""
    answers = result.notebooks.get(template.name, NotebookResult()).answers
    label = template.tests[label].answer if label in template.tests else label
    text = answers.get(label, "".join(answers.values()))
    return sha256(squeezed(text).encode()).hexdigest()[:16]


def _cell_labels(assignment: Any) -> dict[str, str]:
    return {
        cell.id: f"{notebook.name}/{cell.name}"
        for notebook in assignment.notebooks
        for cell in notebook.grade_cells + notebook.solution_cells + notebook.task_cells
    }
