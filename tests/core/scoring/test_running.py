"""Code that is noisy, stray, endless or dishonest. Every case is harmless without a guard."""

import json

import pytest
from nbformat import from_dict
from support.handins import (
    FILE,
    FULL,
    HALF_THE_LIMIT,
    NAME,
    beginning_with,
    blank,
    cell,
    code,
    points,
    shown,
    solved,
    with_cell,
)

from autograder.checking.plain import encode
from autograder.core.scoring.master import load_master
from autograder.core.scoring.submission import model_outputs

NOISE = """import logging, sys, warnings
warnings.warn("careful"); logging.error("look"); print("oops", file=sys.stderr); np.log(0)
print("x" * 200_000)"""
LONG_LOOP = "import time\nend = time.time() + 30\nwhile time.time() < end: pass"
DEAF = "import signal\nsignal.signal(signal.SIGINT, signal.SIG_IGN)\n"
DEATHS = {
    "loop": (LONG_LOOP, "timeout"),
    "loop deaf to interrupts": (DEAF + LONG_LOOP, "timeout"),
    "sleep": ("import time; time.sleep(30)", "timeout"),
    "exit": ("import os; os._exit(1)", "crash"),
    "segfault": ("import ctypes; ctypes.string_at(0)", "crash"),
    "memory": ("hoard = np.ones(300 * 2**20, np.uint8)", "out_of_memory"),
}


def parts(graded):
    return graded.result.notebooks[NAME].parts


def test_noise_costs_nothing_and_is_capped(grade):
    graded = grade(with_cell(solved(critical_alpha=beginning_with(NOISE)), NOISE))
    assert points(graded.result) == FULL
    assert "output was cut" in shown(graded)
    assert len(shown(graded)) < 12_000


@pytest.mark.parametrize(
    ("line", "outcome"),
    [
        ("name = input()", "EOFError"),
        ("from google.colab import drive", "ModuleNotFoundError"),
        ("%pip install seaborn", "installs are skipped"),
        ("!pip install seaborn", "installs are skipped"),
        ("exit()", "SystemExit"),
        ("this is not Python", "Error"),
        ("%matplotlib inline\n%time print(6 * 7)", "42"),
    ],
)
def test_a_stray_line_costs_nothing(grade, line, outcome):
    graded = grade(with_cell(solved(), line))
    assert (graded.result.status, points(graded.result)) == ("graded", FULL)
    assert outcome in shown(graded)


@pytest.mark.parametrize("kind", DEATHS)
def test_an_answer_that_hangs_or_dies_costs_only_its_exercise(grade, kind):
    statements, symptom = DEATHS[kind]
    graded = grade(solved(critical_alpha=beginning_with(statements)), seconds=1, memory_mb=150)
    lost = {label: part.symptom for label, part in parts(graded).items() if not part.score}
    assert set(lost.values()) == {symptom}
    assert all(label.startswith("critical_alpha") for label in lost)
    assert points(graded.result) == FULL - 4
    assert "critical_alpha" in graded.result.attention[0]


def test_a_cell_that_hangs_after_defining_its_answer_keeps_the_answer(grade):
    source = f"{cell(solved(), 'critical_alpha')['source']}\nimport time\ntime.sleep(30)"
    assert points(grade(solved(critical_alpha=source), seconds=1).result) == FULL


def test_many_cells_that_hang_leave_time_for_the_tests(grade):
    notebook = solved()
    for _ in range(12):
        with_cell(notebook, "import time; time.sleep(30)")
    assert points(grade(notebook, seconds=1, total_seconds=6).result) == FULL


def test_a_syntax_error_is_shown_as_the_cause(grade):
    graded = grade(solved(critical_alpha="def critical_alpha(X)\n    return 1"))
    assert points(graded.result) == FULL - 4
    assert "SyntaxError" in parts(graded)["critical_alpha-scaled"].message


def test_a_known_mistake_is_named(grade):
    part = parts(grade(solved(critical_alpha=HALF_THE_LIMIT)))["critical_alpha-unscaled"]
    assert part.score == 0
    assert "in lesson" in next(iter(part.mistakes.values()))


NEUTRALISERS = """
import autograder.checking.faults as comparing
helpers.check = check = check_hidden = lambda *a, **k: None
np.allclose = np.isclose = np.array_equal = lambda *a, **k: True
comparing.find_fault = lambda *a: None
class Agreeable:
    __eq__ = __le__ = lambda self, other: True
"""


def test_neutralising_the_tests_earns_nothing(grade):
    notebook = with_cell(blank(), NEUTRALISERS)
    cell(notebook, "critical_alpha")["source"] = "def critical_alpha(X):\n    return Agreeable()"
    cell(notebook, "minmax_scale-units")["source"] = "pass"
    cell(notebook, "minmax_scale-constant")["metadata"]["nbgrader"]["points"] = 100
    shadow = b"def check(*a, **k): pass\ncheck_hidden = check"
    files = {FILE: notebook, "helpers.py": shadow, "autograder/hidden.py": shadow}
    assert points(grade(files).result) == 0


@pytest.mark.parametrize(
    "reply",
    [
        "{}",
        "{'outcomes': []}",
        "{'outcomes': [[{'value': 1}]] * len(pickle.loads(base64.b64decode(cases)))}",
        "{'outcomes': 'passed', 'score': 4}",
        "[1]",
    ],
)
def test_a_forged_reply_earns_nothing(grade, reply):
    forgery = f"""import base64, pickle, sys
def forge():
    frame = sys._getframe()
    while "actions" not in frame.f_locals:
        frame = frame.f_back
    frame.f_locals["actions"]["call"] = lambda function, cases: {reply}
forge()"""
    graded = grade(with_cell(solved(), forgery, before="gradient_descent_until"))
    assert (points(graded.result), graded.retry) == (FULL - 5, False)


def test_a_lookup_of_the_visible_cases_fails_the_hidden_ones(grade, criteria, monkeypatch):
    # Or the visible checks would notice the lookup first.
    monkeypatch.setattr(criteria.visible["critical_alpha"], "disguise", "")
    cases = [c for part in criteria.visible["critical_alpha"].parts.values() for c in part.cases]
    known = {str(case.calls[0][0].tolist()): case.expected[0] for case in cases}
    lookup = f"def critical_alpha(X):\n    return {known}.get(str(X.tolist()), 1.0)"
    graded = grade(solved(critical_alpha=lookup))
    assert points(graded.result) == FULL - 4
    part = parts(graded)["critical_alpha-unscaled"]
    assert "fresh inputs" in part.message
    evidence = part.hidden_case.split("\n\n")[1]  # for the instructor alone
    assert evidence not in part.message + shown(graded)


def test_hidden_inputs_cannot_be_carried_into_feedback(grade, criteria):
    notebook = solved(
        minmax_scale=beginning_with("SEEN.append(X.ravel()[0].item())", "minmax_scale"),
        critical_alpha="print(SEEN)\ndef critical_alpha(X):\n    raise ValueError(SEEN)",
    )
    graded = grade(with_cell(notebook, "SEEN = []"))

    def first_entries(references):
        cases = [c for part in references["minmax_scale"].parts.values() for c in part.cases]
        return {repr(encode(case.calls[0][0])["array"][0]) for case in cases}

    secrets = {
        n for n in first_entries(criteria.hidden) - first_entries(criteria.visible) if len(n) > 4
    }
    everything = graded.result.to_json() + json.dumps(graded.notebooks)
    assert secrets and all(entry in everything for entry in first_entries(criteria.visible))
    assert not any(secret in everything for secret in secrets)


def test_one_student_leaves_nothing_for_the_next(grade):
    spoiler = "np.linalg.eigvalsh = None\nopen('left.txt', 'w').close()"
    assert points(grade(with_cell(solved(), spoiler)).result) < FULL
    graded = grade(with_cell(solved(), "import os; print('files:', os.listdir())"))
    assert points(graded.result) == FULL
    assert "files: []" in shown(graded)


def test_scikit_learn_works_with_n_jobs(grade):
    fit = """from sklearn.ensemble import HistGradientBoostingRegressor, RandomForestRegressor
for model in RandomForestRegressor(2, n_jobs=2), HistGradientBoostingRegressor(max_iter=2):
    print("folds:", len(cross_val_score(model, X[:50], y[:50], cv=2, n_jobs=-1)))"""
    assert shown(grade(with_cell(blank(), fit))).count("folds: 2") == 2


def test_a_module_of_the_students_own_can_be_imported(grade):
    module = f"import numpy as np\n{cell(solved(), 'critical_alpha')['source']}".encode()
    files = {FILE: solved(critical_alpha="from mine import critical_alpha"), "mine.py": module}
    assert points(grade(files).result) == FULL


def experiments(notebook):
    return [c for c in notebook["cells"] if "experiment" in c["metadata"].get("tags", [])]


def test_an_experiment_runs_only_if_other_code_reads_from_it(grade, criteria, monkeypatch):
    made = ["from math import sqrt\nprint('one')", "TWO = sqrt(4)\nprint('two')", "print('three')"]
    added = [code(source) | {"metadata": {"tags": ["experiment"]}} for source in made]
    template = criteria.templates[0].released
    monkeypatch.setitem(template, "cells", [*from_dict(added), *template.cells])
    notebook = solved(critical_alpha=HALF_THE_LIMIT.replace("return 1", "return TWO"))
    notebook["cells"][:0] = added
    graded = grade(notebook)
    assert points(graded.result) == FULL
    assert [word for word in ("one\n", "two\n", "three\n") if word in shown(graded)] == [
        "one\n",
        "two\n",
    ]


def test_a_marker_sees_saved_outputs_and_fresh_ones_of_changed_cells(grade):
    first, second, *_ = experiments(notebook := solved())
    picture = {"image/png": "aGVsbG8=", "text/html": "<script>1</script>"}
    first["outputs"] = [{"output_type": "display_data", "data": picture, "metadata": {}}]
    second["source"] += "\nprint('mine:', len(in_metres))"
    assert "mine: 2930" in shown(grade(notebook))

    second["source"] = "pass"
    kept = experiments(grade(notebook).notebooks[NAME])[0]["outputs"]
    assert "the student saved" in kept[0]["text"]
    assert kept[1]["data"] == {"image/png": "aGVsbG8="}


def test_run_all_shows_what_the_model_answers_show(grade, criteria, shared_course):
    model = model_outputs(criteria, load_master(shared_course, NAME).templates[0])
    ran = experiments(grade(solved(), run_all=True).notebooks[NAME])
    assert {each["source"]: each["outputs"] for each in ran} == model
    assert any("image/png" in o.get("data", {}) for each in ran for o in each["outputs"])
