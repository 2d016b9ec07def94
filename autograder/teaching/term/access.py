"""The term as a command opens it: the record, brought up to date with all that changed outside."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from autograder.core.folder import COURSE, Course, CourseError
from autograder.core.scorecard.records import StudentRecord
from autograder.core.scoring.master import Master, load_master
from autograder.teaching.gradebook.cells import has_same_points, list_removed_marks, record_master
from autograder.teaching.gradebook.database import open_database
from autograder.teaching.gradebook.edits import take_in_edits
from autograder.teaching.gradebook.mirror import write_mirror
from autograder.teaching.gradebook.tables import Sheet, graded_assignments, read_cells, read_sheets
from autograder.teaching.record.facts import Attempt, AttemptResult, Change, Decision, Roster
from autograder.teaching.record.folders import (
    assignments_handed_in,
    place_incoming,
    take_in_folders,
)
from autograder.teaching.record.store import Record
from autograder.teaching.scores.changes import changes_in
from autograder.teaching.scores.students import Class
from autograder.teaching.scores.week import Week
from autograder.teaching.term.migration import migrate

Say = Callable[[str], None]


class NotGraded(CourseError):
    pass


class Term:
    def __init__(self, course: Course, record: Record, say: Say) -> None:
        self.course, self.record, self.say = course, record, say
        self._masters: dict[str, Master] = {}
        self._scanned: set[str] = set()
        self._class: tuple[object, Class] | None = None

    @property
    def the_class(self) -> Class:
        counts = [len(self.record.of(kind)) for kind in (Roster, Attempt, Decision)]
        known = self.record.erasures, counts
        if self._class is None or self._class[0] != known:
            self._class = known, Class(self.record)
        return self._class[1]

    def master(self, name: str) -> Master:
        if name not in self._masters:
            self._masters[name] = load_master(self.course, name)
        return self._masters[name]

    def week(self, name: str) -> Week:
        return Week(self.record, self.the_class, self.master(name))

    def assignments(self) -> list[str]:
        """Those with work. Work that was graded still counts when submitted/ is cleared out."""
        names = {attempt.assignment for attempt in self.record.of(Attempt)}
        names |= {*assignments_handed_in(self.course), *graded_assignments(self.record.db)}
        return sorted(name for name in names if self.course.master(name).parent.is_dir())

    def catch_up(self, name: str) -> None:
        """Folders in submitted/, and edits in the formgrader, become facts."""
        with self.record.transaction():
            self._take_in(name)

    def catch_up_on_folders(self, name: str) -> None:
        """Enough to know who is in the class."""
        with self.record.transaction():
            self._scan(name)

    def _scan(self, name: str) -> None:
        if name not in self._scanned:
            take_in_folders(self.course, self.record, name)
            self._scanned.add(name)

    def _take_in(self, name: str) -> dict[str, Sheet]:
        self._scan(name)
        sheets = read_sheets(self.record.db, name)
        take_in_edits(self.course, self.record, name, sheets, lambda: self.week(name))
        return sheets

    def settle(self, name: str) -> tuple[Week, list[Change]]:
        """Work out the scores, and show them in nbgrader's tables. Also returns what has changed.

        This is one transaction with the facts that the command has added.
        """
        record, master = self.record, self.master(name)
        with record.transaction():
            sheets = self._take_in(name)
            week = self.week(name)
            assignment = record_master(record.db, master)
            kept = {cell.key for cell in read_cells(record.db, name)}
            removed = self.course.grades(name) / "removed_marks.csv"
            if count := list_removed_marks(sheets, kept, removed):
                self.say(f"{count} marks and comments are on cells that are gone: see {removed}.")
            write_mirror(record, week, assignment, sheets)
            changes = [record.add(c) for c in list(changes_in(week.grades, record, week.the_class))]
        return week, [change for change in changes if change.why]

    def has_results(self, name: str) -> bool:
        return name in graded_assignments(self.record.db) or bool(
            self.record.of(AttemptResult, name)
        )

    def has_other_points(self, name: str) -> bool:
        """Than when it was last graded."""
        cells = read_cells(self.record.db, name)
        return bool(cells) and not has_same_points(cells, self.master(name))

    def require_graded(self, name: str) -> None:
        if not self.has_results(name):
            raise NotGraded(f"{name} is not graded yet. Run `{COURSE} grade {name}`.")
        if self.has_other_points(name):
            raise CourseError(
                f"{name} has changed since it was graded. Run `{COURSE} grade {name}`."
            )


@contextmanager
def open_term(course: Course, say: Say = print) -> Iterator[Term]:
    """Facts that the command has added and not saved are dropped when it ends."""
    with open_database(course, say) as db:
        record = Record(db)
        if record.is_new:
            for line in migrate(course, record):
                say(line)
        place_incoming(course, record)
        try:
            yield Term(course, record, say)
        except CourseError:
            place_incoming(course, Record(db))
            raise


def read_records(course: Course, assignment: str) -> list[StudentRecord]:
    """One for each student, under the id that they have for the whole term."""
    with open_term(course) as term:
        term.require_graded(assignment)
        term.catch_up(assignment)
        grades = term.week(assignment).grades
        not_people = {*grades.teams, *term.the_class.samples}
    own = (record for record in grades.records if record.student not in not_people)
    return [replace(record, student=grades.students[record.student].id) for record in own]
