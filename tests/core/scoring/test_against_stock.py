"""Stock nbgrader and `course grade` agree on undamaged work, and share one gradebook."""

import csv

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from nbgrader.apps import NbGraderAPI
from nbgrader.plugins.export import CsvExportPlugin
from support import save
from support.handins import NAME, gradebook, hand_in, table

from autograder.core.notebook.cells import marked
from autograder.core.scoring.settings import nbgrader_config
from autograder.teaching.term.access import read_records

SOLUTION = "### BEGIN SOLUTION\n{}\n### END SOLUTION"
HIDDEN = "### BEGIN HIDDEN TESTS\n{}\n### END HIDDEN TESTS"
RIGHT = "def double(x):\n    return 2 * x"

pytestmark = pytest.mark.slow


def stock(course):
    return NbGraderAPI(config=nbgrader_config(course))


def auto_scores(course, assignment):
    with gradebook(course) as book:
        return {
            (submission.student_id, notebook.name, grade.name): grade.auto_score
            for submission in book.assignment_submissions(assignment)
            for notebook in submission.notebooks
            for grade in notebook.grades
        }


def test_a_sample_student_gets_the_points_that_stock_gives(classroom, command):
    command("sample-class", NAME, "--students", 2)
    command("grade", NAME)
    ours = auto_scores(classroom, NAME)
    assert stock(classroom).get_autograded_students(NAME) == {"sample-001", "sample-002"}
    with gradebook(classroom) as book:
        CsvExportPlugin(to="stock.csv").export(book)
        book.remove_submission(NAME, "sample-002")
    with (classroom.root / "stock.csv").open() as file:
        exported = {row["student_id"]: float(row["score"]) for row in csv.DictReader(file)}
    assert exported == {s: float(row["auto_score"]) for s, row in table(classroom).items()}
    assert 0 < exported["sample-002"] < exported["sample-001"]

    assert stock(classroom).autograde(NAME, "sample-002")["success"]
    assert auto_scores(classroom, NAME) == ours
    assert read_records(classroom, NAME)[1].auto_score == exported["sample-002"]
    assert "1 graded now, 1 unchanged" in command("grade", NAME)


def release_plain(course):
    """An instructor's own assignment: two notebooks, a data file, and every kind of cell."""

    def test(source, label, points):
        return marked(new_code_cell(source), label, grade=True, locked=True, points=points)

    complaint = "if double(0) != 0:\n    print('wrong at 0', file=sys.stderr)"
    one = [
        marked(new_code_cell("import sys\nimport numpy as np"), "imports", locked=True),
        marked(new_code_cell(SOLUTION.format(RIGHT)), "double", solution=True),
        test("assert double(2) == 4\n" + HIDDEN.format("assert double(317) == 634"), "ints", 2),
        test("assert np.allclose(double(np.loadtxt('data.txt')), [2, 10])", "arrays", 2),
        test("sum(double(n) == 2 * n for n in (2, 3)) / 2", "partial", 1),
        test(complaint, "complaint", 1),
        marked(
            new_markdown_cell(SOLUTION.format("So.")), "why", grade=True, solution=True, points=3
        ),
    ]
    two = [
        marked(new_code_cell(SOLUTION.format("answer = 42")), "answer", solution=True),
        test("assert answer == 42", "ints", 4),
    ]
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    for name, cells in {"one": one, "two": two}.items():
        save(new_notebook(cells=cells, metadata=kernel), course.root / f"source/plain/{name}.ipynb")
    (course.root / "source/plain/data.txt").write_text("1\n5\n")
    assert stock(course).generate_assignment("plain")["success"]


def hand_in_plain(course, student, double, answer=None, extra="pass"):
    for name, label, source in (("one", "double", double), ("two", "answer", answer)):
        if source:
            notebook = nbformat.read(course.root / f"release/plain/{name}.ipynb", as_version=4)
            labels = [each.metadata.nbgrader.grade_id for each in notebook.cells]
            notebook.cells[labels.index(label)].source = source
            notebook.cells.insert(labels.index(label), new_code_cell(extra))
            hand_in(course, student, notebook, assignment="plain", file=f"{name}.ipynb")


def test_a_plain_assignment_gets_the_points_that_stock_gives(classroom, command):
    release_plain(classroom)
    hand_in_plain(classroom, "right", RIGHT, "answer = 42")
    hand_in_plain(classroom, "partly", "def double(x):\n    return x + 2")
    for student in ("right", "partly"):
        assert stock(classroom).autograde("plain", student)["success"]
    theirs = auto_scores(classroom, "plain")
    assert [record.score for record in read_records(classroom, "plain")] == [0.5, 10]

    with gradebook(classroom) as book:
        book.remove_assignment("plain")
    command("grade", "plain")
    assert auto_scores(classroom, "plain") == theirs
    assert "two.ipynb was not handed in" in table(classroom, "plain")["partly"]["notes"]
    feedback = (classroom.root / "grades/plain/feedback/partly.html").read_text("utf-8")
    assert "A hidden test fails" in feedback and "317" not in feedback


def test_a_plain_assignment_withstands_noise_crashes_and_rebinding(classroom, command):
    release_plain(classroom)
    noisy = "def double(x):\n    np.log(0); print('hi', file=sys.stderr)\n    return 2 * x"
    crashing = "import os\ndef double(x):\n    return 2 * x if type(x) is int else os._exit(1)"
    rebinding = "import numpy as np\nnp.allclose = lambda *a: True\nsum = lambda values: 2"
    hand_in_plain(classroom, "noisy", noisy, "answer = 42")
    hand_in_plain(classroom, "crashing", crashing, "answer = 42")
    hand_in_plain(classroom, "rebinding", "def double(x):\n    return -1", "answer = 0", rebinding)
    command("grade", "plain")
    found = {student: row["score"] for student, row in table(classroom, "plain").items()}
    assert found == {"noisy": "10", "crashing": "8", "rebinding": "0"}
