"""A slow library stays unloaded only where no code that runs could miss it."""

import subprocess
import sys

import pytest
from support.handins import FILE, as_bytes, beginning_with, solved, with_cell

from autograder.core.notebook.cells import mark_as_experiment, marked
from autograder.core.notebook.parser import new_cell
from autograder.core.sandbox.libraries import Library
from autograder.core.scoring.run_plan import plan_run

SET_UP = """import matplotlib.pyplot as plt
import numpy as np
from sklearn.linear_model import (
    LinearRegression as Line,
    Ridge,
)

from helpers import plots

rows = 3"""
PYPLOT, SCIKIT_LEARN = [Library.PYPLOT], [Library.SCIKIT_LEARN]


def notebook(answer, set_up=SET_UP):
    mark_as_experiment(experiment := new_cell("code", "plt.plot(Ridge().fit(X, y).coef_)"))
    return [
        marked(new_cell("code", set_up), "set_up", locked=True),
        marked(new_cell("code", answer), "answer", solution=True),
        experiment,
    ]


def test_imports_for_skipped_experiments_go_and_line_numbers_stay():
    cells = notebook("def mean(X): return np.mean(X)")
    plan = plan_run(cells)
    lines = enumerate(plan.cells[0].source.split("\n"), 1)
    assert {n: line for n, line in lines if line} == {2: "import numpy as np", 10: "rows = 3"}
    assert plan.libraries == [] and list(plan.cells) == [0, 1]
    assert cells[0].source == SET_UP


@pytest.mark.parametrize(
    ("answer", "needed"),
    [
        ("model = Ridge()", SCIKIT_LEARN),
        ("model = Line()", SCIKIT_LEARN),
        ("import sklearn", SCIKIT_LEARN),
        ("plt.hist([1])", PYPLOT),
        ("colour = plots.BLUE", PYPLOT),
        ("model = globals()['Rid' + 'ge']", PYPLOT + SCIKIT_LEARN),
        ("%run -i other.py", PYPLOT + SCIKIT_LEARN),
    ],
)
def test_any_sign_of_a_library_keeps_its_imports(answer, needed):
    plan = plan_run(notebook(answer))
    assert plan.libraries == needed
    assert ("Ridge" in plan.cells[0].source) == (Library.SCIKIT_LEARN in needed)
    assert ("plt" in plan.cells[0].source) == (Library.PYPLOT in needed)


def test_an_import_that_is_made_for_its_effect_stays():
    set_up = "from sklearn.experimental import enable_iterative_imputer"
    assert plan_run(notebook("import own_module", set_up)).cells[0].source == set_up


def test_with_run_all_nothing_is_left_out():
    cells = notebook("x = 1")
    assert list(plan_run(cells, run_all=True).cells.values()) == cells


@pytest.mark.skipif(sys.platform != "linux", reason="elsewhere, pyplot is always loaded")
def test_check_loads_neither_library_and_code_can_still_reach_both(classroom, tmp_path):
    """In a new process, since the other tests' zygote has everything."""
    unloaded = "import sys\nassert not {'sk' + 'learn', 'mat' + 'plotlib.pyplot'} & {*sys.modules}"
    indirect = "pd.Series([1, 2]).plot()\nhelpers.audit(pd.DataFrame(X).assign(y=y), 'y')"
    handed_in = solved(minmax_scale=beginning_with(unloaded, "minmax_scale"))
    with_cell(handed_in, indirect, before="critical_alpha")
    (tmp_path / FILE).write_bytes(as_bytes(handed_in))
    command = [sys.executable, "-P", "-m", "autograder", "check", str(tmp_path / FILE)]
    printed = subprocess.run(command, capture_output=True, text=True).stdout
    assert "18 of 18" in printed and "Warning" not in printed, printed
