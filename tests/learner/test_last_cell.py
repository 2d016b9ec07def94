"""The last cell of an assignment promises no more than the grader gives."""

import pytest
from support import REPOSITORY
from support.handins import HALF_THE_LIMIT, NAME, as_bytes, solved
from support.learners_notebook import notebook, run

from autograder.learner.workspace import fresh_copy
from autograder.publishing.portable import portable_assignment

LAST = fresh_copy(REPOSITORY, REPOSITORY.release(NAME)).cells[-1]
RIGHT = [c["source"] for c in solved()["cells"] if c["source"].startswith("def ")]


@pytest.fixture
def report(capsys, monkeypatch):
    def printed(folder, *cells_run):
        monkeypatch.chdir(folder)
        monkeypatch.delenv("JPY_SESSION_NAME", raising=False)
        run(LAST.source, notebook(*cells_run))
        return " ".join(capsys.readouterr().out.split())

    return printed


def test_both_kinds_of_notebook_have_the_same_last_cell():
    assert portable_assignment(REPOSITORY, NAME).cells[-1] == LAST


def test_it_names_what_is_left(report, tmp_path):
    printed = report(tmp_path, *RIGHT[1:], HALF_THE_LIMIT)
    assert "Not ready to hand in: 10 of 18" in printed and "its cell has not run" in printed
    assert "Still to do: minmax_scale, critical_alpha." in printed


def test_with_no_file_to_read_it_says_what_it_cannot_know(report, tmp_path):
    printed = report(tmp_path, *RIGHT)
    assert "18 of 18 points. Your code is ready to hand in if this is still true" in printed
    assert "Make sure that you have written your answer to" in printed


@pytest.mark.slow
def test_code_that_only_the_kernel_has_is_not_called_ready(report, course):
    course.work(NAME).parent.mkdir(parents=True)
    course.work(NAME).write_bytes(as_bytes(solved(critical_alpha=HALF_THE_LIMIT)))
    printed = report(course.work(NAME).parent, *RIGHT)
    assert "14 of 18" in printed and "Not ready yet" in printed and "18 of 18" not in printed
