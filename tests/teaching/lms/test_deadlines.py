import json
import re
from datetime import UTC, datetime, timedelta

import pytest
from nbgrader.utils import parse_utc

from autograder.core.folder import CourseError
from autograder.teaching.roster.late_rules import LateRule
from autograder.teaching.term.access import open_term

from .records import set_roster, tell, week

DUE = datetime(2026, 3, 2, 16, tzinfo=UTC)


@pytest.fixture
def policy(bare):
    def policy(**options):
        tell(bare, **options)
        return week(bare).policy

    return policy


@pytest.fixture
def due_for(bare, saved):
    """For a class of three, unless a test brings its own."""
    set_roster(bare, saved("id\njo\nal\ncy\n"))

    def due_for(student):
        now = week(bare)
        return now.policy.due_for(now.the_class.named(student))

    return due_for


@pytest.fixture
def time_of(bare):
    def time_of(student, **options):
        tell(bare, **options)
        now = week(bare)
        return now.lateness.time_of(now.in_folder[student])

    return time_of


@pytest.mark.parametrize(
    "due",
    [
        "2026-03-02 17:00 +0100",
        "2026-03-02T17:00:00+01:00",
        "2026-03-02T16:00Z",
        "2026-03-02 17:00 UTC+1",
        "2026-03-02 11:00 -05:00",
        "2 March 2026 5pm Europe/Berlin",
        "2026/03/02 11:00 America/New_York",
        "21:30 2026-03-02",
        "20260302T160000Z",
        "2026-03-02 11am GMT-5",
        "2026-03-02 11 a.m. UTC \N{MINUS SIGN}5",
        "Monday 2nd March 2026 at 5pm (Europe/Berlin)",
        "Mon Mar  2 16:00:00 UTC 2026",
        "Mar 2, 2026 9:30 PM",
    ],
)
def test_a_due_date_however_it_is_spelled(due, policy):
    assert policy(due=due, timezone="Asia/Kolkata").due == DUE


def test_a_date_alone_is_the_end_of_that_day(policy):
    assert policy(due="13.03.2026", timezone="UTC").due.isoformat() == "2026-03-13T23:59:59+00:00"


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"due": "02/03/2026 17:00"}, "02/03/2026 17:00.* ambiguous.*2 March or 3 February"),
        ({"due": "March 2"}, "not a whole date"),
        ({"due": "26-03-02"}, "not a whole date"),
        ({"due": "2026-02-30"}, "not a date"),
        ({"due": "2026-13-02"}, "not a date"),
        ({"due": "2026-03-02 17:00 IST"}, "abbreviation"),
        ({"due": "Tuesday 2026-03-02"}, "is a Monday"),
        ({"due": "2026-03-02 17:00 +0100 UTC"}, "two zones"),
        ({"due": "2026-03-02 24:00"}, "time of day"),
        ({"timezone": "Europe/Atlantis"}, "time zone"),
        ({"late_policy": "harsh"}, "not a late policy"),
        ({"extensions": ["jo"]}, "STUDENT=2d"),
        ({"extensions": ["jo=2d"]}, "give --due"),
        ({"extensions": ["jo=2"]}, "give a length"),
    ],
)
def test_a_bad_option_is_refused_by_cause_and_nothing_is_stored(options, cause, policy):
    with pytest.raises(CourseError, match=cause):
        policy(**{"late_policy": "1/day"} | options)
    assert policy().late_policy is None


@pytest.mark.parametrize(
    ("rule", "hours_late", "penalty"),
    [
        ("10%/day", 0, 0),
        ("10%/day", 0.01, 2),
        ("10%/day", 24, 2),
        ("10% per day", 25, 4),
        ("0.5/hour", 2.5, 1.5),
        ("20%", 500, 4),
        ("10%/day, max 30%", 500, 6),
        ("10%/day, grace 15m, max 1 point", 0.25, 0),
        ("10%/day, grace 15m, max 1 point", 0.3, 1),
    ],
)
def test_penalties(rule, hours_late, penalty):
    assert LateRule.parse(rule).penalty(timedelta(hours=hours_late), 20) == penalty


def test_deadlines_are_printed_as_they_were_understood(policy, due_for):
    lines = policy(due="2026-03-02 5pm GMT-5", extensions=["jo=1d"]).lines()
    assert lines[:2] == [
        "Due: Monday 2 March 2026 at 17:00 -05:00 (2026-03-02 22:00 UTC).",
        "Extension for jo: Tuesday 3 March 2026 at 17:00 -05:00 (2026-03-03 22:00 UTC).",
    ]


def test_a_students_deadline_follows_the_options_in_force(policy, due_for):
    def hours(**options):
        policy(**options)
        return (due_for("jo") - DUE) / timedelta(hours=1)

    assert hours(due="2026-03-02 17:00 +0100") == 0
    assert hours(extensions=["al=5d", "jo=1d"]) == 24
    assert hours(due="2026-03-03 17:00 +0100") == 48
    assert hours(extensions=["jo=2026-03-05 05:00"]) == 60
    assert hours(extensions=["jo=none"]) == 24
    assert policy(extensions=["none"]).extensions == {}
    assert policy(due="none").due is None


def test_an_assignment_takes_the_courses_settings_where_it_has_none(policy, due_for, bare):
    tell(bare, "", late_policy="10%/day", extensions=["jo=2d", "al=1d"], timezone="Europe/Berlin")
    policy(due="2026-03-02 17:00", extensions=["al=3d"])
    assert [(due_for(s) - DUE).days for s in ("jo", "al", "cy")] == [2, 3, 0]
    assert [policy(late_policy=p).late_policy for p in (None, "0", "none")] == [
        "10%/day",
        "0",
        "10%/day",
    ]
    with pytest.raises(CourseError, match="whole course, give a length"):
        tell(bare, "", extensions=["jo=2026-03-05"])


@pytest.mark.parametrize(
    "due", ["2026-03-02 17h Europe/Berlin", "2026-03-02T16 UTC", "2026-03-02 11h GMT-5"]
)
def test_a_spelling_that_the_first_release_stored_still_opens(due, policy, bare, capsys):
    bare.gradebook.unlink()
    bare.grades("01_lab").mkdir(parents=True)
    bare.grades("01_lab/policy.json").write_text(json.dumps({"version": 1, "due": due}))
    assert policy().due == DUE and "Check how the stored time" in capsys.readouterr().out
    with pytest.raises(CourseError, match="not a date"):
        policy(due=due)


def test_an_extension_finds_its_student_by_name_or_says_why_not(policy, take, due_for):
    whos = ["801-5 - Tove Lindqvist", "802-5 - Jo Li", "803-5 - Jo Li"]
    take({f"{who} - Mar 2, 2026 900 AM/a.ipynb": "" for who in whos})
    rules = policy(due="2026-03-02 16:00Z", extensions=["lindqvist, tove=2d", "Jo Li=1d", "x=1d"])
    assert [due_for(s) - DUE for s in ("801", "802")] == [timedelta(days=2), timedelta()]
    assert "fits 802 and 803" in rules.remarks[0]
    assert '"x" fits no student' in rules.remarks[1]


def test_times_with_no_zone_follow_the_zone_and_nbgrader_reads_them_alike(
    policy, take, bare, time_of
):
    policy(due="2026-03-02 17:00 +0100")
    take({"Lab_jo_attempt_2026-03-02-17-00-00_a.ipynb": ""})
    stamp = bare.root / "submitted/jo/01_lab/timestamp.txt"
    assert time_of("jo")[0] == DUE
    assert parse_utc(stamp.read_text().strip()) == datetime(2026, 3, 2, 16)
    assert time_of("jo", timezone="America/New_York")[0] == DUE + timedelta(hours=6)


@pytest.mark.parametrize(
    ("text", "expected", "note"),
    [
        ("2026-03-02 18:00:00 +0200\r\n", DUE, "$"),
        ("2026-03-02 16:00:00.000000 UTC", DUE, "$"),
        ("2026-03-02 11:00:00 EST", DUE, "$"),
        ("2026-03-02 16:00", DUE, ".*names no zone, and was read as UTC"),
        ("2026-03-02", None, ".*no time of day"),
        ("yesterday", None, ".*no readable time"),
        ("", None, ".*no readable time"),
    ],
)
def test_timestamps_written_by_others(text, expected, note, time_of, bare):
    (folder := bare.submission("01_lab", "jo")).mkdir(parents=True)
    (folder / "timestamp.txt").write_text(text)
    time, doubt = time_of("jo", due="2026-03-02 17:00 Europe/Berlin")
    assert time == expected and re.match(note, doubt)


@pytest.mark.parametrize(
    "table",
    [
        "id,submitted\n512,2026-03-02T16:00:00Z\n513,\n",
        "Name;Date;Time\nJo Li;02.03.2026;17:00\nCy Oh;13.03.2026;9:00\n",
        "ID,Submitted at\n512,3/2/2026 5:00 PM\n512,2/27/2026 5:00 PM\n",
        "Identifier,Full name,Grade,Last modified (submission)\n"
        'Participant 1,Jo Li,,"Monday, 2 March 2026, 5:00 PM"\nParticipant 2,Al Ek,,-\n',
    ],
)
def test_times_from_a_table_last_until_the_files_are_replaced(table, take, bare, saved, time_of):
    download = {"lijo_512_9001_a.ipynb": "first", "ekal_513_9002_a.ipynb": ""}
    take(download)
    told = tell(bare, times=saved(table))
    assert "1 of 2 submissions" in told[0] and told[-1] == "No time in the table: 513."
    assert ("Time not used: Cy Oh" in told[1]) == ("Cy Oh" in table)
    take(download)
    assert time_of("512", timezone="Europe/Berlin") == (DUE, "")
    take({"lijo_512_9003_a.ipynb": "second"})
    assert time_of("512") == (None, "")


@pytest.mark.parametrize(
    ("table", "cause"),
    [
        ("id,time\n512,02/03/2026 17:00\n", "line 2: .*ambiguous"),
        ("id,time\n512,2026-03-02\n", "no time of day"),
        ("id,mark\n512,3\n", "has no times"),
        ("id,time\n9,2026-03-02 17:00\n", "nobody"),
    ],
)
def test_a_table_of_times_is_not_guessed_at(table, cause, take, bare, saved):
    take({"lijo_512_9001_a.ipynb": ""})
    with pytest.raises(CourseError, match=cause):
        tell(bare, times=saved(table))


def test_state_from_a_later_release_is_not_misread(policy, bare):
    policy(late_policy="1/day")
    with open_term(bare) as term:
        term.record.keep_memo("version", 99)
    with pytest.raises(CourseError, match="later release"):
        policy()
