"""Keep users' text as text, in a terminal and in a spreadsheet."""

import unicodedata


def printable(text: str) -> str:
    return "".join(c if c.isprintable() or unicodedata.category(c) == "Zs" else "?" for c in text)


def as_text(value: str) -> str:
    """A spreadsheet would run a cell that begins with one of these as a formula."""
    return f"'{value}" if value.lstrip(" ").startswith(tuple("=+-@\t\r\n")) else value
