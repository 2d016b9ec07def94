"""Find a solution or a model answer in a file, whatever it is called and however it is wrapped."""

import gzip
import html
import io
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from autograder.core.folder import Course, is_litter
from autograder.core.notebook.cells import (
    DEFINITION,
    grade_id,
    is_answer,
    is_as_released,
    is_blank,
    marks,
)
from autograder.core.notebook.stamps import MALFORMED, read_built

MASTER_MARKER = re.compile(r"(?m)^ *[#=]+ BEGIN (SOLUTION|HIDDEN TESTS|MARK SCHEME)")
WORD = re.compile(r"[A-Za-z_]+|[*@<>=]")  # not numbers, so that data is quick to search
DELIMITER = re.compile(r"(?m)^ *[#=]+ (?:BEGIN|END) (?:SOLUTION|MARK SCHEME).*$")
COMMENT_OR_IMPORT = re.compile(r"(?m)#.*|^ *(from [\w.]+ )?import .*")
LINE_BREAK = re.compile(r"\\[nrt]|</w:p>|<w:br/>|<br ?/?>")  # in JSON, Word and HTML
MARKUP = re.compile(r"</?(span|a|em|strong|code|p|div|li|w:\w+)\b[^<>]*>")
PHRASE_WORDS = 4
SHARE = 0.7  # of an answer's phrases, so that a copy with small changes is found too
FEWEST_PHRASES = 8  # a shorter answer is a common idiom, unless its function's name is there too
MOST_NESTING = 3
PRIVATE = {
    "autograder/exercises": "an exercise file",
    "autograder/questions": "a file of exam questions",
    "exams": "an exam",
    ".course-seed": "the seed of the hidden tests",
}
SHORTEST_PRIVATE_FILE = 30  # bytes; an empty __init__.py is like any other

Phrases = set[tuple[str, ...]]


@dataclass(frozen=True)
class Secret:
    what: str
    phrases: Phrases
    name: str = ""  # of the function

    def is_in(self, text: str, phrases: Phrases) -> bool:
        shared = len(self.phrases & phrases)
        if len(self.phrases) >= FEWEST_PHRASES:
            return shared >= SHARE * len(self.phrases)
        return bool(self.name and shared == len(self.phrases) > 0 and f"def {self.name}(" in text)


class SolutionSearch:
    def __init__(self, course: Course) -> None:
        self.secrets = list(_answers(course))
        self.private_files = {
            path.read_bytes(): what
            for place, what in PRIVATE.items()
            for path in [course.root / place, *(course.root / place).rglob("*")]
            if path.is_file() and not any(map(is_litter, path.relative_to(course.root).parts))
            if path.stat().st_size >= SHORTEST_PRIVATE_FILE
        }

    def found_in(self, content: bytes, depth: int = 0) -> str:
        """What the file gives away, or nothing."""
        if what := self.private_files.get(content):
            return what
        for inner in _unpacked(content) if depth < MOST_NESTING else ():
            if what := self.found_in(inner, depth + 1):
                return what
        text = content.replace(b"\0", b"").decode("utf-8-sig", "replace")  # UTF-16 too
        plain = html.unescape(MARKUP.sub("", LINE_BREAK.sub("\n", text)))
        phrases = _phrases(plain) | _phrases(COMMENT_OR_IMPORT.sub("", plain))
        for secret in self.secrets:
            if secret.is_in(plain, phrases):
                return secret.what
        if _is_answered_notebook(text) or DELIMITER.search(text):
            return "answers or hidden tests"
        return ""

    def defined_in(self, module: bytes) -> str:
        """A helper that has an exercise's name is a solution, in whatever words it is written."""
        names = DEFINITION.findall(module.decode(errors="replace"))
        return next((secret.what for secret in self.secrets if secret.name in names), "")


def _phrases(text: str) -> Phrases:
    words = WORD.findall(text)
    return set(zip(*(words[start:] for start in range(PHRASE_WORDS))))


def _answers(course: Course) -> Iterator[Secret]:
    """What each answer cell of a master holds, and the released notebook does not."""
    for path in sorted(course.root.glob("source/*/*.ipynb")):
        blank = read_built(Path(course.root, "release", path.parent.name, path.name))
        shown = _phrases(COMMENT_OR_IMPORT.sub("", "\n".join(cell.source for cell in blank.cells)))
        for cell in filter(is_answer, read_built(path).cells):
            answer = "\n".join(DELIMITER.split(cell.source)[1::2]) or cell.source
            if cell.cell_type == "code":
                name = min(DEFINITION.findall(cell.source), default="")
                phrases = _phrases(COMMENT_OR_IMPORT.sub("", answer)) - shown
                yield Secret(f"the solution of {grade_id(cell)}", phrases, name)
            else:
                for part in answer.split("**Rubric**"):
                    yield Secret(f"the model answer to {grade_id(cell)}", _phrases(part) - shown)


def _is_answered_notebook(text: str) -> bool:
    if not text.startswith("{") or '"cells"' not in text:
        return False
    try:
        cells = nbformat.reads(text, as_version=4).cells
    except MALFORMED:
        return False
    answers = [cell for cell in cells if is_answer(cell) and "checksum" in marks(cell)]
    is_typed_in = not all(is_as_released(cell) or is_blank(cell.source) for cell in answers)
    return is_typed_in or shows_solutions(cells)


def shows_solutions(cells: list[NotebookNode]) -> bool:
    return any(MASTER_MARKER.search(cell.source) for cell in cells)


def _unpacked(content: bytes) -> Iterator[bytes]:
    """The files in a zip, such as a Word document, or in a gzip file."""
    with suppress(OSError, EOFError, RuntimeError, zlib.error, zipfile.BadZipFile):
        if content.startswith(b"\x1f\x8b"):
            yield gzip.decompress(content)
        elif content.startswith(b"PK"):
            with zipfile.ZipFile(io.BytesIO(content)) as archive:
                yield from map(archive.read, archive.namelist())
