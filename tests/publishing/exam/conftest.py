import shutil

import pytest


@pytest.fixture
def exams(classroom):
    """The folder of exams in the shared course, which is removed afterwards."""
    yield classroom.root / "exams"
    shutil.rmtree(classroom.root / "exams", ignore_errors=True)
