"""The templates, and the filters that they share. Whatever is not rendered is escaped."""

import re
from collections.abc import Collection
from html import escape
from itertools import groupby

from markupsafe import Markup

from autograder.core.templates import Templates

CODE = re.compile(r"`([^`]+)`")


def _points(value: float | None) -> str:
    return "–" if value is None else f"{round(value, 2):g}"


def _reflowed(message: str) -> Markup:
    """A check's message is wrapped for a terminal. Only its indented lines are laid out."""
    blocks = []
    for paragraph in escape(message).replace("\n- ", "\n\n- ").split("\n\n"):
        for is_laid_out, lines in groupby(paragraph.splitlines(), lambda x: x.startswith("    ")):
            if is_laid_out:
                blocks += ["<pre>", "\n".join(line[4:] for line in lines), "</pre>"]
            else:
                blocks += ["<p>", CODE.sub(r"<code>\1</code>", " ".join(lines)), "</p>"]
    return Markup("".join(blocks))


def _with_code(sentence: str) -> Markup:
    return Markup(CODE.sub(r"<code>\1</code>", escape(sentence)))


def numbered(code: str, at_fault: Collection[int | None] = ()) -> Markup:
    lines = [
        f'<li class="fault">{line}</li>' if number in at_fault else f"<li>{line}</li>"
        for number, line in enumerate(escape(code.rstrip()).split("\n"), start=1)
    ]
    return Markup(f'<ol class="code">{"".join(lines)}</ol>')


fill = Templates(
    __file__, points=_points, reflowed=_reflowed, code=numbered, with_code=_with_code
).fill
