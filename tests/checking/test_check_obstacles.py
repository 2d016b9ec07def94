"""Checks of code that is half written, never ends, or belongs to a corrected assignment."""

import io
import json
from collections import deque

import pandas as pd
import pytest
from support import REPOSITORY
from support.learners_notebook import failure_of, notebook, run

import helpers
from autograder.checking.plain import decode
from autograder.checking.reference import parse_reference

STUB = 'def compute_gradient(X, y, w, b):\n    """Slopes."""\n    raise NotImplementedError()\n'
CALLER = """def cost_history(X, y, alpha, n_steps):
    w = np.zeros(X.shape[1])
    return compute_gradient(X, y, w, 0)
"""


def test_only_a_stub_is_not_attempted():
    cells = notebook(STUB, CALLER)
    assert failure_of("compute_gradient", cells).symptom == "not_attempted"
    failure = failure_of("cost_history", cells)
    assert (failure.symptom, failure.line) == ("unfinished", 3)
    assert "calls compute_gradient, which is not written yet" in failure.text


@pytest.mark.parametrize("with_source", [True, False])
def test_a_stray_raise_is_pointed_out(with_source):
    cell = "def zscore_fit(X):\n    raise NotImplementedError()\n    return X.mean(0), X.std(0)\n"
    cells = notebook(cell) if with_source else {}
    if not with_source:
        exec(cell + STUB, cells)
        assert failure_of("compute_gradient", cells).symptom == "not_attempted"
    failure = failure_of("zscore_fit", cells)
    assert (failure.symptom, failure.line) == ("unfinished", 2)


def test_a_library_that_lacks_a_feature_is_a_crash():
    cells = notebook("def zscore_fit(X):\n    return pd.api.extensions.ExtensionArray().view(int)")
    assert failure_of("zscore_fit", cells).symptom == "exception"


def test_one_interrupt_serves_every_later_cell_until_the_function_is_run_again(capsys):
    entered = []

    def interrupt():
        entered.append(1)
        raise KeyboardInterrupt

    endless = "def compute_gradient(X, y, w, b):\n    while True:\n        interrupt()\n"
    cells = notebook(endless, CALLER, interrupt=interrupt)
    for name in ("compute_gradient", "compute_gradient", "cost_history"):
        failure = failure_of(name, cells)
        assert (failure.symptom, failure.line) == ("interrupted", 2)
        assert "the loop on line 2 of compute_gradient" in failure.text
    assert not helpers.ready(cost_history=cells["cost_history"])
    assert "interrupted" in capsys.readouterr().out
    assert len(entered) == 1

    mended = "def compute_gradient(X, y, w, b):\n    e = X @ w + b - y\n"
    run(mended + "    return X.T @ e / len(e), e.mean()\n", cells)
    assert helpers.ready(compute_gradient=cells["compute_gradient"])
    assert failure_of("cost_history", cells).symptom != "interrupted"


def test_hint_and_solution_take_the_function(capsys):
    cells = notebook(STUB)
    for _ in range(3):
        helpers.hint(cells["compute_gradient"])
    helpers.solution(cells["compute_gradient"])
    assert "def compute_gradient" in capsys.readouterr().out.partition("Hint 3 of 3")[2]


@pytest.mark.parametrize(("name", "part"), [("zscore_fit", "removed"), ("removed", "ordinary")])
def test_a_removed_check_says_how_to_update(name, part):
    with pytest.raises(ValueError, match="has been corrected") as caught:
        helpers.check(name, print, part=part)
    assert " update`" in caught.value._render_traceback_()[-1]


def test_a_crash_shows_the_types_and_shapes_on_its_line():
    cell = "def zscore_fit(X):\n    rows, ones = [1], np.ones(99)\n    return X @ ones + rows\n"
    failure = failure_of("zscore_fit", notebook(cell))
    assert failure.line == 3
    assert "ones is an array of float64 with shape (99,) rows is a list of length 1" in failure.text


def test_a_chained_assignment_shows_its_warning():
    cell = """def fill_and_flag(train, test):
    filled = test.copy()
    for name in filled:
        filled[name][filled[name].isna()] = train[name].mean()
    return filled, test.isna()
"""
    failure = failure_of("fill_and_flag", notebook(cell))
    assert "line 4: " in failure.text.partition("Warnings while it ran:")[2]
    assert "division" not in failure.text
    assert "(right)" in failure.text


def test_any_sequence_or_array_like_is_a_result():
    class Wrapped:
        def __init__(self, values):
            self.values = values

        def __array__(self, dtype=None, copy=None):
            return self.values

    assert helpers.ready(zscore_fit=lambda X: (deque(X.mean(0)), Wrapped(X.std(0))))


def test_a_reference_without_a_version_loads_and_a_newer_one_is_refused():
    path = REPOSITORY.root / "helpers" / "references" / "zscore_fit.json"
    data = json.loads(path.read_text(encoding="utf-8"))
    first = {key: value for key, value in data.items() if key not in ("version", "imports")}
    assert parse_reference(json.dumps(first)).version == 1
    with pytest.raises(ValueError, match="newer version"):
        parse_reference(json.dumps(data | {"version": 99}))


def test_an_interrupt_of_the_checker_itself_blames_no_function(monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    cells = notebook("def zscore_fit(X):\n    return X.mean(0), X.std(0)\n")
    with monkeypatch.context() as patched, pytest.raises(KeyboardInterrupt):
        patched.setattr("autograder.checking.judge.faults_in", interrupt)
        helpers.check("zscore_fit", cells["zscore_fit"])
    assert helpers.ready(zscore_fit=cells["zscore_fit"])


def test_text_with_gaps_decodes_as_pandas_would_read_it():
    stored = {"series": {"data": ["a", None], "dtype": "str"}, "index": [0, 1], "name": "kind"}
    read = pd.read_csv(io.StringIO("kind,n\na,1\n,2\n"))["kind"]
    pd.testing.assert_series_equal(decode(stored), read)
