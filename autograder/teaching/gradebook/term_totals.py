"""Each student's scores over the term, and their total. What is not known stays None."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from autograder.core.folder import CourseError
from autograder.core.scorecard.records import StudentRecord
from autograder.teaching.gradebook.class_grades import ClassGrades
from autograder.teaching.roster.matches import Person


@dataclass
class TermRow:
    student: str
    name: str = ""
    records: dict[str, StudentRecord] = field(default_factory=dict)  # by assignment
    is_on_roster: bool = False


@dataclass(frozen=True)
class Total:
    points: float
    out_of: float
    dropped: list[str]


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

    def total(self, scores: Mapping[str, float | None]) -> Total | None:
        """An unknown score is never dropped, since it may not be the lowest."""
        worth = self.worth
        shares = {a: score / self.maxima[a] for a in worth if (score := scores[a]) is not None}
        if len(shares) < len(worth):
            return None
        ranked = sorted(worth, key=lambda name: (round(shares[name], 9), -worth[name]))
        dropped, kept = ranked[: self.drop_lowest], ranked[self.drop_lowest :]
        points = sum(shares[name] * worth[name] for name in kept)
        return Total(points, sum(worth[name] for name in kept), sorted(dropped))


def term_rows(graded: Sequence[ClassGrades]) -> list[TermRow]:
    """One for each student, even if they have other ids in other weeks. A team is no student."""
    entries = [
        (grades.assignment, record, grades.people.get(record.student, Person()))
        for grades in graded
        for record in grades.records
    ]
    # The roster joins ids, so those on it come first, and among them those with a folder.
    entries.sort(key=lambda entry: (not entry[2].listed_as, not entry[2].has_folder))
    rows, by_listing, by_id = list[TermRow](), dict[str, TermRow](), dict[str, TermRow]()
    for assignment, record, person in entries:
        if person.is_team:
            continue
        row = by_listing.get(person.listed_as) if person.listed_as else by_id.get(record.student)
        if row is None or assignment in row.records:
            is_taken = record.student in by_id
            student = f"{record.student}-{len(rows)}" if is_taken else record.student
            rows.append(row := TermRow(student, is_on_roster=bool(person.listed_as)))
        by_listing.setdefault(person.listed_as, row)
        by_id.setdefault(record.student, row)
        row.name = row.name or record.name
        row.records[assignment] = replace(record, student=row.student)
    return sorted(rows, key=lambda row: row.student)


def records_by_assignment(graded: Sequence[ClassGrades]) -> dict[str, list[StudentRecord]]:
    """With the same student id for one person throughout."""
    rows, names = term_rows(graded), [grades.assignment for grades in graded]
    return {name: [row.records[name] for row in rows if name in row.records] for name in names}
