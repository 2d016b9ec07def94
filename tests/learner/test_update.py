"""Corrections: the learner is told, and `course update` moves their work and loses none of it."""

import json
import re
import shutil
from copy import deepcopy

import nbformat
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nbformat.v4 import new_code_cell, new_markdown_cell
from nbgrader.utils import compute_checksum
from support import REPOSITORY, VERSION_1, run_course, save

from autograder.core.folder import Course, CourseError
from autograder.core.notebook.cells import grade_id, is_answer, is_experiment
from autograder.core.notebook.machinery import is_machinery
from autograder.core.notebook.parser import new_cell, read_notebook
from autograder.core.notebook.stamps import STAMP, stamp_for
from autograder.core.submissions.repairs import rebuild
from autograder.learner import corrections, workspace
from autograder.learner.corrections import correction_notice, update_notebook
from autograder.learner.merge import merge
from autograder.learner.workspace import copy_in_work, fresh_copy, prepare_work
from autograder.publishing.portable import portable_assignment

NAME = "06_five_exercises"
RELEASED = nbformat.read(REPOSITORY.release(NAME), as_version=4)
ANSWER = "def minmax_scale(X):\n    return helper(X)  # Zoë's"


@pytest.fixture
def copy(tmp_path):
    """A student's copy, whose release has the stamp of the current build."""
    course = Course(tmp_path)
    notebook = read(REPOSITORY.release(NAME))
    notebook.metadata[STAMP] = stamp_for([notebook], [])
    save(notebook, course.release(NAME))
    return course


def read(path):
    return nbformat.read(path, as_version=4)


def at(notebook, label):
    return [cell.id for cell in notebook.cells].index(label)


def sources(notebook):
    """Without the links' targets, which differ between release/ and work/."""
    return [re.sub(r"\]\(\.\.\S*\)", "]", cell.source) for cell in notebook.cells]


def old_versions(course):
    return sorted(course.work(NAME).parent.glob("old_versions/*"))


def begun(course):
    notebook = read(course.release(NAME))
    notebook.cells[at(notebook, "minmax_scale")].source = ANSWER
    notebook.cells.insert(at(notebook, "minmax_scale"), new_code_cell("def helper(X): ..."))
    return notebook


def as_built(cells):
    for number, cell in enumerate(cells):
        cell.id = grade_id(cell) or f"cell-{number:03}"
        if grade_id(cell):
            cell.metadata.nbgrader.checksum = compute_checksum(cell)
    return cells


def correct(course, change=None):
    """Reword a statement, or make another change, as a build would."""
    notebook = read(course.release(NAME))
    notebook.cells[at(notebook, "minmax_scale") - 1].source = "### Min-max, corrected"
    if change:
        change(notebook)
    as_built(notebook.cells)
    return read(save(notebook, course.release(NAME)))


def notice(course):
    return correction_notice(course, {course.work(NAME): course.release(NAME)})


def update(course):
    said = "\n".join(update_notebook(course, course.work(NAME), course.release(NAME)))
    notebook = read(course.work(NAME))
    nbformat.validate(notebook)
    assert notice(course) == ""
    return notebook, said


def test_work_alone_is_no_correction(copy):
    before = save(begun(copy), copy.work(NAME)).read_bytes()
    assert update(copy)[1] == ""
    assert [path.read_bytes() for path in copy.work(NAME).parent.iterdir()] == [before]


def test_answers_and_own_cells_move_and_the_old_file_stays(copy):
    mine = begun(copy)
    picture = {"a.gif": {"image/gif": "R0lG"}}
    mine.cells.append(new_markdown_cell("![](attachment:a.gif)", attachments=picture))
    before = save(mine, copy.work(NAME)).read_bytes()
    expected = sources(correct(copy))
    assert "has been corrected" in notice(copy)
    notebook, said = update(copy)
    place = at(mine, "minmax_scale")
    expected[place - 1 : place] = ["def helper(X): ...", ANSWER]
    assert sources(notebook) == [*expected, "![](attachment:a.gif)"]
    assert notebook.cells[-1].attachments == picture
    assert [path.read_bytes() for path in old_versions(copy)] == [before]
    assert f"old_1_{NAME}.ipynb" in said

    correct(copy, lambda notebook: notebook.cells.append(new_markdown_cell("Again")))
    assert {"Again", ANSWER} <= set(sources(update(copy)[0]))
    assert len(old_versions(copy)) == 2


def test_parts_and_exercises_come_and_go(copy):
    def change(notebook):
        added = deepcopy(notebook.cells[at(notebook, "condition_number")])
        added.source, added.metadata.nbgrader.grade_id = "def extra(X): ...", "extra"
        notebook.cells = [c for c in notebook.cells if not grade_id(c).startswith("minmax_scale")]
        del notebook.cells[at(notebook, "critical_alpha-scaled")]
        notebook.cells[2:2] = [new_markdown_cell("### Extra"), added]

    save(begun(copy), copy.work(NAME))
    release = correct(copy, change)
    notebook, said = update(copy)
    own = ["def helper(X): ...", ANSWER]
    assert [source for source in sources(notebook) if source not in own] == sources(release)
    assert set(own) <= set(sources(notebook)) and "still to do: extra" in said
    assert rebuild(notebook, release).repairs == []


def test_a_changed_stub_replaces_a_blank_answer_and_is_shown_for_a_written_one(copy):
    def change(notebook):
        for label in ("minmax_scale", "critical_alpha"):
            notebook.cells[at(notebook, label)].source = f"def {label}(X, new): ..."

    save(begun(copy), copy.work(NAME))
    correct(copy, change)
    notebook, said = update(copy)
    assert {ANSWER, "def critical_alpha(X, new): ..."} <= set(sources(notebook))
    assert "def minmax_scale(X, new)" in said


def test_what_the_learner_typed_into_given_cells_survives(copy):
    mine = begun(copy)
    experiment = next(filter(is_experiment, mine.cells))
    edited = [experiment, mine.cells[at(mine, "minmax_scale") - 2], mine.cells[at(mine, "setup")]]
    for cell in edited:
        cell.source += "\n# my note"
    mine.cells[at(mine, "critical_alpha")].source += "\n    # my plan"
    save(mine, copy.work(NAME))
    release = correct(copy)
    notebook, _ = update(copy)
    assert {cell.source for cell in edited} <= set(sources(notebook))
    assert experiment.source.removesuffix("\n# my note") not in sources(notebook)
    assert "### Min-max, corrected" in sources(notebook)
    assert "my plan" in notebook.cells[at(notebook, "critical_alpha")].source
    assert rebuild(notebook, release).repairs == []


def test_an_answer_in_a_cell_of_the_learners_own_is_found(copy):
    mine = read(copy.release(NAME))
    mine.cells[at(mine, "minmax_scale")] = new_code_cell(ANSWER)
    save(mine, copy.work(NAME))
    correct(copy)
    notebook, _ = update(copy)
    assert notebook.cells[at(notebook, "minmax_scale")].source == ANSWER
    assert sources(notebook).count(ANSWER) == 1


def test_a_notebook_begun_on_version_1(copy):
    old = read(VERSION_1 / "in_progress.ipynb")
    save(old, copy.work(NAME))
    release = correct(copy)
    notebook, _ = update(copy)
    answers = {grade_id(c): c.source for c in old.cells if is_answer(c) and "YOUR" not in c.source}
    expected = [answers.get(grade_id(c), text) for c, text in zip(release.cells, sources(release))]
    expected.insert(at(release, "minmax_scale"), old.cells[at(old, "my-own")].source)
    assert sources(notebook) == expected


def reword_everything(notebook):
    for number, cell in enumerate(notebook.cells):
        if not grade_id(cell):
            cell.source = f"# New wording {number}"
    notebook.cells.insert(0, new_markdown_cell("One more cell, which moves every id"))


@pytest.mark.parametrize("version", ["version_1", "version_2"])
def test_after_a_rewording_an_old_notebook_keeps_its_edits_and_none_of_our_old_text(copy, version):
    old = read(VERSION_1.with_name(version) / "in_progress.ipynb")
    experiment = old.cells[at(old, "cell-034")]
    experiment.source = experiment.source.replace("(1e-3, 1e-6)", "(1e-2, 1e-9)")
    statement = old.cells[at(old, "cell-012")]
    statement.source = statement.source.replace("Hessian", "Hessian (look this up)", 1)
    save(old, copy.work(NAME))
    release = correct(copy, reword_everything)
    notebook, _ = update(copy)
    assert {experiment.source, statement.source} <= set(sources(notebook))
    new = [cell for cell in notebook.cells if cell.source not in sources(release)]
    own = [cell.source for cell in new if not is_answer(cell)]
    signs = ("(1e-2, 1e-9)", "look this up", "my_note", "My own note", "my_span", "X * [144")
    assert [text for text in own if not any(sign in text for sign in signs)] == []


def test_what_was_typed_into_the_last_cell_survives(course):
    mine = fresh_copy(course, course.release(NAME))
    mine.cells[-1].source += "\nmy_total = 1"
    save(mine, course.work(NAME))
    correct(course)
    notebook, _ = update(course)
    assert "my_total = 1" in sources(notebook) and is_machinery(notebook.cells[-1])


@pytest.fixture
def lesson(copy):
    return save(read(REPOSITORY.lesson(NAME)), copy.lesson(NAME))


def test_notes_in_a_lesson_move_onto_its_correction(copy, lesson):
    prepare_work(copy)
    mine = read(path := copy_in_work(copy, lesson))
    mine.cells[0].source += "\n\nA note in their cell"
    mine.cells.insert(3, new_markdown_cell("A note in my cell"))
    save(mine, path)
    corrected = read(lesson)
    corrected.cells.append(new_markdown_cell("A new ending"))
    corrected.metadata[STAMP].built = stamp_for([corrected], [])["built"]
    save(corrected, lesson)
    assert f"lesson {NAME} has been corrected" in correction_notice(copy, {path: lesson})
    update_notebook(copy, path, lesson)
    assert sources(read(path)) == [*sources(mine), "A new ending"]


def test_notes_in_the_original_lesson_are_kept_before_new_files_replace_it(copy, lesson):
    prepare_work(copy)
    released, written_in = lesson.read_bytes(), read(lesson)
    written_in.cells.append(new_markdown_cell("My note"))
    save(written_in, lesson)
    assert "is now safe in" in prepare_work(copy)[0] and prepare_work(copy) == []
    assert correction_notice(copy, {copy_in_work(copy, lesson): lesson}) == ""
    lesson.write_bytes(released)
    [kept] = copy.root.glob("work/lessons/old_versions/*")
    assert sources(read(kept))[-1] == "My note"


def test_a_copy_with_no_work_in_it_leaves_no_old_version(copy):
    prepare_work(copy)
    correct(copy)
    assert "### Min-max, corrected" in sources(update(copy)[0]) and old_versions(copy) == []


def test_a_portable_notebook_stays_portable(copy):
    shutil.copytree(REPOSITORY.root / "helpers", copy.root / "helpers")
    mine = portable_assignment(copy, NAME)
    mine.cells[at(mine, "minmax_scale")].source = ANSWER
    save(mine, copy.work(NAME))
    correct(copy)
    notebook, _ = update(copy)
    expected = portable_assignment(copy, NAME)
    expected.cells[at(expected, "minmax_scale")].source = ANSWER
    assert sources(notebook) == sources(expected) and is_machinery(notebook.cells[0])


@pytest.mark.parametrize("writes_allowed", [0, 1])
def test_an_interrupted_update_loses_nothing(copy, monkeypatch, writes_allowed):
    before = save(begun(copy), copy.work(NAME)).read_bytes()
    correct(copy)
    writers = iter([corrections.write_atomically] * writes_allowed)
    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        for module in (corrections, workspace):
            patch.setattr(module, "write_atomically", lambda *given: next(writers)(*given))
        update(copy)
    assert copy.work(NAME).read_bytes() == before
    assert ANSWER in sources(update(copy)[0])
    assert len(old_versions(copy)) == 1


def test_corrected_data_arrives_and_the_old_file_stays(copy):
    save(begun(copy), copy.work(NAME)).with_name("clinic.csv").write_text("old")
    copy.release(NAME).with_name("clinic.csv").write_text("new")
    assert notice(copy)
    update(copy)
    found = {path.name: path.read_text() for path in copy.work(NAME).parent.rglob("*.csv")}
    assert found == {"clinic.csv": "new", "old_1_clinic.csv": "old"}


def test_a_notebook_that_lost_its_stamp_is_judged_by_its_checks(copy):
    mine = begun(copy)
    mine.metadata = {}
    save(mine, copy.work(NAME))
    assert notice(copy) == ""
    correct(copy, lambda notebook: notebook.cells.pop(at(notebook, "minmax_scale-units")))
    assert notice(copy)
    assert not any('part="units"' in source for source in sources(update(copy)[0])[:9])


def test_a_damaged_notebook_is_left_as_it_is(copy):
    copy.work(NAME).parent.mkdir(parents=True)
    copy.work(NAME).write_text(json.dumps(begun(copy))[:900])
    with pytest.raises(CourseError, match="not updated, because the file is cut short"):
        update(copy)
    assert len(copy.work(NAME).read_text()) == 900


def test_another_notebook_is_left_as_it_is(copy):
    save(read(REPOSITORY.lesson("02_leakage")), copy.work(NAME))
    with pytest.raises(CourseError, match="holds none of the exercises"):
        update(copy)


def test_the_command_takes_a_renamed_file(course):
    path = save(begun(course), course.root / "my homework (2).ipynb")
    release = correct(course)
    output = run_course(course, "update", path)
    assert "Copied to work/: 01_" in output and f"Updated {path.name}" in output
    rebuilt = rebuild(read_notebook(path.read_bytes()), release)
    assert rebuilt.answers["minmax_scale"] == ANSWER


def changes(*kinds):
    return st.lists(st.tuples(st.sampled_from(kinds), st.integers(0, 999)), max_size=6)


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    changes("add code", "add text", "type into", "paste and type", "delete"),
    changes("add text", "type into", "delete"),
)
def test_whatever_each_side_did_both_sides_words_are_in_the_result(by_learner, by_instructor):
    def changed(steps, word):
        cells = deepcopy(RELEASED.cells)
        for number, (kind, position) in enumerate(steps):
            place, text = position % len(cells), f"{word}_{number} = 0"
            if kind == "delete":
                del cells[place]
                continue
            if kind == "paste and type":
                cells.insert(place + 1, deepcopy(cells[place]))
                cells[place := place + 1].id = f"pasted-{number}"
            elif kind != "type into":
                made = new_cell("code" if kind == "add code" else "markdown", "", id=f"n{number}")
                cells.insert(place, made)
            cells[place].source += f"\n{text}"
        return cells

    def words(cells, word):
        return sorted(set(re.findall(rf"{word}_\d", "\n".join(cell.source for cell in cells))))

    mine, new = changed(by_learner, "learner"), as_built(changed(by_instructor, "instructor"))
    merged = merge(mine, new, stamp_for([RELEASED], [])["cells"])
    assert words(merged.cells, "learner") == words(mine, "learner")
    read_only = [cell for cell in new if not is_answer(cell)]
    assert set(words(read_only, "instructor")) <= set(words(merged.cells, "instructor"))
    assert list(filter(None, map(grade_id, merged.cells))) == list(filter(None, map(grade_id, new)))
    assert len({cell.id for cell in merged.cells}) == len(merged.cells)
    if not by_learner:
        assert merged.cells == new
