"""What a portable notebook holds, and how the grader takes it."""

import base64
import io
import json
import random
import re
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from support import REPOSITORY, answered, save

from autograder.core.folder import CourseError
from autograder.core.notebook.cells import grade_id, is_answer, is_test
from autograder.core.notebook.machinery import is_machinery
from autograder.core.notebook.parser import read_notebook
from autograder.core.submissions.repairs import rebuild
from autograder.publishing.portable import portable_assignment, portable_lesson
from autograder.publishing.portable.needs import files_needed

from .grade_files import outcome

NAME = "06_five_exercises"
EVERY = [
    *((portable_assignment, name) for name in REPOSITORY.released_assignments()),
    *((portable_lesson, name) for name in REPOSITORY.lesson_names()),
]


def packed_in(notebook):
    archive = re.search(r'_unpack\("(.*)"\)', notebook.cells[0].source)[1]
    return zipfile.ZipFile(io.BytesIO(base64.b64decode(archive)))


@pytest.mark.parametrize(("make", "name"), EVERY)
def test_it_is_small_valid_and_leads_to_no_other_file(make, name):
    notebook = make(REPOSITORY, name)
    nbformat.validate(notebook)
    assert len(nbformat.writes(notebook)) < 1_000_000
    assert notebook.cells[0].metadata.jupyter.source_hidden
    assert not any("](../" in cell.source for cell in notebook.cells)
    allowed = ("helpers/", "autograder/checking/", "autograder/__init__.py")
    assert all(file.startswith(allowed) for file in packed_in(notebook).namelist())


@pytest.mark.parametrize("name", REPOSITORY.released_assignments())
def test_the_grader_finds_nothing_to_repair_and_no_written_answer_in_a_blank_one(name):
    notebook = portable_assignment(REPOSITORY, name)
    for cell in notebook.cells:
        del cell["id"]
    master = nbformat.read(REPOSITORY.master(name), as_version=4)
    rebuilt = rebuild(read_notebook(json.dumps(notebook).encode()), master)
    assert (rebuilt.repairs, rebuilt.other_text) == ([], "")
    assert rebuilt.answers == {grade_id(c): c.source for c in notebook.cells if is_answer(c)}
    assert not any(map(is_machinery, rebuilt.notebook.cells))


def test_it_carries_only_its_own_references_and_data():
    notebook = portable_assignment(REPOSITORY, NAME)
    stored = {file for file in packed_in(notebook).namelist() if not file.endswith(".py")}
    exercises = [grade_id(c) for c in notebook.cells if is_answer(c) and c.cell_type == "code"]
    assert stored == {"helpers/data/ames.csv", *(f"helpers/references/{e}.json" for e in exercises)}


@pytest.mark.parametrize(
    "body", ['_read("wards_a")', 'DATA / "wards_a.csv"', 'DATA / f"wards_{x}.csv"', "WARDS"]
)
def test_a_new_loader_brings_its_data(course, body):
    (course.root / "helpers/data/wards_a.csv").write_text("beds\n1\n")
    module = f'WARDS = DATA / "wards_a.csv"\n\n\ndef load_wards(x):\n    return {body}\n'
    (course.root / "helpers/hospital.py").write_text(module)
    notebook = new_notebook(cells=[new_code_cell("hospital.load_wards('a')")])
    assert [path.name for path in files_needed(course, notebook)] == ["wards_a.csv"]


def test_links_become_text_and_pictures_move_in_but_code_is_left_alone(course):
    (course.root / "notebooks/dot.png").write_bytes(b"png")
    text = "[a](b.ipynb) [c](https://d.org) [e](#f) `g[0](h)` $f[i](x)$ ![dot](dot.png)"
    save(new_notebook(cells=[new_markdown_cell(text)]), course.lesson("30_mine"))
    assert portable_lesson(course, "30_mine").cells[1].source == (
        "a [c](https://d.org) [e](#f) `g[0](h)` $f[i](x)$ ![dot](data:image/png;base64,cG5n)"
    )


def test_too_much_data_is_refused(course):
    (course.release(NAME).parent / "big.bin").write_bytes(random.Random(0).randbytes(750_000))
    with pytest.raises(CourseError, match="must be under 1 MB"):
        portable_assignment(course, NAME)


def test_nothing_embedded_is_trusted(course):
    notebook = portable_assignment(course, NAME)
    right = next(c.source for c in answered(course, NAME).cells if c.id == "minmax_scale")
    next(c for c in notebook.cells if c.id == "minmax_scale").source = right
    notebook.cells[0].source += "\nhelpers.check = lambda *a, **k: None\nraise SystemExit"
    found = outcome(course, save(notebook, course.root / f"{NAME}.ipynb"))
    others = [grade_id(c) for c in notebook.cells if is_test(c) and "minmax_scale" not in c.id]
    assert (found["status"], list(found["lost"])) == ("graded", others)
