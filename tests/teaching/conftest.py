import pytest
from support.tiny_course import TinyCourse


@pytest.fixture
def tiny(tmp_path):
    return TinyCourse(tmp_path)
