"""A table that a cell shows, cut to the size of a slide."""

from copy import copy

import nh3
from bs4 import BeautifulSoup
from markupsafe import Markup

from autograder.publishing.lecture.excerpts import dealt

ROWS = 11
TAGS = {"table", "thead", "tbody", "tr", "th", "td"}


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
        for group in dealt(rows, lambda _: 1, ROWS) or [[]]
    )
    return [Markup(nh3.clean(table, tags=TAGS, attributes={"*": {"colspan"}})) for table in tables]
