"""What `course grade` does: take in what it is given, grade what is new, and report."""

from autograder.core.folder import COURSE, CourseError
from autograder.core.scoring.chosen_limits import remember_limits
from autograder.reports.refresh import refresh, refresh_others
from autograder.reports.terminal import merge_lines, summary_lines
from autograder.teaching.grading_run import Grading, GradingOptions
from autograder.teaching.lms.intake import ClassOptions, deadline_lines
from autograder.teaching.record.facts import Attempt
from autograder.teaching.record.folders import assignments_handed_in
from autograder.teaching.term.access import Term


def grade_class(term: Term, named: str, told: ClassOptions, how: GradingOptions) -> None:
    """With no assignment `named`, the options are the whole course's, and every week is graded."""
    course, say = term.course, term.say
    if named:
        term.master(named)  # so that an unusable assignment stops the run before anything is saved
    for line in told.take_in(term, named):
        say(line)
    handed_in = assignments_handed_in(course)
    names = [named] if named else sorted(set(handed_in) - term.the_class.practice_weeks)
    if not names:
        say("Nothing has been handed in yet, so there is nothing to grade.")
    graded = []
    for name in names:
        for line in deadline_lines(term, name):
            say(line)
        remember_limits(course, name, how.limits)
        if name not in handed_in:
            _nothing_to_grade(term, name, told)
            continue
        counts = Grading(term, name, how).run()
        week = refresh(term, name)
        for line in summary_lines(name, week.grades.records, *counts):
            say(line)
        if name in term.the_class.practice_weeks:
            say(f"{name} has only sample students, so it is left out of the class's totals.")
        elif any(a.student in term.the_class.samples for a in term.record.of(Attempt, name)):
            say("The sample students are left out, since this assignment has real work.")
        if unconfirmed := week.groups.unconfirmed():
            say(unconfirmed)
        term.record.unload(name)
        graded.append(name)

    if not named or told.roster or named not in graded:
        refresh_others(term, graded)
    for line in merge_lines(term.record, term.the_class):
        say(line)


def _nothing_to_grade(term: Term, name: str, told: ClassOptions) -> None:
    if told.is_empty:
        raise CourseError(
            f"submitted/ holds nothing for {name}. Give the download from your LMS, or try "
            f"`{COURSE} sample-class {name}` first."
        )
    term.say(f"The options are saved. submitted/ holds nothing for {name}, so nothing was graded.")
