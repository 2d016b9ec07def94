"""Grade all that has changed in submitted/, and save it to the gradebook in batches."""

import time
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC
from functools import cache

from rich.console import Console
from rich.progress import track

from autograder.core.folder import COURSE, Course, CourseError
from autograder.core.scorecard.records import StudentRecord
from autograder.core.scoring.chosen_limits import limits_for
from autograder.core.scoring.cluster import DaskExecutor
from autograder.core.scoring.criteria import criteria_digest, criteria_for, submission_digest
from autograder.core.scoring.executors import Executor, Job, LocalExecutor, usable_cores
from autograder.core.scoring.marking_copy import has_marking_copies, save_marking_copies
from autograder.core.scoring.master import load_master
from autograder.core.scoring.results import SubmissionResult
from autograder.core.scoring.settings import unused_settings
from autograder.core.scoring.submission import model_outputs
from autograder.core.submissions.folders import Files, read_folder
from autograder.teaching.gradebook.class_grades import records_in
from autograder.teaching.gradebook.database import open_gradebook, record_master
from autograder.teaching.gradebook.hand_marks import note_changed_points
from autograder.teaching.gradebook.store import ResultStore
from autograder.teaching.roster.deadlines import load_policy
from autograder.teaching.roster.people import assignments_handed_in, known_people
from autograder.teaching.samples.classes import are_samples

BATCH, BATCH_SECONDS = 50, 2  # whichever comes first


@dataclass
class Batch:
    course: Course
    assignment: str
    console: Console
    force: bool = False
    run_all: bool = False
    sets_due: bool = False  # --due was given, be it as "none"

    def run(self, jobs: int | None, scheduler: str | None) -> tuple[list[StudentRecord], int]:
        """The whole class's records, and how many submissions had to be graded."""
        if self.assignment not in assignments_handed_in(self.course):
            raise CourseError(
                f"submitted/ holds nothing for {self.assignment}. Give the download from your "
                f"LMS, or try `{COURSE} sample-class {self.assignment}` first."
            )
        self.master = load_master(self.course, self.assignment)
        self.limits = limits_for(self.course, self.master)
        self.executor: Executor = (
            DaskExecutor(scheduler) if scheduler else LocalExecutor(jobs or usable_cores())
        )
        for setting in unused_settings(self.master.config):
            self.console.print(f"nbgrader's setting {setting} has no effect here.")
        for line in self.executor.risks(self.limits.allow):
            self.console.print(line, style="bold")
        with closing(self.executor):
            return self._run()

    def _run(self) -> tuple[list[StudentRecord], int]:
        course, name = self.course, self.master.assignment
        with open_gradebook(course, self.master) as book:
            removed_marks = course.grades(name) / "removed_marks.csv"
            note_changed_points(book, self.master)
            if count := record_master(book, self.master, removed_marks):
                self.console.print(
                    f"Moved {count} entries on cells that are gone to {removed_marks}."
                )
            store, people = ResultStore(book, self.master), known_people(course, name)
            due = load_policy(course, name).due
            if due or self.sets_due:
                store.assignment.duedate = due and due.astimezone(UTC).replace(tzinfo=None)
            present = [student for student, person in people.items() if person.has_folder]
            store.enrol({student: people[student] for student in present})

            earlier = store.results()
            gone = [s for s in earlier.keys() - set(present) if earlier[s].status != "missing"]
            note = "The files that were graded before are no longer in submitted/."
            store.save({student: SubmissionResult("missing", notes=[note]) for student in gone})
            criteria = criteria_digest(course, self.master, self.limits)
            stale = [s for s in present if not self._is_current(s, earlier.get(s), criteria)]
            if stale:
                self._grade(store, stale, criteria)
            return records_in(course, store, people), len(stale)

    def _files(self, student: str) -> Files:
        folder = self.course.submission(self.master.assignment, student)
        return read_folder(folder, self.limits.files_mb, self.limits.notebook_mb)

    def _is_current(self, student: str, result: SubmissionResult | None, criteria: str) -> bool:
        if self.force or self.run_all or result is None:
            return False
        digest = submission_digest(criteria, self._files(student))
        has_copies = has_marking_copies(self.course, self.master.assignment, student, digest)
        return has_copies and result.digest == digest

    def _grade(self, store: ResultStore, students: list[str], digest: str) -> None:
        criteria, digests = criteria_for(self.course, self.master, self.limits), {}
        templates = {template.name: template for template in self.master.templates}
        models = cache(lambda name: model_outputs(criteria, templates[name]))

        def jobs() -> Iterator[Job]:
            for student in students:
                files = self._files(student)
                digests[student] = submission_digest(digest, files)
                yield student, files

        def is_own_code() -> bool:
            return are_samples(self.course, self.master.assignment, map(self._files, students))

        finished = self.executor.grade(criteria, jobs(), self.run_all, is_own_code)
        unsaved: dict[str, SubmissionResult] = {}
        saved_at = time.monotonic()
        for student, graded in track(finished, "Grading", len(students), console=self.console):
            graded.result.digest = "" if graded.retry else digests[student]
            save_marking_copies(
                self.course, self.master.assignment, student, criteria, graded, models
            )
            unsaved[student] = graded.result
            if len(unsaved) >= BATCH or time.monotonic() - saved_at > BATCH_SECONDS:
                store.save(unsaved)
                unsaved, saved_at = {}, time.monotonic()
        store.save(unsaved)
