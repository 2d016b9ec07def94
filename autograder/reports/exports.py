"""What `course export` does, for one assignment or for the term. Each returns what to say."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from autograder.core.folder import COURSE, Course, CourseError, shown_path, write_atomically
from autograder.reports.pages import write_reports
from autograder.reports.term import write_term_page
from autograder.reports.totals_csv import totals_table
from autograder.teaching.gradebook.class_grades import ClassGrades, NotGraded, read_grades
from autograder.teaching.gradebook.term_totals import Weighting, records_by_assignment, term_rows
from autograder.teaching.lms import export_files
from autograder.teaching.roster.people import assignments_handed_in
from autograder.teaching.roster.tables import parse_number


@dataclass(frozen=True)
class Export:
    course: Course
    into: Path | None = None
    output: Path | None = None
    columns: Sequence[str] = ()
    scale: bool = False
    missing_as_zero: bool = False

    def assignment(self, name: str) -> list[str]:
        course, grades = self.course, self._refreshed(name)
        if self.into:
            column = self.columns[-1] if self.columns else None
            lines = export_files.export_gradebook(
                course, grades, self.into, self.output, column, self.scale
            )
        else:
            lines = export_files.export_grades(course, grades, self.output)
        return lines + export_files.doubts(grades) + export_files.export_feedback(course, grades)

    def term(self, weights: Sequence[str], drop_lowest: int) -> list[str]:
        course, graded, left_out = self.course, [], []
        titles = self._by_assignment("--column", self.columns, "06=Lab 6")
        given = self._by_assignment("--weight", weights, "11=2")
        factors = {name: _weight(text) for name, text in given.items()}
        # Work that was graded still counts when submitted/ has been cleared out.
        reported = {path.parent.name for path in course.grades().glob("*/grades.csv")}
        names = {name for name in reported if (course.root / "source" / name).is_dir()}
        for name in sorted({*assignments_handed_in(course), *names, *titles, *factors}):
            try:
                graded.append(self._refreshed(name))
            except NotGraded as cause:
                left_out.append(f"Left out: {cause}")
        if not graded:
            raise CourseError(f"Nothing is graded yet: run `{COURSE} grade` first.")

        weighting = Weighting({g.assignment: g.max_score for g in graded}, factors, drop_lowest)
        content, lines = totals_table(term_rows(graded), weighting, self.missing_as_zero)
        path = course.grades() / "totals.csv"
        if self.into and self.into.resolve() == path.resolve():
            raise CourseError(f"--into: {path} is written anew each time. Give the LMS's file.")
        write_atomically(path, content)
        lines[0] = f"Wrote {shown_path(path)}: {lines[0]}"
        lines.append(f"Wrote {shown_path(write_term_page(course, records_by_assignment(graded)))}.")
        if self.into:
            lines += export_files.export_term_gradebook(
                course, graded, self.into, self.output, titles, self.scale
            )
        elif self.output:
            export_files.write_output(self.output, content)
            lines.append(f"Wrote a copy of the totals to {self.output}.")
        return (
            lines + [line for grades in graded for line in export_files.doubts(grades)] + left_out
        )

    def _refreshed(self, name: str) -> ClassGrades:
        grades = read_grades(self.course, name)
        write_reports(self.course, name, grades.records)
        if all(record.status == "missing" for record in grades.records):
            raise NotGraded(f"{name} has no graded submission: run `{COURSE} grade {name}`.")
        return grades.with_missing_as_zero() if self.missing_as_zero else grades

    def _by_assignment(self, option: str, values: Sequence[str], example: str) -> dict[str, str]:
        pairs = [value.partition("=") for value in values]
        if not all(name.strip() and value.strip() for name, _, value in pairs):
            raise CourseError(f'{option}: name the assignment first, as in "{example}".')
        return {self.course.assignment_named(name.strip()): value for name, _, value in pairs}


def _weight(text: str) -> float:
    weight = parse_number(text.strip().removesuffix("%"))
    if weight is None or weight < 0:
        raise CourseError(f'--weight: "{text}" is not a number of 0 or more.')
    return weight
