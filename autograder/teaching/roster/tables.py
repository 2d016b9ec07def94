"""Tables as people save them, as text or .xlsx: find the header, and read the rows under it."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path

from autograder.core.folder import CourseError
from autograder.teaching.roster import workbooks
from autograder.teaching.roster.matches import squashed

MAX_MEGABYTES = 10
HEADER_WITHIN = 30  # rows from the top
Columns = dict[str, int]  # the position of each column that a reader wants


@dataclass(frozen=True)
class Row:
    line: int
    values: list[str]
    height: int = 1  # in lines of the file

    def __getitem__(self, column: int | None) -> str:
        if column is None or column >= len(self.values):
            return ""
        return self.values[column].strip()

    @cached_property
    def titles(self) -> list[str]:
        return [squashed(value) for value in self.values]

    def under(self, header: "Row", title: str) -> str:
        return self[header.titles.index(title)] if title in header.titles else ""


@dataclass(frozen=True)
class TextFormat:
    separator: str = ","
    encoding: str = "utf-8"
    byte_order_mark: bytes = b""
    line_ending: str = "\r\n"
    quotes_all: bool = False

    def line(self, values: Sequence[str]) -> str:
        text = io.StringIO()
        quoting = csv.QUOTE_ALL if self.quotes_all else csv.QUOTE_MINIMAL
        csv.writer(text, delimiter=self.separator, quoting=quoting).writerow(values)  # type: ignore[arg-type]
        return text.getvalue().removesuffix("\r\n") + self.line_ending

    def encoded(self, lines: Sequence[str]) -> bytes:
        return self.byte_order_mark + "".join(lines).encode(self.encoding, errors="replace")


@dataclass(frozen=True)
class UserTable:
    path: Path
    header: Row
    columns: Columns  # those of the wanted columns that it has
    rows: list[Row]  # all under the header that hold anything
    format: TextFormat = TextFormat()
    lines: Sequence[str] = ()  # of a text file
    sheet: str = ""  # of a workbook

    def edited(self, cells: Mapping[tuple[int, int], str]) -> bytes:
        """The whole file with new numbers in these cells, each given by its line and column."""
        if self.sheet:
            return workbooks.edited(self.path, self.sheet, cells)
        lines, changed = list(self.lines), {line for line, _ in cells}
        for row in (row for row in self.rows if row.line in changed):
            values = row.values + [""] * (len(self.header.values) - len(row.values))
            text = self.format.line([cells.get((row.line, n), v) for n, v in enumerate(values)])
            lines[row.line - 1 : row.line - 1 + row.height] = [text] + [""] * (row.height - 1)
        return self.format.encoded(lines)


def titled(spellings: Mapping[str, str]) -> Callable[[Row], Columns]:
    """Finds columns by titles such as {"mark": "mark score"}. The first that is present counts."""
    known = [(key, title) for key, titles in spellings.items() for title in titles.split()[::-1]]
    return lambda row: {key: row.titles.index(title) for key, title in known if title in row.titles}


def read_table(path: Path, find_columns: Callable[[Row], Columns]) -> UserTable:
    """The header is the row near the top in which most of the wanted columns are found."""
    try:
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise CourseError(f"{path} is past the limit of {MAX_MEGABYTES} MB for a table.")
        content = path.read_bytes()
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from None
    read = _read_workbook if content.startswith(b"PK\x03\x04") else _read_text
    return read(path, content, find_columns)


def parse_number(text: str, decimal_comma: bool = False) -> float | None:
    """Either decimal mark is read. Only "1,000" and "1.000" need to be told which is meant."""
    text = re.sub(r"\s(?=\d{3}\b)", "", text.strip())
    if re.fullmatch(r"-?[1-9]\d?\d?((,\d{3})+\.|(\.\d{3})+,)\d+", text):
        decimal_comma = text.rfind(",") > text.rfind(".")
    thousands = "." if decimal_comma else ","
    if re.fullmatch(rf"-?[1-9]\d?\d?([{thousands}]\d{{3}})+(?![{thousands}])([.,]\d+)?", text):
        text = text.replace(thousands, "")
    is_number = re.fullmatch(r"[+-]?(\d+[.,]?\d*|[.,]\d+)([eE][+-]?\d\d?)?", text)
    return float(text.replace(",", ".")) if is_number else None


def _header_among(rows: Iterator[Row], find_columns: Callable[[Row], Columns]) -> Row:
    top = islice(rows, HEADER_WITHIN)
    return max(top, key=lambda row: _fit(row, find_columns), default=Row(1, []))


def _fit(header: Row, find_columns: Callable[[Row], Columns]) -> tuple[int, int]:
    found = len(find_columns(header))
    return found, found and sum(map(bool, header.titles))


def _read_workbook(path: Path, content: bytes, find_columns: Callable[[Row], Columns]) -> UserTable:
    tables = []
    for name, lines in workbooks.sheets(path, content).items():
        rows = [Row(n, values) for n, values in enumerate(lines, start=1) if any(values)]
        header = _header_among(iter(rows), find_columns)
        below = [row for row in rows if row.line > header.line]
        tables.append(UserTable(path, header, find_columns(header), below, sheet=name))
    best = max(tables, key=lambda table: (len(table.columns), bool(table.rows)))
    rivals = [t.sheet for t in tables if t.rows and len(t.columns) == len(best.columns) > 0]
    if len(rivals) > 1:
        raise CourseError(
            f"{path} has such a table on {len(rivals)} sheets ({', '.join(rivals)}). Put all its "
            "rows on one, and hide or remove the others."
        )
    return best


def _read_text(path: Path, content: bytes, find_columns: Callable[[Row], Columns]) -> UserTable:
    from bs4 import UnicodeDammit

    content = content or b"\n"
    decoded = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text, encoding = decoded.unicode_markup or "", decoded.original_encoding or "utf-8"
    body = text.encode(encoding, errors="replace")
    if "\0" in text or not content.endswith(body):
        raise CourseError(f"{path} is not a table that can be read. Save it as CSV or as .xlsx.")
    lines = io.StringIO(text, newline="").readlines() or [""]
    headers = {mark: _header_among(_rows(lines, mark), find_columns) for mark in ",;\t|"}
    separator, header = max(headers.items(), key=lambda pair: _fit(pair[1], find_columns))
    columns = find_columns(header)
    try:
        rows = list(_rows(lines, separator, header.line + header.height - 1, strict=bool(columns)))
    except csv.Error as error:
        raise CourseError(f"{path}, {error}: a quotation mark is not closed.") from None
    for row in rows:
        if columns and "".join(row.values[len(header.values) :]).strip():
            raise CourseError(
                f"{path}, line {row.line}: there are more cells than column titles. Put quotation "
                f"marks around any value that holds {separator!r}."
            )
    top = lines[header.line - 1]
    form = TextFormat(
        separator,
        encoding,
        content[: len(content) - len(body)],
        top[len(top.rstrip("\r\n")) :] or "\n",
        top.startswith('"') and top.count('"') >= 2 * len(header.values),
    )
    return UserTable(path, header, columns, rows, form, lines)


def _rows(lines: list[str], separator: str, skip: int = 0, strict: bool = False) -> Iterator[Row]:
    csv.field_size_limit(MAX_MEGABYTES * 2**20)
    padding = re.compile(rf'(?<=[^"]") +(?=[{separator}\r\n]|$)')  # which strict would refuse
    unpadded = (padding.sub("", line) for line in lines[skip:])
    reader = csv.reader(unpadded, delimiter=separator, skipinitialspace=True, strict=strict)
    done = 0
    try:
        for values in reader:
            if "".join(values).strip():
                yield Row(skip + done + 1, values, reader.line_num - done)
            done = reader.line_num
    except csv.Error:
        raise csv.Error(f"line {skip + done + 1}") from None
