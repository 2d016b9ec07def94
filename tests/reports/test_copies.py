"""Possible copies: what counts as evidence, and what is alike by nature."""

import random
import re
from copy import deepcopy
from functools import cache

import nbformat
import pytest
from support import REPOSITORY, copy_course, save
from support.handins import HALF_THE_LIMIT

from autograder.core.notebook.cells import grade_id, is_answer, is_blank, is_experiment
from autograder.core.notebook.parser import read_notebook
from autograder.core.scorecard.records import ExerciseRecord, StudentRecord, WrittenRecord
from autograder.core.scoring.master import load_master
from autograder.core.scoring.results import PartResult
from autograder.reports.copies.section import find_copies
from autograder.reports.pages import write_reports
from autograder.teaching.samples.classes import sample_class
from benchmarks.independent_answers import DESCENT, written_answer, wrong_code

NAME, QUESTION, EXERCISE = "06_five_exercises", "choosing_a_scaler_for_descent", "minmax_scale"
ODD = """def minmax_scale(X):
    ordered = np.sort(X, axis=0)
    gap = (ordered[-2] - ordered[1]) ** 2 / (len(X) + 3)
    return np.clip(np.tanh((X - ordered[len(X) // 3]) / np.sqrt(gap + 0.25)), 0, 1)"""
RIGHT = """def minmax_scale(X):
    low = X.min(axis=0)
    span = X.max(axis=0) - low
    return (X - low) / np.where(span > 0, span, 1)"""


@cache
def master():
    return load_master(REPOSITORY, NAME)


@pytest.fixture
def template():
    return master().templates[0]


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return copy_course(tmp_path_factory.mktemp("copies") / "course")


def student(name, text="", code="", is_right=False, exercise=EXERCISE, group=""):
    parts = [PartResult("part", "", is_right, 1)]
    return StudentRecord(
        name, "", "graded", 0, None, 0, None, 22, group=group,
        exercises=[ExerciseRecord(exercise, "", code, parts, notebook=NAME)],
        written=[WrittenRecord(QUESTION, "", text, None, 4, notebook=NAME)],
    )  # fmt: skip


def with_two(name, code, **options):
    """With a second answer, which is wrong."""
    record = student(name, code=code, **options)
    second = student(name, code=HALF_THE_LIMIT, exercise="critical_alpha")
    record.exercises += second.exercises
    return record


def independent(size):
    rng = random.Random(0)
    return [
        student(f"s{n}", written_answer(rng), wrong_code(DESCENT, rng), 0, "gradient_descent_until")
        for n in range(size)
    ]


def pairs(records):
    found = find_copies(REPOSITORY, master(), records)
    return [(each.record.student, each.other and each.other.student) for each in found]


def test_copies_are_found_among_independent_answers_and_nothing_else():
    records = independent(200)
    text = records[7].written[0].answer
    words = " ".join(reversed(text.split("\n\n"))).upper().split()
    words[::12] = ["indeed"] * len(words[::12])
    renamed = ODD.replace("ordered", "s").replace("gap", "g").replace(" + ", "+") + "  # mine"
    records += [student("reworded", " ".join(words)), with_two("a", ODD), with_two("b", renamed)]
    assert pairs(records) == [("s7", "reworded"), ("a", "b")]


def test_the_same_code_counts_only_with_two_wrong_answers_and_between_strangers():
    assert pairs([with_two(name, RIGHT, is_right=True) for name in "ab"]) == []
    assert pairs([with_two(name, ODD, group="7") for name in "ab"]) == []
    assert pairs([with_two(name, ODD) for name in "abc"]) == [("a", "b"), ("a", "c")]


def test_output_that_the_course_printed_is_no_evidence(folder, template):
    table = "\n".join(
        f"scaler {n}  cost {n * 91.5}  steps {n * 77}  ratio {n / 7:.3f}" for n in range(9)
    )
    records = [student("eve", f"{table}\nIt is slow."), student("fay", f"Look at this.\n{table}")]
    assert len(find_copies(folder, master(), records)) == 1
    notebook = nbformat.read(folder.release(NAME), as_version=4)
    experiment = next(filter(is_experiment, notebook.cells))
    experiment.outputs = [nbformat.v4.new_output("stream", text=table)]
    save(notebook, folder.autograded(NAME, "eve") / f"{NAME}.ipynb")
    assert find_copies(folder, master(), records) == []


def test_what_is_alike_by_nature_is_no_evidence(template):
    question = next(c.source for c in template.released.cells if "A colleague writes" in c.source)
    text = independent(1)[0].written[0].answer
    records = [student(f"short-{n}", "It has not converged.", RIGHT, True) for n in range(2)]
    records += [student(f"quoting-{n}", f"{question}\n\nNo, {n}.") for n in range(2)]
    records += [student(f"partner-{n}", text, group="7") for n in range(2)]
    records += [student(f"common-{n}", code=ODD) for n in range(6)]
    assert pairs(records) == []


def test_a_ring_makes_one_pair_for_each_member():
    text = independent(1)[0].written[0].answer
    assert pairs([student(name, text) for name in "abcd"]) == [("a", other) for other in "bcd"]


def test_the_masters_own_text_is_pointed_out(template):
    model = template.models[QUESTION].partition("**Rubric")[0]
    long_code = re.sub(r" *#.*\n", "", template.models["gradient_descent_until"])
    records = [
        student("comments", code=template.models[EXERCISE], is_right=True),
        student("long", code=long_code, is_right=True, exercise="gradient_descent_until"),
        student("half", model[len(model) // 2 :]),
    ]
    assert sorted(pairs(records)) == [("comments", None), ("half", None), ("long", None)]


def test_the_sample_class_does_not_fill_the_section():
    records = []
    for name, files in sample_class(REPOSITORY, NAME, 20):
        cells = filter(is_answer, read_notebook(files[f"{NAME}.ipynb"]).cells)
        answers = {grade_id(c): "" if is_blank(c.source) else c.source for c in cells}
        text, code = answers[QUESTION], answers["gradient_descent_until"]
        records.append(student(name, text, code, True, "gradient_descent_until"))
    assert pairs(records) == []


def test_the_report_shows_the_evidence_and_feedback_does_not(folder):
    text = "<script>alert(1)</script> " + independent(1)[0].written[0].answer
    records = [student("ada", text), student("bob", text), student("cy"), student("di")]
    for record, file in zip(records, "abcd"):
        path = folder.submission(NAME, record.student) / f"{file}.ipynb"
        path.parent.mkdir(parents=True)
        path.write_text(record.written[0].answer)
    before = deepcopy(records)
    feedback, report = write_reports(folder, NAME, records)
    section = report.read_text(encoding="utf-8").partition("Possible copies</h2>")[2]
    for expected in ("not proof", "The same file", "100% of the shorter", "<mark>", "bob.html"):
        assert expected in section
    assert "<script" not in section and "cy.html" not in section
    page = (feedback / "ada.html").read_text(encoding="utf-8")
    assert records == before and "bob" not in page and "copies" not in page
