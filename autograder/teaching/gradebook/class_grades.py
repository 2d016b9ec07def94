"""A class's grades as they stand in the gradebook now, with hand marks and late penalties."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from filelock import FileLock, Timeout

from autograder.core.folder import COURSE, Course, CourseError
from autograder.core.notebook.cells import grade_id, is_hand_marked, is_test, points
from autograder.core.scorecard.records import StudentRecord
from autograder.core.scorecard.totals import RecordMaker
from autograder.core.scoring.master import Master, load_master
from autograder.core.scoring.results import SubmissionResult
from autograder.teaching.gradebook.database import open_gradebook
from autograder.teaching.gradebook.groups import share_scores
from autograder.teaching.gradebook.lateness import Lateness
from autograder.teaching.gradebook.store import ResultStore
from autograder.teaching.roster.matches import Person
from autograder.teaching.roster.people import known_people


class NotGraded(CourseError):
    pass


@dataclass(frozen=True)
class ClassGrades:
    assignment: str
    records: list[StudentRecord]
    people: Mapping[str, Person]  # by student id

    @property
    def max_score(self) -> float:
        return max(record.max_score for record in self.records)

    def with_missing_as_zero(self) -> "ClassGrades":
        """Not where there is a doubt, such as a folder that cannot be opened."""
        absent = {
            record.student
            for record in self.records
            if record.status == "missing" and not (record.attention or record.notes)
        }
        known = {s for s, p in self.people.items() if p.listed_as or p.is_team or p.has_namesake}
        strangers = {r.student for r in self.records if r.status != "missing"} - known
        if absent and strangers:
            raise CourseError(
                f"--missing-as-zero: in {self.assignment}, the work of {min(strangers)} fits "
                f"nobody on the roster, and could be that of {min(absent)}. Add their id to it."
            )
        records = [replace(r, score=0.0) if r.student in absent else r for r in self.records]
        return replace(self, records=records)


def read_grades(course: Course, assignment: str) -> ClassGrades:
    with open_store(course, assignment) as store:
        people = known_people(course, assignment)
        return ClassGrades(assignment, records_in(course, store, people), people)


def read_records(course: Course, assignment: str) -> list[StudentRecord]:
    return read_grades(course, assignment).records


@contextmanager
def sole_grader(course: Course, say: Callable[[str], None] = print) -> Iterator[None]:
    course.grades().mkdir(exist_ok=True)
    lock = FileLock(course.grades() / ".grade.lock", is_singleton=True)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        say("Another run is using the gradebook. Waiting for it to finish.")
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


@contextmanager
def open_store(course: Course, assignment: str) -> Iterator[ResultStore]:
    ungraded = NotGraded(f"{assignment} is not graded yet: run `{COURSE} grade {assignment}`.")
    master = load_master(course, assignment)
    if not (course.root / "gradebook.db").exists():
        raise ungraded
    with sole_grader(course), open_gradebook(course, master) as book:
        store = ResultStore(book, master)
        if store.assignment is None or not store.assignment.num_submissions:
            raise ungraded
        _require_same_cells(master, store.assignment)
        yield store


def _require_same_cells(master: Master, assignment: Any) -> None:
    recorded = {
        (notebook.name, cell.name, cell.max_score)
        for notebook in assignment.notebooks
        for cell in notebook.grade_cells + notebook.task_cells
    }
    present = {
        (template.name, grade_id(cell), points(cell))
        for template in master.templates
        for cell in template.notebook.cells
        if is_test(cell) or is_hand_marked(cell)
    }
    if recorded != present:
        name = master.assignment
        raise CourseError(f"{name} has changed since it was graded: run `{COURSE} grade {name}`.")


def records_in(
    course: Course, store: ResultStore, people: Mapping[str, Person] | None = None
) -> list[StudentRecord]:
    """Also stores each submission's time, and its penalty under the deadline in force."""
    master, name = store.master, store.master.assignment
    people = known_people(course, name) if people is None else people
    results, submissions, names = store.results(), store.stored(), store.names()
    if waiting := [s for s in people.keys() - submissions if people[s].has_folder]:
        raise CourseError(
            f"{len(waiting)} of the submissions, such as {min(waiting)}'s, are not graded yet: "
            f"run `{COURSE} grade {name}`."
        )
    lateness, maker = Lateness(course, store, people, submissions), RecordMaker(master)
    records = []
    for student in sorted(people.keys() | submissions.keys()):
        person, submission = people.get(student, Person()), submissions.get(student)
        # A submission with no result of ours was graded by stock nbgrader.
        result = results.get(student) or SubmissionResult("graded" if submission else "missing")
        record = maker.record(student, result, submission.grades if submission else {})
        record.name, record.group = person.name or names.get(student, ""), person.group
        record.notes += person.notes
        record.attention += person.notes
        if submission and result.status != "missing":
            lateness.apply(record, person)
        records.append(record)
    store.db.commit()
    return share_scores(records)
