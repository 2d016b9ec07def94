"""Before a student is erased, the work that they share passes to a partner, with its marks."""

import shutil
from dataclasses import replace

from autograder.teaching.record.facts import (
    AttemptResult,
    Fact,
    Setting,
    SettingName,
    StoredPenalty,
    Time,
)
from autograder.teaching.record.folders import folder_of, incoming, next_replaced, place_incoming
from autograder.teaching.scores.students import Student
from autograder.teaching.scores.week import Share, Week
from autograder.teaching.term.access import Term


def pass_on_shared_work(term: Term, student: Student, week: Week) -> Student | None:
    """Returns the partner who now holds it. The student has one id or several."""
    partners = [member for member in week.group_of.get(student, ()) if member is not student]
    _pass_on_extension(term, student, partners, week)
    share = next((each for each in week.shares(student) if each.members[1:]), None)
    if share is None:
        return None
    holder, rewritten = week.the_class.by_key[share.attempt.student], list[Fact]()
    folder = share.attempt.student
    if holder is student:
        holder = min(partners, key=lambda partner: partner not in week.latest)
        folder = week.latest[holder].student if holder in week.latest else holder.id
        rewritten += _moved_attempt(term, share, holder, folder, week)
    rewritten += [
        replace(mark, student=folder, files=share.attempt.files)
        for own in student.accounts
        for mark in week.answers.marks[own]
        if week.answers.is_about(mark, share.attempt)
    ]
    with term.record.transaction():
        term.record.erase([], rewritten)
    place_incoming(term.course, term.record)
    return holder


def _pass_on_extension(term: Term, student: Student, partners: list[Student], week: Week) -> None:
    due = week.policy.due_for(student)
    if due and student in week.policy.extensions and due != week.lateness.due_for(partners):
        value = (week.lateness.due_for([student, *partners]) or due).isoformat()
        for partner in partners:
            setting = Setting(assignment=week.name, option=SettingName.EXTENSION, value=value)
            setting.student, setting.who = partner.keys[0], partner.id
            term.record.add(setting)


def _moved_attempt(term: Term, share: Share, heir: Student, folder: str, week: Week) -> list[Fact]:
    course, record, old = term.course, term.record, share.attempt
    person = replace(heir.person, group=old.person.group)
    attempt = replace(old, student=folder, person=person, lms_name="")
    own = [each for each in week.history.get(heir, ()) if each.serial > old.serial]
    # The heir's own copy of this work must not displace it. A resit of theirs stays.
    last_copy = week.latest[heir].serial if heir in week.latest else 0
    copies = [replace(each, counts=False) for each in own if each.serial <= last_copy]
    if files := folder_of(course, old):
        has_resit = len(own) > len(copies)
        place = next_replaced(course, attempt) if has_resit else incoming(course, attempt)
        shutil.copytree(files, place, symlinks=True)
        if not has_resit and (copy := course.autograded(week.name, old.student)).is_dir():
            shutil.rmtree(course.autograded(week.name, folder), ignore_errors=True)
            shutil.copytree(copy, course.autograded(week.name, folder))

    about_files: list[AttemptResult | StoredPenalty] = [
        *record.of(AttemptResult, week.name),
        *record.of(StoredPenalty, week.name),
    ]
    facts: list[Fact] = [f for f in about_files if (f.student, f.files) == (old.student, old.files)]
    facts += [time for time in record.of(Time, week.name) if time.attempt == old.origin]
    return [attempt, *copies, *(replace(fact, student=folder) for fact in facts)]
