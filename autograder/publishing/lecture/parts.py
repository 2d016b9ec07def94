"""A block as the parts that slides show. A long block becomes several parts, one for each slide."""

import re
from collections.abc import Callable, Sequence
from copy import copy
from dataclasses import dataclass
from math import ceil
from typing import Literal, TypeVar

import nh3
from bs4 import BeautifulSoup
from markupsafe import Markup

from autograder.publishing.lecture.blocks import (
    Block,
    Code,
    Frame,
    ListOrTable,
    Printout,
    as_markdown,
)

Item = TypeVar("Item")

# What one slide holds.
TABLE_ROWS = 11
PRINTED_LINES, PRINTED_WIDTH = 12, 90
LIST_WORDS, WORDS_PER_ROW_BREAK = 130, 5

TABLE_TAGS = {"table", "thead", "tbody", "tr", "th", "td"}
IMPORT = re.compile(r"(?m)^(?:from \S+ )?import (?:\([^)]*\)|.*)\n*")


@dataclass
class SlidePart:
    kind: Literal["text", "code", "printout", "frame"]
    content: str


def parts_of(block: Block) -> list[SlidePart]:
    match block:
        case Code(text):
            shown = IMPORT.sub("", text).strip() or text
            return [SlidePart("code", shown.replace("\n\n\n", "\n\n"))]
        case Frame(html):
            return [SlidePart("frame", page) for page in frame_pages(html)]
        case Printout(text):
            return [SlidePart("printout", page) for page in _printout_pages(text)]
        case ListOrTable(head, rows):
            groups = split_evenly(rows, LIST_WORDS, _row_size) or [[]]
            return [SlidePart("text", as_markdown(ListOrTable(head, group))) for group in groups]
    return [SlidePart("text", as_markdown(block))]


def frame_pages(html: str) -> list[Markup]:
    """Each under the table's own head, with no style or script."""
    page = BeautifulSoup(html, "html.parser")
    head = "".join(map(str, page.select("thead")))
    rows = [row for row in page.select("tr") if not row.find_parent("thead")]
    # A label that spans rows is repeated in each, so that the table can be cut anywhere.
    for at, row in reversed(list(enumerate(rows))):
        for cell in reversed(row.select("[rowspan]")):
            for lower in rows[at + 1 : at + int(str(cell.attrs.pop("rowspan")))]:
                lower.insert(0, copy(cell))
    tables = (
        f"<table>{head}<tbody>{''.join(map(str, group))}</tbody></table>"
        for group in split_evenly(rows, TABLE_ROWS) or [[]]
    )
    allowed = {"*": {"colspan"}}
    return [Markup(nh3.clean(table, tags=TABLE_TAGS, attributes=allowed)) for table in tables]


def _printout_pages(text: str) -> list[str]:
    items = re.split(r"\n(?! )", text)  # an indented line stays with the one before it
    if max(map(_height, items)) > PRINTED_LINES:
        items = text.split("\n")
    return ["\n".join(page).strip("\n") for page in split_evenly(items, PRINTED_LINES, _height)]


def _height(text: str) -> int:
    return sum(ceil(len(line) / PRINTED_WIDTH) or 1 for line in text.split("\n"))


def _row_size(row: str) -> int:
    return len(row.replace("|", " ").split()) + WORDS_PER_ROW_BREAK


def split_evenly(
    items: Sequence[Item], room: int, size: Callable[[Item], int] = lambda _: 1
) -> list[list[Item]]:
    """In order, into the fewest groups that fit, so that the last group is not nearly empty."""
    groups = _filled(items, room, size)
    while room > 1 and len(tighter := _filled(items, room - 1, size)) == len(groups):
        groups, room = tighter, room - 1
    return groups


def _filled(items: Sequence[Item], room: int, size: Callable[[Item], int]) -> list[list[Item]]:
    groups: list[list[Item]] = []
    for item in items:
        if not groups or sum(map(size, groups[-1])) + size(item) > room:
            groups.append([])
        groups[-1].append(item)
    return groups
