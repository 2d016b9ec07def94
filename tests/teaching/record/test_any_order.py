"""Random sequences of commands give the scores that a small model gives. See docs/term.md.

COURSE_SEQUENCES sets how many sequences are run.
"""

import csv
import os
import shutil
import sqlite3
import tempfile
import time
from contextlib import closing, suppress
from datetime import datetime, timedelta
from hashlib import sha256
from itertools import count
from pathlib import Path
from unittest.mock import patch

import pytest
from hypothesis import HealthCheck, Phase, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    initialize,
    precondition,
    rule,
    run_state_machine_as_test,
)
from support.tiny_course import ONE, TWO, Killed, TinyCourse, work

from autograder.core.folder import CourseError
from autograder.teaching.scores.answers import Answers
from autograder.teaching.scores.lateness import Lateness

from . import model
from .model import ALIAS, CLASS, EXCUSED, Mark, Resit, Work

pytestmark = pytest.mark.slow

NAMES = {"ada": "Ada Ek", "bob": "Bob Wu", "cy": "Cy Oh", "di": "Di Ng", ALIAS: "Newer Name"}
NUMBERS = {"ada": "511", "bob": "512", "cy": "513", "di": "514", ALIAS: "911"}
NOON = datetime(2026, 3, 2, 12)
ZONES = {0: "UTC", 1: "Europe/Berlin", -5: "America/New_York"}
KILLS = {
    "before saving": "autograder.teaching.lms.intake._roster_lines",
    "while placing": "autograder.teaching.lms.intake.place_incoming",
    "while grading": "support.tiny_course.StandIn.grade",
    "while reporting": "autograder.teaching.term.access.changes_in",
}

weeks = st.sampled_from([ONE, ONE, ONE, TWO])
students = st.sampled_from(CLASS)
hand_ins = st.lists(
    st.tuples(
        st.sampled_from([*CLASS, "ada", "bob", ALIAS]),
        st.sampled_from([6, 3]),
        st.sampled_from(["First", "", "Second"]),
        st.sampled_from([1, 4, 20]),
    ),
    min_size=1,
    max_size=4,
)
points, which = st.integers(0, 4), st.integers(0, 9)
policies = st.sampled_from(["10%/day", "20%", "0", "none"])
pairings = st.sampled_from([[], [("ada", "bob")], [("ada", "cy"), ("bob", "di")]])


def set_computers_zone(name):
    os.environ["TZ"] = name
    time.tzset()


class AnyOrder(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        shared_memory = "/dev/shm" if Path("/dev/shm").is_dir() else None  # it needs no fsync
        self.folder = Path(tempfile.mkdtemp(dir=shared_memory))
        self.course, self.counter, self.term = TinyCourse(self.folder), count(1), None
        self.lms_holds = {ONE: {}, TWO: {}}
        self.clock = {ONE: -10, TWO: -10}
        self.downloads, self.tables, self.pages, self.saves = [], [], [], []
        self.unread_edits, self.reported = set(), {}
        self.computers_zone = 0
        set_computers_zone("UTC")

    @initialize(
        lms=st.sampled_from(["Canvas", "Moodle", "Brightspace"]),
        pairs=pairings,
        policy=policies,
        new=hand_ins,
    )
    def begin(self, lms, pairs, policy, new):
        self.term = model.Term(lms, [ONE, TWO])
        self.term.roster(self.term.weeks[ONE], pairs)
        self.term.set_due(self.term.weeks[ONE], 0, 0)
        self.term.weeks[ONE].policy = policy.replace("none", "")
        options = "--roster", self.roster_file(pairs), "--due", NOON, "--late-policy", policy
        self.hand_in(ONE, new)
        self.give(*self.downloads[-1], *options)

    # Files, as the LMS makes them

    def id_of(self, account):
        is_named = self.term.lms == "Moodle"
        return NAMES[account].lower().replace(" ", "-") if is_named else NUMBERS[account]

    def roster_file(self, pairs):
        groups = {who: f"Pair {n}" for n, pair in enumerate(pairs) for who in pair}
        rows = [
            ["name", "id", "group"],
            *([NAMES[s], NUMBERS[s], groups.get(s, "")] for s in CLASS),
        ]
        return self.course.file("\n".join(",".join(row[: 3 if pairs else 2]) for row in rows))

    def download_file(self, works):
        files = {}
        for each in works:
            name, number = NAMES[each.account], NUMBERS[each.account]
            late = "LATE_" if each.hour > 0 else ""
            moment = f"{NOON + timedelta(hours=each.hour):%b %d, %Y %I%M %p}"
            path = {
                "Canvas": f"{name.replace(' ', '').lower()}_{late}{number}_{9000 + each.number}_",
                "Moodle": f"{name}_{number}_assignsubmission_file/",
                "Brightspace": f"{number}-55 - {name} - {moment}/",
            }[self.term.lms]
            files[f"{path}lab.ipynb"] = work(each.points, each.text, str(each.number))
        return self.course.download(files)

    def hand_in(self, name, new):
        for account, earned, text, hours in new:
            self.clock[name] += hours
            made = Work(account, next(self.counter), earned, text, self.clock[name])
            self.lms_holds[name][account] = made
        works = sorted(self.lms_holds[name].values(), key=lambda each: NUMBERS[each.account])
        self.downloads.append((name, works))

    # Commands, and what they must write

    def give(self, name, works, *options):
        self.term.download(self.term.weeks[name], works)
        self.grade(name, self.download_file(works), *options)

    def grade(self, name, *options):
        printed = self.course.run("grade", name, *options)
        for each in self.term.weeks if name == "all" else [name]:
            self.term.grade(self.term.weeks[each])
            self.check(each, printed)

    def has_results(self, name):
        return bool(self.term.weeks[name].graded)

    def expected(self, name):
        people = {self.term.person(account) for account in NAMES}
        return {NAMES[p]: self.term.score(self.term.weeks[name], p) for p in people}

    def check(self, name, printed=None):
        if not self.has_results(name):
            return
        self.unread_edits.discard(name)
        with self.course.course.grades(f"{name}/grades.csv").open(encoding="utf-8") as file:
            rows = {
                row["name"].replace("newername", "Newer Name"): row for row in csv.DictReader(file)
            }
        scores = {
            who: EXCUSED if "Excused" in row["notes"] else number(row["score"])
            for who, row in rows.items()
        }
        expected = self.expected(name)
        assert (found := {who: scores.get(who) for who in expected}) == expected, (found, expected)
        for who in (NAMES[student] for student in CLASS):
            if (
                printed is not None
                and name in self.reported
                and self.reported[name][who] != scores[who]
            ):
                assert f"  {who} (" in printed, f"The change of {who} was not announced."
        self.reported[name] = scores

    def others_may_have_been_reported(self):
        self.reported = {}

    @rule(name=weeks, new=hand_ins, is_given=st.sampled_from([True, True, False]))
    def new_download(self, name, new, is_given):
        self.hand_in(name, new)
        if is_given:
            self.give(*self.downloads[-1])

    @rule(n=which)
    def any_download(self, n):
        self.give(*self.downloads[n % len(self.downloads)])

    @rule(name=weeks, new=hand_ins, when=st.sampled_from(list(KILLS)))
    def killed(self, name, new, when):
        self.hand_in(name, new)
        works, week = self.downloads[-1][1], self.term.weeks[name]
        with patch(KILLS[when], side_effect=Killed), pytest.raises(Killed):
            self.course.run("grade", name, self.download_file(works), "--force")
        if when != "before saving":
            self.term.download(week, works)
        if when == "while reporting":
            self.term.grade(week)
        self.export(name)

    @rule(name=weeks, new=hand_ins, bad=st.sampled_from(["--times", "--extension", "--due"]))
    def refused(self, name, new, bad):
        self.hand_in(name, new)
        download, roster = self.download_file(self.downloads[-1][1]), self.roster_file([CLASS])
        self.course.refusal(
            "grade", name, download, "--roster", roster, "--late-policy", "100%", bad, "nonsense"
        )

    @rule(name=st.sampled_from([ONE, TWO, "all"]), pairs=pairings)
    def roster(self, name, pairs):
        self.term.roster(self.term.weeks.get(name), pairs)
        self.others_may_have_been_reported()
        self.grade(name, "--roster", self.roster_file(pairs))

    @rule(name=weeks, hour=st.sampled_from([-3, 0, 5]))
    def deadline(self, name, hour):
        due = NOON + timedelta(hours=hour, seconds=next(self.counter))
        self.term.set_due(
            self.term.weeks[name], (due - NOON) / timedelta(hours=1), self.computers_zone
        )
        self.with_option(name, "--due", due)

    def with_option(self, name, *option):
        if name != "all" and not self.term.works(self.term.weeks[name]):
            self.others_may_have_been_reported()
        self.grade(name, *option)

    @rule(name=st.sampled_from([ONE, TWO, "all"]), policy=policies)
    def late_policy(self, name, policy):
        self.term.weeks.get(name, self.term).policy = policy.replace("none", "")
        self.with_option(name, "--late-policy", policy)

    @rule(who=students, is_granted=st.booleans())
    def extension(self, who, is_granted):
        extended = self.term.weeks[ONE].extended
        (extended.add if is_granted else extended.discard)(who)
        self.grade(ONE, "--extension", f"{NAMES[who]}={'2d' if is_granted else 'none'}")

    @rule(zone=st.sampled_from(list(ZONES)), is_the_computers=st.booleans())
    def zone(self, zone, is_the_computers):
        if is_the_computers:
            self.computers_zone = zone
            set_computers_zone(ZONES[zone])
            self.export(ONE)
        else:
            self.term.set_zone(zone)
            self.grade("all", "--timezone", f"{zone:+03}00")

    @rule(name=weeks, is_old=st.booleans())
    def times(self, name, is_old):
        week = self.term.weeks[name]
        people = {self.term.person(each.account) for each in self.term.works(week)}
        works = [self.term.newest(self.term.works(week, person)) for person in sorted(people)]
        if is_old and self.tables:
            name, works = self.tables[0]
        elif works:
            given = {each for other, old in self.tables if other == name for each in old}
            week.timed |= set(works) - given
            self.tables.append((name, works))
        else:
            return
        rows = (f"{NAMES[w.account]},{NOON + timedelta(hours=w.hour)} UTC\n" for w in works)
        self.grade(name, "--times", self.course.file("name,submitted\n" + "".join(rows)))

    @rule(name=weeks)
    def regrade(self, name):
        if self.term.works(self.term.weeks[name]):
            self.grade(name, "--force")

    @rule(name=weeks, mark=points, is_imported=st.sampled_from([True, True, False]))
    def mark_a_page(self, name, mark, is_imported):
        if not self.has_results(name):
            return
        printed = self.course.run("marks", name)
        self.check(name, printed)
        if "No answer" not in printed:
            self.pages.append((name, self.course.page(name)))
            self.save_again(-1, mark, "marker-1", is_imported)

    @precondition(lambda self: self.pages)
    @rule(
        n=which,
        mark=points,
        marker=st.sampled_from(["marker-1", "other"]),
        is_imported=st.booleans(),
    )
    def save_again(self, n, mark, marker, is_imported):
        self.saves.append((*self.pages[n % len(self.pages)], mark, marker, next(self.counter)))
        if is_imported:
            self.import_a_save(-1, False)

    @precondition(lambda self: self.saves)
    @rule(n=which, may_replace=st.booleans())
    def import_a_save(self, n, may_replace):
        name, page, mark, marker, saved = self.saves[n % len(self.saves)]
        week, accounts = self.term.weeks[name], {pseudonym(name, self.id_of(a)): a for a in NAMES}
        imported = list(week.marks)
        for answer, text in zip(page["answers"], page["texts"]):
            account = accounts[answer["author"]]
            if not any(
                m.file == saved and m in imported
                for m in self.term.marks_on_shared_work(week, account)
            ):
                self.term.enter(week, Mark(account, text, mark, marker, saved, saved), may_replace)
        file = self.course.saved(
            page, dict.fromkeys(page["texts"], mark), marker=marker, saved=saved
        )
        self.import_marks(name, file, may_replace)

    @rule(mark=points, text=st.sampled_from(["Second", "First", ""]))
    def resubmit_after_marking(self, mark, text):
        self.mark_a_page(ONE, mark, True)
        self.new_download(ONE, [(account, 6, text, 1) for account in self.lms_holds[ONE]], True)

    def import_marks(self, name, file, may_replace):
        flags = ["--replace"] if may_replace else []
        self.check(name, self.course.run("marks", name, "--import", file, *flags, expect=None))

    @rule(who=students, mark=points, may_replace=st.booleans())
    def mark_in_a_table(self, who, mark, may_replace):
        term, week = self.term, self.term.weeks[ONE]
        for current, _ in term.candidates(week, who)[-1:]:
            works = [w for person in term.shared(week, who)[1] for w in term.works(week, person)]
            versions = {each.text if each in week.graded else each for each in works}
            tabled = [m for m in term.marks_on_shared_work(week, who) if m.marker == "table"]
            is_known = (
                any(m.file == (who, mark) for m in tabled) or tabled and tabled[-1].points == mark
            )
            if versions == {current.text} and not is_known:
                term.enter(
                    week,
                    Mark(current.account, current.text, mark, "table", (who, mark)),
                    may_replace,
                )
        self.import_marks(
            ONE, self.course.file(f"student,mark\n{NAMES[who]},{mark}\n"), may_replace
        )

    @rule(name=weeks, account=st.sampled_from(list(NAMES)))
    def formgrader(self, name, account):
        week, mark = self.term.weeks[name], next(self.counter) / 64
        shown = [w for w in self.term.works(week) if w.account == account and w in week.graded]
        if name in self.unread_edits or not shown:
            return
        if self.course.formgrader(self.id_of(account), name, manual_score=mark):
            text = self.course.shown_to_the_marker(self.id_of(account), name)
            self.term.replace(self.term.marks(week, account, text))
            week.marks.append(Mark(account, text, mark, "formgrader"))
            self.unread_edits.add(name)

    def decide(self, name, who, *options):
        printed = self.course.run("student", NAMES[who], *options, "--reason", "A reason.")
        self.check(name, printed)

    @rule(name=weeks, who=students, score=st.sampled_from([None, 0, 7.5]))
    def excuse_or_override(self, name, who, score):
        week = self.term.weeks[name]
        if who in week.excused:
            week.excused.remove(who)
            self.decide(name, who, "--excuse", name, "--undo")
        elif score is None:
            week.excused.add(who)
            self.decide(name, who, "--excuse", name)
        elif week.overrides.pop(who, None) is not None:
            self.decide(name, who, "--score", name, "--undo")
        else:
            week.overrides[who] = score
            self.decide(name, who, "--score", f"{name}={score}")

    @rule(who=students, cap=st.sampled_from([10, 5]), earned=st.sampled_from([6, 3]))
    def resit(self, who, cap, earned):
        week = self.term.weeks[ONE]
        if who not in {*week.excused, *week.overrides} and not self.term.rounds(week, who)[1:]:
            week.arrived.append(Resit(who, cap))
            self.decide(ONE, who, "--resit", ONE, "--cap", f"{cap * 10}%")
            self.new_download(ONE, [(who, earned, "", 20)], True)

    @precondition(lambda self: any(ALIAS in self.term.folders(w) for w in self.term.weeks.values()))
    @rule()
    def merge_or_split(self):
        undo = ["--undo"] if self.term.is_merged else []
        self.term.is_merged = not self.term.is_merged
        self.others_may_have_been_reported()
        self.decide(ONE, "ada", "--same-as", self.id_of(ALIAS), *undo)

    @rule(name=weeks)
    def export(self, name):
        if self.has_results(name):
            self.check(name, self.course.run("export", name))

    @rule()
    def export_the_term(self):
        names = list(filter(self.has_results, self.term.weeks))
        rows = "".join(f"{NAMES[who]},{NUMBERS[who]},A,,\n" for who in CLASS)
        book = self.course.file(f"Student,ID,Section,{ONE} (1),{TWO} (2)\n{rows}")
        uploaded = {}
        with suppress(CourseError):  # if nobody on the roster has handed in
            self.course.run("export", "all", "--into", book)
            for path in self.course.course.grades().glob("upload*.csv"):
                for row in csv.DictReader(path.read_text().splitlines()):
                    cells = {title[:6]: cell for title, cell in row.items() if "lab" in title}
                    uploaded |= {(row["Student"], name): cell for name, cell in cells.items()}
        totals, expected = self.course.column("total", "totals.csv", "name"), {}
        for who in (NAMES[student] for student in CLASS):
            scores = {name: self.expected(name)[who] for name in names}
            counted = [score for score in scores.values() if score != EXCUSED]
            assert number(totals[who]) == (None if None in counted else round(sum(counted), 6))
            expected |= {
                (who, name): "EX" if score == EXCUSED else f"{round(score, 2):g}"
                for name, score in scores.items()
                if score is not None
            }
        assert uploaded == expected, (uploaded, expected)
        for name in names:
            self.check(name)
            self.check_nbgraders_tables(name)

    def check_nbgraders_tables(self, name):
        own = self.course.column("score", f"{name}/grades.csv")
        with closing(sqlite3.connect(self.course.course.gradebook)) as db:
            exported = db.execute(
                """SELECT student_id, total(coalesce(manual_score, auto_score))
                    - coalesce(late_submission_penalty, 0)
                FROM grade JOIN submitted_notebook n ON n.id = grade.notebook_id
                JOIN submitted_assignment s ON s.id = n.assignment_id
                JOIN assignment a ON a.id = s.assignment_id WHERE a.name = ? GROUP BY student_id""",
                [name],
            ).fetchall()
        for student, score in exported:
            assert not own.get(student) or float(own[student]) == pytest.approx(score)

    def teardown(self):
        shutil.rmtree(self.folder)


def number(text):
    return float(text) if text else None


def pseudonym(assignment, student):
    return sha256(f"{assignment}/{student}".encode()).hexdigest()[:12]


def run(sequences, phases=tuple(Phase), machine=AnyOrder):
    chosen = settings(
        max_examples=sequences,
        stateful_step_count=12,
        derandomize=True,
        deadline=None,
        database=None,
        phases=phases,
        report_multiple_bugs=False,
        suppress_health_check=list(HealthCheck),
    )
    try:
        with patch.dict(os.environ):
            run_state_machine_as_test(machine, settings=chosen)
    finally:
        time.tzset()


def test_no_order_of_commands_changes_a_score():
    run(int(os.environ.get("COURSE_SEQUENCES", 40)))


def a_mark_counts_for_any_answer(monkeypatch):
    monkeypatch.setattr(Answers, "is_about", lambda self, mark, work: True)


def an_old_result_stands_in_for_a_new_attempt(monkeypatch):
    def result(self, work):
        own = [each for (student, _), each in self._results.items() if student == work.student]
        return self._results.get((work.student, work.files)) or next(iter(own), None)

    monkeypatch.setattr(Answers, "result", result)


def an_unknown_time_is_one_day(monkeypatch):
    real = Lateness._delay
    monkeypatch.setattr(Lateness, "_delay", lambda *arguments: (real(*arguments)[0],) * 2)


@pytest.mark.parametrize(
    ("fault", "steps"),
    [
        (a_mark_counts_for_any_answer, {"resubmit_after_marking"}),
        (an_old_result_stands_in_for_a_new_attempt, {"killed"}),
        (an_unknown_time_is_one_day, {"late_policy"}),
    ],
)
def test_it_finds_a_fault_that_is_put_back(fault, steps, monkeypatch):
    """All the steps together find each too, but take longer."""
    plain = {each.function.__name__: each.function for each in AnyOrder.setup_state().rules}
    not_steps = {name: function for name, function in plain.items() if name not in steps}
    fault(monkeypatch)
    with pytest.raises(AssertionError):
        run(300, [Phase.generate], type("SomeSteps", (AnyOrder,), not_steps))
