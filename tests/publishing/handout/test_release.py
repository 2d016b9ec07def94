"""`course release`: a handout that grows week by week, and never gives an answer away."""

import os
import re
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from support import REPOSITORY, VERSION_1, answered, copy_course, need, save

from autograder.commands.teach.release import release as release_command
from autograder.core.folder import Course, CourseError, write_atomically
from autograder.core.notebook.stamps import was_edited
from autograder.publishing.builder import plan
from autograder.publishing.builder.assignments import AssignmentTarget
from autograder.publishing.handout.course_copy import lay_out
from autograder.publishing.handout.weekly_release import release_weeks, weeks_after

ONE, SIX = "01_scaling_basics", "06_five_exercises"

pytestmark = pytest.mark.slow


@pytest.fixture
def handout(course, tmp_path, monkeypatch):
    shutil.copytree(REPOSITORY.root / "docs", course.root / "docs")
    monkeypatch.chdir(course.root)
    return Course(tmp_path / "Zoë's handout")


def release(course, handout, *names):
    return "\n".join(release_weeks(course, handout, weeks_after(course, handout, list(names))))


def run_handout(handout, *arguments):
    """With the handout's cut-down engine ahead of the installed one."""
    command = [sys.executable, "-m", "autograder", *arguments]
    environment = os.environ | {"PYTHONPATH": str(handout.root)}
    done = subprocess.run(
        command, cwd=handout.root, env=environment, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def contents(folder):
    files = (path for path in folder.root.rglob("*") if path.is_file())
    return {path.relative_to(folder.root).as_posix(): path.read_bytes() for path in files}


def edit(path, change):
    notebook = nbformat.read(path, as_version=4)
    change(notebook.cells)
    save(notebook, path)


def test_weeks_add_up_and_no_later_week_shows(course, handout):
    assert f"Added assignments: {ONE}." in release(course, handout, "0", "01")
    assert not any(
        "minmax" in name or SIX in name or "penalty" in name for name in contents(handout)
    )
    assert f"Added lessons: {SIX}.\nAdded assignments: {SIX}." in release(course, handout, "06")
    assert handout.lesson_names() == ["00_start_here", ONE, SIX]
    assert handout.released_assignments() == [ONE, SIX]
    assert {f"portable/{SIX}.ipynb", f"portable/lessons/{SIX}.ipynb"} <= contents(handout).keys()
    before = contents(handout)
    assert release(course, handout) == "" and contents(handout) == before


def test_a_correction_reaches_an_earlier_week_and_what_is_not_ours_is_left(course, handout):
    theirs = {".git/HEAD": b"ref", "README.md": b"Our class", f"work/{SIX}/{SIX}.ipynb": b"mine"}
    for name, content in theirs.items():
        (handout.root / name).parent.mkdir(parents=True, exist_ok=True)
        (handout.root / name).write_bytes(content)
    release(course, handout, "06")
    text = course.root / "source" / f"{SIX}.md"
    text.write_text(text.read_text("utf-8").replace("## Your tools", "## Your kit"), "utf-8")
    AssignmentTarget(course, SIX).build()
    assert f"Corrected assignments: {SIX}." in release(course, handout, "01")
    after = contents(handout)
    assert b"Your kit" in after[f"portable/{SIX}.ipynb"]
    assert b"Your kit" in after[f"release/{SIX}/{SIX}.ipynb"]
    assert theirs.items() <= after.items()


def test_a_week_can_be_taken_out_again(course, handout):
    release(course, handout, "01", "06")
    shutil.rmtree(handout.release(SIX).parent)
    handout.lesson(SIX).unlink()
    assert "Removed" in release(course, handout)
    assert not any("minmax" in name or SIX in name for name in contents(handout))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda course: save(answered(course, SIX, minmax_scale="x = 1"), course.release(SIX)),
        lambda course: shutil.copy(course.master(SIX), course.release(SIX)),
        lambda course: edit(course.release(SIX), lambda cells: cells.append(new_code_cell("x"))),
        lambda course: edit(course.lesson(SIX), lambda cells: cells.append(new_code_cell("x"))),
        lambda course: course.release(SIX).write_text("{"),
    ],
)
def test_an_edited_notebook_stops_it_before_anything_is_written(course, handout, spoil):
    spoil(course)
    with pytest.raises(CourseError, match=f"is not as it was built.*build {SIX} --force"):
        release(course, handout, "06")
    with pytest.raises(CourseError, match="is not as it was built"):
        lay_out(handout.root, for_students=True)
    assert not handout.root.exists()


def test_strays_and_outputs_stay_behind_and_given_files_go(course, handout):
    blank = course.release(SIX)
    for stray in (blank.with_name("mine.ipynb"), course.lesson(f"{SIX}-Copy1"), course.lesson("x")):
        save(answered(course, SIX), stray)
    blank.with_name("results.txt").write_text("SECRET")
    blank.with_name("clinic.csv").write_text("SECRET")
    course.master(SIX).with_name("clinic.csv").write_text("beds")
    edit(blank, lambda cells: cells[1].outputs.append(new_output("stream", text="SECRET")))
    release(course, handout, "06")
    assert not any(b"SECRET" in content for content in contents(handout).values())
    assert handout.lesson_names() == [SIX]
    assert {p.name for p in handout.release(SIX).parent.iterdir()} == {blank.name, "clinic.csv"}


def put(folder, files):
    for name, content in files.items():
        write_atomically(folder.root / name, content)


def test_nothing_that_the_instructor_added_or_edited_is_lost(course, handout):
    release(course, handout, "01", "06")
    theirs = {
        "helpers/data/our_survey.csv": b"age\n20\n",
        "release/worksheet.pdf": b"%PDF",
        f"release/{ONE}/notes.md": b"Bring a pencil.",
        "release/extra/extra.ipynb": nbformat.writes(new_notebook()).encode(),
        "release/02_leakage/warm_up.ipynb": nbformat.writes(new_notebook()).encode(),
        f"portable/{SIX}.ipynb": b"edited, and then its week is taken back",
    }
    put(handout, theirs | {"helpers/plots.py": b"# our colours"})
    shutil.rmtree(handout.release(SIX).parent)
    handout.lesson(SIX).unlink()
    said = release(course, handout)
    assert theirs.items() <= contents(handout).items()
    assert not handout.release("02_leakage").exists()
    assert f"edited in the handout: portable/{SIX}.ipynb." in said
    (copy,) = course.root.glob("replaced/*/helpers/plots.py")
    assert copy.read_bytes() == b"# our colours" and f"{copy.parents[1]}: helpers/plots.py" in said
    assert contents(handout)["helpers/plots.py"] == (course.root / "helpers/plots.py").read_bytes()
    assert release(course, handout) == "" and theirs.items() <= contents(handout).items()


def test_a_solution_stops_it_wherever_it_lies(course, handout):
    master = course.master(SIX).read_bytes()
    strays = {
        "helpers/master.ipynb": master,
        "helpers/data/notes.csv": master,
        "helpers/mine.py": b"def minmax_scale(a, b):\n    return a",
        "autograder/core/old.py": (course.exercises / SIX / "critical_alpha.py").read_bytes(),
        f"source/{ONE}/given.txt": master,
    }
    put(course, strays | {f"release/{ONE}/given.txt": b""})
    with pytest.raises(CourseError, match="students would get answers") as refusal:
        release(course, handout, "01")
    assert all(Path(name).name in str(refusal.value) for name in strays)
    assert not handout.root.exists()


def test_a_solution_in_the_handout_stops_it_too(course, handout):
    release(course, handout, "00")
    put(handout, {"work/.ipynb_checkpoints/a.ipynb": course.master(SIX).read_bytes()})
    before = contents(handout)
    with pytest.raises(CourseError, match="a.ipynb: the solution of"):
        release(course, handout, "01")
    assert contents(handout) == before


def test_only_files_of_known_kinds_go_out(course, handout):
    unknown = ["helpers/data/scan.pdf", "helpers/notes.md", "autograder/core/folder.py.bak"]
    private = ["autograder/questions/one.py", "exams/final/key.csv"]
    known = ["helpers/data/ours.csv", "helpers/ours.py"]
    put(course, dict.fromkeys([*unknown, *private, *known], b"pass"))
    said = release(course, handout, "00")
    assert contents(handout).keys() & {*unknown, *private, *known} == set(known)
    assert said.endswith(f"names them: {', '.join(sorted(unknown))}.")


def test_links_lead_only_to_weeks_that_are_released(course, handout):
    def linked(path):
        return set(re.findall(r"(\w+)\.ipynb(?:#[^)]*)?\)", path.read_text("utf-8")))

    first = handout.lesson("00_start_here")
    release(course, handout, "00")
    assert ONE in linked(course.lesson(first.stem)) and not was_edited(first)
    for page in [first, *handout.root.glob("docs/*.md")]:
        assert linked(page) <= {first.stem}, page
    release(course, handout, "01")
    assert ONE in linked(first)


def test_a_week_that_is_not_built_stops_it(course, handout):
    text = course.lesson_text("00_start_here")
    text.write_text(f"{text.read_text('utf-8')}\nA correction.\n", "utf-8")
    with pytest.raises(CourseError, match="00_start_here.*build"):
        release_command(handout.root, ["00"])
    assert not handout.root.exists()


@pytest.mark.parametrize("version", ["version_1", "version_2"])
def test_an_earlier_handout_is_refreshed(course, handout, version):
    with zipfile.ZipFile(VERSION_1.with_name(version) / "handout.zip") as archive:
        archive.extractall(handout.root)
    put(handout, {"helpers/data/our_survey.csv": b"age"})
    assert "edited" not in release(course, handout)
    assert "helpers/data/our_survey.csv" in contents(handout)
    assert handout.released_assignments() == [SIX]
    fresh = Course(handout.root.with_name("fresh"))
    release(course, fresh, "06")
    code = [{n for n in contents(each) if n.endswith(".py")} for each in (handout, fresh)]
    assert code[0] == code[1]


def test_it_writes_over_nothing_that_is_not_a_handout(course, handout, tmp_path):
    (handout.root / "docs").mkdir(parents=True)
    refusals = {
        handout.root: "already holds docs",
        course.root: "holds solutions",
        copy_course(tmp_path / "other").root: "holds solutions",
        course.root / "release" / "out": "inside the course",
        course.root / "course.py" / "out": "is a file",
    }
    for folder, cause in refusals.items():
        with pytest.raises(CourseError, match=cause):
            release(course, Course(folder), "06")
    with pytest.raises(CourseError, match="Choose from 00_start_here"):
        release(course, handout, "99")


IMPORT_EVERY_MODULE = """
import importlib, pkgutil, sys
sys.path[:] = [".", *(path for path in sys.path if path != sys.argv[1])]
sys.modules.update(pytest=None, hypothesis=None)
import autograder, helpers
for package in (autograder, helpers):
    for module in pkgutil.walk_packages(package.__path__, f"{package.__name__}."):
        print(importlib.import_module(module.name).__file__)
"""


@pytest.mark.slow
def test_every_module_of_a_handout_imports_without_the_test_tools(course, handout):
    need("sphinx")
    release(course, handout, "00")
    command = [sys.executable, "-c", IMPORT_EVERY_MODULE, str(REPOSITORY.root)]
    printed = subprocess.check_output(command, cwd=handout.root, text=True)
    imported = {(handout.root / file).resolve() for file in printed.splitlines()}
    modules = {path.resolve() for path in handout.root.glob("[ah]*/**/*.py")}
    assert {path.parent.name for path in modules - imported} == {"autograder", "helpers"}
    assert {path.name for path in modules - imported} == {"__init__.py"}


def test_a_handout_has_every_module_that_its_commands_import(course, handout):
    release(course, handout, "00")
    waiting = [
        path.relative_to(handout.root).as_posix() for path in handout.root.glob("*/commands/*/*.py")
    ]
    seen = {"autograder/publishing/builder/plan.py"}  # only in a copy that has the sources
    while waiting:
        if (file := waiting.pop()) not in seen:
            seen.add(file)
            source = (handout.root / file).read_text("utf-8")
            for module in re.findall(r"(?m)^ *from (autograder[\w.]*) import", source):
                place = module.replace(".", "/")
                waiting.append(place + ("/__init__.py" if Path(place).is_dir() else ".py"))
    assert "autograder/publishing/site/sphinx_build.py" in seen


def test_a_handout_of_one_week_checks_with_its_own_code(course, handout, monkeypatch, capsys):
    monkeypatch.setattr(plan, "targets", lambda *_: [])  # test_build.py checks that all is built
    release_command(handout.root, ["06"])
    assert f"holds {SIX}" in capsys.readouterr().out
    save(answered(course, SIX), handout.work(SIX))
    assert "18 of" in run_handout(handout, "check", "06")
    assert "up to date" in run_handout(handout, "update")
