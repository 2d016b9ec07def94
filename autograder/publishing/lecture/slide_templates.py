"""The templates of the slides. Whatever is not rendered is escaped."""

from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup
from pygments import highlight
from pygments.formatters import HtmlFormatter
from pygments.lexers import PythonLexer

from autograder.core.safe_html import render, render_line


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
TEMPLATES.filters.update(markdown=render, inline=render_line, python=_python)


def fill(template: str, **values: Any) -> bytes:
    return TEMPLATES.get_template(template).render(values).encode()
