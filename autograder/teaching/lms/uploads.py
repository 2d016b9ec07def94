"""The file that takes scores to an LMS, made from the gradebook that it exported."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from autograder.core.folder import CourseError
from autograder.teaching.gradebook.class_grades import ClassGrades
from autograder.teaching.lms.class_lists import ClassList
from autograder.teaching.lms.grade_columns import GradeColumn, decimal_mark
from autograder.teaching.lms.score_column import fill_in
from autograder.teaching.lms.systems.plain import PLAIN
from autograder.teaching.roster.tables import TextFormat


@dataclass(frozen=True)
class Upload:
    content: bytes
    lines: list[str]  # for the instructor


def make_upload(
    book: ClassList, columns: Sequence[tuple[ClassGrades, GradeColumn]], scale: bool
) -> Upload:
    cells, lines = dict[tuple[int, int], str](), []
    for position, (grades, column) in enumerate(columns):
        if rivals := [other.assignment for other, taken in columns[:position] if taken == column]:
            raise CourseError(
                f'{rivals[0]} and {grades.assignment} would both go into "{column.title}". Give '
                "each its own with --column NN=TITLE."
            )
        filled = fill_in(book, column, grades, scale)
        cells |= filled.cells
        count = f"{filled.count} of {len(book.students)} students"
        lines += [f'"{column.name}" is filled in for {count}.', *filled.remarks]
    mark, is_certain = decimal_mark(book)
    if not is_certain and any(mark in text for text in cells.values()):
        lines.append("The file has semicolons and no decimals, so scores have a decimal comma.")
    if book.system is PLAIN:
        lines.append("The other cells are as they were: do not let an LMS import old grades.")
        return Upload(book.table.edited(cells), lines)

    rows, positions = {line for line, _ in cells}, {position for _, position in cells}
    if unfilled := len(rows) * len(positions) - len(cells):
        lines.append(
            f"Warning: where a student has some scores and lacks others, the upload repeats the "
            f"gradebook's cell ({unfilled} in all). That undoes a grade entered there since "
            f"{book.table.path.name} was exported, so use a fresh export."
        )
    lines += filter(None, [book.system.upload_advice(book.table.header)])
    return Upload(_excerpt(book, cells, {column.position for _, column in columns}), lines)


def _excerpt(book: ClassList, cells: Mapping[tuple[int, int], str], asked: set[int]) -> bytes:
    """Only the rows and columns that get a score.

    An importer takes every cell that differs, blanks too, so any other could undo a newer grade.
    """
    header, needed = book.table.header, book.system.upload_titles
    kept = {position for _, position in cells} or asked
    if needed:
        kept |= {position for position, title in enumerate(header.titles) if title in needed}
    else:
        kept |= set(book.columns.values())
    scored, form = {line for line, _ in cells}, _importers_format(book)
    rows = [header, *(row for row in book.table.rows if row.line in scored)]
    return form.encoded(
        [form.line([cells.get((row.line, at), row[at]) for at in sorted(kept)]) for row in rows]
    )


def _importers_format(book: ClassList) -> TextFormat:
    """A spreadsheet may have saved the gradebook in a form that the LMS does not read."""
    form, separators = book.table.format, book.system.separators
    if not separators:
        return form
    return replace(
        form,
        separator=form.separator if form.separator in separators else separators[0],
        encoding="utf-8",
        byte_order_mark=form.byte_order_mark if form.encoding == "utf-8" else b"",
        quotes_all=False,
    )
