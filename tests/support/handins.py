"""Submissions for the grading tests, made from the real release of one assignment."""

import csv
import json
from contextlib import contextmanager
from functools import cache

from nbgrader.api import Gradebook

from support import REPOSITORY, answered

NAME = "06_five_exercises"
FILE = f"{NAME}.ipynb"
WRITTEN = "choosing_a_scaler_for_descent"
FULL = 18  # autograded points, of which minmax_scale and critical_alpha have 4 each
HALF_THE_LIMIT = """def critical_alpha(X):
    X1 = np.column_stack([X, np.ones(len(X))])
    return 1 / np.linalg.eigvalsh(X1.T @ X1 / len(X)).max()"""


@cache
def _solved():
    return json.dumps(answered(REPOSITORY, NAME, **{WRITTEN: "It has not converged."}))


def solved(**answers):
    """The release as plain JSON, with right answers but for those given."""
    notebook = json.loads(_solved())
    for label, source in answers.items():
        cell(notebook, label)["source"] = source
    return notebook


def blank():
    return json.loads(REPOSITORY.release(NAME).read_bytes())


def position(notebook, label):
    return [each.get("id") for each in notebook["cells"]].index(label)


def cell(notebook, label):
    return notebook["cells"][position(notebook, label)]


def code(source):
    return {"cell_type": "code", "source": source, "metadata": {}, "outputs": []}


def with_cell(notebook, source, before="minmax_scale"):
    notebook["cells"].insert(position(notebook, before), code(source))
    return notebook


def beginning_with(statements, label="critical_alpha"):
    """A right answer that first runs some statements."""
    head, _, body = cell(solved(), label)["source"].partition("\n")
    return "\n".join([head, *(f"    {line}" for line in statements.splitlines()), body])


def as_bytes(content):
    return content if isinstance(content, bytes) else json.dumps(content).encode()


def points(result):
    return sum(part.score for found in result.notebooks.values() for part in found.parts.values())


def shown(graded):
    """All the text of the outputs that a marker sees."""
    outputs = [o for c in graded.notebooks[NAME]["cells"] for o in c.get("outputs", [])]
    return "\n".join(o.get("text") or "\n".join(o.get("traceback", [])) for o in outputs)


def hand_in(course, student, content, timestamp=None, assignment=NAME, file=None):
    folder = course.root / "submitted" / student / assignment
    folder.mkdir(parents=True, exist_ok=True)
    (folder / (file or f"{assignment}.ipynb")).write_bytes(as_bytes(content))
    if timestamp:
        (folder / "timestamp.txt").write_text(timestamp)
    return folder


def table(course, assignment=NAME):
    path = course.root / "grades" / assignment / "grades.csv"
    with path.open(encoding="utf-8", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


@contextmanager
def gradebook(course):
    with Gradebook(f"sqlite:///{course.root / 'gradebook.db'}", "before-you-fit") as book:
        yield book


def mark(course, student, score, comment=None, label=WRITTEN):
    """As the formgrader does."""
    with gradebook(course) as book:
        grade = book.find_grade(label, NAME, NAME, student)
        grade.manual_score, grade.needs_manual_grade = score, False
        if comment:
            book.find_comment(label, NAME, NAME, student).manual_comment = comment
        book.db.commit()
