"""The search for the line leaves a notebook as it was, whatever the learner's code does."""

import random
import re
import runpy
import sys
from io import StringIO
from pathlib import Path

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from support import REPOSITORY
from support.learners_notebook import notebook

from autograder.checking.line_search import locate, trials
from autograder.checking.reference import load_reference

BENCHMARK = runpy.run_path(str(REPOSITORY.root / "benchmarks" / "pinpointing.py"))
# The search goes on with these, and works on copies.
CONTAINED = [
    "np.random.seed(42)",
    "np.random.shuffle(log)",
    "log.append(np.random.rand() + random.random())",
    "random.seed(1)",
    "rng.normal(size=2)",
    "global calls; calls += 1",
    "scratch[0] += 1",
    "results.loc[len(results)] = 1",
    "results.columns = ['renamed']",
    "results.sample(1)",
    "print('working'); display(log)",
]
# It gives up on these.
REFUSED = [
    "Path('log.txt').write_text('x')",
    "from pathlib import Path as P; P('log.txt').touch()",
    "open('log.txt', 'a').close()",
    "np.savez_compressed('saved', scratch)",
    "np.savetxt('saved.txt', scratch)",
    "from numpy import save; save('saved', scratch)",
    "savetxt('saved.txt', scratch)",
    "results.to_html('results.html')",
    "results.hist()",
    "results['a'].plot()",
    "plt.figure()",
    "print('x', file=stream)",
    "remember(1)",
    "Recorder().note()",
    "np.pi = 3",
    "np.seterr(all='raise')",
    "np.set_printoptions(precision=2)",
    "pd.options.display.max_rows = 3",
    "pd.DataFrame.mean = None",
    "import os; os.chdir('..')",
    "__import__('os').mkdir('made')",
]

pytestmark = pytest.mark.slow


class Recorder:
    notes = []  # noqa: RUF012

    def note(self):
        self.notes.append(1)


def cells_with(effect, source, name):
    source = re.sub(rf"(?m)^def {name}\(.*\n", lambda head: f"{head[0]}    {effect}\n", source)
    log = [1, 2, 3]
    return notebook(
        source, Path=Path, Recorder=Recorder, calls=0, log=log, plt=plt, random=random,
        remember=log.append, results=pd.DataFrame({"a": [1.0, 2.0]}), rng=np.random.default_rng(0),
        savetxt=np.savetxt, scratch=np.zeros(1), stream=StringIO(),
    )  # fmt: skip


def state_of(cells):
    legacy = np.random.get_state()  # noqa: NPY002
    owners = (np, np.random, np.linalg, pd, pd.DataFrame, random)
    return {
        "names": {name: id(value) for name, value in cells.items()},
        "values": repr([cells[name] for name in ("calls", "log", "results", "scratch")]),
        "written": (cells["stream"].getvalue(), len(Recorder.notes)),
        "modules": [dict(vars(owner)) for owner in owners],
        "generators": (random.getstate(), legacy[1].tobytes(), legacy[2:]),
        "rng": cells["rng"].bit_generator.state,
        "settings": (np.geterr(), np.get_printoptions(), pd.options.display.max_rows),
        "files": (Path.cwd(), list(Path.cwd().iterdir())),
        "figures": plt.get_fignums(),
        "tracer": sys.gettrace(),
    }


def search_leaving_no_trace(name, cells):
    reference, before = load_reference(name), state_of(cells)
    finding = locate(reference, cells[name])
    after = state_of(cells)
    for old, new in zip(before.pop("modules"), after.pop("modules")):
        assert [name for name in old if new.get(name) is not old[name]] == []
    assert after == before
    return finding


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.setattr(
        "autograder.checking.reference.course_or_package_folder", lambda: REPOSITORY.root
    )
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("effect", [*CONTAINED, *REFUSED])
def test_the_search_goes_on_only_with_what_is_harmless(effect, capfd):
    source = "def zscore_fit(X):\n    return X.mean(0) + 1, X.std(0)"
    finding = search_leaving_no_trace("zscore_fit", cells_with(effect, source, "zscore_fit"))
    assert (finding and finding.line) == (3 if effect in CONTAINED else None)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize("path", sorted(BENCHMARK["BANK"].glob("*.txt")), ids=lambda p: p.stem)
def test_no_answer_of_the_bank_leaves_a_trace(path, monkeypatch):
    monkeypatch.setattr(trials, "BUDGET", trials.BUDGET // 20)  # the likeliest edits, for speed
    choose = random.Random(path.stem)
    for answer in BENCHMARK["answers_in"](path):
        effect = "; ".join(choose.sample(CONTAINED, 2))
        if choose.random() < 0.5:  # often behind a test that only an edit can make true
            effect += f"\n    if {choose.choice([True, False])}: {choose.choice(REFUSED)}"
        search_leaving_no_trace(answer.exercise, cells_with(effect, answer.source, answer.exercise))


def test_an_edit_cannot_reach_a_side_effect_that_the_code_did_not():
    source = "def zscore_fit(X):\n    return X.mean(0) + 1, X.std(0)"
    cells = cells_with("if len(X) < 0: np.savetxt('saved.txt', X)", source, "zscore_fit")
    assert search_leaving_no_trace("zscore_fit", cells).line == 3


def test_a_model_with_a_cache_writes_no_file():
    source = """def zscore_fit(X):
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler
    scaler = make_pipeline(StandardScaler(), StandardScaler(), memory="cache").fit(X)[0]
    return scaler.mean_, -scaler.scale_
"""
    assert search_leaving_no_trace("zscore_fit", cells_with("pass", source, "zscore_fit")).line == 6
