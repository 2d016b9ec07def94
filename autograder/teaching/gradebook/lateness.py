"""What a late submission costs under the deadline that is in force now."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace
from datetime import UTC, datetime

from nbgrader.utils import parse_utc

from autograder.core.folder import Course
from autograder.core.scorecard.records import StudentRecord
from autograder.teaching.gradebook.store import ResultStore, StoredSubmission
from autograder.teaching.roster.deadlines import LateRule, Policy, load_policy
from autograder.teaching.roster.matches import Person, group_key
from autograder.teaching.roster.submission_times import SubmissionTimes


class Lateness:
    def __init__(
        self,
        course: Course,
        store: ResultStore,
        people: Mapping[str, Person],
        submissions: Mapping[str, StoredSubmission],
    ) -> None:
        self.course, self.store, self.submissions = course, store, submissions
        self.assignment = store.master.assignment
        told = load_policy(course, self.assignment).for_class(people)
        self.policy = _with_nbgraders(told, store, submissions)
        self.rule = LateRule.parse(self.policy.late_policy) if self.policy.late_policy else None
        self.times = SubmissionTimes(course, self.assignment, self.policy)
        self.members = defaultdict(list)
        for student, person in people.items():
            if person.group:
                self.members[group_key(person.group)].append(student)

    def apply(self, record: StudentRecord, person: Person) -> None:
        """Take the penalty off the record, and store it in full even if less was earned."""
        stored = self.submissions[record.student]
        is_late, penalty = self._assess(record, person)
        if not person.has_folder:  # and so no time to judge by
            penalty = stored.penalty or 0.0
        elif self.policy.late_policy is None and stored.penalty:
            penalty = stored.penalty
            record.attention.append(
                f"The late penalty of {penalty:g} that nbgrader stored is kept: --late-policy "
                "replaces it."
            )
        elif is_late and not self.rule:
            record.attention.append("Late, and nothing is taken off: there is no --late-policy.")
        if record.late_penalty is not None:
            earned = penalty if record.score is None else max(record.score, 0)
            record.late_penalty = min(penalty, earned)
        if record.score is not None:
            record.score = round(record.score - (record.late_penalty or 0), 6)
        if person.has_folder:
            self.store.store_lateness(stored, self._as_nbgrader_reads(record.student), penalty)

    def _assess(self, record: StudentRecord, person: Person) -> tuple[bool, float]:
        policy, late = self.policy, None
        # An extension for one member is the whole group's.
        members = self.members.get(group_key(person.group), [record.student])
        due = max(filter(None, map(policy.due_for, members)), default=None)
        handed_in, doubt = self.times.of(record.student)
        if doubt:
            record.notes.append(doubt)
            record.attention.append(doubt)
        if handed_in and due:
            late = handed_in.astimezone(UTC) - due.astimezone(UTC)
            if late.total_seconds() <= 0:
                return False, 0.0
            at, by = (f"{t.astimezone(policy.zone):%Y-%m-%d %H:%M:%S %z}" for t in (handed_in, due))
            record.notes.append(f"Handed in at {at}, after the deadline of {by}.")
        elif not person.marked_late:
            return False, 0.0
        elif any(member in policy.extensions for member in members):
            record.attention.append(
                "Marked late by the LMS, and taken to be within the extension: --times would tell."
            )
            return False, 0.0
        else:
            record.notes.append("The LMS marked this submission as late.")
            if self.rule and self.rule.period:
                record.attention.append("Late by an unknown time, so by one period: see --times.")
        return True, self.rule.penalty(late, record.max_score) if self.rule else 0.0

    def _as_nbgrader_reads(self, student: str) -> datetime | None:
        """Even where it misreads the zone: the formgrader takes any other time for "not graded"."""
        stamp = self.course.submission(self.assignment, student) / "timestamp.txt"
        try:
            return parse_utc(stamp.read_text(encoding="utf-8").strip())
        except (OSError, ValueError, OverflowError, TypeError):
            return None


def _with_nbgraders(
    policy: Policy, store: ResultStore, submissions: Mapping[str, StoredSubmission]
) -> Policy:
    """What `course grade` was told, and for the rest what nbgrader was."""
    if not policy.due and store.assignment.duedate:
        policy = replace(policy, due=store.assignment.duedate.replace(tzinfo=UTC))
    method = store.master.config.LateSubmissionPlugin.get("penalty_method")
    if not policy.late_policy and method == "zero":
        policy = replace(policy, late_policy="100%")
    granted = {student: one.extension for student, one in submissions.items() if one.extension}
    return replace(policy, extensions={**granted, **policy.extensions})
