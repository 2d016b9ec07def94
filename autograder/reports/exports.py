"""What `course export` does, for one assignment or for the term. Each returns what to say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path

from autograder.core.folder import COURSE, CourseError, shown_path, write_atomically
from autograder.reports.refresh import refresh
from autograder.reports.term import write_term_page
from autograder.reports.terminal import looks_by_reason, merge_lines
from autograder.reports.totals_csv import totals_lines, totals_table
from autograder.teaching.lms import export_files
from autograder.teaching.lms.class_lists import ClassList, read_class_list
from autograder.teaching.lms.grade_columns import GradeColumn, choose_column, named_column
from autograder.teaching.lms.rosters import take_excuses, take_new_ids
from autograder.teaching.roster.tables import parse_number
from autograder.teaching.scores.class_grades import ClassGrades
from autograder.teaching.scores.totals import Weighting, term_rows
from autograder.teaching.term.access import Term


@dataclass(frozen=True)
class Export:
    term: Term
    into: Path | None = None
    output: Path | None = None
    columns: Sequence[str] = ()
    scale: bool = False
    missing_as_zero: bool = False

    def assignment(self, name: str) -> list[str]:
        term, course = self.term, self.term.course
        term.require_graded(name)
        if self.into:
            book, wanted = read_class_list(self.into), self.columns[-1] if self.columns else None
            column = choose_column(
                book, name, wanted, export_files.titles_in_downloads(term.record, name)
            )
            term.catch_up(name)
            take_new_ids(term, book)
            lines = take_excuses(term, book, column, name)
        grades = self._refreshed(name)
        if not grades.has_work:
            raise CourseError(f"{name} has no graded submission. Run `{COURSE} grade {name}`.")
        if self.into:
            lines += self._upload(book, [(grades, column)], course.grades(name))
        else:
            lines = export_files.export_grades(course, grades, self.output)
            self._note_written([self.output] if self.output else [])
        return lines + _doubts(grades) + export_files.export_feedback(course, grades)

    def whole_term(self, weights: Sequence[str], drop_lowest: int) -> list[str]:
        term, path = self.term, self.term.course.grades() / "totals.csv"
        titles = self._by_assignment("--column", self.columns, "06=Lab 6")
        given = self._by_assignment("--weight", weights, "11=2")
        factors = {name: _weight(text) for name, text in given.items()}
        if self.into and self.into.resolve() == path.resolve():
            raise CourseError(f"--into: {path} is written anew each time. Give the LMS's file.")
        names, left_out = self._graded({*term.assignments(), *titles, *factors})
        book = read_class_list(self.into) if self.into else None
        columns = self._columns(book, names, titles, left_out) if book else {}
        lines = []
        if book:
            take_new_ids(term, book)
            for name, column in columns.items():
                lines += take_excuses(term, book, column, name)

        graded = [grades for grades in map(self._refreshed, names) if grades.has_work]
        if not graded:
            raise CourseError(f"Nothing is graded yet. Run `{COURSE} grade` first.")
        weighting = Weighting({g.assignment: g.max_score for g in graded}, factors, drop_lowest)
        rows = term_rows(graded, weighting, self.missing_as_zero)
        write_atomically(path, content := totals_table(rows, weighting))
        first, *rest = totals_lines(rows, weighting, self.missing_as_zero)
        page = write_term_page(term.course, list(weighting.maxima), rows)
        lines += [f"Wrote {shown_path(path)}: {first}", *rest, f"Wrote {shown_path(page)}."]
        if book:
            filled = [(g, columns[g.assignment]) for g in graded if g.assignment in columns]
            lines += self._upload(book, filled, term.course.grades())
        elif self.output:
            export_files.write_output(self.output, content)
            self._note_written([self.output])
            lines.append(f"Wrote a copy of the totals to {self.output}.")
        lines += [line for grades in graded for line in _doubts(grades)]
        return lines + merge_lines(term.record, term.the_class) + left_out

    def _graded(self, names: set[str]) -> tuple[list[str], list[str]]:
        """The assignments that can go into a total, and why the others cannot."""
        term, graded, left_out = self.term, [], []
        for name in sorted(names):
            if term.has_results(name):
                term.require_graded(name)
                term.catch_up_on_folders(name)  # all first, so that every week sees the same class
                graded.append(name)
            else:
                left_out.append(f"Left out: {name} is not graded yet. Run `{COURSE} grade {name}`.")
        practice = sorted(term.the_class.practice_weeks.intersection(graded))
        left_out += [f"Left out: {name} has only sample students." for name in practice]
        return [name for name in graded if name not in practice], left_out

    def _columns(
        self, book: ClassList, names: list[str], titles: Mapping[str, str], left_out: list[str]
    ) -> dict[str, GradeColumn]:
        if book.system.is_per_assignment:
            raise CourseError(
                f"{self.into} is {book.system.name}'s file for one assignment. Export that "
                "assignment alone, or give the export of the course's whole gradebook."
            )
        columns: dict[str, GradeColumn] = {}
        for name in names:
            others = export_files.titles_in_downloads(self.term.record, name)
            if (column := named_column(book, name, titles.get(name), others)) is None:
                left_out.append(
                    f"Not in the upload: no column is named after {name}. Name its column with "
                    f'--column "{name}=TITLE".'
                )
            elif rivals := [other for other in columns if columns[other] == column]:
                raise CourseError(
                    f'{rivals[0]} and {name} would both go into "{column.title}". Give each its '
                    "own with --column NN=TITLE."
                )
            else:
                columns[name] = column
        if names and not columns:
            raise CourseError("\n".join(left_out))
        return columns

    def _refreshed(self, name: str) -> ClassGrades:
        grades = refresh(self.term, name, says_none=False).grades
        self.term.record.unload(name)
        return grades.with_missing_as_zero() if self.missing_as_zero else grades

    def _upload(
        self, book: ClassList, columns: Sequence[tuple[ClassGrades, GradeColumn]], folder: Path
    ) -> list[str]:
        paths, lines = export_files.write_upload(book, columns, self.scale, self.output, folder)
        self._note_written(paths if self.output else [])
        return lines

    def _note_written(self, paths: list[Path]) -> None:
        """So that erasing a student can find a table that was written under another name."""
        record, root = self.term.record, self.term.course.root.resolve()
        for path in (path.resolve() for path in paths if path.resolve().is_relative_to(root)):
            written = {path.relative_to(root).as_posix(): sha256(path.read_bytes()).hexdigest()}
            record.keep_memo("outputs", record.memo("outputs") | written)

    def _by_assignment(self, option: str, values: Sequence[str], example: str) -> dict[str, str]:
        pairs = [value.partition("=") for value in values]
        if not all(name.strip() and value.strip() for name, _, value in pairs):
            raise CourseError(f'{option}: name the assignment first, as in "{example}".')
        return {self.term.course.assignment_named(name.strip()): value for name, _, value in pairs}


def _doubts(grades: ClassGrades) -> list[str]:
    looks = looks_by_reason(record for record in grades.records if record.attention)
    return [f"To look at in {grades.assignment}: {look}" for look in looks]


def _weight(text: str) -> float:
    weight = parse_number(text.strip().removesuffix("%"))
    if weight is None or weight < 0:
        raise CourseError(f'--weight: "{text}" is not a number of 0 or more.')
    return weight
