import atexit
import gc
import os
import sys

# The tests run in parallel already, and threads that wait for a core only slow them.
for variable in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"):
    os.environ.setdefault(variable, "1")

gc.set_threshold(50_000)  # as in the command: nearly all objects are libraries
atexit.register(gc.freeze)
# As in the command: jsonschema would spend seconds on this optional parser.
sys.modules.setdefault("rfc3987_syntax", None)

import pytest  # noqa: E402
from support import copy_course, need  # noqa: E402

from autograder.core.environment import put_scripts_on_path  # noqa: E402

pytest_plugins = ["support.classroom"]

put_scripts_on_path()

# The files that take minutes. They start first, so that no core is left alone with one at the end.
LONGEST_FILES = [
    "test_on_colab_versions.py",
    "test_exercises.py",
    "test_stock_nbgrader.py",
    "test_pages.py",
    "test_lessons.py",
    "test_answering.py",
    "test_release.py",
    "test_version_2.py",
]
SLOW_FIXTURES = {"browser", "site", "started"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if SLOW_FIXTURES.intersection(item.fixturenames):
            item.add_marker(pytest.mark.slow)
    places = {name: place for place, name in enumerate(LONGEST_FILES)}
    items.sort(key=lambda item: places.get(item.path.name, len(places)))


@pytest.fixture
def course(tmp_path):
    """A scratch copy of the whole course, as an instructor has it."""
    return copy_course(tmp_path / "course")


@pytest.fixture(scope="module")
def browser():
    import shutil

    playwright = need("playwright.sync_api")
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if chromium is None:
        (pytest.fail if os.environ.get("COURSE_TEST_ALL") else pytest.skip)("needs Chromium")
    with playwright.sync_playwright() as driver:
        chrome = driver.chromium.launch(executable_path=chromium)
        yield chrome
        chrome.close()
