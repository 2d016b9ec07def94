"""A class's scores for one assignment: what every table, page and upload is made from."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

from autograder.core.folder import COURSE, CourseError
from autograder.core.scorecard.records import StudentRecord
from autograder.teaching.record.facts import Attempt
from autograder.teaching.scores.students import Student


@dataclass(frozen=True)
class ClassGrades:
    assignment: str
    records: list[StudentRecord]
    students: Mapping[str, Student]  # by the id in their record
    attempts: Mapping[str, Attempt]  # what each folder of submitted/ holds
    teams: Collection[str] = ()  # the records of groups that handed in under their own name
    sign_of_groups: str = ""  # why those who are missing may have a share in somebody's work

    @property
    def max_score(self) -> float:
        return max(record.max_score for record in self.records)

    @property
    def has_work(self) -> bool:
        return any(record.status != "missing" for record in self.records)

    def with_missing_as_zero(self) -> "ClassGrades":
        """Not where there is a doubt, such as a folder that cannot be opened."""
        absent = {
            record.student
            for record in self.records
            if record.status == "missing" and not (record.attention or record.ruling)
        }
        strangers = [
            folder
            for folder, student in self.students.items()
            if folder in self.attempts and folder not in self.teams
            if not (student.listings or student.has_namesake)
        ]
        if absent and strangers:
            raise CourseError(
                f"--missing-as-zero: in {self.assignment}, the work of {min(strangers)} fits "
                f"nobody on the roster, and could be that of {min(absent)}. Add their id to the "
                f"roster, or join the two with `{COURSE} student ID --same-as ID`."
            )
        doubt = f"No 0 is given for missing work: {self.sign_of_groups}"
        changes = {"attention": [doubt]} if self.sign_of_groups else {"score": 0.0, "unknown": ""}
        records = [replace(r, **changes) if r.student in absent else r for r in self.records]
        return replace(self, records=records)
