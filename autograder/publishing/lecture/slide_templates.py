"""The templates of the slides and the quizzes. Whatever is not rendered is escaped."""

import re
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.core.safe_html import render


def _inline(text: str) -> Markup:
    """One line of Markdown, even one that begins like a list: "01. Scaling basics"."""
    html = render(re.sub(r"^(\d+)([.)]) ", r"\1\\\2 ", re.sub(r"^([-+>#])", r"\\\1", text)))
    return Markup(str(html).strip().removeprefix("<p>").removesuffix("</p>"))


def _python(code: str) -> Markup:
    return Markup(highlight(code, PythonLexer(), HtmlFormatter(nowrap=True)).rstrip())


TEMPLATES = Environment(
    loader=PackageLoader("autograder.publishing.lecture"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    keep_trailing_newline=True,
)
TEMPLATES.filters.update(markdown=render, inline=_inline, python=_python)


def fill(template: str, **values: Any) -> bytes:
    return TEMPLATES.get_template(template).render(values).encode()
