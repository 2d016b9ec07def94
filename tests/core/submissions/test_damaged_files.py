"""Right answers in a damaged file earn full marks; a file that cannot be read earns no score."""

import json
from copy import deepcopy

import nbformat
import pytest
from nbgrader.nbgraderformat import MetadataValidator
from support import REPOSITORY
from support.handins import (
    FILE,
    FULL,
    HALF_THE_LIMIT,
    NAME,
    WRITTEN,
    as_bytes,
    blank,
    cell,
    code,
    points,
    position,
    solved,
)


def paste(notebook, label, source=None, offset=0):
    copy = deepcopy(cell(notebook, label))
    copy["source"] = source or copy["source"]
    notebook["cells"].insert(position(notebook, label) + offset, copy)


def delete(notebook, label):
    del notebook["cells"][position(notebook, label)]


def split_inside_a_function(notebook):
    top, _, bottom = cell(notebook, "critical_alpha")["source"].partition("    hessian =")
    paste(notebook, "critical_alpha", f"    hessian ={bottom}", offset=1)
    cell(notebook, "critical_alpha")["source"] = top


def strip_metadata(notebook):
    for each in notebook["cells"]:
        each["metadata"] = {}
        del each["id"]


def add_foreign_cell(notebook):
    other = json.loads(REPOSITORY.release("01_scaling_basics").read_bytes())
    notebook["cells"].insert(3, cell(other, "zscore_fit"))


def age_schema(notebook):
    for each in notebook["cells"]:
        each["metadata"].get("nbgrader", {})["schema_version"] = 1


def move_test_to_top(notebook):
    notebook["cells"].insert(0, notebook["cells"].pop(position(notebook, "minmax_scale-units")))


def answer_in_new_cell(notebook):
    notebook["cells"][position(notebook, "critical_alpha")] = code(
        cell(notebook, "critical_alpha")["source"]
    )


DAMAGE = {
    "answer pasted": (lambda n: paste(n, "critical_alpha"), "pasted or split"),
    "draft above the answer": (lambda n: paste(n, "critical_alpha", HALF_THE_LIMIT), "pasted"),
    "test pasted": (lambda n: paste(n, "minmax_scale-units"), "pasted or split"),
    "answer split": (split_inside_a_function, "pasted or split"),
    "test deleted": (lambda n: delete(n, "minmax_scale-units"), "deleted, and were restored"),
    "imports deleted": (lambda n: delete(n, "setup"), "deleted, and were restored"),
    "imports emptied": (lambda n: cell(n, "setup").update(source="x = 1"), "edited"),
    "metadata stripped": (strip_metadata, "lost their grading metadata"),
    "foreign cell": (add_foreign_cell, "another assignment"),
    "old schema": (age_schema, "another nbgrader version"),
    "test moved": (move_test_to_top, "out of order"),
    "answer retyped": (lambda n: cell(n, "minmax_scale").update(cell_type="raw"), "another type"),
    "answer in a new cell": (answer_in_new_cell, "lost their grading metadata"),
}


@pytest.mark.parametrize("kind", DAMAGE)
def test_damage_is_repaired_and_reported(grade, kind):
    damage, note = DAMAGE[kind]
    damage(notebook := solved())
    graded = grade(notebook)
    assert (graded.result.status, points(graded.result)) == ("repaired", FULL)
    assert note in " ".join(graded.result.notes)
    assert graded.result.notebooks[NAME].answers[WRITTEN] == "It has not converged."
    for_marker = nbformat.from_dict(graded.notebooks[NAME])
    nbformat.validate(for_marker)
    MetadataValidator().validate_nb(for_marker)


def test_pasted_cells_run_in_the_students_order(grade):
    paste(notebook := solved(), "critical_alpha", HALF_THE_LIMIT, offset=1)
    assert points(grade(notebook).result) == FULL - 4


@pytest.mark.parametrize(
    "name", [f"{NAME} (1).ipynb", f"{NAME}-1.ipynb", "homework.ipynb", "week 6/hw.ipynb.txt"]
)
def test_a_renamed_file_is_found_beside_the_blank_original(grade, name):
    result = grade({name: solved(), FILE: blank()}).result
    assert (result.status, points(result)) == ("repaired", FULL)
    assert result.notes == [f"{name} was graded as {FILE}."]


def test_a_second_file_with_other_answers_is_pointed_out(grade):
    result = grade({FILE: solved(critical_alpha=HALF_THE_LIMIT), "new.ipynb": solved()}).result
    assert points(result) == FULL - 4
    assert result.attention == ["new.ipynb holds other answers, and did not count."]


def test_a_file_saved_oddly_is_undamaged(grade):
    notebook = solved()
    notebook["metadata"]["kernelspec"] = {"name": "conda-env-ml-py", "display_name": "ml"}
    for each in notebook["cells"]:
        each["source"] = each["source"].replace("\n", "\r\n")
    text = json.dumps(notebook, indent=1).replace("\n", "\r\n")
    result = grade(text.encode("utf-8-sig")).result
    assert (result.status, points(result), result.notes) == ("graded", FULL, [])


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({FILE: as_bytes(solved())[:5000]}, "cut short"),
        ({FILE: b""}, "empty"),
        ({FILE: b"[" * 100_000}, "not JSON"),
        ({FILE: b'{"cells": 3}'}, "no list of cells"),
        ({f"{NAME}.html": b"<!DOCTYPE html>"}, "HTML"),
        ({f"{NAME}.pdf": b"%PDF-1.7"}, "PDF"),
        ({"answers.py": b"x = 1"}, "only answers.py"),
        ({}, "No notebook"),
        ({FILE: REPOSITORY.release("01_scaling_basics").read_bytes()}, "none of this assignment"),
        ({FILE: blank(), "mine.ipynb": b'{"cells": [{'}, "cut short"),
        ({FILE: as_bytes(solved()) + b" " * 2**20}, "limit of 1 MB"),
    ],
)
def test_what_is_no_notebook_is_unreadable_and_says_why(grade, files, cause):
    graded = grade(files, notebook_mb=1)
    assert (graded.result.status, graded.result.notebooks, graded.retry) == (
        "unreadable",
        {},
        False,
    )
    assert cause in graded.result.notes[0]


def test_the_blank_release_is_a_known_zero(grade):
    result = grade(blank()).result
    assert (result.status, points(result)) == ("graded", 0)
    assert {part.symptom for part in result.notebooks[NAME].parts.values()} == {"not_attempted"}
