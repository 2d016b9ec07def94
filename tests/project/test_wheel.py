"""Installed from a wheel, far from the checkout, the command can lay the whole course out."""

import os
import subprocess
import sys
import zipfile

import pytest
from support import REPOSITORY, answered, need, run, save

from autograder.core.folder import Course, course_files, write_atomically
from autograder.publishing.handout.contents import Weeks, handout_files
from autograder.publishing.handout.course_copy import FOR_INSTRUCTORS

NAME = "06_five_exercises"

pytestmark = pytest.mark.slow


def test_a_wheel_carries_the_whole_course(tmp_path):
    need("hatchling")
    run(REPOSITORY, "hatchling", "build", "--target=wheel", f"--directory={tmp_path}")
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(tmp_path / "installed")

    def installed_course(folder, *arguments):
        environment = os.environ | {"PYTHONPATH": str(tmp_path / "installed")}
        command = [sys.executable, "-P", "-m", "autograder", *arguments]
        subprocess.run(command, cwd=folder, env=environment, check=True)

    installed_course(tmp_path, "init", "copy")
    copy = Course(tmp_path / "copy")
    laid_out = {path.relative_to(copy.root) for path in copy.root.rglob("*") if path.is_file()}
    assert laid_out == set(course_files(FOR_INSTRUCTORS))

    installed_course(tmp_path, "init", "handout", "--students")
    save(answered(copy, NAME), tmp_path / "handout" / "answers.ipynb")
    installed_course(tmp_path / "handout", "check", "answers.ipynb")


def test_a_handout_has_every_file_that_installing_it_needs(tmp_path, monkeypatch):
    need("hatchling")
    monkeypatch.chdir(REPOSITORY.root)
    handout = Course(tmp_path / "handout")
    for place, content in handout_files(Weeks({"00_start_here"}, set())).items():
        write_atomically(handout.root / place, content)
    run(handout, "hatchling", "build", "--target=wheel:editable", f"--directory={tmp_path}")
    assert len(list(tmp_path.glob("*.whl"))) == 1
