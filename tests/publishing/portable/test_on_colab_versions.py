"""Each portable notebook, alone in a folder, with Colab's library versions and not this package.

This stands in for Colab. It has the Python that runs the tests, and not Colab's front end.
"""

import json
import os
import site
import subprocess
import sys
import venv
from pathlib import Path

import nbformat
import pytest
from jupyter_client import KernelManager
from jupyter_client.kernelspec import KernelSpec
from nbclient import NotebookClient
from support import REPOSITORY, answered, copy_course, need, save
from support.quoted_figures import unsupported_figures

import course as launcher
from autograder.core.notebook.cells import grade_id, is_answer
from autograder.publishing.portable import portable_assignment, portable_lesson

HERE = Path(__file__).parent
LESSONS, ASSIGNMENTS = REPOSITORY.lesson_names(), REPOSITORY.released_assignments()
NAME = "06_five_exercises"
HALF_THE_LIMIT = """def critical_alpha(X):
    X1 = np.column_stack([X, np.ones(len(X))])
    return 1 / np.linalg.eigvalsh(X1.T @ X1 / len(X)).max()"""
ASK = """import importlib.util
assert importlib.util.find_spec("autograder.core") is None
helpers.hint("critical_alpha")
helpers.solution("critical_alpha")"""

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(
        not os.environ.get("COURSE_TEST_ALL"),
        reason="downloads Colab's versions: set COURSE_TEST_ALL",
    ),
]


def call(*command, cwd=None, **variables):
    environment = {k: v for k, v in os.environ.items() if k != "PYTHONPATH"} | variables
    done = subprocess.run(command, cwd=cwd, env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def colab(tmp_path_factory):
    folder = tmp_path_factory.mktemp("colab")
    venv.create(folder, symlinks=True)
    python = folder / "bin" / "python"
    settings = launcher.pip_settings(call(sys.executable, "-m", "pip", "config", "list"))
    flags, variables = launcher.uv_settings(settings)
    install = [need("uv").find_uv_bin(), "pip", "install", "--python", python, *flags]
    call(*install, "--only-binary=:all:", "-r", "colab.txt", cwd=HERE, **variables)
    return python


def filled_in(name, **answers):
    solved = {grade_id(c): c.source for c in answered(REPOSITORY, name).cells if is_answer(c)}
    notebook = portable_assignment(REPOSITORY, name)
    for cell in filter(is_answer, notebook.cells):
        model = solved[grade_id(cell)] if cell.cell_type == "code" else "In my own words."
        cell.source = answers.get(grade_id(cell), model)
    return notebook


def run_alone(colab, folder, notebooks):
    paths = {name: save(each, folder / name / f"{name}.ipynb") for name, each in notebooks.items()}
    call(colab, "-I", HERE / "run_in_forks.py", *paths.values(), MPLBACKEND="agg")
    return {name: nbformat.read(path, as_version=4) for name, path in paths.items()}


@pytest.fixture(scope="module")
def lessons(colab, tmp_path_factory):
    notebooks = {name: portable_lesson(REPOSITORY, name) for name in LESSONS}
    return run_alone(colab, tmp_path_factory.mktemp("lessons"), notebooks)


@pytest.fixture(scope="module")
def solved(colab, tmp_path_factory):
    notebooks = {name: filled_in(name) for name in ASSIGNMENTS}
    return run_alone(colab, tmp_path_factory.mktemp("solved"), notebooks)


def outputs(notebook):
    return [output for cell in notebook.cells for output in cell.get("outputs", [])]


def complaints(notebook):
    return [o for o in outputs(notebook) if o.output_type == "error" or o.get("name") == "stderr"]


def printed(cells):
    return "".join(o.get("text", "") for cell in cells for o in cell.get("outputs", []))


def as_colab_saves(notebook):
    """It writes format 4.0, moves ids into the metadata and replaces the notebook's own."""
    saved = json.loads(json.dumps(notebook))
    for number, cell in enumerate(saved["cells"]):
        del cell["id"]
        cell["metadata"]["id"] = f"Zq{number:010}"
        cell["source"] = cell["source"].replace("# @title", "#@title").splitlines(keepends=True)
    return json.dumps(saved | {"nbformat_minor": 0, "metadata": {"colab": {"provenance": []}}})


@pytest.mark.parametrize("name", LESSONS)
def test_a_lesson_runs_and_its_figures_are_true(lessons, name):
    assert complaints(lessons[name]) == []
    assert unsupported_figures(lessons[name]) == []


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_solved_assignment_runs_its_experiments_and_is_ready(solved, name):
    assert complaints(solved[name]) == []
    assert "This experiment needs" not in printed(solved[name].cells)
    assert "Every check passes now" in printed(solved[name].cells[-1:])


def test_graded_on_colab_versions_every_right_answer_gets_its_points(colab, solved, tmp_path):
    course = copy_course(tmp_path / "course")
    # The grader's own libraries come from this environment, behind Colab's.
    venv.create(tmp_path / "grader", symlinks=True)
    folders = [*colab.parent.parent.glob("lib/*/site-packages"), *site.getsitepackages()]
    paths = next(tmp_path.glob("grader/lib/*/site-packages")) / "borrowed.pth"
    paths.write_text("".join(f"{folder}\n" for folder in (*folders, REPOSITORY.root)))
    for name, notebook in solved.items():
        (tmp_path / f"{name}.ipynb").write_text(as_colab_saves(notebook))
    script = [tmp_path / "grader/bin/python", HERE / "grade_files.py", *tmp_path.glob("*.ipynb")]
    found = json.loads(call(*script, cwd=course.root))
    faultless = {"status": "graded", "notes": [], "lost": {}}
    assert found == {"pandas": "2.2.3"} | {f"{name}.ipynb": faultless for name in ASSIGNMENTS}


def test_in_a_real_kernel_a_wrong_answer_is_named_and_run_all_goes_on(colab, tmp_path):
    stub = "def minmax_scale(X):\n    raise NotImplementedError()"
    notebook = filled_in(NAME, critical_alpha=HALF_THE_LIMIT, minmax_scale=stub)
    for cell in notebook.cells:
        cell.metadata.pop("tags", None)  # Colab does not honour "raises-exception"
    notebook.cells.insert(1, nbformat.v4.new_code_cell(ASK))
    manager = KernelManager()
    command = [str(colab), "-I", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    manager._kernel_spec = KernelSpec(argv=command, language="python")
    client = NotebookClient(notebook, km=manager, resources={"metadata": {"path": tmp_path}})
    client.execute(cleanup_kc=True)
    assert "Hint 1 of 3" in printed(notebook.cells[1:2])
    assert "has no solution" in printed(notebook.cells[1:2])
    assert "exactly half the limit" in " ".join(printed(notebook.cells).split())
    last = " ".join(printed(notebook.cells[-1:]).split())
    assert "Not ready to hand in" in last and "Still to do: minmax_scale, critical_alpha." in last
    assert list(tmp_path.iterdir()) == []
