"""Each student's scores over the term, and their total. What is not known stays None."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from autograder.core.folder import CourseError
from autograder.core.scorecard.records import StudentRecord
from autograder.teaching.scores.class_grades import ClassGrades
from autograder.teaching.scores.students import Student


@dataclass
class TermRow:
    student: Student
    records: dict[str, StudentRecord] = field(default_factory=dict)  # by assignment
    scores: dict[str, float | None] = field(default_factory=dict)
    excused: list[str] = field(default_factory=list)
    total: "Total | None" = None


@dataclass(frozen=True)
class Total:
    points: float
    out_of: float
    dropped: list[str]

    @property
    def percent(self) -> float | None:
        return round(100 * self.points / self.out_of, 2) if self.out_of else None


@dataclass(frozen=True)
class Weighting:
    """With no weights, each assignment counts for its points."""

    maxima: Mapping[str, float]
    weights: Mapping[str, float]  # 1 for the rest, once there is any
    drop_lowest: int = 0

    def __post_init__(self) -> None:
        if self.drop_lowest >= len(self.worth):
            raise CourseError(
                f"No assignment is left for a total: {len(self.worth)} count, and "
                f"{self.drop_lowest} would be dropped."
            )

    @property
    def worth(self) -> dict[str, float]:
        worth = {a: self.weights.get(a, 1) if self.weights else m for a, m in self.maxima.items()}
        return {name: value for name, value in worth.items() if value and self.maxima[name]}

    def total(
        self, scores: Mapping[str, float | None], excused: Collection[str] = ()
    ) -> Total | None:
        """An unknown score is never dropped, since it may not be the lowest."""
        worth = {name: value for name, value in self.worth.items() if name not in excused}
        shares = {a: score / self.maxima[a] for a in worth if (score := scores[a]) is not None}
        if len(shares) < len(worth):
            return None
        ranked = sorted(worth, key=lambda name: (round(shares[name], 9), -worth[name]))
        count = max(0, min(self.drop_lowest, len(ranked) - 1))  # excuses may leave too few
        dropped, kept = ranked[:count], ranked[count:]
        points = sum(shares[name] * worth[name] for name in kept)
        return Total(points, sum(worth[name] for name in kept), sorted(dropped))


def term_rows(
    graded: Sequence[ClassGrades], weighting: Weighting, missing_as_zero: bool
) -> list[TermRow]:
    """One for each student, whatever ids they have had. A team is no student."""
    rows: dict[str, TermRow] = {}
    for grades in graded:
        for record in grades.records:
            if record.student not in grades.teams:
                student = grades.students[record.student]
                rows.setdefault(student.id, TermRow(student)).records[grades.assignment] = record
    for row in rows.values():
        for grades in graded:
            # With no roster, a student has no record for a week in which they handed in nothing.
            is_zero = missing_as_zero and not (grades.sign_of_groups or row.student.has_namesake)
            own = row.records.get(grades.assignment)
            row.scores[grades.assignment] = own.score if own else (0.0 if is_zero else None)
        row.excused = [name for name, record in row.records.items() if record.is_excused]
        row.total = weighting.total(row.scores, row.excused)
    return sorted(rows.values(), key=lambda row: row.student.id)
