"""A built lesson, read as a sequence of headings, paragraphs, questions, code and marks."""

import re
from base64 import b64encode
from collections.abc import Iterator
from dataclasses import dataclass, field
from html import unescape
from mimetypes import guess_type
from pathlib import Path
from typing import Any, TypeAlias
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.tree import SyntaxTreeNode
from mdit_py_plugins.amsmath import amsmath_plugin
from mdit_py_plugins.dollarmath import dollarmath_plugin
from nbformat import NotebookNode

from autograder.publishing.lecture.slide_marks import (
    MARK_START,
    OTHER_COMMENT,
    SlideMark,
    read_mark,
    refuse_marks_in,
)
from helpers.exploring import VEGA

PARSER = (
    MarkdownIt("commonmark")
    .enable("table")
    .use(dollarmath_plugin, allow_digits=False)
    .use(amsmath_plugin)
)
DETAILS = re.compile(r"(?ms)^ *<details[^>]*>\s*<summary>(.*?)</summary>(.*?)</details>")
LETTER = re.compile(r"[A-Z][.)]\s+")
LABEL = re.compile(r"\*\*(Predict|Question \d+)(?:[.:]\*\*|\*\*[.:]?)\s*")
YES = re.compile(r"\W*Yes\W*\*\*", re.IGNORECASE)
# Terminal colours, and the last line of a pandas Series.
CLUTTER = re.compile(r"\x1b\[[\d;]*m|\n(?:Name: .*, )?dtype: \w+$")
PICTURE_TYPES = ("image/png", "image/jpeg", "image/gif", "image/svg+xml")


@dataclass
class Heading:
    text: str
    level: int


@dataclass
class Paragraph:
    text: str


@dataclass
class Formula:
    text: str


@dataclass
class ListOrTable:
    """In Markdown: the head, if any, and the rows that can be dealt to slides."""

    head: str
    rows: list[str]


@dataclass
class Choice:
    text: str
    reason: str

    @property
    def is_right(self) -> bool:
        return bool(YES.match(self.reason))

    @property
    def explanation(self) -> str:
        """The reason without its "Yes.", which would seem to answer a yes-or-no question."""
        return YES.sub("", self.reason, count=1).lstrip(".:! \n") if self.is_right else self.reason


@dataclass
class Question:
    label: str
    text: str
    choices: list[Choice] = field(default_factory=list)


@dataclass
class Code:
    text: str
    results: list["Block"] = field(default_factory=list)


@dataclass
class Printout:
    text: str


@dataclass
class Frame:
    """A table that a cell shows."""

    html: str


@dataclass
class Picture:
    address: str
    description: str
    explorer: dict[str, Any] | None = None


Block: TypeAlias = (
    Heading
    | Paragraph
    | Formula
    | ListOrTable
    | Question
    | Code
    | Printout
    | Frame
    | Picture
    | SlideMark
)


def read_blocks(notebook: NotebookNode, folder: Path) -> list[Block]:
    """`folder` is the notebook's, where the pictures that its text names are found."""
    blocks: list[Block] = []
    for cell in notebook.cells:
        if cell.cell_type == "code":
            blocks.append(Code(cell.source, _results(cell)))
        elif cell.cell_type == "markdown":
            text, *folded = DETAILS.split(OTHER_COMMENT.sub("", cell.source.replace("\r\n", "\n")))
            blocks += _text_blocks(text, cell, folder)
            for summary, body, after in zip(folded[::3], folded[1::3], folded[2::3]):
                summary = summary.strip()
                if LETTER.match(summary):
                    _add_choice(blocks, Choice(LETTER.sub("", summary, count=1), body.strip()))
                else:
                    label = f"**{summary}**" if summary.endswith((".", "?")) else f"**{summary}.**"
                    blocks += _text_blocks(f"{label}\n{body.strip()}", cell, folder)
                blocks += _text_blocks(after, cell, folder)
    return blocks


def _add_choice(blocks: list[Block], choice: Choice) -> None:
    refuse_marks_in(f"{choice.text} {choice.reason}", "a question")
    if blocks and isinstance(blocks[-1], SlideMark):
        refuse_marks_in(blocks[-1].source, "a question")
    if not blocks or not isinstance(blocks[-1], Question):
        blocks.append(_question_at_end(blocks))
    assert isinstance(blocks[-1], Question)
    blocks[-1].choices.append(choice)


def _question_at_end(blocks: list[Block]) -> Question:
    """Takes all from the question's label on, or else the last paragraph, out of `blocks`."""
    for start in reversed(range(len(blocks))):
        block = blocks[start]
        if isinstance(block, Paragraph) and (label := LABEL.match(block.text)):
            for mark in (each for each in blocks[start:] if isinstance(each, SlideMark)):
                refuse_marks_in(mark.source, "a question")
            text = "\n\n".join(map(as_markdown, blocks[start:]))
            del blocks[start:]
            return Question(label[1], text[label.end() :])
        if not as_markdown(block) and not isinstance(block, SlideMark):
            break
    is_asked = blocks and isinstance(blocks[-1], Paragraph)
    return Question("Question", as_markdown(blocks.pop()) if is_asked else "")


def as_markdown(block: Block) -> str:
    """Empty for a heading, a question, a mark, a result and the code that gave it."""
    match block:
        case Paragraph(text) | Formula(text):
            return text
        case ListOrTable(head, rows):
            return "\n".join([head, *rows]).strip()
        case Code(text, results=[]):
            return f"~~~~\n{text}\n~~~~"
    return ""


def _text_blocks(text: str, cell: NotebookNode, folder: Path) -> Iterator[Block]:
    lines = text.split("\n")

    def source(node: SyntaxTreeNode) -> str:
        return "\n".join(lines[slice(*node.map or (0, 0))]).strip()

    for node in SyntaxTreeNode(PARSER.parse(text)).children:
        if node.type == "html_block" and MARK_START.match(source(node)):
            yield read_mark(source(node))
            continue
        for inner in node.walk():
            if inner.type in ("html_block", "html_inline", "text", "code_block"):
                refuse_marks_in(inner.content, "other text, or is indented")
        match node.type:
            case "heading":
                yield Heading(node.children[0].content, int(node.tag[1]))
            case "bullet_list" | "ordered_list":
                yield ListOrTable("", [source(item) for item in node.children])
            case "table":
                rows = source(node).split("\n")
                yield ListOrTable("\n".join(rows[:2]), rows[2:])
            case "math_block" | "math_block_label" | "amsmath":
                yield Formula(source(node))
            case "fence" | "code_block":
                yield Code(node.content.rstrip())
            case "paragraph" | "blockquote" | "html_block":
                pictures = [p for part in node.walk() if (p := _named_picture(part, cell, folder))]
                words = source(node)
                if pictures:
                    words = re.sub(r"!\[.*?\]\(.*?\)|</?(?:img|div|p|center)\b.*?>", "", words)
                if words.strip():
                    yield Paragraph(words.strip())
                yield from pictures


def _named_picture(node: SyntaxTreeNode, cell: NotebookNode, folder: Path) -> Picture | None:
    """One that is pasted into the cell, or lies on disk. None for one that is on the web."""
    if node.type == "image":
        address, description = unquote(str(node.attrs["src"])), node.content
    elif node.type in ("html_block", "html_inline") and "<img" in node.content:
        found = dict(re.findall(r"""\b(src|alt)=["'](.*?)["']""", node.content))
        address, description = unquote(found.get("src", "")), unescape(found.get("alt", ""))
    else:
        return None
    if pasted := cell.get("attachments", {}).get(address.removeprefix("attachment:")):
        return _picture(pasted, description)
    if address.startswith("data:image/"):
        return Picture(address, description)
    kind = guess_type(address)[0]
    if kind in PICTURE_TYPES and "://" not in address and (folder / address).is_file():
        content = b64encode((folder / address).read_bytes()).decode()
        return Picture(f"data:{kind};base64,{content}", description)
    return None


def _picture(data: dict[str, Any], description: str) -> Picture | None:
    for kind in PICTURE_TYPES:
        if content := data.get(kind):
            if "<svg" in content:
                content = b64encode(content.encode()).decode()
            return Picture(f"data:{kind};base64,{content.strip()}", description, data.get(VEGA))
    return None


def _results(cell: NotebookNode) -> list[Block]:
    results: list[Block] = []
    for result in filter(None, map(_result, cell.outputs)):
        if isinstance(result, Printout) and results and isinstance(results[-1], Printout):
            results[-1].text += f"\n{result.text}"
        else:
            results.append(result)
    return results


def _result(output: NotebookNode) -> Block | None:
    data = output.get("data", {})
    alt = output.get("metadata", {}).get("image/png", {}).get("alt", "")
    if picture := _picture(data, alt or data.get(VEGA, {}).get("description", "")):
        return picture
    html = data.get("text/html", "")
    # An estimator's diagram holds tables too, but is better shown as its text.
    if "<table" in html and "<details" not in html:
        return Frame(html)
    if maths := data.get("text/latex"):
        return Formula(maths)
    if prose := data.get("text/markdown"):
        return Paragraph(prose)
    text = output.get("text") or data.get("text/plain", "")
    if output.output_type == "error":
        text = f"{output.ename}: {output.evalue}"
    is_shown = text.strip() and not text.startswith("<IPython.")
    return Printout(CLUTTER.sub("", text).strip("\n")) if is_shown else None
