import os

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_notebook
from support import need

from autograder.core.folder import Course


@pytest.fixture(autouse=True, scope="session")
def site_extra():
    need("platformdirs")
    need("vl_convert")


@pytest.fixture(scope="session")
def reveal(site_extra):
    from autograder.publishing.lecture.deck import REVEAL
    from autograder.publishing.web.packages import PackageMissing, package_files

    try:
        package_files([REVEAL])
    except PackageMissing as missing:
        (pytest.fail if os.environ.get("COURSE_TEST_ALL") else pytest.skip)(str(missing))


@pytest.fixture
def own_lesson(tmp_path):
    """Saves an instructor's lesson, 20_own, from cells and Markdown; returns the course."""

    def save(*cells):
        course = Course(tmp_path)
        course.exercises.mkdir(parents=True, exist_ok=True)
        course.lesson("20_own").parent.mkdir(exist_ok=True)
        cells = [new_markdown_cell(cell) if isinstance(cell, str) else cell for cell in cells]
        nbformat.write(new_notebook(cells=cells), course.lesson("20_own"))
        return course

    return save
