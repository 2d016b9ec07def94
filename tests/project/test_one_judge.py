"""The same answers earn the same parts wherever they are checked."""

import json
import re
import subprocess
import sys
import zipfile
from contextlib import suppress

import nbformat
import pytest
from support import REPOSITORY, answered, run_course, save
from support.handins import HALF_THE_LIMIT, NAME, hand_in, table
from support.learners_notebook import notebook

import helpers
from autograder.checking.reference import load_reference
from autograder.core.notebook.cells import grade_id, is_answer
from autograder.learner.visible_score import check_notebook
from autograder.publishing.portable import portable_assignment
from autograder.publishing.site.page_checks import check_answer
from autograder.teaching.gradescope import autograder_run

pytestmark = pytest.mark.slow
RUN_PORTABLE = REPOSITORY.root / "tests/publishing/portable/run_in_forks.py"
NO_CONSTANT_COLUMN = "def minmax_scale(X):\n    return (X - X.min(0)) / np.ptp(X, axis=0)"


def stored_answers(name):
    parts = load_reference(name, REPOSITORY.root).parts.values()
    known = {str(c.calls[0][0].tolist()): c.expected[0] for part in parts for c in part.cases}
    return f"def {name}(X):\n    return {known!r}[str(X.tolist())]"


def points_of(name, passed):
    return sum(load_reference(name).parts[part].points for part in passed)


def in_a_notebook(name, source):
    passed = []
    for part in load_reference(name).parts:
        with suppress(helpers.CheckFailed):
            helpers.check(name, notebook(source)[name], part)
            passed.append(part)
    return points_of(name, passed)


def on_the_site(name, source):
    return points_of(name, check_answer(name, ["import numpy as np"], [[name, source]]).passed)


def in_a_portable_notebook(course, answers, folder):
    portable = portable_assignment(course, NAME)
    first, *_, last = portable.cells
    code = [cell for cell in portable.cells if cell.cell_type == "code" and is_answer(cell)]
    for cell in code:
        cell.source = answers[grade_id(cell)]
    portable.cells = [first, nbformat.v4.new_code_cell("import numpy as np"), *code, last]
    path = save(portable, folder / "portable.ipynb")
    subprocess.run([sys.executable, RUN_PORTABLE, path], check=True)
    report = json.loads(path.read_bytes())["cells"][-1]["outputs"][0]["text"]
    return {name: float(points) for name, points in re.findall(r"(?m)^(\w+) +(\d+) of", report)}


def on_gradescope(course, submission, root):
    run_course(course, "gradescope", NAME)
    with zipfile.ZipFile(course.grades(NAME) / "gradescope.zip") as archive:
        archive.extractall(root / "source")
    save(submission, root / "submission" / f"{NAME}.ipynb")
    autograder_run.main(root)
    tests = json.loads((root / "results" / "results.json").read_bytes())["tests"]
    return [test["score"] for test in tests]


def test_every_way_of_checking_gives_the_same_points(classroom, command, tmp_path):
    submission = answered(
        classroom,
        NAME,
        minmax_scale=NO_CONSTANT_COLUMN,
        condition_number=stored_answers("condition_number"),
        critical_alpha=HALF_THE_LIMIT,
    )
    code = (cell for cell in submission.cells if is_answer(cell) and cell.cell_type == "code")
    answers = {grade_id(cell): cell.source for cell in code}
    expected = {
        "minmax_scale": 3,
        "add_size_per_bedroom": 2,
        "condition_number": 0,
        "critical_alpha": 0,
        "gradient_descent_until": 5,
    }

    assert {name: in_a_notebook(name, answers[name]) for name in answers} == expected
    assert {name: on_the_site(name, answers[name]) for name in answers} == expected
    assert in_a_portable_notebook(classroom, answers, tmp_path) == expected
    checked = check_notebook(classroom, save(submission, tmp_path / f"{NAME}.ipynb")).record
    assert {exercise.name: exercise.score for exercise in checked.exercises} == expected
    assert on_gradescope(classroom, submission, tmp_path / "autograder") == [*expected.values()]
    hand_in(classroom, "ada", submission)
    command("grade", NAME)
    assert float(table(classroom)["ada"]["auto_score"]) == sum(expected.values())
