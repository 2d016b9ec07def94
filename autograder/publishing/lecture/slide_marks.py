"""The HTML comments with which a lesson's author puts something on a slide."""

import re
from dataclasses import dataclass
from textwrap import shorten

from autograder.core.folder import CourseError

MARK_START = re.compile(r"<!-+\s*slides?\b", re.IGNORECASE)
MARK = re.compile(r"<!--\s*slide\s*(?::(?P<text>.*?))?-->(?P<rest>.*)", re.IGNORECASE | re.DOTALL)
OTHER_COMMENT = re.compile(rf"(?ims)^(?!{MARK_START.pattern})<!--.*?-->")
CODE_OR_ESCAPE = re.compile(r"`[^`]*`|\\.")
QUOTED_LENGTH = 70


@dataclass
class SlideMark:
    source: str
    text: str  # empty in `<!-- slide -->`


class SlideMarkError(CourseError):
    def __init__(self, source: str, problem: str) -> None:
        quoted = shorten(source, QUOTED_LENGTH, placeholder=" ...")
        super().__init__(f"The mark `{quoted}` {problem}")


def read_mark(source: str) -> SlideMark:
    """`source` is a Markdown block that begins like a mark."""
    if "-->" not in source or "<!--" in source.partition("-->")[0][1:]:
        raise SlideMarkError(
            source,
            "is not closed. End it with `-->`. Its text cannot have a heading, fenced code or "
            "two blank lines in a row, because these start a new cell.",
        )
    if not (match := MARK.fullmatch(source)):
        raise SlideMarkError(
            source, "is not understood. Write `<!-- slide -->` or `<!-- slide: Your text -->`."
        )
    if match["rest"].strip():
        raise SlideMarkError(source, "has text after `-->`. Move that text to the next line.")
    text = (match["text"] or "").strip()
    if match["text"] is not None and not text:
        raise SlideMarkError(
            source, "has no text after its colon. Add the text, or remove the colon."
        )
    # Jupyter finds maths before it finds comments, so it could read the `-->` as maths.
    if CODE_OR_ESCAPE.sub("", text).count("$") % 2:
        raise SlideMarkError(source, r"has a `$` with no partner. Write a dollar sign as `\$`.")
    return SlideMark(source, text)


def refuse_marks_in(text: str, place: str) -> None:
    if found := MARK_START.search(text):
        raise SlideMarkError(
            "".join(text[found.start() :].partition("-->")[:2]),
            f"is inside {place}. Move it before that text, to lines of its own with no indent.",
        )
