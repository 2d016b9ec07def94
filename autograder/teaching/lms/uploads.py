"""The file that takes scores to an LMS, made from the gradebook that it exported."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from autograder.core.folder import CourseError
from autograder.teaching.lms.class_lists import ClassList
from autograder.teaching.lms.grade_columns import GradeColumn, decimal_mark
from autograder.teaching.lms.score_column import Cells, fill_in
from autograder.teaching.lms.systems.plain import PLAIN
from autograder.teaching.roster.tables import TextFormat
from autograder.teaching.scores.class_grades import ClassGrades


@dataclass(frozen=True)
class Upload:
    files: list[bytes]
    lines: list[str]  # for the instructor


def make_upload(
    book: ClassList, columns: Sequence[tuple[ClassGrades, GradeColumn]], scale: bool
) -> Upload:
    cells, excused, lines = Cells(), Cells(), []
    mark, is_certain = decimal_mark(book)
    filled_in = [fill_in(book, column, grades, scale, mark) for grades, column in columns]
    if filled_in and all(filled.mismatch for filled in filled_in):
        raise CourseError(filled_in[0].mismatch)
    for filled, (_, column) in zip(filled_in, columns):
        cells, excused = cells | filled.cells, excused | filled.excused
        count = f"{filled.count} of {len(book.students)} students"
        lines += [f'"{column.name}" is filled in for {count}.', *filled.remarks]
    if not is_certain and any(mark in text for text in cells.values()):
        lines.append("The file has semicolons and no decimals, so scores have a decimal comma.")
    if book.system is PLAIN:
        lines.append("The other cells are unchanged. In an LMS, import only the new scores.")
        return Upload([book.table.edited(cells)], lines)

    lines += filter(None, [book.system.upload_advice(book.table.header)])
    asked = {column.position for _, column in columns}
    return Upload([_excerpt(book, block, asked) for block in _blocks(cells, excused)], lines)


def _blocks(cells: Cells, excused: Cells) -> list[Cells]:
    """As few tables as hold these cells with no gap, since an importer takes a gap for a grade."""
    lines, positions = {line for line, _ in cells}, {position for _, position in cells}
    cells = cells | {
        (n, p): text for (n, p), text in excused.items() if n in lines and p in positions
    }
    filled: dict[int, set[int]] = defaultdict(set)
    for line, position in cells:
        filled[line].add(position)
    whole = Cells()
    by_pattern: dict[frozenset[int], Cells] = defaultdict(dict)
    by_column: dict[int, Cells] = defaultdict(dict)
    for (line, position), text in sorted(cells.items()):
        if filled[line] == positions:
            whole[line, position] = text
        else:
            by_pattern[frozenset(filled[line])][line, position] = text
            by_column[position][line, position] = text
    rest = min(list(by_pattern.values()), list(by_column.values()), key=len)
    return [whole, *rest] if whole or not rest else rest


def _excerpt(book: ClassList, cells: Cells, asked: set[int]) -> bytes:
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
