"""An .xlsx workbook's cells as the text that they stand for, and a copy with some changed."""

import io
import warnings
import zipfile
from collections.abc import Mapping
from datetime import datetime
from pathlib import Path
from typing import Any

from autograder.core.folder import CourseError

MAX_UNPACKED_MEGABYTES = 50
MAX_CELLS = 1_000_000


def sheets(path: Path, content: bytes) -> dict[str, list[list[str]]]:
    """The rows of each sheet that is not hidden. A formula gives the value that was saved."""
    book = _load(path, content, values=True)
    shown = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
    if sum(sheet.max_row * sheet.max_column for sheet in shown) > MAX_CELLS:
        raise CourseError(f"{path} is past the limit of {MAX_CELLS:,} cells. Save it as CSV.")
    return {sheet.title: _rows(sheet) for sheet in shown} or {"": []}


def edited(path: Path, sheet: str, cells: Mapping[tuple[int, int], str]) -> bytes:
    book, content = _load(path, path.read_bytes(), values=False), io.BytesIO()
    for (line, column), text in cells.items():
        value = text if text.isalpha() else float(text.replace(",", "."))
        book[sheet].cell(line, column + 1, value)
    book.save(content)
    return content.getvalue()


def _load(path: Path, content: bytes, values: bool) -> Any:
    import openpyxl

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            size = sum(member.file_size for member in archive.infolist())
        if size <= MAX_UNPACKED_MEGABYTES * 2**20:
            with warnings.catch_warnings(action="ignore"):  # about styles that it does not know
                return openpyxl.load_workbook(io.BytesIO(content), data_only=values)
    except Exception:  # openpyxl passes on whatever its zip and XML readers raise
        raise CourseError(f"{path} is damaged, or is not .xlsx. Save it as CSV.") from None
    raise CourseError(f"{path} is past the limit of {MAX_UNPACKED_MEGABYTES} MB unpacked.")


def _rows(sheet: Any) -> list[list[str]]:
    rows = [[_text(cell) for cell in row] for row in sheet.iter_rows()]
    for merged in sheet.merged_cells.ranges:  # such as one group's name beside its two members
        column = merged.min_col - 1
        for row in rows[merged.min_row : merged.max_row]:
            row[column] = rows[merged.min_row - 1][column]
    return rows


def _text(cell: Any) -> str:
    value = cell.value
    if value is None:
        return ""
    shown_as = cell.number_format
    if isinstance(value, datetime):
        is_date = "h" not in shown_as.lower() and not (value.hour or value.minute)
        return str(value.date() if is_date else value)
    if isinstance(value, bool) or not isinstance(value, int | float):
        return str(value)
    if "%" in shown_as:
        return f"{value * 100:.15g}%"
    return f"{value:.15g}".zfill(len(shown_as) if set(shown_as) == {"0"} else 0)
