"""What the site adds to Sphinx: MathML, tables for phones, and each page's scripts."""

import re
from html import escape
from pathlib import Path
from typing import Any

from docutils import nodes
from latex2mathml.converter import convert
from sphinx.application import Sphinx
from sphinx.util.logging import getLogger
from sphinx.writers.html5 import HTML5Translator

# A row with more characters than this does not fit a phone's width in columns.
LONG_ROW = 70
# What a page holds, and the scripts that it then needs, in order. They are not ES modules, which
# a page opened from disk may not load.
SCRIPTS = {
    'class="download-notebook': ["elements", "downloads"],
    'class="answer"': ["saved", "calls", "editor", "python", "upload", "answer", "answers"],
    "data-read=": ["saved", "lessons"],
    "data-practice=": ["elements", "question", "practice"],
    'class="review-question"': ["elements", "saved", "lessons", "question", "review"],
    "data-read-of=": ["saved", "lessons", "progress"],
    "data-progress-of=": ["saved", "lessons", "progress"],
    'class="explorer"': ["vega", "explorers"],
}


def _write_maths(writer: HTML5Translator, node: nodes.Element) -> None:
    display, tag = ("block", "div") if isinstance(node, nodes.math_block) else ("inline", "span")
    # The converter knows this layout by another name.
    latex = node.astext().replace("{aligned}", "{align*}")
    mathml = convert(latex, display=display)
    if unknown := re.search(r">(\\[A-Za-z]+)<", mathml):
        getLogger(__name__).warning("unknown command %s in maths", unknown[1], location=node)
    # Chromium takes words for mere space, and sets an operator between them with none around it.
    mathml = mathml.replace("<mtext>", '<mi mathvariant="normal">').replace("</mtext>", "</mi>")
    writer.body.append(f'<{tag} class="maths">{mathml}</{tag}>')
    raise nodes.SkipNode


def _label_long_tables(app: Sphinx, page: nodes.document, name: str) -> None:
    """On a phone each row becomes a card, so each of its cells has to name its column."""
    for table in page.findall(nodes.table):
        header, *rows = table.findall(nodes.row)
        if any(len(re.sub("<.*?>", "", row.astext())) > LONG_ROW for row in rows):
            table["classes"].append("cards")
            for row in rows:
                # The first cell heads the card, unless it is a bare number.
                first = 1 if re.search("[A-Za-z]", row[0].astext()) else 0
                for title, cell in list(zip(header.children, row.children))[first:]:
                    text = re.sub(r"(?<=[^?])$", ":", title.astext())
                    label = f'<span class="column" data-title="{escape(text)}"></span>'
                    assert isinstance(cell, nodes.entry)
                    cell.insert(0, nodes.raw("", label, format="html"))


def _wrap_printed_text(app: Sphinx, page: nodes.document, name: str) -> None:
    """A result must not hide off a phone's edge. Text that is set in columns scrolls instead."""
    for block in page.findall(nodes.literal_block):
        in_columns = re.findall(r"\S  +\S.*", block.astext())
        if "output" in block["classes"] and len(in_columns) < 2:
            block["classes"].append("wraps")


def _load_scripts(app: Sphinx, name: str, template: str, context: dict[str, Any], _: Any) -> None:
    body, scripts = context.get("body", ""), []
    if 'class="answer"' in body and Path(app.outdir, "_static", "runtime").is_dir():
        app.add_css_file("runtime/codemirror.css", priority=400)  # under the course's own styles
        scripts += [
            f"runtime/codemirror{part}" for part in ("", "-python", "-brackets", "-comment")
        ]
    scripts += [script for sign, names in SCRIPTS.items() if sign in body for script in names]
    for script in dict.fromkeys(scripts):
        app.add_js_file(f"{script}.js", loading_method="defer")


def setup(app: Sphinx) -> None:
    app.add_html_math_renderer("mathml", (_write_maths, None), (_write_maths, None))
    app.connect("doctree-resolved", _label_long_tables)
    app.connect("doctree-resolved", _wrap_printed_text)
    app.connect("html-page-context", _load_scripts)
