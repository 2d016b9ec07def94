"""Nothing but a student's answers decides their score."""

import errno
import json
import os
import signal
import threading
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from nbformat import from_dict
from nbgrader.utils import compute_checksum
from support import REPOSITORY
from support.handins import (
    FILE,
    FULL,
    NAME,
    as_bytes,
    blank,
    cell,
    hand_in,
    points,
    position,
    solved,
    table,
    with_cell,
)

from autograder.core.folder import CourseError
from autograder.core.notebook.cells import is_as_released
from autograder.core.sandbox import watchdog
from autograder.core.sandbox.limits import Limits
from autograder.core.sandbox.process import Stopped
from autograder.core.sandbox.session import Session

RIGHT = cell(solved(), "critical_alpha")["source"]
INDENTED = "\n".join(f"    {line}" for line in RIGHT.splitlines())
AROUND_A_RIGHT_ANSWER = {
    "shell capture": f"v = !python --version\nprint(v[0])\n{RIGHT}",
    "subprocess": f"import subprocess\nv = subprocess.run(['true'])\nv.returncode\n{RIGHT}",
    "own file": f"mine = pd.read_csv('C:/data.csv')\nmine.head()\n{RIGHT}",
    "missing library": f"import not_installed as lib\nlib.set_theme()\n{RIGHT}",
    "numpy rebound": f"np.array_equal = lambda a, b: np.allclose(a, b)\n{RIGHT}",
    "json rebound": f"import copy, json\njson.dumps = copy.deepcopy = None\n{RIGHT}",
    "builtin rebound": f"import builtins\nbuiltins.zip = lambda *a, **k: []\n{RIGHT}",
    "rebound in the call": RIGHT.replace("):\n", "):\n    np.array_equal = None\n", 1),
    "leans on its rebinding": "np.sum, np.pi = None, 2\n"
    + RIGHT.replace("return 2", "return np.pi"),
    "timed, then a hang": f"%%time\n{RIGHT}\nwhile True: pass",
    "captured, then a hang": f"%%capture\n{RIGHT}\nimport time; time.sleep(30)",
    "nested, then a crash": f"if True:\n{INDENTED}\n    import os; os._exit(1)",
    "computed, then a hang": "TWO = len('ab')\n"
    + RIGHT.replace("return 2", "return TWO")
    + "\nwhile True:\n    try: pass\n    except: pass",
}


@pytest.mark.parametrize("kind", AROUND_A_RIGHT_ANSWER)
def test_unrelated_code_costs_a_right_answer_nothing(grade, kind):
    result = grade(solved(critical_alpha=AROUND_A_RIGHT_ANSWER[kind]), seconds=1).result
    assert points(result) == FULL, result.notebooks[NAME].parts


def test_an_error_of_the_students_own_still_ends_its_cell(grade):
    assert points(grade(solved(critical_alpha=f"!ls\n1 / 0\n{RIGHT}")).result) == FULL - 4


def test_a_wrong_line_is_found_without_changing_the_score(grade):
    loop = """def condition_number(X):
    X1 = np.column_stack([X, np.ones(len(X))])
    values = np.linalg.eigvalsh(X1.T @ X1)
    return values.max() * values.min()"""
    result = grade(solved(condition_number=loop)).result
    lost = [part for part in result.notebooks[NAME].parts.values() if not part.score]
    assert points(result) == FULL - 3
    assert {part.line for part in lost} == {4} and all(part.finding for part in lost)


def test_a_master_is_never_a_students_work(grade):
    master = REPOSITORY.master(NAME).read_bytes()
    clone = {f"course/{folder}/{NAME}/{FILE}": blank() for folder in ("release", "work")}
    clone[f"course/source/{NAME}/{FILE}"] = master
    clone["course/notebooks/lesson.ipynb"] = REPOSITORY.lesson("00_start_here").read_bytes()
    clone["course/tests/core/scoring/examples/right.ipynb"] = solved()
    for files in (clone, {"homework.ipynb": master}):
        result = grade(files).result
        assert (points(result), "master" in result.attention[0]) == (0, True)
        assert result.status != "unreadable"
    assert points(grade(clone | {f"course/work/{NAME}/{FILE}": solved()}).result) == FULL


@pytest.mark.parametrize("keeps_its_stamp", [True, False])
def test_a_notebook_from_before_a_correction_is_not_flagged(grade, keeps_its_stamp):
    notebook = solved(critical_alpha=RIGHT.replace("return 2", "return TWO"))
    notebook["metadata"] = {"before_you_fit": {"built": ["earlier"]}} if keeps_its_stamp else {}
    cell(notebook, "setup")["source"] += "\nTWO = 2"
    removed = cell(notebook, "minmax_scale-units")
    removed["source"] = removed["source"].replace("units", "gone")
    removed["metadata"]["nbgrader"]["grade_id"] = removed["id"] = "minmax_scale-gone"
    for each in (removed, cell(notebook, "setup")):
        each["metadata"]["nbgrader"]["checksum"] = compute_checksum(from_dict(each))
        assert is_as_released(from_dict(each))
    result = grade(notebook).result
    assert (result.status, points(result), result.notes) == ("graded", FULL, [])


def test_a_file_that_cannot_be_opened_is_noted(classroom, command, monkeypatch):
    hand_in(classroom, "ada", solved())
    hand_in(classroom, "ada", b"x", file="closed.txt")
    hand_in(classroom, "bo", solved(), file="closed.ipynb")
    opener = Path.open

    def refuse(path, *arguments, **options):  # file modes do not stop root
        if path.stem == "closed":
            raise PermissionError(errno.EACCES, "Permission denied")
        return opener(path, *arguments, **options)

    monkeypatch.setattr(Path, "open", refuse)
    command("grade", NAME)
    rows = table(classroom)
    assert (rows["ada"]["auto_score"], rows["bo"]["auto_score"]) == ("18", "")
    assert all("cannot be opened" in row["notes"] for row in rows.values())


def test_a_full_disk_stops_the_run(grade, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    files = {FILE: as_bytes(solved()), "data.csv": b"1"}
    monkeypatch.setattr(Path, "write_bytes", full)
    with pytest.raises(CourseError, match="No space left.*TMPDIR"):
        grade(files)


def test_a_student_cannot_stop_the_run_by_claiming_a_full_disk(grade):
    claim = "raise OSError(28, 'No space left on device')"
    assert points(grade(with_cell(solved(), claim)).result) == FULL


def test_a_broken_model_answer_stops_the_run_and_stores_nothing(classroom, command):
    master = json.loads(classroom.master(NAME).read_bytes())
    master["cells"][position(master, "setup")]["source"] = "import not_installed"
    classroom.master(NAME).write_text(json.dumps(master))
    hand_in(classroom, "ada", solved())
    with pytest.raises(CourseError, match="(?s)model answer earns 0.*minmax_scale.*not_installed"):
        command("grade", NAME)
    assert not (classroom.root / "autograded").exists()


@pytest.fixture
def session(criteria):
    with closing(Session({}, Limits(seconds=0.5), criteria.private)) as session:
        session.cell = lambda source: session.run(
            {"do": "cell", "source": source, "failing": [], "excused": "refusals"}
        )
        yield session


def process_of(session):
    return psutil.Process(int(session.cell("import os; os.getpid()")["result"]))


def test_a_suspended_process_is_not_timed(session):
    process = process_of(session)
    process.suspend()
    threading.Timer(1.5, process.resume).start()
    assert session.cell("1 + 1")["result"] == "2"


def test_a_thread_that_waits_for_a_core_is_not_asleep(session):
    session.cell("import threading")
    process = process_of(session)
    watcher = watchdog.Watchdog(process.pid, Path(process.cwd()), Limits())
    while not watcher._is_asleep(None):
        time.sleep(0.01)
    spin = "import hashlib; work = ('sha256', b'', b'', 10**9)"  # which lets go of the GIL
    session.cell(f"{spin}\nthreading.Thread(target=hashlib.pbkdf2_hmac, args=work).start()")
    assert not any(watcher._is_asleep(None) for _ in range(20))


def test_a_sleeping_cell_is_timed_where_threads_have_no_states(session, monkeypatch):
    monkeypatch.setattr(watchdog, "HAS_THREAD_STATES", False)
    monkeypatch.setattr(psutil.Process, "status", lambda _: psutil.STATUS_RUNNING)
    with pytest.raises(Stopped, match="timeout"):
        session.cell("import time; time.sleep(60)")


def test_a_process_that_the_system_kills_is_started_again(session):
    session.cell("kept = 7")
    os.kill(process_of(session).pid, signal.SIGKILL)
    assert session.cell("kept")["result"] == "7"
