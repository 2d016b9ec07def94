"""Read marks from what a marking page saved, or from a table of student, mark and comment."""

import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from autograder.core.folder import CourseError
from autograder.teaching.roster.tables import MAX_MEGABYTES, read_table, titled

FORMAT, VERSION = "before-you-fit marks", 1
TITLES = {
    "student": "student studentid id username login idnumber email emailaddress name fullname",
    "mark": "mark marks manualscore score points grade",  # the score in grades.csv is a total
    "comment": "comment comments feedback",
    "question": "question cell gradeid",
}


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
    comment: str
    page: PageContext | None = None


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
    marks = []
    for row in table.rows:
        student, question, mark, comment = (row[column] for column in columns)
        if row.titles != table.header.titles:  # as where two markers' tables were joined
            place, comment = f"{path.name}, line {row.line}", re.sub(r"\r\n?", "\n", comment)
            marks.append(OfferedMark(place, student, question, mark, comment))
    return marks


def _from_page(path: Path, assignment: str) -> list[OfferedMark]:
    try:
        if path.stat().st_size > MAX_MEGABYTES * 2**20:
            raise CourseError(f"{path} is past the limit of {MAX_MEGABYTES} MB for marks.")
        saved = json.loads(path.read_bytes())
        if saved["format"] != FORMAT:
            raise ValueError
        if saved["version"] > VERSION:
            raise CourseError(f"{path} was saved by a later release: upgrade this one.")
        if saved["assignment"] != assignment:
            raise CourseError(f"{path} holds marks for {saved['assignment']}, not {assignment}.")
        return [_saved_mark(path.name, entry) for entry in saved["marks"]]
    except OSError as error:
        raise CourseError(f"{path} cannot be read: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError, RecursionError):
        raise CourseError(
            f"{path} is not as a marking page saves it. Open the page and save again: "
            "it remembers the marks."
        ) from None


def _saved_mark(place: str, entry: dict[str, Any]) -> OfferedMark:
    lines, ticks = [float(line) for line in entry["lines"]], [t is True for t in entry["ticks"]]
    if ticks and len(ticks) != len(lines):
        raise ValueError
    page = PageContext(entry["answer"], float(entry["out_of"]), lines, ticks)
    texts = [str(entry[key] or "") for key in ("author", "question", "comment")]
    author, question, comment = (text.encode(errors="replace").decode().strip() for text in texts)
    mark = "" if entry["mark"] is None else str(entry["mark"])
    return OfferedMark(place, author, question, mark, comment, page)
