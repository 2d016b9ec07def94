"""When each student handed in: from the instructor's table, or else from timestamp.txt."""

from collections.abc import Mapping
from datetime import UTC, datetime

from autograder.core.folder import Course, read_state, write_state
from autograder.teaching.roster.deadlines import Policy
from autograder.teaching.roster.times import in_zone, parse_timestamp


def read_listed_times(course: Course, assignment: str) -> dict[str, datetime]:
    """Naive where the table named no zone, so that they follow --timezone."""
    stored = read_state(course.grades(assignment) / "times.json").get("students", {})
    return {student: datetime.fromisoformat(time) for student, time in stored.items()}


def write_listed_times(course: Course, assignment: str, times: Mapping[str, datetime]) -> None:
    students = {student: time.isoformat() for student, time in times.items()}
    write_state(course.grades(assignment) / "times.json", {"students": students})


class SubmissionTimes:
    def __init__(self, course: Course, assignment: str, policy: Policy) -> None:
        self.course, self.assignment, self.policy = course, assignment, policy
        self.listed = read_listed_times(course, assignment)

    def of(self, student: str) -> tuple[datetime | None, str]:
        """The time, if it is known, and a note if there is a doubt about it."""
        policy = self.policy
        if student in self.listed:
            return in_zone(self.listed[student], policy.zone), ""
        try:
            time = parse_timestamp(
                self.course.submission(self.assignment, student) / "timestamp.txt"
            )
        except ValueError as cause:
            return None, f"timestamp.txt holds no readable time, so it was not used. {cause}"
        if time is None or time.tzinfo:
            return time, ""
        time = time.replace(tzinfo=policy.zone if policy.timezone else UTC)
        due = policy.due_for(student)
        read_as = policy.timezone or "UTC, as nbgrader reads it"
        note = f"timestamp.txt names no zone, and was read as {read_as}."
        return time, note if due and (due.utcoffset() or time.utcoffset()) else ""
