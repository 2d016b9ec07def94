"""The Gradescope zip, run by its own scripts in a stand-in for /autograder."""

import json
import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from pathlib import Path
from textwrap import indent

import pytest
from support import answered, copy_course, run_course, save
from support.guards import guarded, hide_guards
from support.handins import FULL

from autograder.core.folder import Course

NAME = "06_five_exercises"
HALF_THE_LIMIT = """
def critical_alpha(X):
    X1 = np.column_stack([X, np.ones(len(X))])
    return 1 / np.linalg.eigvalsh(X1.T @ X1 / len(X)).max()
"""
ONLY_IF_REFUSED = """
def is_refused(path, mode):
    try:
        open(path, mode)
    except PermissionError:
        return True

if all(is_refused(*each) for each in {}.items()) and not is_refused("mine.txt", "w"):
{}
"""

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux"),
]


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return copy_course(tmp_path_factory.mktemp("gradescope") / "course")


@pytest.fixture(scope="module")
def upload(course):
    run_course(course, "gradescope", NAME)
    return course.root / "grades" / NAME / "gradescope.zip"


def lay_out(upload, root, python):
    """Returns the folder of the new environment's packages."""
    with zipfile.ZipFile(upload) as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(mode)
    # The new environment borrows this one's packages, so that setup.sh needs no network.
    subprocess.run([python, "-m", "venv", "--without-pip", root / "environment"], check=True)
    packages = next(root.glob("environment/lib/python*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
    return packages


@pytest.fixture(scope="module")
def image(course, upload):
    root = course.root.with_name("autograder")
    lay_out(upload, root, sys.executable)
    offline = os.environ | {"PIP_NO_INDEX": "1"}
    subprocess.run(["bash", root / "source" / "setup.sh"], env=offline, check=True)
    return root


def submit(image, name, notebook=None):
    shutil.rmtree(image / "submission", ignore_errors=True)
    (image / "submission").mkdir()
    if notebook:
        save(notebook, image / "submission" / name)
    else:
        (image / "submission" / name).write_bytes(b"%PDF-1.7")
    subprocess.run([image / "run_autograder"], cwd=image, check=True)
    return json.loads((image / "results" / "results.json").read_text())


def test_a_mistake_costs_its_exercise_and_is_named(course, image):
    notebook = answered(course, NAME, critical_alpha=HALF_THE_LIMIT)
    results = submit(image, "homework (1).ipynb", notebook)
    (failed,) = (test for test in results["tests"] if test["status"] == "failed")
    assert failed["score"] == 0
    assert "half" in failed["output"] and "Curvature" in " ".join(failed["output"].split())
    assert results["score"] == sum(t["max_score"] for t in results["tests"]) - failed["max_score"]
    assert results["score"] > 0


@guarded
def test_a_pdf_is_told_to_upload_again_and_a_risk_taken_on_windows_stays_there(image, capfd):
    (image / "source" / "limits.json").write_text('{"allow": ["files", "network", "processes"]}')
    results = submit(image, "homework.pdf")
    assert "students' code can" not in capfd.readouterr().out
    assert results["score"] == 0
    assert "PDF" in results["output"] and "again" in results["output"]


def is_public(path):
    return path.exists() and all(up.stat().st_mode & stat.S_IXOTH for up in path.resolve().parents)


@pytest.mark.slow
def test_without_landlock_the_code_runs_as_another_user(course, upload):
    pythons = [Path(sys.executable), Path("/usr/bin/python{}.{}".format(*sys.version_info))]
    python = next(filter(is_public, pythons), None)
    if os.geteuid() or not python or not is_public(Path(sysconfig.get_path("purelib"))):
        pytest.skip("needs root, and a Python and packages that other users can read")
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are closed to others
        root = Path(folder)
        packages = lay_out(upload, root, python)
        hide_guards(packages)
        (packages / "_before_you_fit.pth").write_text(str(root / "source" / "course"))
        (root / "results").mkdir()
        (root / "results").chmod(0o777)
        copy = Course(root / "source" / "course")
        reads = [copy.master(NAME), copy.root / ".course-seed", copy.reference("critical_alpha")]
        reads.append(copy.exercises / NAME / "critical_alpha.py")
        writes = [root / "results/results.json", copy.root / "helpers/plots.py", root / "new"]
        modes = {str(path): "r" for path in reads} | {str(path): "a" for path in writes}
        right = next(c for c in answered(course, NAME).cells if "def critical_alpha" in c.source)
        notebook = answered(
            course, NAME, critical_alpha=ONLY_IF_REFUSED.format(modes, indent(right.source, "    "))
        )
        assert submit(root, "mine.ipynb", notebook)["score"] == FULL


def test_the_zip_holds_no_submission_or_grade(course):
    save(answered(course, NAME), course.root / "submitted" / "sample" / NAME / "mine.ipynb")
    run_course(course, "gradescope", NAME, "--output", "other.zip")
    with zipfile.ZipFile(course.root / "other.zip") as archive:
        names = archive.namelist()
    assert {"setup.sh", "run_autograder", f"course/source/{NAME}/{NAME}.ipynb"} <= set(names)
    assert not any("submitted" in name or "grades/" in name for name in names)
