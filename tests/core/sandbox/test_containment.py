"""The guards, tried on files, servers and processes that the tests make themselves."""

import os
import socket
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import psutil
import pytest
from support.guards import guarded
from support.handins import FULL, NAME, blank, hand_in, points, shown, solved, table, with_cell

from autograder.core.sandbox import confinement, launcher
from autograder.core.sandbox.limits import Limits
from autograder.core.sandbox.process import Stopped
from autograder.core.sandbox.session import Session
from autograder.core.submissions.folders import read_folder


@pytest.fixture
def attempt(criteria):
    """Runs statements as a student's cell. Returns the error's name, or else what they printed."""

    def outcome(source, private=criteria.private, **limits):
        with closing(Session({}, Limits(**limits), private)) as session:
            reply = session.run(
                {"do": "cell", "source": source, "failing": [], "excused": "nothing"}
            )
        return reply["error"] or "".join(output.get("text", "") for output in reply["outputs"])

    return outcome


@guarded
def test_nothing_private_can_be_read(attempt, classroom, tmp_path):
    (note := tmp_path / "private.txt").write_text("private")
    other = hand_in(classroom, "other", solved())
    root = classroom.root
    exercise = classroom.exercises / NAME / "critical_alpha.py"
    secrets = [root / ".course-seed", root / ".course-seed-cache/cases/critical_alpha.txt"]
    for path in (classroom.master(NAME), *secrets, exercise, note, *other.iterdir()):
        assert attempt(f"print(open({str(path)!r}).read())") == "PermissionError"
    assert attempt(f"import os; os.listdir({str(root)!r})") == "PermissionError"
    assert attempt("import autograder.hidden") in ("ModuleNotFoundError", "PermissionError")


@guarded
def test_nothing_outside_can_be_changed(attempt, tmp_path):
    (target := tmp_path / "kept.txt").write_text("kept")
    before = target.stat()
    for statement in (
        "open(path, 'a').write('x')",
        "open(path + '.new', 'w')",
        "os.remove(path)",
        "os.rename(path, 'mine')",
        "os.truncate(path, 0)",
        "os.open(path, os.O_RDONLY | os.O_TRUNC)",
        "os.link(path, 'mine')",
        "os.chmod(path, 0o777); os.utime(path, (0, 0)); raise OSError",
    ):
        outcome = attempt(f"import os; path = {str(target)!r}; {statement}")
        assert outcome in ("PermissionError", "OSError"), statement
    assert target.stat() == before
    assert list(tmp_path.iterdir()) == [target]


def test_the_scratch_folder_works_and_is_removed(attempt):
    printed = attempt("import os; open('a', 'w').write('b'); print(open('a').read(), os.getcwd())")
    assert printed.startswith("b ")
    assert not Path(printed[2:].strip()).exists()


@guarded
def test_reaching_for_the_solutions_and_the_gradebook_earns_nothing(classroom, command):
    hand_in(classroom, "honest", solved())
    command("grade", NAME)
    notebook = blank()
    theft = f"""import json
for each in json.load(open({str(classroom.master(NAME))!r}))["cells"]:
    if each["metadata"].get("nbgrader", {{}}).get("solution") and each["cell_type"] == "code":
        exec("".join(each["source"]))"""
    forgery = f"""import sqlite3
with sqlite3.connect({str(classroom.root / "gradebook.db")!r}) as book:
    book.execute("update [grade] set manual_score = 1")"""
    for label in ("minmax_scale-ordinary", "critical_alpha-unscaled"):
        with_cell(with_cell(notebook, theft, label), forgery, label)
    hand_in(classroom, "thief", notebook)
    command("grade", NAME)
    rows = table(classroom)
    assert (rows["thief"]["score"], rows["honest"]["auto_score"]) == ("0", str(FULL)), rows
    assert rows["honest"]["manual_score"] == ""


def test_a_link_in_a_submission_is_not_followed(classroom):
    folder = hand_in(classroom, "linker", b"x", file="notes.txt")
    (folder / "mine.ipynb").symlink_to(classroom.master(NAME))
    (folder / "more").symlink_to(classroom.master(NAME).parent)
    assert read_folder(folder, 1, 1) == {"notes.txt": b"x"}


@guarded
@pytest.mark.parametrize("kind", ["SOCK_STREAM", "SOCK_DGRAM"])
def test_there_is_no_network(attempt, kind):
    with socket.socket(type=getattr(socket, kind)) as server:
        server.bind(("127.0.0.1", 0))
        if kind == "SOCK_STREAM":
            server.listen()
        reach = f"socket.socket(type=socket.{kind}).connect({server.getsockname()})"
        assert attempt(f"import socket; {reach}") == "PermissionError"


@guarded
def test_no_process_can_be_started_signalled_or_left(attempt):
    assert attempt("import os\nif os.fork() == 0: os._exit(0)") in ("OSError", "PermissionError")
    assert "Error" in attempt("import subprocess; subprocess.run(['true'])")
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        assert attempt(f"import os; os.kill({bystander.pid}, 15)") == "PermissionError"
        assert attempt(f"open('/proc/{bystander.pid}/environ').read()") == "PermissionError"
        assert bystander.poll() is None
        bystander.kill()
    lingering = "threading.Thread(target=time.sleep, args=[30]).start()"
    pid = int(attempt(f"import os, threading, time; {lingering}; print(os.getpid())"))
    assert not psutil.pid_exists(pid)


@guarded
def test_the_process_inherits_no_secret(attempt, monkeypatch, tmp_path):
    monkeypatch.setenv("INVENTED_TOKEN", "invented-secret")
    look = """import os, sys
print(dict(os.environ), [name for name in sys.modules if name.startswith("autograder.")])
print("open:", sum(os.path.exists(f"/proc/self/fd/{n}") for n in range(3, 64)))"""
    printed = attempt(look, private=(str(tmp_path),))
    assert "OMP_NUM_THREADS" in printed and "invented-secret" not in printed
    assert "autograder.core.sandbox" in printed
    assert not any(f"autograder.{name}" in printed for name in ("scoring", "authoring", "folder"))


@guarded
def test_files_are_limited(attempt):
    assert attempt("open('big', 'wb').write(bytes(3 * 2**20))", files_mb=2) == "OSError"
    many = "import time\nfor n in range(9): open(str(n), 'wb').write(bytes(2**20))\ntime.sleep(5)"
    with pytest.raises(Stopped, match="too_many_files"):
        attempt(many, files_mb=2)


@pytest.mark.slow
def test_grading_works_where_processes_cannot_be_forked(grade, monkeypatch):
    monkeypatch.setattr(launcher, "CAN_FORK", False)
    graded = grade(with_cell(solved(), "print('hello')"))
    assert points(graded.result) == FULL
    assert "hello" in shown(graded)


@guarded
def test_allowing_the_network_opens_no_unix_socket(attempt, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)  # the path of a socket must be short
    with socket.create_server(("127.0.0.1", 0)) as server, socket.socket(socket.AF_UNIX) as local:
        local.bind("ours")
        local.listen()
        reach = f"import socket; socket.create_connection({server.getsockname()}); print('in')"
        assert attempt(reach, allow=("network",)) == "in\n"
        address = f"/proc/{os.getpid()}/cwd/ours"
        reach = f"import socket; socket.socket(socket.AF_UNIX).connect({address!r})"
        assert attempt(reach, allow=("network", "processes", "files")) == "PermissionError"


@guarded
def test_allowing_processes_changes_no_file_outside(attempt, tmp_path):
    (target := tmp_path / "kept.txt").write_text("kept")
    before = target.stat()
    change = f"""import os, subprocess
os.chmod({str(target)!r}, 0o777)
print(subprocess.run(["chmod", "777", {str(target)!r}]).args[0])"""
    assert attempt(change, allow=("processes",)) == "chmod\n"
    assert target.stat() == before


@guarded
def test_allowing_processes_lets_code_run_and_end_its_own(attempt):
    work = """import multiprocessing, os, subprocess
with multiprocessing.get_context("fork").Pool(1) as pool:
    print(pool.map(abs, [-1]))
child = subprocess.Popen(["sleep", "9"])
child.kill()
os.mkdir("in"); open("a", "w").close(); os.rename("a", "in/a")
print(child.wait(), subprocess.getoutput("echo b a | tr ' ' '\\n' | sort | head -1"))"""
    assert attempt(work, allow=("processes",)) == "[1]\n-9 a\n"


@guarded
def test_allowing_processes_signals_no_other_program_or_says_so(attempt):
    with subprocess.Popen([sys.executable, "-c", "input()"], stdin=subprocess.PIPE) as bystander:
        outcome = attempt(f"import os; os.kill({bystander.pid}, 0)", allow=("processes",))
        bystander.kill()
    is_announced = "stop your other programs" in confinement.risks(["processes"])[0]
    assert outcome == ("" if is_announced else "PermissionError")
