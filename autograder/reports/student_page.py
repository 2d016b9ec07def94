"""One student's term, for the instructor: in short for the terminal, and in full as a page."""

from dataclasses import dataclass, replace
from pathlib import Path

from autograder.core.folder import write_if_changed
from autograder.core.scorecard.records import StudentRecord
from autograder.reports.page_templates import fill
from autograder.teaching.record.facts import Attempt, Change, Decision, Mark, Ruling, in_force
from autograder.teaching.roster.times import spelt_out
from autograder.teaching.scores.changes import shown
from autograder.teaching.scores.students import Student
from autograder.teaching.scores.week import Share, Week
from autograder.teaching.term.access import Term


@dataclass
class AttemptView:
    attempt: Attempt
    number: int
    time: str
    standing: str  # whether it counts
    record: StudentRecord | None  # None for work that was taken out, or was never graded


@dataclass
class MarkView:
    mark: Mark
    attempt: int | None  # its number
    standing: str


@dataclass
class WeekView:
    name: str
    record: StudentRecord
    sum: str  # how the score follows from its parts
    deadline: str
    attempts: list[AttemptView]
    marks: list[MarkView]
    decisions: list[str]
    changes: list[Change]


def report_on(term: Term, student: Student) -> tuple[list[str], Path]:
    """The lines to print, and the page."""
    decided = {d.assignment for d in term.record.of(Decision) if d.student in student.keys}
    names = sorted({*term.assignments(), *decided.intersection(term.course.master_names())})
    is_sample = student.id in term.the_class.samples
    weeks = []
    for name in (n for n in names if (n in term.the_class.practice_weeks) == is_sample):
        weeks.append(_week_view(term, term.week(name), student))
        term.record.unload(name)
    ids = sorted({value for person in student.aliases for value in person.ids.values()})
    merges = _decision_lines(term, student, "")
    path = term.course.grades("students") / f"{student.id}.html"
    page = fill("student.html", student=student, ids=ids, merges=merges, weeks=weeks, shown=shown)
    write_if_changed(path, page.encode(errors="replace"))

    lines = [str(student), *([f"Known as: {', '.join(ids)}."] if ids[1:] else []), *merges]
    for week in weeks:
        lines += ["", f"{week.name}: {week.sum}"]
        details = [f"Attempt {a.number}: {a.time}; {a.standing}." for a in week.attempts]
        details += [*week.decisions, *week.record.attention]
        details += [f"{c.recorded}: from {c.before} to {c.after}: {c.why}." for c in week.changes]
        lines += [f"  {detail}" for detail in details]
    return lines, path


def _week_view(term: Term, week: Week, student: Student) -> WeekView:
    record, shares = week.record(student), week.shares(student)
    folders = {*student.accounts, *(share.attempt.student for share in shares)}
    attempts = [a for a in term.record.of(Attempt, week.name) if a.student in folders]
    numbers = {(a.student, a.files): number for number, a in enumerate(attempts, start=1)}
    counted = next((s.attempt for s in shares if s.attempt.serial == record.attempt), None)
    pool = {each for folder in folders for each in week.folders_sharing(folder)}
    marks = sorted(
        (m for f in pool for m in week.answers.marks[f] if m.counts), key=lambda m: m.serial
    )
    due = week.lateness.due_for(week.group_of.get(student, [student]))
    extended = " It includes an extension." if due != week.policy.due else ""
    policy = f" The late policy is {week.policy.late_policy}." if week.policy.late_policy else ""
    return WeekView(
        week.name,
        record,
        _sum(record),
        f"The deadline was {spelt_out(due)}.{extended}{policy}" if due else "",
        [_attempt_view(week, a, n, shares, record) for n, a in enumerate(attempts, start=1)],
        [
            MarkView(mark, numbers.get((mark.student, mark.files)), _standing(week, mark, counted))
            for mark in marks
        ],
        _decision_lines(term, student, week.name),
        [c for c in term.record.of(Change, week.name) if c.why and c.student in student.keys],
    )


def _sum(record: StudentRecord) -> str:
    if record.is_excused:
        return "Excused."
    parts = [f"{record.auto_score:g} from the tests"] if record.auto_score is not None else []
    if record.written and record.manual_score is not None:
        parts.append(f"plus {record.manual_score:g} for the written work")
    if record.late_penalty:
        parts.append(f"minus {record.late_penalty:g} for lateness")
    if record.score is None:
        score = f"No score, because {record.unknown}."
    else:
        score = f"{record.score:g} of {record.max_score:g}."
    earned = f"The attempt has {', '.join(parts)}." if parts else ""
    return " ".join(filter(None, [score, earned, record.ruling]))


def _attempt_view(
    week: Week, attempt: Attempt, number: int, shares: list[Share], record: StudentRecord
) -> AttemptView:
    time, _ = week.lateness.time_of(attempt)
    when = "marked late, with no time" if attempt.is_late else "with no time"
    if time:
        when = f"handed in on {spelt_out(time.astimezone(week.policy.zone(attempt.zone)))}"
    view = AttemptView(attempt, number, f"from {attempt.source}, {when}", "it does not count", None)
    if not attempt.files:
        return replace(view, time=" ".join(attempt.person.notes).rstrip("."))
    share = next((share for share in shares if share.attempt is attempt), None)
    if attempt.serial == record.attempt:
        view.standing = (
            f"it counts, and was handed in by {record.submitter}"
            if record.submitter
            else "it counts"
        )
    if share and share.resit:
        view.standing = f"a resit; {view.standing}"
    if week.answers.result(attempt):
        view.record = week.scored(share or Share(attempt, []))
    return view


def _standing(week: Week, mark: Mark, counted: Attempt | None) -> str:
    if week.answers.is_replaced(mark):
        return "Replaced by a later mark"
    if counted and week.answers.is_about(mark, counted):
        return "Counts"
    return "Made on another version of the answer"


def _decision_lines(term: Term, student: Student, assignment: str) -> list[str]:
    decisions = [d for d in term.record.of(Decision, assignment) if d.student in student.keys]
    standing = {decision.serial for decision in in_force(decisions)}
    lines = []
    for decision in decisions:
        what = _in_words(decision)
        if decision.takes_back:
            what = f"Taken back: {what[0].lower()}{what[1:]}"
        elif decision.serial not in standing:
            what += " (taken back since)"
        reason = f" The reason: {decision.reason}" if decision.reason else ""
        lines.append(f"{what}, by {decision.source}, {decision.recorded}.{reason}")
    return lines


def _in_words(decision: Decision) -> str:
    if decision.ruling == Ruling.SCORE:
        return f"Score set to {decision.points:g}"
    if decision.ruling == Ruling.RESIT:
        return (
            "Resit" if decision.points is None else f"Resit, capped at {decision.points:g} points"
        )
    return "Excused" if decision.ruling == Ruling.EXCUSE else "Two ids joined"
