"""Tell what a student typed from what we wrote, also after we have reworded it."""

import keyword
import re
from collections.abc import Iterable, Iterator
from functools import cache, lru_cache
from hashlib import sha256
from itertools import pairwise
from pathlib import Path

from nbformat import NotebookNode

from autograder.core.notebook.cells import DEFINITION, is_as_released
from autograder.core.notebook.stamps import digest

RELEASED_TEXT = Path(__file__).with_name("released_text.txt")
LINKS_AND_SPACES = re.compile(r"\]\([^()]*\)|[\[\s]")  # each kind of copy has its own links
WORD = r"[^\W\d_]++"
FOUR_WORDS = re.compile(rf"\b{WORD}(?:[,.]? {WORD}){{3,}}")
PLAIN_COMMENT = re.compile(rf"\s*#[#\s]*+{WORD}[^=(]*$")  # and not code that is switched off


@lru_cache(maxsize=4096)
def fingerprint(line: str) -> str:
    return sha256(LINKS_AND_SPACES.sub("", line).encode()).hexdigest()[:10]


@cache
def _released_earlier() -> frozenset[str]:
    lines = RELEASED_TEXT.read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines if not line.startswith("#") for word in line.split())


class Authorship:
    """Text is ours if today's release, the notebook's stamp or an earlier release has it."""

    def __init__(self, template: list[NotebookNode], stamped: Iterable[str]) -> None:
        self._sources = {cell.source.strip() for cell in template} | {""}
        self._stamped = set(stamped)
        self._lines = {fingerprint(line) for c in template for line in c.source.splitlines()}

    def is_untouched(self, cell: NotebookNode) -> bool:
        if cell.source.strip() in self._sources or is_as_released(cell):
            return True
        return (found := digest([cell])) in self._stamped or found in _released_earlier()

    def is_our_line(self, line: str) -> bool:
        return (found := fingerprint(line)) in self._lines or found in _released_earlier()

    def text_in(self, cell: NotebookNode) -> str:
        """The sentences that the student typed in a cell of any kind."""
        if self.is_untouched(cell):
            return ""
        lines = cell.source.splitlines()
        if cell.cell_type == "code":
            typed = [line for line in _outside_functions(lines) if not self.is_our_line(line)]
            if not any(map(_is_prose, typed)):
                return ""
            return "\n".join(line.lstrip("# \t") for line in typed).strip()
        theirs = [n for n, line in enumerate(lines) if line.strip() and not self.is_our_line(line)]
        if not theirs:
            return ""
        # A line of one word, such as ```, may equal one of ours by chance.
        if any(len(line.split()) > 1 and self.is_our_line(line) for line in lines):
            return "\n".join(lines[theirs[0] : theirs[-1] + 1]).strip()
        return cell.source.strip()


def _outside_functions(lines: list[str]) -> Iterator[str]:
    """A comment inside a function explains that function, and answers no question."""
    is_inside = False
    for line in lines:
        if line[:1].strip() and not line.startswith(")"):
            is_inside = bool(DEFINITION.match(line))
        if not is_inside:
            yield line


def _is_prose(line: str) -> bool:
    """A comment, a string, or a sentence typed as if it were code."""
    if line.lstrip().startswith(("%", "!")):
        return False
    # In code, one of two neighbouring words is a keyword, as in `import numpy as np`.
    pairs = (pair for run in FOUR_WORDS.findall(line) for pair in pairwise(run.split()))
    has_sentence = any(
        not any(map(keyword.iskeyword, pair)) and "," not in pair[0] for pair in pairs
    )
    return has_sentence or bool(PLAIN_COMMENT.match(line))
