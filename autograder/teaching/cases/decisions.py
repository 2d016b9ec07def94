"""Record a decision about one student, or take one back. Each returns what to say."""

import getpass
import shutil
from dataclasses import dataclass, replace

from autograder.core.folder import COURSE, CourseError
from autograder.teaching.record.facts import Decision, Ruling, in_force
from autograder.teaching.record.folders import files_digest, next_replaced, replaced
from autograder.teaching.roster.tables import parse_number
from autograder.teaching.scores.students import Student
from autograder.teaching.scores.week import Week
from autograder.teaching.term.access import Term

NOTHING_NEW = "This is recorded already, so nothing was changed."


@dataclass(frozen=True)
class StudentCase:
    term: Term
    student: Student
    reason: str
    key: str  # of the id or name by which the instructor called the student

    def excuse(self, assignment: str) -> str:
        if self._standing(Ruling.EXCUSE, assignment):
            return NOTHING_NEW
        self._add(Decision(assignment=assignment, ruling=Ruling.EXCUSE))
        return (
            f"{self.student} is excused from {assignment}. It leaves their total and its maximum."
        )

    def override(self, assignment: str, typed: str) -> str:
        week = self._week_that_counts(assignment)
        points, standing = _points("--score", typed, week), self._standing(Ruling.SCORE, assignment)
        if standing and (standing[-1].points, standing[-1].reason) == (points, self.reason):
            return NOTHING_NEW
        self._add(Decision(assignment=assignment, ruling=Ruling.SCORE, points=points))
        return (
            f"{self.student} has {points:g} of {week.maker.max_score:g} in {assignment}. Their "
            "feedback page shows the reason."
        )

    def resit(self, assignment: str, cap: str | None) -> str:
        week = self._week_that_counts(assignment)
        if self._standing(Ruling.SCORE, assignment):
            raise CourseError(
                f"You have set this student's score in {assignment}, so a resit would not count. "
                f"First run `{COURSE} student {self.student.id} --score {assignment} --undo`."
            )
        resit = Decision(assignment=assignment, ruling=Ruling.RESIT)
        resit.points = None if cap is None else _points("--cap", cap, week)
        resit.after = self.term.record.last_serial
        standing = self._standing(Ruling.RESIT, assignment)
        for last in self._made(Ruling.RESIT, assignment)[-1:]:
            if last not in standing:  # it is given again, perhaps with another cap
                resit.after = last.after
            elif (last.points, last.reason) == (resit.points, self.reason):
                return NOTHING_NEW
            elif not any(share.resit is last for share in week.shares(self.student)):
                self._add(replace(last, takes_back=[last.serial]))
        self._keep_files(week)
        self._add(resit)
        capped = "" if resit.points is None else f" It earns at most {resit.points:g} points."
        return (
            f"The next attempt of {self.student} at {assignment} is a resit, with no late penalty."
            f"{capped} The better score counts."
        )

    def _keep_files(self, week: Week) -> None:
        """A resit may be copied over them by hand, and a regrade will need them."""
        course = self.term.course
        for attempt in filter(None, map(week.grades.attempts.get, self.student.accounts)):
            folder = course.submission(week.name, attempt.student)
            kept = map(files_digest, replaced(course, week.name, attempt.student).glob("*"))
            if folder.is_dir() and attempt.files not in kept:
                shutil.copytree(folder, next_replaced(course, attempt), symlinks=True)

    def merge(self, other_name: str) -> str:
        other = self.term.the_class.named(other_name)
        if other is self.student:
            return f"{other} is one student already, so nothing was changed."
        self._add(Decision(ruling=Ruling.MERGE, other=other.keys[0]))
        joined = self.term.the_class.by_key[other.keys[0]]
        return f"{self.student} and {other} are now one student, with the id {joined.id}."

    def take_back(self, ruling: Ruling, assignment: str) -> str:
        standing = self._standing(ruling, assignment)
        if not standing:
            raise CourseError(f"{self.student} has no {ruling} in {assignment} to take back.")
        gone = standing[-1:] if ruling == Ruling.RESIT else standing
        self._add(replace(gone[-1], takes_back=[decision.serial for decision in gone]))
        return f"The {ruling} of {self.student} in {assignment} is taken back."

    def take_back_merge(self, other_name: str) -> str:
        merges = self._standing(Ruling.MERGE, "")
        if not merges or self.term.the_class.named(other_name) is not self.student:
            raise CourseError(f"You have not joined {self.student} and {other_name}.")
        fitting = [merge for merge in merges if other_name in (merge.student, merge.other)]
        if len(fitting := fitting or merges) > 1:
            raise CourseError(
                f"Several ids were joined: {', '.join(self.student.accounts)}. After --same-as, "
                "give the one to split off."
            )
        self._add(replace(fitting[0], takes_back=[fitting[0].serial]))
        return "They are two students again."

    def _week_that_counts(self, assignment: str) -> Week:
        if self._standing(Ruling.EXCUSE, assignment):
            raise CourseError(
                f"{self.student} is excused from {assignment}, so no score would count. First run "
                f"`{COURSE} student {self.student.id} --excuse {assignment} --undo`."
            )
        return self.term.week(assignment)

    def _made(self, ruling: Ruling, assignment: str) -> list[Decision]:
        decisions, keys = self.term.record.of(Decision, assignment), self.student.keys
        return [
            d for d in decisions if d.ruling == ruling and d.student in keys and not d.takes_back
        ]

    def _standing(self, ruling: Ruling, assignment: str) -> list[Decision]:
        serials = {d.serial for d in in_force(self.term.record.of(Decision, assignment))}
        return [
            decision for decision in self._made(ruling, assignment) if decision.serial in serials
        ]

    def _add(self, decision: Decision) -> None:
        decision.student = decision.student or self.key
        decision.reason, decision.source = self.reason, _author()
        self.term.record.add(decision)


def _author() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError, ImportError):  # an account with no name
        return "the instructor"


def _points(option: str, typed: str, week: Week) -> float:
    """Such as 15, 12,5 or 50%."""
    most, text = week.maker.max_score, typed.strip()
    number = parse_number(text.removesuffix("%"), decimal_comma="," in text)
    if number is not None and text.endswith("%"):
        number = round(number * most / 100, 6)
    if number is None or not 0 <= number <= most:
        raise CourseError(
            f'{option}: "{typed}" is not a score for {week.name}. Give points from 0 to {most:g}, '
            "or a percentage such as 50%."
        )
    return number
