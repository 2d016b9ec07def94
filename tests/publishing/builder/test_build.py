"""`course build`: current, reproducible, and careful with what people made by hand."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell
from support import REPOSITORY, run_course, save

from autograder.core.catalogue.exercises import load
from autograder.core.folder import CourseError
from autograder.publishing.builder.assignments import AssignmentTarget
from autograder.publishing.builder.plan import edited_by_hand, targets

NAME = "01_scaling_basics"
ZSCORE = f"autograder/exercises/{NAME}/zscore_fit.py"


def snapshot(course):
    files = (path for path in course.root.rglob("*") if path.suffix in (".ipynb", ".json", ".md"))
    return {path: path.read_bytes() for path in files}


def test_the_built_files_are_current():
    assert "current" in run_course(REPOSITORY, "build", "--check")


@pytest.mark.slow
def test_a_rebuild_gives_the_same_bytes(course):
    assignment = AssignmentTarget(course, NAME)
    before = [path.read_bytes() for path in assignment.outputs]
    assignment.build()
    assert [path.read_bytes() for path in assignment.outputs] == before

    builds = []
    for _ in range(2):
        run_course(course, "build", "00", "--force")
        builds.append(course.lesson("00_start_here").read_bytes())
    assert builds[0] == builds[1]


@pytest.mark.slow
def test_an_edited_exercise_is_stale_until_built_and_a_plain_assignment_is_left_alone(course):
    plain = save(nbformat.v4.new_notebook(cells=[new_code_cell("x = 1")]), course.master("03_mine"))
    (course.root / "source" / "03_mine.md").write_text("Notes to myself.")
    plain_before = plain.read_bytes()
    file = course.exercises / "03_constant_features" / "safe_zscore.py"
    text = file.read_text(encoding="utf-8")
    file.write_text(text.replace('title="', 'title="Revised: ', 1), encoding="utf-8")
    course.lesson("03_constant_features").unlink()
    (course.root / "notebooks" / "text" / "03_constant_features.md").unlink()  # slow to run

    before = snapshot(course)
    assert "safe_zscore.json" in run_course(course, "build", "03", "--check", expect=1)
    assert snapshot(course) == before
    run_course(course, "build", "03")
    assert "Revised: " in course.release("03_constant_features").read_text(encoding="utf-8")
    assert plain.read_bytes() == plain_before
    assert not course.release("03_mine").exists()


@pytest.mark.slow
def test_edits_by_hand_stop_the_build_but_a_mere_run_does_not(course):
    edited = [course.lesson(NAME), course.master(NAME), course.release(NAME)]
    for path in edited:
        notebook = nbformat.read(path, as_version=4)
        notebook.cells[0].source += " My own words."
        save(notebook, path)
    run_only = nbformat.read(course.lesson("00_start_here"), as_version=4)
    next(cell for cell in run_only.cells if cell.cell_type == "code").outputs = []
    save(run_only, course.lesson("00_start_here"))

    before = snapshot(course)
    message = run_course(course, "build", expect=1)
    assert all(path.relative_to(course.root).as_posix() in message for path in edited)
    assert "00_start_here" not in message
    assert snapshot(course) == before


def edit(path, old, new):
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new, 1), encoding="utf-8")


def stale(course, *prefixes):
    return {t.outputs[0].stem for t in targets(course, prefixes) if not t.is_current()}


def test_staleness_follows_what_is_really_used(course):
    edit(course.root / "helpers/leaks.py", "\nimport ", "\n# A comment.\nimport ")
    edit(course.root / "helpers/plots.py", "\nimport ", "\n# A comment.\nimport ")
    assert stale(course, "00", "06", "07") == set()
    edit(course.root / "autograder/checking/api.py", "Correct: ", "Right: ")
    assert stale(course, "00", "06", "07") == {"00_start_here"}
    edit(course.root / "autograder/inputs/matrices.py", "rows: int = 3", "rows: int = 4")
    assert "condition_number" in stale(course, "06")


def test_the_folders_own_generators_are_used(course):
    (course.root / "autograder/inputs/mine.py").write_text("from .deeper import TITLE")
    (deeper := course.root / "autograder/inputs/deeper.py").write_text("TITLE = 'One'")
    file = course.exercises / NAME / "zscore_fit.py"
    file.write_text(
        file.read_text("utf-8") + "from autograder.inputs import mine\nexercise.title = mine.TITLE",
        encoding="utf-8",
    )
    first = load(course, "zscore_fit")
    deeper.write_text("TITLE = 'Two'")
    second = load(course, "zscore_fit")
    assert (first.title, second.title) == ("One", "Two")
    assert first.fingerprint != second.fingerprint


def test_a_data_file_is_released_and_withdrawn(course):
    target, given = AssignmentTarget(course, NAME), course.master(NAME).with_name("clinic.csv")
    released = course.release(NAME).with_name("clinic.csv")
    for content in ("a\n1\n", "a\n2\n"):
        given.write_text(content)
        assert not target.is_current()
        target.build()
        assert released.read_text() == content and target.is_current()
    given.unlink()
    target.build()
    assert not released.exists()


@pytest.mark.parametrize(
    ("file", "old", "new", "said"),
    [
        (
            f"source/{NAME}.md",
            "<!-- exercise: zscore_fit -->",
            "",
            "uses zscore_fit, which no cell",
        ),
        (ZSCORE, "\n@exercise.part", "\nexercise.hints = []\n@exercise.part", "at least one hint"),
        (ZSCORE, "\n@exercise.part", "\nimport nowhere\n@exercise.part", r"line \d+: ModuleNot"),
        (f"notebooks/text/{NAME}.md", "# Five ways to scale", "# Five", "no heading of lesson 01"),
    ],
)
def test_a_fault_in_the_sources_gets_one_sentence(course, file, old, new, said):
    edit(course.root / file, old, new)
    with pytest.raises(CourseError, match=said):
        for target in targets(course, ["01"]):
            if not target.is_current():
                target.build()


def test_a_built_file_left_in_conflict_by_a_merge_is_rebuilt(course):
    paths = [course.release(NAME), course.reference("zscore_fit")]
    for path in paths:
        edit(path, "\n", "\n<<<<<<< HEAD\n=======\n>>>>>>> upstream\n")
    assert edited_by_hand(targets(course, ["01"])) == []
    assert {NAME, "zscore_fit"} <= stale(course, "01")
