"""Bring an assignment's tables and pages up to date with the record, and say what has changed."""

from autograder.core.folder import write_if_changed
from autograder.reports.grades_csv import csv_table
from autograder.reports.pages import write_reports
from autograder.teaching.marking.questions import marking_pages_with
from autograder.teaching.record.facts import Change
from autograder.teaching.scores.week import Week
from autograder.teaching.term.access import Term

MOST_LISTED = 40


def refresh(term: Term, name: str, says_none: bool = True) -> Week:
    is_first = not term.record.of(Change, name)
    week, changes = term.settle(name)
    rows = [
        (str(week.the_class.by_key[change.student]), change.before, change.after, change.why)
        for change in changes
    ]
    table = term.course.grades(name) / "changes.csv"
    if rows:
        write_if_changed(table, csv_table([("student", "before", "after", "why"), *rows]))
        listed = [] if is_first else rows[:MOST_LISTED]
        term.say(
            f"{'First results' if is_first else 'Scores that changed'} in {name}: {len(rows)}."
        )
        for student, before, after, why in listed:
            term.say(f"  {student}: from {before} to {after}: {why}.")
        if len(listed) < len(rows):
            term.say(f"  All of them are in grades/{name}/changes.csv.")
    elif says_none:
        term.say(f"No score changed in {name}.")
    for page in marking_pages_with(term.course, week.the_class.left_out_of(name), name):
        page.unlink()
    write_reports(term.course, name, week.grades.records, week.master)
    return week


def refresh_others(term: Term, done: list[str]) -> None:
    """After something that concerns the whole class, such as a roster or a merge."""
    for name in term.assignments():
        if name not in done and term.has_results(name) and not term.has_other_points(name):
            refresh(term, name, says_none=False)
            term.record.unload(name)
