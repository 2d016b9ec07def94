"""What `course student` does: show one student's term, record decisions, or erase them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from autograder.core.folder import CourseError, shown_path
from autograder.reports.refresh import refresh, refresh_others
from autograder.reports.student_page import report_on
from autograder.reports.terminal import merge_lines
from autograder.teaching.cases.decisions import StudentCase
from autograder.teaching.cases.erasure import erase_student
from autograder.teaching.cases.mentions import Mentions
from autograder.teaching.record.facts import Ruling
from autograder.teaching.scores.students import Student
from autograder.teaching.term.access import Term


@dataclass(frozen=True)
class Request:
    """The options of the command, as they were typed."""

    excuses: Sequence[str] = ()
    scores: Sequence[str] = ()
    resits: Sequence[str] = ()
    cap: str | None = None
    same_as: str | None = None
    reason: str = ""
    undo: bool = False


def _find(term: Term, name: str) -> Student:
    for assignment in term.assignments():
        term.catch_up(assignment)
    return term.the_class.named(name)


def handle_case(term: Term, name: str, request: Request) -> None:
    student = _find(term, name)
    key = student.key_called(name)
    case = StudentCase(term, student, request.reason, key)
    outcomes = list(_decide(case, request))
    term.record.save()
    for _, line in outcomes:
        term.say(line)
    weeks = sorted({assignment for assignment, _ in outcomes})
    for assignment in weeks:
        if assignment and term.has_results(assignment) and not term.has_other_points(assignment):
            refresh(term, assignment)
    if request.same_as:
        refresh_others(term, weeks)

    student = term.the_class.by_key[key]
    lines, page = report_on(term, student)
    for line in [] if outcomes else [*lines, ""]:
        term.say(line)
    for line in merge_lines(term.record, term.the_class, student):
        term.say(line)
    term.say(f"Wrote {shown_path(page)}. It shows hidden test cases, so keep it from students.")


def _decide(case: StudentCase, request: Request) -> Iterator[tuple[str, str]]:
    """Each decision's assignment, and what to say of it."""
    named, undo = case.term.course.assignment_named, request.undo
    for name in map(named, request.excuses):
        yield name, case.take_back(Ruling.EXCUSE, name) if undo else case.excuse(name)
    for typed in request.scores:
        text, _, points = typed.partition("=")
        if not (points or undo):
            raise CourseError(
                f'--score: give the assignment and the points, as in 06=15, not "{typed}".'
            )
        name = named(text.strip())
        yield name, case.take_back(Ruling.SCORE, name) if undo else case.override(name, points)
    for name in map(named, request.resits):
        yield name, case.take_back(Ruling.RESIT, name) if undo else case.resit(name, request.cap)
    if other := request.same_as:
        yield "", case.take_back_merge(other) if undo else case.merge(other)


def handle_erasure(term: Term, name: str, confirm: Callable[[str], bool]) -> None:
    student = _find(term, name)
    mentions = Mentions(student)
    if not confirm(f"Erase {student}, with all their work and marks? This cannot be undone."):
        raise CourseError("Nothing was erased.")
    for line in erase_student(term, student):
        term.say(line)
    refresh_others(term, [])
    term.record.compact()
    term.say(f"Erased {student}. A roster or a download that names them would bring them back.")
    if files := list(mentions.files_in(term.course)):
        term.say("These files may still name the student. They are yours, or another student's:")
        for path in files:
            term.say(f"  {path.as_posix()}")
