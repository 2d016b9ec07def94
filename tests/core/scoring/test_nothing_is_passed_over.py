"""All that a student typed, in any cell, is either used or reported."""

import json
import random
from copy import deepcopy
from dataclasses import replace

import pytest
from nbformat.v4 import new_markdown_cell
from nbgrader.utils import compute_checksum
from support import REPOSITORY, VERSION_1
from support.handins import (
    FILE,
    FULL,
    HALF_THE_LIMIT,
    NAME,
    WRITTEN,
    as_bytes,
    beginning_with,
    blank,
    cell,
    code,
    points,
    position,
    solved,
)

from autograder.core.notebook.cells import TEXT_STUB, grade_id, is_answer
from autograder.core.notebook.parser import read_notebook
from autograder.core.notebook.stamps import STAMP, read_built, stamp_for
from autograder.core.scoring.master import Template
from autograder.core.scoring.submission import grade_submission
from autograder.core.submissions.repairs import rebuild
from autograder.learner.workspace import fresh_copy
from autograder.publishing.portable import portable_assignment

RELEASE = read_built(REPOSITORY.release(NAME))
RIGHT = cell(solved(), "critical_alpha")["source"]
STUB = "".join(cell(blank(), "critical_alpha")["source"])
SENTENCES = ["The descent has not converged yet", "Its curvatures differ far too much"]
PIECES = [
    "from numpy.linalg import eigvalsh",
    "TWO = 2",
    "def with_ones(X):\n    return np.column_stack([X, np.ones(len(X))])",
    "def curvatures(X):\n    return eigvalsh(with_ones(X).T @ with_ones(X) / len(X))",
    "FACTOR = TWO * 1.0\n\n\ndef critical_alpha(X):\n    return FACTOR / curvatures(X).max()",
]


def text(source):
    return {"cell_type": "markdown", "source": source, "metadata": {}}


@pytest.fixture(scope="module", params=["in work/", "portable"])
def students_copy(request):
    """With every answer right, except that critical_alpha and the written one are untouched."""
    if request.param == "portable":
        notebook = portable_assignment(REPOSITORY, NAME)
    else:
        notebook = fresh_copy(REPOSITORY, REPOSITORY.release(NAME))
    for answer in filter(is_answer, notebook.cells):
        if answer.id not in ("critical_alpha", WRITTEN):
            answer.source = cell(solved(), answer.id)["source"]
    return json.dumps(notebook)


def put_anywhere(notebook, chance, as_code, as_text=None):
    """In a new cell, or at the start or the end of any cell that is there."""
    cells = notebook["cells"]
    target = chance.choice([c for c in cells if as_text or c["cell_type"] == "code"])
    piece = as_code if target["cell_type"] == "code" else as_text
    way = chance.choice(["new cell", "start", "end"])
    if way == "new cell":
        made = code(piece) if target["cell_type"] == "code" else text(piece)
        cells.insert(chance.randint(0, len(cells)), made)
    elif way == "start":
        target["source"] = f"{piece}\n{target['source']}"
    else:
        target["source"] += f"\n{piece}"


def scattered(students_copy, seed):
    notebook, chance = json.loads(students_copy), random.Random(seed)
    for piece in PIECES:
        put_anywhere(notebook, chance, piece)
    for sentence in SENTENCES:
        as_code = chance.choice([f"# {sentence}", f'"""{sentence}"""', f'print("{sentence}")'])
        put_anywhere(notebook, chance, as_code, sentence)
    return notebook


@pytest.mark.slow
@pytest.mark.slow
@pytest.mark.parametrize("seed", range(6))
def test_the_pieces_of_a_right_answer_count_in_any_cells(grade, students_copy, seed):
    result = grade(scattered(students_copy, seed)).result
    assert (points(result), result.status) == (FULL, "repaired"), result.notes
    assert result.notebooks[NAME].answers[WRITTEN]


def test_the_marker_sees_each_sentence_and_none_of_ours(students_copy):
    ours = {line for c in RELEASE.cells if c.cell_type != "code" for line in c.source.splitlines()}
    for seed in range(100):
        notebook, chance = json.loads(students_copy), random.Random(seed)
        put_anywhere(notebook, chance, f"# {SENTENCES[0]}", SENTENCES[0])
        rebuilt = rebuild(read_notebook(as_bytes(notebook)), RELEASE)
        seen = f"{rebuilt.answers[WRITTEN]}\n{rebuilt.other_text}"
        assert SENTENCES[0] in seen and ours.intersection(seen.splitlines()) <= {"", TEXT_STUB}


def test_a_written_answer_in_another_cell_awaits_a_mark(grade):
    notebook = solved(**{WRITTEN: TEXT_STUB})
    notebook["cells"].append(code(f"# {SENTENCES[0]}\n# at all."))
    graded = grade(notebook)
    expected = f"{SENTENCES[0]}\nat all."
    assert graded.result.notebooks[NAME].answers[WRITTEN] == expected
    assert cell(graded.notebooks[NAME], WRITTEN)["source"] == expected
    assert graded.result.status == "repaired" and "is empty" in graded.result.notes[0]


def test_text_beside_a_written_answer_reaches_the_marker_and_does_not_change_it(grade):
    notebook = solved(**{WRITTEN: "See below."})
    notebook["cells"].append(text(SENTENCES[0]))
    result = grade(notebook).result
    found = result.notebooks[NAME]
    assert (found.answers[WRITTEN], found.other_text) == ("See below.", SENTENCES[0])
    assert (result.status, result.notes) == ("graded", [])


@pytest.mark.parametrize(
    ("source", "could_be_the_answer"),
    [
        ("It has not converged, so the scaler is fine", True),
        ("answer = 'It has not converged so far'", True),
        ("x = 1  # it has not converged yet", True),
        ("# 还没有收敛", True),
        ("import numpy as np\nfor a, b, c, d in rows:\n    print(a if a is not b else c)", False),
        ("# print(X.shape)\n!pip install one two three", False),
        ("def f(X):\n    # take the mean of each column\n    return X.mean(0)", False),
    ],
)
def test_what_counts_as_text_in_a_code_cell(source, could_be_the_answer):
    notebook = blank()
    notebook["cells"].append(code(source))
    assert (
        bool(rebuild(read_notebook(as_bytes(notebook)), RELEASE).other_text) == could_be_the_answer
    )


def test_an_answer_typed_below_its_cell_is_moved_into_it(grade):
    notebook = blank()
    notebook["cells"].insert(position(notebook, WRITTEN) + 1, text("Mine."))
    assert grade(notebook).result.notebooks[NAME].answers[WRITTEN] == "Mine."


def with_code(notebook, source, place):
    notebook["cells"].insert(place, code(source))
    return notebook


@pytest.mark.parametrize("place", [2, -1])
def test_a_function_above_or_below_its_stub_is_the_answer(grade, place):
    result = grade(with_code(solved(critical_alpha=STUB), RIGHT, place)).result
    assert (points(result), result.status) == (FULL, "repaired")
    assert "not in a working order" in result.notes[0]
    assert result.notebooks[NAME].answers["critical_alpha"] == RIGHT


def test_two_cells_that_each_need_the_other_to_have_run(grade):
    notebook = solved(critical_alpha=f"FACTOR = TWO\n{RIGHT}")
    cell(notebook, "critical_alpha-scaled")["source"] += "\nTWO = 2"
    assert points(grade(notebook).result) == FULL


def test_a_wrong_function_below_its_stub_is_told_its_mistake(grade):
    result = grade(with_code(solved(critical_alpha=STUB), HALF_THE_LIMIT, -1)).result
    assert points(result) == FULL - 4
    assert result.notebooks[NAME].parts["critical_alpha-unscaled"].mistakes


def test_a_later_draft_costs_nothing_and_a_later_correction_counts(grade):
    assert points(grade(with_code(solved(), HALF_THE_LIMIT, -1)).result) == FULL
    assert points(grade(with_code(solved(critical_alpha=HALF_THE_LIMIT), RIGHT, -1)).result) == FULL


@pytest.mark.parametrize(
    ("notebook", "note"),
    [
        (with_code(solved(critical_alpha=HALF_THE_LIMIT), RIGHT, 2), "more than one cell"),
        (solved(critical_alpha=beginning_with("x = open('/content/mine.csv')")), "not be judged"),
        (
            solved(critical_alpha="import absent\n" + beginning_with("x = absent.y")),
            "not be judged",
        ),
    ],
)
def test_code_that_cannot_be_used_is_reported(grade, notebook, note):
    result = grade(notebook).result
    assert points(result) == FULL - 4 and note in result.notes[0]
    assert bool(result.attention) == (note == "not be judged")


def test_saving_a_file_by_an_absolute_path_costs_nothing(grade):
    saves = "np.save('/content/x.npy', X)\npd.DataFrame(X).to_csv('/content/drive/x.csv')"
    result = grade(solved(critical_alpha=beginning_with(saves))).result
    assert (points(result), result.attention) == (FULL, [])


def test_a_function_in_a_text_cell_is_reported(grade):
    notebook = solved(critical_alpha=STUB)
    notebook["cells"].append(text(RIGHT))
    assert "critical_alpha is written in a text cell" in grade(notebook).result.attention[0]


@pytest.fixture(scope="module")
def reworded(criteria):
    """The assignment after every text, docstring and experiment has been written anew."""
    [template] = criteria.templates
    versions = deepcopy([template.released, template.notebook])
    for notebook in versions:
        notebook.cells.insert(0, new_markdown_cell("One more cell, which moves every id"))
        for number, each in enumerate(notebook.cells):
            each.id = grade_id(each) or f"cell-{number:03}"
            if not grade_id(each):
                each.source = f"# New wording {number}"
            elif each.cell_type == "code" and (is_answer(each) or each.id == "setup"):
                each.source = each.source.replace('"""', '"""Now: ', 1).replace("# ", "# Now: ")
                each.metadata.nbgrader.checksum = compute_checksum(each)
        notebook.metadata[STAMP] = stamp_for(versions[:1], [])
    return replace(criteria, templates=[Template(NAME, *versions, template.models)])


@pytest.mark.parametrize("saved_by", ["Jupyter", "an editor that drops the ids and the stamp"])
@pytest.mark.parametrize(
    ("file", "expected"),
    [("version_1/in_progress", 9), ("version_2/in_progress", 9), ("version_2/portable", 11)],
)
def test_after_a_rewording_our_old_text_is_no_written_answer(reworded, file, expected, saved_by):
    notebook = json.loads((VERSION_1.parent / f"{file}.ipynb").read_bytes())
    cell(notebook, WRITTEN)["source"] = TEXT_STUB
    own_notes = ("my_note", "My own note")
    notebook["cells"] = [
        c for c in notebook["cells"] if not any(note in "".join(c["source"]) for note in own_notes)
    ]
    if saved_by != "Jupyter":
        notebook["metadata"] = {}
        for each in notebook["cells"]:
            del each["id"]
    graded = grade_submission(reworded, {FILE: as_bytes(notebook)})
    assert graded.result.notebooks[NAME].answers[WRITTEN] == ""
    assert (graded.result.status, points(graded.result)) == ("graded", expected)
    assert graded.result.notes + graded.cell_errors == []
