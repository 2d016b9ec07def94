"""Turn links to weeks that a handout does not hold into plain text."""

import re
from collections.abc import Collection
from pathlib import Path

import nbformat

from autograder.core.notebook.links import LOCAL_LINK, replace_links
from autograder.core.notebook.stamps import STAMP, digest, stamp_for

WEEKS_NOTEBOOK = re.compile(
    r"(?P<assignment>(?:work|release)/[^/]+/)?(?P<name>[^/]+)\.ipynb(?:#.*)?$"
)


def without_later_weeks(
    place: Path, content: bytes, lessons: Collection[str], assignments: Collection[str]
) -> bytes:
    """For a lesson or a page of the docs. The links return when their week is released."""

    def kept(link: re.Match[str]) -> str:
        target = WEEKS_NOTEBOOK.search(link["target"] or "")
        if target is None:
            return link[0]
        if target["assignment"]:
            return link[0] if target["assignment"].split("/")[1] in assignments else link["text"]
        return link[0] if target["name"] in lessons else link["text"]

    if place.suffix != ".ipynb":
        return LOCAL_LINK.sub(kept, content.decode()).encode()
    notebook = nbformat.reads(content.decode(), as_version=4)
    before = digest(notebook.cells)
    replace_links(notebook.cells, kept)
    if digest(notebook.cells) == before:
        return content
    if stamp := notebook.metadata.get(STAMP):  # or it would count as edited by hand
        fresh = stamp_for([notebook], [])
        stamp.update({key: fresh[key] for key in ("built", "cells") if key in stamp})
    return f"{nbformat.writes(notebook)}\n".encode()
