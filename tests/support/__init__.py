"""What several test files share."""

import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest

from autograder.core.folder import Course

REPOSITORY = Course(Path(__file__).resolve().parents[2])
VERSION_1 = REPOSITORY.root / "tests" / "version_1"


def need(module):
    """Import an optional extra. Its tests are skipped without it, except in .ci/run."""
    if os.environ.get("COURSE_TEST_ALL"):
        return importlib.import_module(module)
    return pytest.importorskip(module)


def copy_course(destination):
    ignore = shutil.ignore_patterns("__pycache__", ".ipynb_checkpoints")
    for folder in ("autograder", "helpers", "notebooks", "release", "source"):
        shutil.copytree(REPOSITORY.root / folder, destination / folder, ignore=ignore)
    for name in ("course.py", "nbgrader_config.py", "pyproject.toml"):
        shutil.copy(REPOSITORY.root / name, destination)
    (destination / ".course-seed").write_text("20261225\n")
    return Course(destination)


def run(folder, module, *arguments, expect=0):
    """Run `python -m module` in a folder, as a user would; returns all that it printed."""
    done = subprocess.run(
        [sys.executable, "-P", "-m", module, *map(str, arguments)],
        cwd=folder.root if isinstance(folder, Course) else folder,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        env=os.environ | {"PYTHONUTF8": "1", "COLUMNS": "200"},
    )
    assert done.returncode == expect, done.stdout
    return done.stdout


def run_course(folder, *arguments, expect=0):
    return run(folder, "autograder", *arguments, expect=expect)


def answered(course, assignment, **answers):
    """The release notebook with the model answers in, or with `answers` for the cells named."""
    master, release = (
        nbformat.read(path, as_version=4)
        for path in (course.master(assignment), course.release(assignment))
    )
    for solved, cell in zip(master.cells, release.cells, strict=True):
        if cell.metadata.get("nbgrader", {}).get("solution"):
            cell.source = answers.get(cell.metadata.nbgrader.grade_id, solved.source)
    return release


def save(notebook, path):
    path.parent.mkdir(parents=True, exist_ok=True)
    nbformat.write(notebook, path)
    return path


# A ResourceWarning comes when the collector runs, so it may belong to any earlier test.
no_warnings = pytest.mark.filterwarnings("error", "ignore::ResourceWarning")
