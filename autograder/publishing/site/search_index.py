"""A Sphinx extension that indexes each paragraph, so that search can quote it and lead to it.

Sphinx's own search knows only which page holds a word, and cannot quote a page opened from disk.
"""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from bs4 import BeautifulSoup, Tag
from sphinx.application import Sphinx

HEADINGS = ("h1", "h2", "h3", "h4")
PASSAGES = {*HEADINGS, "p", "tr", "pre"}
# By tag or class. A folded answer would be given away, and a wrong option quoted as if true.
LEFT_OUT = {
    "details", "thead", "answer", "page-note", "lesson-end", "cell_output", "toctree-wrapper",
}  # fmt: skip


def _passages_in(parent: Tag) -> Iterator[Tag]:
    for tag in parent.children:
        if isinstance(tag, Tag) and LEFT_OUT.isdisjoint([tag.name, *(tag.get("class") or [])]):
            yield from [tag] if tag.name in PASSAGES else _passages_in(tag)


def _text(tag: Tag) -> str:
    if tag.name == "tr":
        return " · ".join(filter(None, map(_text, tag.find_all("td"))))
    text = tag.get_text().removesuffix("#")  # the link beside a heading
    return text if tag.name == "pre" else " ".join(text.split())


def index_page(html: str) -> tuple[str, list[dict[str, str]]]:
    """The page with an anchor on each passage, and the passages."""
    page = BeautifulSoup(html, "html.parser")
    passages, heading = [], ""
    for number, tag in enumerate(_passages_in(page)):
        if not (text := _text(tag)):
            continue
        kind = "heading" if tag.name in HEADINGS else "code" if tag.name == "pre" else "prose"
        heading = text if kind == "heading" else heading
        anchor = tag["id"] = str(tag.get("id") or f"passage-{number}")
        passages.append({"anchor": anchor, "heading": heading, "kind": kind, "text": text})
    return str(page), passages


def setup(app: Sphinx) -> None:
    pages = []

    def add(app: Sphinx, name: str, template: str, context: dict[str, Any], tree: Any) -> None:
        if "body" in context:
            context["body"], passages = index_page(context["body"])
            pages.append({"path": f"{name}.html", "passages": passages})

    def write(app: Sphinx, error: Exception | None) -> None:
        script = f"const searchablePages = {json.dumps(pages)};\n"
        Path(app.outdir, "searchindex.js").write_text(script, encoding="utf-8")

    app.connect("html-page-context", add)
    app.connect("build-finished", write)
