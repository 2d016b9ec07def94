"""Read marks from what a marking page saved, or from a table of student, mark and comment."""

import json
import re
from dataclasses import dataclass, field, replace
from hashlib import sha256
from pathlib import Path
from typing import Any

from autograder.core.folder import CourseError
from autograder.teaching.roster.tables import MAX_MEGABYTES, read_table, titled

FORMAT, VERSION = "before-you-fit marks", 2
TITLES = {
    "student": "student studentid id username login idnumber email emailaddress name fullname",
    "mark": "mark marks manualscore score points grade",  # the score in grades.csv is a total
    "comment": "comment comments feedback",
    "question": "question cell gradeid",
    "version": "version answerversion",
}
TABLE = "a table"  # its marker, since it does not say who filled it in
COPY_NUMBER = re.compile(r"(?:\s*\((\d+)\)|(?<=marker-\d)-(\d+)|(?<=marker-\d\d)-(\d+))$")


@dataclass
class PageContext:
    """What the marker had before them."""

    answer: str  # its digest
    out_of: float
    lines: list[float]
    ticks: list[bool]  # empty if the mark was typed


@dataclass
class OfferedMark:
    place: str  # the file, and the line of a table
    student: str  # as typed, or a page's pseudonym
    question: str
    mark: str
    comment: str | None  # None if a table has no such column
    batch: str  # the file's digest
    marker: str = TABLE
    saved: list[int] = field(default_factory=list)  # a later save of one marker compares higher
    modified: float = 0  # of a page's file. It decides only between saves that compare equal.
    page: PageContext | None = None
    version: str = ""  # of the answer, as a table gives it


def read_marks(path: Path, assignment: str) -> list[OfferedMark]:
    if path.is_dir():
        if saved := sorted(path.glob("*marks*.json")):
            return [mark for file in saved for mark in read_marks(file, assignment)]
        raise CourseError(f"{path} holds no file that a marking page saved.")
    if path.suffix.lower() in (".html", ".htm"):
        raise CourseError(
            f"{path} is a page, and holds no marks. Its marker presses Save in it, and sends you "
            "the file that this downloads."
        )
    return _from_page(path, assignment) if ".json" in path.name.lower() else _from_table(path)


def _from_table(path: Path) -> list[OfferedMark]:
    table = read_table(path, titled(TITLES))
    if not {"student", "mark"} <= table.columns.keys():
        raise CourseError(
            f"{path} needs columns titled student and mark. It may also have comment and question."
        )
    columns = [table.columns.get(title) for title in ("student", "question", "mark", "comment")]
    marks, batch = [], _digest(path.read_bytes())
    for row in table.rows:
        student, question, mark, comment = (row[column] for column in columns)
        student = re.sub(r"^(\d+)\.0$", r"\1", student)  # as a spreadsheet may write an id
        if row.titles != table.header.titles:  # as where two markers' tables were joined
            place, comment = f"{path.name}, line {row.line}", re.sub(r"\r\n?", "\n", comment)
            said = comment if "comment" in table.columns else None
            version = row[table.columns.get("version")]
            marks.append(OfferedMark(place, student, question, mark, said, batch, version=version))
    return marks


def _from_page(path: Path, assignment: str) -> list[OfferedMark]:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise CourseError(f"{path} is past the limit of {MAX_MEGABYTES} MB for marks.")
        saved = json.loads(content := path.read_bytes())
        if saved["format"] != FORMAT:
            raise ValueError
        if saved["version"] > VERSION:
            raise CourseError(f"{path} was saved by a later release: upgrade this one.")
        if saved["assignment"] != assignment:
            raise CourseError(f"{path} holds marks for {saved['assignment']}, not {assignment}.")
        marker, order = _who_and_when(path, saved)
        marks = [_saved_mark(path.name, entry, _digest(content)) for entry in saved["marks"]]
        modified = path.stat().st_mtime
        return [replace(mark, marker=marker, saved=order, modified=modified) for mark in marks]
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, OverflowError, RecursionError):
        raise CourseError(
            f"{path} is not as a marking page saves it. Open the page and save again: "
            "it remembers the marks."
        ) from None


def _digest(content: bytes) -> str:
    return sha256(content).hexdigest()[:16]


def _who_and_when(path: Path, saved: dict[str, Any]) -> tuple[str, list[int]]:
    """Version 1 has neither, but the file is named after its page, and a browser numbers copies."""
    name = path.name[: path.name.lower().index(".json")]
    copy, page = COPY_NUMBER.search(name), re.search(r"marker-\d+", name)
    number = int(copy[copy.lastindex or 0]) if copy else 0
    marker = saved.get("marker") or (page[0] if page else COPY_NUMBER.sub("", name))
    return str(marker), [int(saved.get("saved", 0)), number]


def _saved_mark(place: str, entry: dict[str, Any], batch: str) -> OfferedMark:
    lines, ticks = [float(line) for line in entry["lines"]], [t is True for t in entry["ticks"]]
    if ticks and len(ticks) != len(lines):
        raise ValueError
    page = PageContext(entry["answer"], float(entry["out_of"]), lines, ticks)
    texts = [str(entry[key] or "") for key in ("author", "question", "comment")]
    author, question, comment = (text.encode(errors="replace").decode().strip() for text in texts)
    mark = "" if entry["mark"] is None else str(entry["mark"])
    return OfferedMark(place, author, question, mark, comment, batch, page=page)
