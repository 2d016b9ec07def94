"""All that `course grade` is told about a class, taken in before any grading."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.core.folder import Course, CourseError
from autograder.teaching.lms.class_lists import set_roster
from autograder.teaching.lms.download import import_download
from autograder.teaching.lms.systems import SYSTEMS
from autograder.teaching.lms.systems.plain import PLAIN
from autograder.teaching.lms.time_tables import set_times
from autograder.teaching.roster.deadline_options import update_policy
from autograder.teaching.roster.deadlines import load_policy
from autograder.teaching.roster.matches import group_key
from autograder.teaching.roster.people import assignments_handed_in, known_people
from autograder.teaching.roster.submission_times import read_listed_times


@dataclass(frozen=True)
class ClassOptions:
    download: Path | None
    download_mb: int
    roster: Path | None
    times: Path | None
    due: str | None
    late_policy: str | None
    extensions: Sequence[str] | None
    timezone: str | None

    def take_in(self, course: Course, assignment: str) -> Iterator[str]:
        """An empty `assignment` is the whole course. Yields what to tell the instructor."""
        if not assignment and (self.download or self.times or self.due is not None):
            raise CourseError("A download, --due and --times are for one assignment: name it.")
        update_policy(
            course, assignment, self.due, self.late_policy, self.extensions, self.timezone
        )
        if self.roster:
            set_roster(course, self.roster, assignment)
        if self.download:
            summary = import_download(course, assignment, self.download, self.download_mb)
            yield from summary.lines()
            has_times = summary.has_times or self.times or read_listed_times(course, assignment)
            policy = load_policy(course, assignment)
            if not has_times and (policy.late_policy or policy.due):
                cost = SYSTEMS.get(summary.system, PLAIN).without_times
                yield f"This download gives no times, so {cost}. A table can give them: --times."
        if assignment and (self.roster or self.download):
            yield from _roster_lines(course, assignment)
        if self.times:
            yield from set_times(course, assignment, self.times)
        if not assignment:
            yield from (f"For the whole course: {line}" for line in deadline_lines(course, ""))
            if not assignments_handed_in(course):
                yield "Nothing has been handed in yet, so there is nothing to grade."


def _roster_lines(course: Course, assignment: str) -> list[str]:
    people = known_people(course, assignment)
    listed = [person for person in people.values() if person.listed_as]
    sizes = Counter(group_key(person.group) for person in listed if person.group)
    lines = []
    if shared := [size for size in sizes.values() if size > 1]:
        lines.append(f"Groups that share a score: {len(shared)}, the largest of {max(shared)}.")
    return lines + [
        f"Not on the roster: {person}."
        for person in people.values()
        if listed and not (person.listed_as or person.is_team or person.has_namesake)
    ]


def deadline_lines(course: Course, assignment: str) -> list[str]:
    policy = load_policy(course, assignment)
    people = known_people(course, assignment) if policy.extensions and assignment else {}
    lines = (policy.for_class(people) if assignment else policy).lines(people)
    if assignment and policy.late_policy and not policy.due:
        lines.append("No --due is set: only the LMS's mark LATE, or nbgrader's due date, counts.")
    return lines
