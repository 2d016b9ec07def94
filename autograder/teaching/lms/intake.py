"""All that `course grade` is told about a class. It is checked whole, and then saved at once."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.core.folder import CourseError
from autograder.teaching.lms.download import import_download
from autograder.teaching.lms.rosters import set_roster
from autograder.teaching.lms.settings import set_extension, set_option
from autograder.teaching.lms.time_tables import set_times
from autograder.teaching.record.facts import SettingName
from autograder.teaching.record.folders import (
    assignments_handed_in,
    place_incoming,
    withdraw_absent,
)
from autograder.teaching.scores.policy import policy_for
from autograder.teaching.term.access import Term


@dataclass(frozen=True)
class ClassOptions:
    download: Path | None = None
    download_mb: int = 2000
    roster: Path | None = None
    times: Path | None = None
    due: str | None = None
    late_policy: str | None = None
    extensions: Sequence[str] | None = None
    timezone: str | None = None
    group_size: str | None = None

    @property
    def is_empty(self) -> bool:
        return self == ClassOptions(download_mb=self.download_mb)

    def take_in(self, term: Term, assignment: str) -> list[str]:
        """An empty `assignment` is the whole course. Returns what to tell the instructor."""
        if not assignment and (self.download or self.times or self.due is not None):
            raise CourseError("A download, --due and --times are for one assignment. Name it.")
        names = [assignment] if assignment else term.assignments()
        for name in names:
            term.catch_up(name)

        handed_in, lines = assignments_handed_in(term.course), []
        for name in names:
            if name in handed_in or self.download:
                withdraw_absent(term.course, term.record, name)
        for option in (
            SettingName.TIMEZONE,
            SettingName.DUE,
            SettingName.LATE_POLICY,
            SettingName.GROUP_SIZE,
        ):
            if (typed := getattr(self, option)) is not None:
                set_option(term, assignment, option, typed)
        if self.roster:
            lines += set_roster(term, self.roster, assignment)
        if self.download:
            lines += import_download(term, assignment, self.download, self.download_mb).lines()
        for extension in self.extensions or ():
            set_extension(term, assignment, extension)
        if assignment and (self.roster or self.download):
            lines += _roster_lines(term, assignment)
        if self.times:
            lines += set_times(term, assignment, self.times)
        if not assignment:
            shared = policy_for(term.record, term.the_class, "")
            lines += [f"For the whole course: {line}" for line in shared.lines()]
        term.record.save()
        place_incoming(term.course, term.record)
        return lines


def _roster_lines(term: Term, assignment: str) -> list[str]:
    week, lines = term.week(assignment), []
    groups = week.groups
    if sizes := [len(set(group) - groups.teams) for group in groups.sharing]:
        lines.append(f"Groups that share a score: {len(sizes)}, the largest of {max(sizes)}.")
    return lines + [
        f"Not on the roster: {student}."
        for student in week.latest
        if term.the_class.has_roster
        if not (student.is_listed or student.has_namesake or student in groups.teams)
    ]


def deadline_lines(term: Term, assignment: str) -> list[str]:
    policy = policy_for(term.record, term.the_class, assignment)
    if policy.late_policy and not policy.due:
        return [*policy.lines(), "No --due is set, so only work that the LMS marks LATE is late."]
    return policy.lines()
