"""Invented students, and the grading of every assignment of the course."""

import json

import nbformat
import numpy as np
import pytest
from support import REPOSITORY
from support.handins import FILE, NAME, hand_in, points, solved

import helpers
from autograder.core.catalogue.exercises import load_exercise
from autograder.core.sandbox.limits import Limits
from autograder.core.scoring.criteria import criteria_for
from autograder.core.scoring.master import load_master
from autograder.core.scoring.submission import grade_submission
from autograder.teaching.samples.classes import sample_class
from autograder.teaching.samples.typed_answers import mistaken_answers


@pytest.fixture(scope="module", params=REPOSITORY.released_assignments())
def assignment(request):
    return request.param


@pytest.fixture(scope="module")
def its_criteria(shared_course, assignment):
    return criteria_for(shared_course, load_master(shared_course, assignment), Limits())


def test_sample_students_are_different_and_labelled_invented(classroom, command):
    command("sample-class", NAME, "--students", 60)
    paths = sorted(classroom.root.glob(f"submitted/sample-*/{NAME}/{FILE}"))
    notebooks = [json.loads(path.read_bytes()) for path in paths]
    assert len({json.dumps(notebook["cells"][1:]) for notebook in notebooks}) == 60
    assert all("INVENTED_SUBMISSION" in notebook["cells"][0]["source"] for notebook in notebooks)
    nbformat.validate(notebooks[1])


def test_a_sample_class_overwrites_nothing(classroom, command):
    path = hand_in(classroom, "sample-002", solved()) / FILE
    before = path.read_bytes()
    assert "Wrote 2 invented" in command("sample-class", NAME, "--students", 3)
    assert path.read_bytes() == before


@pytest.mark.slow
def test_every_assignment_grades_from_full_marks_to_zero(shared_course, assignment, its_criteria):
    results = [
        grade_submission(its_criteria, files).result
        for _, files in sample_class(shared_course, assignment, 3)
    ]
    right, mixed, blank = map(points, results)
    assert right == sum(test.points for test in its_criteria.templates[0].tests.values())
    assert right > mixed >= blank == 0
    assert [(result.status, result.notes) for result in results] == [("graded", [])] * 3


@pytest.mark.slow
def test_a_blank_meets_nothing_worse_than_not_attempted(shared_course, assignment, its_criteria):
    blank = {f"{assignment}.ipynb": shared_course.release(assignment).read_bytes()}
    graded = grade_submission(its_criteria, blank, run_all=True)
    parts = graded.result.notebooks[assignment].parts.values()
    assert {part.symptom for part in parts} == {"not_attempted"}
    assert graded.cell_errors == []


@pytest.mark.parametrize("name", ["critical_alpha", "follow_tree"])
def test_a_typed_mistake_stands_alone_and_is_still_that_mistake(name):
    sources = mistaken_answers(load_exercise(REPOSITORY, name))
    assert any("    def " in source for source in sources)
    for source in sources:
        notebook = {"np": np}
        exec(source, notebook)
        with pytest.raises(helpers.CheckFailed) as failure:
            helpers.check(name, notebook[name])
        assert failure.value.mistakes, source
