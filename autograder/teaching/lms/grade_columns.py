"""Which column of a gradebook takes an assignment's scores, and how it counts them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from autograder.core.folder import CourseError
from autograder.teaching.lms.class_lists import ClassList
from autograder.teaching.roster.matches import squashed
from autograder.teaching.roster.tables import parse_number

DECIMAL = re.compile(r"\d+(?:[.,]\d{3})*([.,])(?:\d\d?|\d{4,})")
# What a gradebook puts around an assignment's name: its kind, its weight, how it is displayed.
DECORATION = re.compile(
    r"(?i)^\s*assignment\s*:|[(\[]\s*(real|percentage|letter|feedback|[\d\s.,%]*(points|pts)?)[)\]]"
)
EXCUSED = ("ex", "excused", "exempt", "exempted")
TOTALS = ("total", "weightedtotal", "overallgrade", "coursetotal")


@dataclass(frozen=True)
class GradeColumn:
    position: int
    title: str  # as the file has it
    name: str  # without the system's tag
    is_assignment: bool


def choose_column(
    book: ClassList, assignment: str, wanted: str | None, other_names: Iterable[str] = ()
) -> GradeColumn:
    """The column that was asked for, or else the one that is certainly this assignment's."""
    assignments = [column for column in _columns(book) if column.is_assignment]
    if column := named_column(book, assignment, wanted, other_names):
        return column
    if len(assignments) == 1 and book.system.is_per_assignment:
        return _taking_points(book, assignments[0])
    raise _asking(book, assignment, [])


def named_column(
    book: ClassList, assignment: str, wanted: str | None, other_names: Iterable[str] = ()
) -> GradeColumn | None:
    """The column that was asked for, or else the one that is named after the assignment."""
    columns = _columns(book)
    if wanted is not None:
        fits = [c for c in columns if squashed(c.title) == squashed(wanted)] or [
            c for c in columns if squashed(c.name) == squashed(wanted)
        ]
    else:
        names = {squashed(n) for n in (assignment, assignment.lstrip("0123456789"), *other_names)}
        fits = [c for c in columns if squashed(c.name) in names] or [
            c for c in columns if squashed(DECORATION.sub("", c.name)) in names - {""}
        ]
    fits = [c for c in fits if not re.search(book.system.not_points, c.title, re.I)] or fits
    if len(fits) > 1 or (not fits and wanted is not None):
        raise _asking(book, assignment if wanted is None else wanted, fits)
    return _taking_points(book, fits[0]) if fits else None


def is_excused(cell: str) -> bool:
    return squashed(cell) in EXCUSED


def maximum_of(book: ClassList, column: GradeColumn, mark: str) -> float | None:
    """None if the file does not say."""
    stated, comma = book.system.maxima(book.table, column.position), mark == ","
    return next(filter(None, (parse_number(text, comma) for text in stated)), None)


def decimal_mark(book: ClassList) -> tuple[str, bool]:
    """The file's own, and whether it shows one. Semicolons go with a decimal comma."""
    table, system = book.table, book.system
    graded = [column.position for column in _columns(book)]
    cells = [text for position in graded for text in system.maxima(table, position)]
    if not system.always_reads_point:  # otherwise only what the LMS itself wrote is a guide
        cells += [row[position] for row in table.rows for position in graded]
    marks = [found[1] for cell in cells if (found := DECIMAL.fullmatch(cell))]
    if marks or system.always_reads_point or table.format.separator != ";":
        return "," if marks.count(",") > marks.count(".") else ".", True
    return ",", False


def _columns(book: ClassList) -> list[GradeColumn]:
    """All that have a title and do not say who the student is."""
    columns, header = [], book.table.header
    for position, key in enumerate(header.titles):
        if key and position not in book.columns.values() and key not in book.system.upload_titles:
            tagged = re.fullmatch(book.system.grade_title, header[position], re.I | re.S)
            name = tagged[1] if tagged else header[position]
            is_assignment = bool(tagged) and squashed(name) not in TOTALS
            columns.append(GradeColumn(position, header[position], name, is_assignment))
    return columns


def _taking_points(book: ClassList, column: GradeColumn) -> GradeColumn:
    if re.search(book.system.not_points, column.title, re.I):
        raise CourseError(
            f'The column "{column.title}" does not take points, so a score could be misread. '
            "Set it to points (a score) in the LMS and export again, or name another with --column."
        )
    return column


def _asking(book: ClassList, asked: str, fits: list[GradeColumn]) -> CourseError:
    columns, path = _columns(book), book.table.path
    offered = fits or [column for column in columns if column.is_assignment] or columns
    if not offered:
        return CourseError(
            f"{path} has no column for grades. Create the assignment in the LMS, and export again."
        )
    count = f"{len(fits)} columns" if fits else "no column"
    return CourseError(
        f'{path} has {count} called "{asked}". Say with --column which of these takes the scores:'
        + "".join(f"\n  {column.title}" for column in offered)
    )
