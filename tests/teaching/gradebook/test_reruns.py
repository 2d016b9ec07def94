"""The gradebook over a week: marks, resubmissions, deadlines, corrections and interruptions."""

import json
import shutil
import subprocess
import sys
import time
import zipfile

import psutil
import pytest
from support.handins import (
    FILE,
    HALF_THE_LIMIT,
    NAME,
    WRITTEN,
    as_bytes,
    beginning_with,
    blank,
    gradebook,
    hand_in,
    mark,
    position,
    solved,
    table,
    with_cell,
)

from autograder.core.folder import CourseError
from autograder.teaching.term.access import read_records

SCORES = ("status", "auto_score", "manual_score", "late_penalty", "score")

pytestmark = pytest.mark.slow


def scores(course, student):
    return [table(course)[student][column] for column in SCORES]


def test_what_is_unknown_is_blank(classroom, command, tmp_path):
    hand_in(classroom, "ada", solved())
    hand_in(classroom, "bo", blank())
    hand_in(classroom, "cy", b"{")
    (roster := tmp_path / "class.csv").write_text("id,name\nada,Ada Sample\ndee,Dee Sample\n")
    printed = command("grade", "06", "--roster", roster)
    header = (classroom.root / "grades" / NAME / "grades.csv").read_text().splitlines()[0]
    assert (
        header == "student,name,status,auto_score,manual_score,late_penalty,score,max_score,notes"
    )
    assert scores(classroom, "ada") == ["graded", "18", "", "0", ""]
    assert scores(classroom, "bo") == ["graded", "0", "0", "0", "0"]
    assert scores(classroom, "cy") == ["unreadable", "", "", "", ""]
    assert scores(classroom, "dee") == ["missing", "", "", "", ""]
    assert "cut short" in table(classroom)["cy"]["notes"]
    assert "unreadable 1 missing 1" in " ".join(printed.split())

    mark(classroom, "ada", 2.5, "Say what you would do instead.")
    assert read_records(classroom, NAME)[0].score == 20.5
    assert scores(classroom, "ada")[-1] == ""
    command("export", NAME)
    assert scores(classroom, "ada") == ["graded", "18", "2.5", "0", "20.5"]
    assert (
        "would do instead" in (classroom.root / "grades" / NAME / "feedback/ada.html").read_text()
    )

    hand_in(classroom, "late", solved())
    assert "late: Not graded yet" in command("export", NAME)
    assert scores(classroom, "late") == ["ungraded", "", "", "", ""]


def test_a_resubmission_replaces_the_score_and_keeps_the_marks(classroom, command):
    for student in ("same", "worse", "crashing", "rewritten", "broken", "withdrawn"):
        hand_in(classroom, student, solved(), "2026-03-02 10:00:00 UTC")
    command("grade", NAME)
    for student in table(classroom):
        mark(classroom, student, 3, "Good.")
    hand_in(classroom, "worse", solved(critical_alpha=HALF_THE_LIMIT))
    hand_in(classroom, "crashing", solved(critical_alpha=beginning_with("import os; os._exit(1)")))
    hand_in(classroom, "rewritten", solved(**{WRITTEN: "On second thoughts, it has."}))
    hand_in(classroom, "broken", b"")
    shutil.rmtree(classroom.root / "submitted" / "withdrawn")
    assert "4 graded now, 1 unchanged" in command("grade", NAME)
    assert {student: row["score"] for student, row in table(classroom).items()} == {
        "same": "21",
        "worse": "17",
        "crashing": "17",
        "rewritten": "",
        "broken": "",
        "withdrawn": "",
    }

    def flagged():
        records = read_records(classroom, NAME)
        return [r.student for r in records if any(w.earlier_mark for w in r.written)]

    assert flagged() == ["rewritten"]
    assert "changed since" in table(classroom)["rewritten"]["notes"]
    hand_in(classroom, "broken", solved())
    hand_in(classroom, "rewritten", solved(**{WRITTEN: "On third thoughts, it has."}))
    command("grade", NAME)
    assert (flagged(), scores(classroom, "broken")[-1]) == (["rewritten"], "21")
    mark(classroom, "rewritten", 3)
    assert flagged() == []
    hand_in(classroom, "withdrawn", solved())
    command("grade", NAME)
    with gradebook(classroom) as book:
        assert book.find_comment(WRITTEN, NAME, NAME, "withdrawn").comment == "Good."


def test_a_corrected_test_regrades_and_keeps_the_marks(classroom, command):
    hand_in(classroom, "ada", solved(critical_alpha=HALF_THE_LIMIT))
    command("grade", NAME)
    mark(classroom, "ada", 3)
    mark(classroom, "ada", 0.5, label="minmax_scale-units")
    assert "0 graded now, 1 unchanged" in command("grade", NAME)
    assert scores(classroom, "ada")[1:3] == ["13.5", "3"]

    master = json.loads(classroom.master(NAME).read_bytes())
    for cell in master["cells"]:
        if cell["id"].startswith("critical_alpha-"):
            cell["source"] = "assert critical_alpha(np.eye(2)) > 0"
    classroom.master(NAME).write_text(json.dumps(master))
    assert "from 16.5 to 20.5: it was graded again" in command("grade", NAME)
    assert scores(classroom, "ada")[1:3] == ["17.5", "3"]

    dropped = master["cells"].pop(position(master, "minmax_scale-units"))
    dropped["metadata"]["nbgrader"] |= {"grade_id": "added", "points": 5}
    master["cells"].append(dropped | {"id": "added", "source": "assert minmax_scale(X).max() == 1"})
    classroom.master(NAME).write_text(json.dumps(master))
    with pytest.raises(CourseError, match="has changed since"):
        read_records(classroom, NAME)
    command("grade", NAME)
    assert scores(classroom, "ada")[1:3] == ["22", "3"]
    removed_marks = (classroom.root / "grades" / NAME / "removed_marks.csv").read_text()
    assert f"ada,{NAME},minmax_scale-units,manual_score,0.5" in removed_marks
    assert classroom.release(NAME).exists()


def test_the_penalty_follows_zones_and_the_deadline_in_force(classroom, command):
    answers = solved(**{WRITTEN: ""})
    hand_in(classroom, "berlin", answers, "2026-03-02 13:30:00 +0200")
    hand_in(classroom, "late", answers, "2026-03-03 13:00:00 UTC")

    def penalties(*options):
        command("grade", NAME, *options)
        with gradebook(classroom) as book:
            stored = book.find_submission(NAME, "late").late_submission_penalty
        assert stored == pytest.approx(float(table(classroom)["late"]["late_penalty"]))
        return [row["late_penalty"] for row in table(classroom).values()]

    assert penalties("--due", "2026-03-02 12:00 UTC", "--late-policy", "10%/day") == ["0", "4.4"]
    assert scores(classroom, "late")[-1] == "13.6"
    assert penalties("--extension", "late=1d") == ["0", "2.2"]
    assert penalties("--due", "2026-03-02 11:00 UTC") == ["2.2", "2.2"]
    assert penalties("--due", "none", "--extension", "none") == ["0", "0"]


def test_names_from_a_download_stay_text(classroom, command, tmp_path):
    names = ['Zoë "Z" Sample, Jr.', "=SUM(1+1) Sample", "<b>Sample Bold"]
    with zipfile.ZipFile(download := tmp_path / "moodle.zip", "w") as archive:
        for number, name in enumerate(names):
            archive.writestr(
                f"{name}_{number + 11}_assignsubmission_file_/{FILE}", as_bytes(blank())
            )
    assert "Moodle: 3 submissions" in command("grade", NAME, download)
    rows = table(classroom)
    assert {row["name"] for row in rows.values()} == {names[0], f"'{names[1]}", names[2]}
    assert {(row["status"], row["score"]) for row in rows.values()} == {("graded", "0")}
    pages = [path.read_text("utf-8") for path in classroom.root.glob("grades/*/feedback/*.html")]
    assert len(pages) == 3 and not any("<b>Sample" in page for page in pages)
    with gradebook(classroom) as book:
        assert not any("<" in student.first_name for student in book.students)


def test_a_raised_limit_is_remembered(classroom, command):
    hand_in(classroom, "ada", as_bytes(blank()) + b" " * 2**20)
    command("grade", NAME, "--notebook-mb", 1)
    command("grade", NAME)
    assert scores(classroom, "ada")[0] == "unreadable"
    command("grade", NAME, "--notebook-mb", 2)
    assert scores(classroom, "ada")[0] == "graded"


def wait_for(condition):
    deadline = time.monotonic() + 240
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def test_a_killed_run_and_two_at_once_end_as_an_unbroken_one(classroom, command):
    for number in range(8):
        answers = {"critical_alpha": HALF_THE_LIMIT} if number % 2 else {}
        notebook = with_cell(solved(**answers, **{WRITTEN: ""}), "import time; time.sleep(0.3)")
        hand_in(classroom, f"s{number}", notebook)

    def start():
        arguments = [sys.executable, "-P", "-m", "autograder", "grade", NAME, "--jobs", "2"]
        return subprocess.Popen(arguments, stdout=subprocess.DEVNULL)

    with start() as first:
        wait_for(lambda: len(list(classroom.root.glob("autograded/*"))) >= 3)
        family = psutil.Process(first.pid).children(recursive=True)
        first.kill()
    wait_for(lambda: not any(map(is_running, family)))
    assert not (classroom.root / "grades" / NAME / "grades.csv").exists()

    with start() as second:
        wait_for(lambda: len(list(classroom.root.glob("autograded/*"))) >= 5)
        printed = command("grade", NAME)
    assert second.returncode == 0 and "0 graded now, 8 unchanged" in printed
    assert [row["score"] for row in table(classroom).values()] == ["18", "14"] * 4
    with gradebook(classroom) as book:
        assert sorted(s.score for s in book.assignment_submissions(NAME)) == [14] * 4 + [18] * 4


def test_mistakes_on_the_command_line_get_a_sentence(classroom, command):
    with pytest.raises(CourseError, match="no assignment week9"):
        command("grade", "week9")
    with pytest.raises(CourseError, match="holds nothing"):
        command("grade", NAME)
    hand_in(classroom, "ada", blank())
    (classroom.root / "gradebook.db").write_text("not a database, but long enough to be read" * 9)
    with pytest.raises(CourseError, match="cannot be used"):
        command("grade", NAME)
