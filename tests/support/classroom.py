"""Fixtures that grade in one shared copy of the course."""

import shutil
from dataclasses import replace

import pytest
from typer.testing import CliRunner

from autograder.cli import app
from autograder.core.sandbox.limits import Limits
from autograder.core.scoring.criteria import criteria_for
from autograder.core.scoring.master import load_master
from autograder.core.scoring.submission import grade_submission
from support import REPOSITORY, copy_course
from support.handins import FILE, NAME, as_bytes


@pytest.fixture(scope="session")
def shared_course(tmp_path_factory):
    """One folder for all the tests, since the libraries are loaded once for each folder."""
    return copy_course(tmp_path_factory.mktemp("grading") / "course")


@pytest.fixture(scope="session")
def criteria(shared_course):
    return criteria_for(shared_course, load_master(shared_course, NAME), Limits())


@pytest.fixture
def grade(criteria):
    """Grades a notebook, or a dictionary of files. Keywords change the limits."""

    def graded(handed_in, run_all=False, **limits):
        is_notebook = isinstance(handed_in, bytes) or "cells" in handed_in
        files = {FILE: handed_in} if is_notebook else handed_in
        files = {name: as_bytes(content) for name, content in files.items()}
        return grade_submission(replace(criteria, limits=Limits(**limits)), files, run_all)

    return graded


@pytest.fixture
def classroom(shared_course, criteria, monkeypatch):
    """The shared course as the current folder, put back as it was afterwards."""
    root = shared_course.root
    monkeypatch.chdir(root)
    yield shared_course
    (root / "gradebook.db").unlink(missing_ok=True)
    for folder in ("submitted", "autograded", "grades", "source/plain", "release/plain"):
        shutil.rmtree(root / folder, ignore_errors=True)
    for folder in (f"source/{NAME}", f"autograder/exercises/{NAME}"):
        shutil.copytree(REPOSITORY.root / folder, root / folder, dirs_exist_ok=True)


@pytest.fixture
def command(classroom):
    """Runs `course ...` in this process, and returns what it printed."""

    def output(*arguments):
        done = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output

    return output
