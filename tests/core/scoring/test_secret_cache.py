"""The stored hidden cases: used again, drawn again when they must be, and private."""

import pytest
from support.handins import NAME

from autograder.core.sandbox.limits import Limits
from autograder.core.scoring import criteria as criteria_module
from autograder.core.scoring.criteria import criteria_for
from autograder.core.scoring.master import load_master
from autograder.core.scoring.secret_cache import FOLDER


def first_case(course):
    hidden = criteria_for(course, load_master(course, NAME), Limits()).hidden["critical_alpha"]
    return hidden.parts["unscaled"].cases[-1].calls[0][0].tolist()


def test_hidden_cases_are_drawn_once_for_each_seed(course, monkeypatch):
    first = first_case(course)
    with monkeypatch.context() as patch:
        patch.setattr(criteria_module, "draw", lambda *_, **__: pytest.fail("drawn again"))
        assert first_case(course) == first

    stored = course.root / FOLDER / "cases" / "critical_alpha.txt"
    stored.write_bytes(stored.read_bytes()[:-20])
    assert first_case(course) == first
    (course.root / ".course-seed").write_text("7\n")
    assert first_case(course) != first
