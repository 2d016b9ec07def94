"""A solution is found in the forms in which people save one."""

import gzip
import html

import nbformat
import pytest
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer
from support import REPOSITORY, answered

from autograder.core.catalogue.exercises import load
from autograder.core.catalogue.source_text import plain_source
from autograder.core.folder import Course, write_atomically
from autograder.core.zips import zipped
from autograder.publishing.handout.solution_search import SolutionSearch

SIX = "06_five_exercises"


@pytest.fixture(scope="module")
def search():
    return SolutionSearch(REPOSITORY)


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda code: code.encode("utf-16"),
        lambda code: code.replace("\n", "  # mine\r\n").encode(),
        lambda code: highlight(code, PythonLexer(), HtmlFormatter()).encode(),
        lambda code: gzip.compress(code.encode()),
        lambda code: zipped({"in.zip": zipped({"a.py": code.encode()})}),
        lambda code: nbformat.writes(
            nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
        ).encode(),
    ],
)
def test_a_solution(search, saved):
    code = "\n".join(plain_source(load(REPOSITORY, "minmax_scale").solution, "renamed"))
    assert search.found_in(saved(code)) == "the solution of minmax_scale"


def test_a_model_answer_in_a_word_document(search):
    question = load(REPOSITORY, "choosing_a_scaler_for_descent")
    text = html.escape(" ".join(question.model_answer.split()))
    document = zipped({"word/document.xml": f"<w:p><w:r><w:t>{text}</w:t></w:r></w:p>".encode()})
    assert search.found_in(document).startswith("the model answer")


def test_every_exercise_file_by_its_words_alone():
    search = SolutionSearch(REPOSITORY)
    built = {secret.what.split()[-1] for secret in search.secrets}
    files = [path for path in REPOSITORY.exercises.glob("*/*.py") if path.stem in built]
    assert files and [p.stem for p in files if not search.found_in(p.read_bytes() + b"\n")] == []


def test_a_notebook_with_someones_own_answer_but_not_a_blank_one(search):
    notebook = nbformat.read(REPOSITORY.release(SIX), as_version=4)
    assert search.found_in(nbformat.writes(notebook).encode()) == ""
    for cell, solved in zip(notebook.cells, answered(REPOSITORY, SIX).cells):
        if cell.source != solved.source:
            cell.source = "my own words"
    assert search.found_in(nbformat.writes(notebook).encode()) == "answers or hidden tests"


def test_a_copy_of_an_exam(tmp_path):
    key = b"paper,question,family,answer,points\n1,1,leak,B,1\n"
    write_atomically(tmp_path / "exams" / "final" / "key.csv", key)
    assert SolutionSearch(Course(tmp_path)).found_in(key) == "an exam"
