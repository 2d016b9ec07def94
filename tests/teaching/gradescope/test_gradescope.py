"""The Gradescope zip, run by its own scripts in a stand-in for /autograder."""

import json
import os
import shutil
import subprocess
import sys
import sysconfig
import venv
import zipfile

import pytest
from support import answered, copy_course, run_course, save

NAME = "06_five_exercises"
HALF_THE_LIMIT = """
def critical_alpha(X):
    X1 = np.column_stack([X, np.ones(len(X))])
    return 1 / np.linalg.eigvalsh(X1.T @ X1 / len(X)).max()
"""

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    return copy_course(tmp_path_factory.mktemp("gradescope") / "course")


@pytest.fixture(scope="module")
def image(course):
    run_course(course, "gradescope", NAME)
    root = course.root.with_name("autograder")
    with zipfile.ZipFile(course.root / "grades" / NAME / "gradescope.zip") as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    shutil.copy(root / "source" / "run_autograder", root)
    (root / "run_autograder").chmod(mode)
    # The new environment borrows this one's packages, so that setup.sh needs no network.
    venv.create(root / "environment", symlinks=True)
    packages = next(root.glob("environment/lib/python*/site-packages"))
    (packages / "borrowed.pth").write_text(sysconfig.get_path("purelib"))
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


def test_a_pdf_is_told_to_upload_again(image):
    results = submit(image, "homework.pdf")
    assert results["score"] == 0
    assert "PDF" in results["output"] and "again" in results["output"]


def test_the_zip_holds_no_submission_or_grade(course):
    save(answered(course, NAME), course.root / "submitted" / "sample" / NAME / "mine.ipynb")
    run_course(course, "gradescope", NAME, "--output", "other.zip")
    with zipfile.ZipFile(course.root / "other.zip") as archive:
        names = archive.namelist()
    assert {"setup.sh", "run_autograder", f"course/source/{NAME}/{NAME}.ipynb"} <= set(names)
    assert not any("submitted" in name or "grades/" in name for name in names)
