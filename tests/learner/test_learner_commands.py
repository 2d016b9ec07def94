"""`start`, `check` and `init`, run as a learner runs them."""

import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.request

import nbformat
import pytest
from jupyter_client import kernelspec
from nbformat.v4 import new_code_cell
from support import REPOSITORY, answered, run_course, save

from autograder.core.folder import Course, CourseError
from autograder.core.notebook.links import LOCAL_LINK
from autograder.core.notebook.stamps import read_built
from autograder.learner.lab import require_kernel
from autograder.learner.workspace import copy_new_files

NAME = "01_scaling_basics"
SAMPLE_STD = "def zscore_fit(X):\n    return X.mean(0), X.std(0, ddof=1)"


def is_one_sentence(output):
    return len(output.strip().splitlines()) == 1 and "Traceback" not in output


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def test_start_never_overwrites_work(course):
    assert copy_new_files(course) == [*course.released_assignments(), "lessons"]
    course.work(NAME).write_text("my work")
    course.work("02_leakage").unlink()
    course.release(NAME).write_text("a corrected release")
    assert copy_new_files(course) == ["02_leakage"]
    assert course.work(NAME).read_text() == "my work"


def test_the_copies_have_different_names_and_their_links_lead_to_each_other(course):
    copy_new_files(course)
    copies = sorted(course.root.glob("work/*/*.ipynb"))
    assert len({path.name for path in copies}) == len(copies)
    targets = set()
    for path in copies:
        prose = [c.source for c in read_built(path).cells if c.cell_type == "markdown"]
        links = [link["target"] for link in LOCAL_LINK.finditer("\n".join(prose))]
        targets |= {(path.parent / t.partition("#")[0]).resolve() for t in filter(None, links)}
    notebooks = {target for target in targets if target.suffix == ".ipynb"}
    assert course.work(NAME) in notebooks and notebooks <= set(copies)
    assert {target.parent for target in targets - notebooks} == {course.root / "docs"}


@pytest.mark.slow
def test_start_serves_the_first_lesson_from_a_students_copy(tmp_path):
    folder = tmp_path / "my course"
    run_course(REPOSITORY, "init", folder, "--students")
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = free.getsockname()[1]
    # Without -P, the student's own cut-down copy of the command is the one that runs.
    command = [sys.executable, "-m", "autograder", "start", "--no-browser", f"--port={port}"]
    environment = os.environ | {"JUPYTER_DATA_DIR": str(tmp_path), "JUPYTER_TOKEN": "test"}
    with subprocess.Popen(command, cwd=folder, env=environment) as lab:
        try:
            address = f"http://127.0.0.1:{port}"
            while not is_listening(port):
                assert lab.poll() is None
                time.sleep(0.1)
            opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with opener.open(f"{address}/?token=test", timeout=60) as page:
                assert "/lab/tree/work/lessons/lesson_00_start_here.ipynb" in page.url
            lesson = f"work/lessons/lesson_{NAME}.ipynb"
            with opener.open(f"{address}/api/contents/{lesson}?token=test") as page:
                cells = json.load(page)["content"]["cells"]
            assert all(cell["metadata"]["trusted"] for cell in cells if cell["cell_type"] == "code")
        finally:
            lab.kill()
    assert Course(folder).work(NAME).exists()
    checked = subprocess.run([*command[:3], "check"], cwd=folder, capture_output=True, text=True)
    assert f"Next: read work/lessons/lesson_{NAME}.ipynb" in checked.stdout


def test_a_port_in_use_gets_one_sentence(course):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        output = run_course(course, "start", "--port", port, expect=1)
    assert is_one_sentence(output) and f"Port {port} is in use" in output


def test_a_missing_kernel_gets_one_sentence(monkeypatch):
    def missing(name):
        raise kernelspec.NoSuchKernel(name)

    monkeypatch.setattr(kernelspec, "get_kernel_spec", missing)
    with pytest.raises(CourseError, match="no working Python kernel"):
        require_kernel()


@pytest.mark.parametrize("command", ["start", "check", "build", "test"])
def test_outside_a_course_folder_gets_one_sentence(tmp_path, command):
    output = run_course(tmp_path, command, expect=1)
    assert is_one_sentence(output) and "not a course folder" in output


def test_init_writes_nothing_over_a_folder_in_use(tmp_path):
    (tmp_path / "README.md").write_text("mine")
    assert "already holds README.md" in run_course(REPOSITORY, "init", tmp_path, expect=1)
    assert [path.name for path in tmp_path.iterdir()] == ["README.md"]


def test_check_passes_a_renamed_damaged_but_right_notebook_and_warns(course):
    notebook = answered(course, NAME)
    notebook.cells = [cell for cell in notebook.cells if cell.id != "zscore_fit-ordinary"]
    notebook.cells.insert(2, new_code_cell("exit()"))
    path = save(notebook, course.root / "homework (1).ipynb")
    before = path.read_bytes()
    output = run_course(course, "check", path)
    assert re.search(rf"{NAME}: (\d+) of \1 points", output)
    assert output.count("Warning") == 3
    assert all(said in output for said in ("was graded as", "had been deleted", "`exit()` fails"))
    assert path.read_bytes() == before


def test_check_names_the_mistake_and_the_course_view_says_what_is_next(course):
    save(answered(course, NAME, zscore_fit=SAMPLE_STD), course.work(NAME))
    course.work("02_leakage").parent.mkdir()
    course.work("02_leakage").write_text(json.dumps(nbformat.v4.new_notebook())[:20])
    assert "Five ways to scale" in " ".join(run_course(course, "check", "1", expect=1).split())
    output = run_course(course, "check", expect=1)
    assert "Next: fix zscore_fit" in output
    assert "unreadable" in output
    assert output.count("not started") == len(course.released_assignments()) - 2


def test_a_crash_costs_only_its_own_exercise(course):
    crash = "def zscore_fit(X):\n    import os\n    os._exit(1)"
    path = save(answered(course, NAME, zscore_fit=crash), course.work(NAME))
    output = run_course(course, "check", path, expect=1)
    assert "zscore_fit: The code crashed Python" in output
    assert re.search(r"compute_gradient +(\d+)/\1 +passes", output)
