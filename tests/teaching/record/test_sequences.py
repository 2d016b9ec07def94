"""Ordinary sequences of commands in which a score could go wrong."""

import os
import time
from unittest.mock import patch

import pytest
from support.tiny_course import ONE, TWO, Killed, StandIn, work

from ..lms.importers import Canvas

DUE = "--due", "2026-03-02 17:00 UTC"
DAILY = *DUE, "--late-policy", "10%/day"
GRADEBOOK = """Student,ID,SIS User ID,SIS Login ID,Section,01 Lab (71),02 Lab (72)
"Ek, Ada",{ada},S1,,A,,
"Wu, Bob",512,S2,,A,{bob},
"""
PAIR = "name,id,group\nAda Ek,511,A\nBob Wu,512,A\n"


def gradebook(tiny, ada=511, bob=""):
    return tiny.file(GRADEBOOK.format(ada=ada, bob=bob), "gradebook.csv")


def uploaded(tiny, **entered_since):
    canvas = Canvas({tuple(key[1:].split("_")): v for key, v in entered_since.items()}, {})
    for path in sorted(tiny.course.grades().glob("upload*.csv")):
        canvas.take(path.read_bytes())
    return canvas.grades


def moodle(points, remark=""):
    return {"Ada Ek_1_assignsubmission_file/a.ipynb": work(points, remark=remark)}


def test_after_a_killed_run_the_old_score_is_not_uploaded(tiny):
    tiny.grade(ONE, {"ekada_511_9001_a.ipynb": work(2)}, *DUE, "--late-policy", "20%")
    with patch.object(StandIn, "grade", side_effect=Killed), pytest.raises(Killed):
        tiny.grade(ONE, {"ekada_LATE_511_9002_a.ipynb": work(6)})
    assert "not graded yet" in tiny.run("export", "all", "--into", gradebook(tiny))
    assert uploaded(tiny) == {}
    assert "from no score to 4: " in tiny.run("grade", ONE)


def test_a_deadline_keeps_the_zone_in_which_it_was_typed(tiny):
    tiny.by_hand("ada", work(6), "2026-03-02 21:00:00 UTC")
    try:
        for zone, command in (("America/New_York", "grade"), ("Europe/Berlin", "export")):
            with patch.dict(os.environ, TZ=zone):
                time.tzset()
                options = "--due", "2026-03-02 17:00", "--late-policy", "10%/day"
                tiny.run(command, ONE, *(options if command == "grade" else ()))
                assert tiny.column() == {"ada": "6"}
    finally:
        time.tzset()


def test_a_fresh_gradebook_leaves_the_pairs_alone(tiny):
    tiny.grade(ONE, {"ekada_511_9001_a.ipynb": work(6)}, "--roster", tiny.file(PAIR))
    for named in ("all", ONE):
        assert "No score changed" in tiny.run("grade", named, "--roster", gradebook(tiny))
        assert tiny.column() == {"511": "6", "512": "6"}


def test_a_large_group_shares_nothing_until_its_size_is_confirmed(tiny):
    roster = tiny.file("id,group\n" + "".join(f"s{n},Tuesday\n" for n in range(12)))
    assert "--group-size 12" in tiny.grade(ONE, {"s0.ipynb": work(6)}, "--roster", roster)
    tiny.run("export", "all", "--missing-as-zero")
    assert list(tiny.column("total", "totals.csv").values()) == ["6"] + [""] * 11
    tiny.run("grade", ONE, "--group-size", 12)
    assert set(tiny.column().values()) == {"6"}
    tiny.run("grade", ONE, "--group-size", 1)
    tiny.run("export", "all", "--missing-as-zero")
    assert list(tiny.column("total", "totals.csv").values()) == ["6"] + ["0"] * 11


@pytest.mark.parametrize("group", ["team1", "team_1", "lab_101", "2026_2_b", "adas_team"])
def test_nobody_gets_0_while_a_canvas_download_looks_like_group_work(group, tiny):
    tiny.grade(ONE, {f"{group}_511_9101_lab.ipynb": work(6)}, "--roster", gradebook(tiny))
    told = tiny.run("export", "all", "--missing-as-zero", "--into", gradebook(tiny))
    assert f'handed in as "{group}"' in told and uploaded(tiny) == {("511", "71"): 6}
    tiny.run("grade", ONE, "--roster", tiny.file(PAIR))
    assert tiny.column() == {"511": "6", "512": "6"}


def test_moodles_default_group_has_no_number(tiny):
    files = {f"{team}_assignsubmission_file/a.ipynb": work(6) for team in ("Default group", "A_4")}
    assert "Moodle: 2 submissions" in tiny.grade(ONE, files, "--roster", tiny.file(PAIR))
    assert tiny.column() == dict.fromkeys(["511", "512", "A", "default-group"], "6")


def test_a_penalty_does_not_vanish_with_a_new_download(tiny):
    times = tiny.file("name,submitted\nAda Ek,2026-03-05 09:00 UTC\n")
    tiny.grade(ONE, moodle(6), *DAILY, "--times", times)
    assert tiny.column() == {"ada-ek": "3"}
    told = tiny.grade(ONE, moodle(6, "again"), "--times", times)
    assert "from 3 to no score" in told and "--times FILE" in told and "--late-policy 0" in told
    assert "Kept the later attempt" in tiny.grade(ONE, moodle(6))
    tiny.run("grade", ONE, "--late-policy", "10%/day, max 30%")
    assert tiny.column() == {"ada-ek": "3"}


@pytest.mark.parametrize(
    ("options", "score"),
    [
        (["10%/day"], ""),
        (["20%"], "4"),
        (["20%, grace 15m"], ""),
        (["20%", "--extension", "511=1m"], ""),
        (["0"], "6"),
    ],
)
def test_canvas_says_only_late(options, score, tiny):
    files = {"ekada_LATE_511_9001_a.ipynb": work(6), "wubob_512_9002_a.ipynb": work(6)}
    tiny.grade(ONE, files, *DUE, "--late-policy", *options)
    assert tiny.column() == {"511": score, "512": "6"}


def test_a_repair_by_hand_keeps_the_time(tiny):
    tiny.grade(ONE, {"Lab_ada_attempt_2026-03-03-10-00-00_a.ipynb": "{"}, *DAILY)
    (tiny.course.submission(ONE, "ada") / "a.ipynb").write_text(work(6))
    tiny.run("grade", ONE)
    assert tiny.column() == {"ada": "5"}


def test_the_right_download_counts_after_another_weeks(tiny):
    tiny.grade(ONE, {"ekada_511_9001_lab1.ipynb": work(6)})
    tiny.grade(ONE, {"ekada_511_9500_lab2.ipynb": "another week's"})
    tiny.grade(ONE, {"ekada_511_9001_lab1.ipynb": work(6)})
    assert tiny.column() == {"511": "6"}


@pytest.mark.parametrize("given_as", ["--roster", "--into"])
def test_ex_in_a_gradebook_leaves_the_total(given_as, tiny):
    roster = gradebook(tiny, bob="EX" if given_as == "--roster" else "")
    tiny.grade(ONE, {"ekada_511_9001_a.ipynb": work(6)}, "--roster", roster)
    tiny.grade(TWO, {"wubob_512_9002_a.ipynb": work(6)})
    into = ["--into", gradebook(tiny, bob="EX")] if given_as == "--into" else []
    tiny.run("export", "all", "--missing-as-zero", *into)
    assert tiny.column("percent", "totals.csv") == {"511": "30", "512": "60"}


def test_an_upload_has_no_cell_without_a_score(tiny):
    both = {"ekada_511_9001_a.ipynb": work(6), "wubob_512_9002_a.ipynb": work(5)}
    tiny.grade(ONE, both)
    tiny.grade(TWO, both | {"wubob_512_9002_a.ipynb": work(5, "Unmarked.")})
    assert "Upload all 2 files" in tiny.run("export", "all", "--into", gradebook(tiny))
    expected = {("512", "72"): 9, ("511", "71"): 6, ("511", "72"): 6, ("512", "71"): 5}
    assert uploaded(tiny, _512_72=9) == expected
    tiny.run("marks", TWO, "--import", tiny.file("student,mark\n512,1\n"))
    tiny.run("export", "all", "--into", gradebook(tiny))
    assert len(list(tiny.course.grades().glob("upload*"))) == 1


def test_ids_that_differ_in_case_are_pointed_out_and_not_joined(tiny):
    tiny.grade(ONE, {"Ada.ipynb": work(6), "bob.ipynb": work(6)})
    assert "may be one student: Ada and ada-" in tiny.grade(TWO, {"ada.ipynb": work(6)})
    assert tiny.run("export", "all").count("may be one student") == 1
    assert len(tiny.column("total", "totals.csv")) == 3


@pytest.mark.parametrize("second_roster", [True, False])
def test_a_canvas_id_changes_and_the_student_number_stays(second_roster, tiny):
    tiny.grade(ONE, {"ekada_511_9001_a.ipynb": work(6)}, "--roster", gradebook(tiny))
    roster = ["--roster", gradebook(tiny, ada=911)] if second_roster else []
    tiny.grade(TWO, {"ekada_911_9002_a.ipynb": work(5)}, *roster)
    tiny.run("export", "all", "--into", gradebook(tiny, ada=911))
    assert uploaded(tiny) == {("911", "71"): 6, ("911", "72"): 5}
    assert tiny.column("total", "totals.csv") == {"511": "11", "512": ""}
    assert tiny.column("student_number", "totals.csv") == {"511": "S1", "512": "S2"}


def test_sample_students_leave_when_real_ones_come(tiny):
    label = "sample-001 is not a person: `course sample-class` wrote this."
    for name in (ONE, TWO):
        tiny.by_hand("sample-001", work(6, "Invented.", label), assignment=name)
    tiny.run("grade", "all")
    tiny.run("marks", TWO)
    assert "sample students are left out" in tiny.grade(ONE, {"ada.ipynb": work(6, "Real.")})
    tiny.run("marks", ONE)
    tiny.run("export", "all")
    assert tiny.page()["texts"] == ["Real."]
    assert list(tiny.column("total", "totals.csv")) == ["ada"]
    assert not tiny.formgrader("sample-001", ONE, manual_score=1)
    pages = [*tiny.course.grades(ONE).rglob("*.html"), tiny.course.grades("term.html")]
    assert not [path for path in pages if b"sample-0" in path.read_bytes()]
    assert "only sample students" in tiny.run("grade", TWO)
    tiny.grade(TWO, {"ada.ipynb": work(6)})
    assert tiny.column(file=f"{TWO}/grades.csv") == {"ada": "6"}
    assert not list(tiny.course.grades(TWO).glob("marking/*"))
    assert "scratch copy" in tiny.refusal("sample-class", ONE)


def test_refused_input_saves_none_of_the_options(tiny):
    tiny.grade(ONE, {"ada.ipynb": work(6)})
    download, times = tiny.download({"ada.ipynb": work(1)}), tiny.file("id,time\nada,never\n")
    assert "--times" in tiny.refusal("grade", ONE, download, *DAILY, "--times", times)
    assert "Due" not in tiny.run("grade", ONE) and tiny.column() == {"ada": "6"}
    assert not list(tiny.root.glob("grades/**/*.ipynb"))


def test_nobody_gets_0_while_a_submission_could_be_theirs(tiny):
    tiny.grade(
        ONE,
        {"ada.ipynb": work(6), "robert.ipynb": work(6)},
        "--roster",
        tiny.file("id\nada\nbob\n"),
    )
    assert "work of robert fits nobody" in tiny.refusal("export", "all", "--missing-as-zero")


def test_an_upload_from_moodles_course_grades_has_only_the_scores(tiny):
    tiny.grade(ONE, moodle(6))
    header = "First name,Last name,ID number,Assignment: 01_lab (Real)"
    rest = "Course total (Real),Last downloaded from this course"
    tiny.run(
        "export", "all", "--into", tiny.file(f"{header},{rest}\nAda,Ek,S1,-,-,1\nBob,Wu,S2,-,-,1\n")
    )
    assert tiny.course.grades("upload.csv").read_text() == f"{header}\nAda,Ek,S1,6\n"
