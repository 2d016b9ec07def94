"""Grade the attempts that have no result under the present tests."""

import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

from autograder.core.scoring.chosen_limits import limits_for
from autograder.core.scoring.criteria import criteria_digest, criteria_for, submission_digest
from autograder.core.scoring.executors import Executor, Job
from autograder.core.scoring.marking_copy import marking_copy_digest, save_marking_copies
from autograder.core.scoring.results import Graded
from autograder.core.scoring.settings import unused_settings
from autograder.core.scoring.submission import stored_model_outputs
from autograder.core.submissions.folders import Files, read_folder
from autograder.teaching.record.answer_cells import answer_versions
from autograder.teaching.record.facts import Attempt, AttemptResult
from autograder.teaching.record.folders import folder_of
from autograder.teaching.samples.classes import are_samples
from autograder.teaching.term.access import Term

SAVE_EVERY_SECONDS = 2
Finished = Iterable[tuple[str, Graded]]


@dataclass(frozen=True)
class GradingOptions:
    executor: Callable[[], Executor]
    limits: Mapping[str, object] = field(default_factory=dict)  # None for one that was not given
    force: bool = False
    run_all: bool = False
    # Given the results as they come and their number, it passes them on.
    progress: Callable[[Finished, int], Finished] = lambda finished, count: finished


class Grading:
    def __init__(self, term: Term, assignment: str, options: GradingOptions) -> None:
        self.term, self.week, self.options = term, term.week(assignment), options

    def run(self) -> tuple[int, int]:
        """How many submissions were graded now, and how many needed no grading."""
        course, week, executor = self.term.course, self.week, self.options.executor()
        self.limits = limits_for(course, week.master)
        for setting in unused_settings(week.master.config):
            self.term.say(f"nbgrader's setting {setting} has no effect here.")
        for line in executor.risks(self.limits.allow):
            self.term.say(line)

        self.criteria = criteria_digest(course, week.master, self.limits)
        self.folders = dict(self._folders())
        attempts = [a for each in week.history.values() for a in each if a.serial in self.folders]
        stale = [attempt for attempt in attempts if not self._is_current(attempt)]
        with closing(executor):
            if stale:
                self._grade(executor, stale)
        return len(stale), len(attempts) - len(stale)

    def _folders(self) -> Iterator[tuple[int, Path]]:
        """What submitted/ holds, and the earlier attempts that a resit has to beat."""
        course, week = self.term.course, self.week
        for attempt in week.in_folder.values():
            if attempt.files:
                yield attempt.serial, course.submission(week.name, attempt.student)
        for attempt in (share.attempt for s in week.decisions for share in week.shares(s)):
            if not self._is_in_submitted(attempt) and (folder := folder_of(course, attempt)):
                yield attempt.serial, folder

    def _is_in_submitted(self, attempt: Attempt) -> bool:
        return self.week.in_folder[attempt.student].files == attempt.files

    def _files(self, attempt: Attempt) -> Files:
        folder = self.folders[attempt.serial]
        return read_folder(folder, self.limits.files_mb, self.limits.notebook_mb)

    def _is_current(self, attempt: Attempt) -> bool:
        result = self.week.answers.result(attempt)
        if self.options.force or self.options.run_all or result is None:
            return False
        copied = marking_copy_digest(self.term.course, attempt.assignment, attempt.student)
        has_copy = copied == result.digest or not self._is_in_submitted(attempt)
        return has_copy and result.digest == submission_digest(self.criteria, self._files(attempt))

    def _grade(self, executor: Executor, attempts: list[Attempt]) -> None:
        course, record, master = self.term.course, self.term.record, self.week.master
        criteria = criteria_for(course, master, self.limits)
        templates = {template.name: template for template in master.templates}
        models = cache(
            lambda name: stored_model_outputs(course, self.criteria, criteria, templates[name])
        )
        by_label, digests = {str(attempt.serial): attempt for attempt in attempts}, {}

        def jobs() -> Iterator[Job]:
            for label, attempt in by_label.items():
                files = self._files(attempt)
                digests[label] = submission_digest(self.criteria, files)
                yield label, files

        def is_own_code() -> bool:
            return are_samples(course, master.assignment, map(self._files, attempts))

        finished = executor.grade(criteria, jobs(), self.options.run_all, is_own_code)
        saved_at = time.monotonic()
        for label, graded in self.options.progress(finished, len(attempts)):
            attempt = by_label[label]
            graded.result.digest = "" if graded.retry else digests[label]
            if self._is_in_submitted(attempt):
                save_marking_copies(
                    course, master.assignment, attempt.student, criteria, graded, models
                )
            self._add_result(attempt, graded)
            if time.monotonic() - saved_at > SAVE_EVERY_SECONDS:
                record.save()
                saved_at = time.monotonic()
        record.save()

    def _add_result(self, attempt: Attempt, graded: Graded) -> None:
        def cells(notebook: str) -> list[object]:
            return graded.notebooks.get(notebook, {}).get("cells", [])

        result = AttemptResult(
            assignment=attempt.assignment,
            student=attempt.student,
            files=attempt.files,
            digest=graded.result.digest,
            answers=answer_versions(self.week.master, graded.result, cells),
            detail=graded.result.to_json(),
        )
        if result != self.week.answers.result(attempt):
            self.term.record.add(result)
