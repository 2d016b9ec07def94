"""From a lesson's blocks to slides. docs/lectures.md states the rules that this follows."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from math import ceil

import nbformat

from autograder.core.folder import Course, CourseError, shown_path
from autograder.publishing.lecture.blocks import (
    Block,
    Code,
    Formula,
    Frame,
    Heading,
    ListOrTable,
    Paragraph,
    Picture,
    Printout,
    Question,
    as_markdown,
    read_blocks,
)
from autograder.publishing.lecture.excerpts import (
    LEANS_ON_THE_LAST,
    dealt,
    key_sentences,
    opening,
    sentences,
    words,
)
from autograder.publishing.lecture.frames import frame_pages
from autograder.publishing.lecture.mistakes import Messages
from autograder.publishing.web.lesson_summary import LessonSummary

WORDS = 60  # of prose on one slide
CAPTION_WORDS = 35  # above or below a result
LINES, WIDTH = 12, 90  # of code, or of what it printed
BELIEFS, RECALL = "beliefs we tested", "recall"
FOR_THE_NOTES = ("further reading", "next")
IMPORT = re.compile(r"(?m)^(?:from \S+ )?import (?:\([^)]*\)|.*)\n*")
CLASS = re.compile(r"(?m)^class .*(?:\n+ .*)*")
DRAWS = re.compile(r"\b(plt|ax|axes)[.\[]")
IN_BRACKETS = re.compile(r"\(.*[.?!]\)")
LEADS_ON = re.compile(r"(Now|Next|Here|Let us|We|So we|Suppose)\b|.*\?$|\*\*[^*]+[.:]\*\*$")
STARTS_WITH_A_LABEL = re.compile(r"\*\*[^*]+[.:?]\*\*\s")


@dataclass
class Slide:
    layout: str  # a macro of layouts.html
    heading: str
    content: object = None
    above: str = ""
    below: str = ""  # appears on a key press
    code: str = ""  # the cell behind a result, which the C key shows
    notes: list[str] = field(default_factory=list)
    mistakes: Messages = field(default_factory=dict)


def read_lesson(course: Course, name: str) -> tuple[LessonSummary, list[Block]]:
    path = course.lesson(name)
    try:
        notebook = nbformat.read(path, as_version=4)
        cells = [(cell.cell_type, cell.source) for cell in notebook.cells]
    except (ValueError, TypeError, AttributeError, AssertionError, nbformat.ValidationError):
        cells = []  # nbformat has no one error for JSON that is not a notebook
    if not cells:
        raise CourseError(f"{shown_path(path)} is empty or damaged: restore it, or build it again.")
    text = "\n\n".join(source for kind, source in cells if kind == "markdown")
    return LessonSummary(name, text), read_blocks(notebook, path.parent)


def sections(blocks: list[Block]) -> list[tuple[Heading, list[Block]]]:
    found: list[tuple[Heading, list[Block]]] = []
    for block in blocks:
        if isinstance(block, Heading):
            found.append((block, []))
        elif found:
            found[-1][1].append(block)
        else:
            found.append((Heading("", 1), [block]))
    return found


def make_slides(
    lesson: LessonSummary, blocks: list[Block], mistakes: dict[str, Messages]
) -> list[Slide]:
    slides, unplaced = [Slide("title", lesson.title)], dict(mistakes)
    for heading, body in sections(blocks):
        name = heading.text.lower()
        if name in FOR_THE_NOTES:
            slides[-1].notes += filter(None, map(as_markdown, body))
        elif name == BELIEFS and lesson.beliefs:
            slides += [Slide("belief", heading.text, row, notes=row[2:]) for row in lesson.beliefs]
            slides[-1].notes += [block.text for block in body if isinstance(block, Paragraph)]
        else:
            slides += _section_slides(heading, body) if body or heading.level > 1 else []
        if heading.text and (cited := unplaced.pop(heading.text, None)):
            slides[-1].mistakes = cited
    last = Slide("title", lesson.title, below="Questions?")
    for cited in unplaced.values():
        for exercise, messages in cited.items():
            last.mistakes.setdefault(exercise, []).extend(messages)
    return [*slides, last]


def _section_slides(heading: Heading, body: list[Block]) -> list[Slide]:
    slides: list[Slide] = []
    notes: list[str] = []  # waiting for the next slide
    lead_in: list[str] = []  # sentences that may stand above the next slide
    code = ""
    for at, (before, block, after) in enumerate(zip([None, *body], body, [*body[1:], None])):
        code = block.text if isinstance(block, Code) else code
        notes += filter(None, [as_markdown(block)])
        if isinstance(block, Paragraph):
            left = [s for s in sentences(block.text) if not IN_BRACKETS.fullmatch(s)]
            if slides and isinstance(before, Printout | Frame | Picture):
                slides[-1].notes.append(block.text)
                left = _draw_conclusion(slides[-1], left, after)
            points, lead_in = _share_out(left, after, _sets_the_scene(heading, body, at))
            made = [Slide("points", heading.text, group) for group in dealt(points, words, WORDS)]
        elif isinstance(block, Printout) and _is_aside(block, before, after):
            notes.append(as_markdown(Code(block.text)))
            made = []
        elif isinstance(block, Printout) and isinstance(after, Frame) and _height(block.text) == 1:
            lead_in, made = [*lead_in, f"`` {block.text} ``"], []
        else:
            made = list(_block_slides(heading.text, block, code))
            if lead_in and isinstance(block, Question):
                made.insert(0, Slide("points", heading.text, lead_in))
            elif made:
                made[0].above = " ".join(lead_in)
            lead_in = [] if made else lead_in
        for slide in made:
            slide.notes = [*notes, *slide.notes]
        slides += made
        notes = [] if made else notes
    slides = slides or [Slide("title", heading.text)]
    slides[-1].notes += [note for note in notes if note not in slides[-1].notes]
    return slides


def _draw_conclusion(result: Slide, paragraph: list[str], after: Block | None) -> list[str]:
    """Puts the first sentences under the result that they discuss, and returns the rest."""
    leads_on = isinstance(after, Code | ListOrTable | Formula)
    candidates = paragraph[:-1] if leads_on else paragraph
    if result.layout == "figure" or not candidates or LEADS_ON.match(candidates[0]):
        return paragraph
    taken = opening(list(takewhile(lambda s: not LEADS_ON.match(s), candidates)), CAPTION_WORDS)
    result.below = " ".join(taken)
    return paragraph[len(taken) :]


def _sets_the_scene(heading: Heading, body: list[Block], at: int) -> bool:
    """For the lesson, for a section, or for a prediction."""
    if heading.text.lower() == RECALL or as_markdown(body[at]).startswith("Time: "):
        return False
    is_opening = heading.level == 1 and all(isinstance(block, Paragraph) for block in body[:at])
    next_text = next((b for b in body[at + 1 :] if isinstance(b, Paragraph | Question)), None)
    return at == 0 or is_opening or isinstance(next_text, Question)


def _share_out(
    paragraph: list[str], after: Block | None, sets_the_scene: bool
) -> tuple[list[str], list[str]]:
    """The sentences that get a slide of their own, and those that stand above what follows."""
    text = " ".join(paragraph)
    introduces = isinstance(after, ListOrTable | Formula | Code)
    if isinstance(after, Code) and after.has_picture:  # a figure can spare only one line
        introduces = words(text) <= 12
    if introduces and words(text) <= CAPTION_WORDS + 10:  # too little over for a slide of its own
        return [], paragraph
    lead_in = opening(paragraph[::-1], CAPTION_WORDS)[::-1] if introduces else []
    rest = paragraph[: len(paragraph) - len(lead_in)]
    is_leant_on = any(map(LEANS_ON_THE_LAST.match, lead_in[:1]))
    if sets_the_scene or is_leant_on or STARTS_WITH_A_LABEL.match(text):
        return rest, lead_in
    keys = key_sentences(rest)
    return rest if keys and words(" ".join(rest)) <= WORDS else keys, lead_in


def _is_aside(printout: Printout, *neighbours: Block | None) -> bool:
    """A line or two printed with a figure, which need no slide of their own."""
    return printout.text.count("\n") < 2 and any(isinstance(n, Picture) for n in neighbours)


def _block_slides(heading: str, block: Block, code: str) -> Iterator[Slide]:
    match block:
        case Question():
            reasons = [f"*{choice.text}:* {choice.reason}" for choice in block.choices]
            for layout in ("question", "answer"):
                yield Slide(layout, heading, block, notes=[block.text, *reasons])
        case Formula():
            yield Slide("text", heading, block.text)
        case ListOrTable(head, rows):
            for group in dealt(rows, lambda row: words(row) + 5, 1.6 * WORDS):
                yield Slide("text", heading, as_markdown(ListOrTable(head, group)))
        case Picture():
            yield Slide("figure", heading, block, code=code if block.is_output else "")
        case Frame():
            for page in frame_pages(block.html):
                yield Slide("frame", heading, page, code=code)
        case Printout(text):
            items = re.split(r"\n(?! )", text)  # an indented line stays with the one before it
            items = items if max(map(_height, items)) <= LINES else text.split("\n")
            for lines in dealt(items, _height, LINES):
                yield Slide("printout", heading, "\n".join(lines).strip("\n"), code=code)
        case Code(text, has_output):
            shown = "\n".join(CLASS.findall(text)) if has_output else IMPORT.sub("", text)
            shown = shown.strip().replace("\n\n\n", "\n\n")
            if shown and _height(shown) <= LINES and not DRAWS.search(shown):
                yield Slide("code", heading, shown)


def _height(text: str) -> int:
    return sum(ceil(len(line) / WIDTH) or 1 for line in text.split("\n"))
