"""Disarm a student's Markdown. nbgrader's formgrader passes HTML and links through as they are."""

import re
from collections.abc import Iterable

BREAK = "\u200b"  # has no width, and no parser reads a tag, a link or a macro across it
TAG = re.compile(r"<(?!/?(?:b|i|u|em|strong|code|sub|sup|br ?/?)>)(?=[\w/!?])")
MACRO = re.compile(
    r"\\(?=(?:href|require|style|class|cssId|unicode|mmlToken|[egx]?def|let"
    r"|(?:re)?new(?:command|environment)|DeclareMathOperator)(?![A-Za-z]))"
)


def inert_markdown(source: str, attachments: Iterable[str] = ()) -> str:
    """Formatting, maths and pasted pictures stay. Other HTML and links show as they were typed."""
    pasted = "".join(rf"(?!\(attachment:{re.escape(name)}\))" for name in attachments)
    source = re.sub(rf"\]{pasted}(?=[(:])", f"]{BREAK}", TAG.sub(f"<{BREAK}", source))
    return MACRO.sub(rf"\\{BREAK}", source)
