"""Stock nbgrader, on the course folder as it is."""

import csv

import nbformat
import pytest
from support import REPOSITORY, answered, copy_course, run, save

from autograder.authoring import Exercise
from autograder.core.catalogue.exercises import load_assignment

ASSIGNMENTS = sorted(path.name for path in REPOSITORY.exercises.glob("[0-9]*"))
FIRST, LAST = ASSIGNMENTS[0], ASSIGNMENTS[-1]
QUICK = "09_naive_bayes"
LOOKUP = """
from autograder.checking.reference import load_reference

def zscore_fit(X):
    for part in load_reference("zscore_fit").parts.values():
        for case in part.cases:
            seen = case.calls[0][0]
            if seen.shape == X.shape and np.allclose(np.sort(seen, 0), np.sort(X, 0), atol=0):
                return case.expected[0]
"""

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def graded(tmp_path_factory):
    course = copy_course(tmp_path_factory.mktemp("stock") / "course")
    run(course, "nbgrader", "generate_assignment", "*")

    def hand_in(student, name, notebook):
        return save(notebook, course.root / "submitted" / student / name / f"{name}.ipynb")

    for name in ASSIGNMENTS:
        hand_in("solved", name, answered(course, name))
    for name in (FIRST, LAST):  # a kernel is slow, so test_sample_class.py runs the other blanks
        hand_in("blank", name, nbformat.read(course.release(name), as_version=4))
    cheat = hand_in("lookup", FIRST, answered(course, FIRST, zscore_fit=LOOKUP))
    cheat.with_name("helpers.py").write_text("def check(*args, **kwargs): pass")
    run(course, "nbgrader", "autograde", "*")
    run(course, "nbgrader", "export")
    return course


def score(course, student, assignment):
    with (course.root / "grades.csv").open(newline="") as file:
        rows = {(row["student_id"], row["assignment"]): row for row in csv.DictReader(file)}
    return float(rows[student, assignment]["score"])


def autograded_points(assignment):
    items = load_assignment(REPOSITORY, assignment)
    return {item.name: item.points for item in items if isinstance(item, Exercise)}


def outputs(course, student, name):
    notebook = nbformat.read(course.root / "autograded" / student / name / f"{name}.ipynb", 4)
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_solved_copy_gets_full_marks_and_runs_its_experiments(graded, name):
    assert score(graded, "solved", name) == sum(autograded_points(name).values())
    for output in outputs(graded, "solved", name):
        assert output.output_type != "error"
        assert output.get("name") != "stderr"
        assert "This experiment needs" not in output.get("text", "")


@pytest.mark.parametrize("name", [FIRST, LAST])
def test_a_blank_copy_gets_zero_and_nothing_worse_than_not_attempted(graded, name):
    assert score(graded, "blank", name) == 0
    errors = [o.evalue for o in outputs(graded, "blank", name) if o.output_type == "error"]
    assert errors
    assert all("not attempted yet" in error for error in errors)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_generate_assignment_writes_the_committed_release(graded, name):
    assert graded.release(name).read_bytes() == REPOSITORY.release(name).read_bytes()


def test_hidden_tests_catch_a_lookup_that_passes_the_visible_ones(graded):
    points = autograded_points(FIRST)
    assert score(graded, "lookup", FIRST) == sum(points.values()) - points["zscore_fit"]
    failed = [o.evalue for o in outputs(graded, "lookup", FIRST) if o.get("ename") == "CheckFailed"]
    assert failed and all("on fresh inputs" in message for message in failed)


def test_validate_passes_a_master(graded):
    assert "Success" in run(graded, "nbgrader", "validate", graded.master(QUICK))


def test_autograde_works_on_a_fresh_folder(course):
    save(answered(course, QUICK), course.root / "submitted" / "solved" / QUICK / f"{QUICK}.ipynb")
    course.release(QUICK).write_text("left alone")
    run(course, "nbgrader", "autograde", QUICK)
    run(course, "nbgrader", "export")
    assert score(course, "solved", QUICK) == sum(autograded_points(QUICK).values())
    assert course.release(QUICK).read_text() == "left alone"
