"""From a lesson's blocks to slides. docs/lectures.md states the rules that this follows."""

from dataclasses import dataclass, field

import nbformat

from autograder.core.folder import Course, CourseError, shown_path
from autograder.publishing.lecture.blocks import (
    Block,
    Code,
    Heading,
    ListOrTable,
    Paragraph,
    Picture,
    Printout,
    Question,
    as_markdown,
    read_blocks,
)
from autograder.publishing.lecture.mistakes import Messages
from autograder.publishing.lecture.parts import SlidePart, parts_of, split_evenly
from autograder.publishing.lecture.slide_marks import SlideMark, SlideMarkError
from autograder.publishing.web.lesson_summary import LessonSummary

BELIEFS, RECALL = "beliefs we tested", "recall"
NOT_IN_THE_OUTLINE = ("further reading", "next")
BELIEFS_PER_SLIDE = 3


@dataclass
class Slide:
    layout: str  # a macro of layouts.html
    heading: str
    content: object = None
    caption: str = ""  # the author's, for a figure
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
        raise CourseError(
            f"{shown_path(path)} is empty or damaged. Restore the file, or build the lesson again."
        )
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
    topics = [block for block in blocks if isinstance(block, Heading) and _is_topic(block)]
    for heading, body in sections(blocks):
        if topics and heading is topics[0]:
            slides.append(Slide("outline", "In this lecture", topics))
        made, opening = _section_slides(lesson, heading, body)
        if made:
            made[0].notes[:0] = opening
        else:
            slides[-1].notes += [f"#### {heading.text}", *opening]
        slides += made
        if heading.text:
            _add_mistakes(slides[-1], unplaced.pop(heading.text, {}))
    slides.append(Slide("title", lesson.title, "Questions?"))
    for cited in unplaced.values():
        _add_mistakes(slides[-1], cited)
    return slides


def _is_topic(heading: Heading) -> bool:
    return heading.level > 1 and heading.text.lower() not in NOT_IN_THE_OUTLINE


def _add_mistakes(slide: Slide, cited: Messages) -> None:
    for exercise, messages in cited.items():
        slide.mistakes.setdefault(exercise, []).extend(messages)


def _section_slides(
    lesson: LessonSummary, heading: Heading, body: list[Block]
) -> tuple[list[Slide], list[str]]:
    """The slides, and the prose before the first. Later prose goes in the notes of the latest."""
    slides: list[Slide] = []
    opening: list[str] = []
    beliefs = None
    if heading.text.lower() == BELIEFS and lesson.beliefs:
        beliefs = next((b for b in body if isinstance(b, ListOrTable) and b.head), None)
    for before, block, after in zip([None, *body], body, [*body[1:], None]):
        if isinstance(block, SlideMark):
            if after is None or after is beliefs or isinstance(after, SlideMark | Question):
                slides.append(_mark_alone(heading.text, block))
        elif isinstance(block, Question):
            reasons = [f"*{choice.text}:* {choice.reason}" for choice in block.choices]
            slides.append(Slide("question", heading.text, block, notes=[block.text, *reasons]))
        elif block is beliefs:
            groups = split_evenly(lesson.beliefs, BELIEFS_PER_SLIDE)
            slides += [Slide("beliefs", heading.text, group) for group in groups]
        else:
            mark = before if isinstance(before, SlideMark) else None
            slides += _block_slides(heading.text, block, mark)
            (slides[-1].notes if slides else opening).extend(_notes(block))
    return slides, opening


def _mark_alone(heading: str, mark: SlideMark) -> Slide:
    if not mark.text:
        raise _marks_nothing(heading, mark)
    return Slide("parts", heading, [SlidePart("text", mark.text)])


def _marks_nothing(heading: str, mark: SlideMark) -> SlideMarkError:
    return SlideMarkError(
        mark.source,
        f'under "{heading}" marks nothing. Put it directly before a paragraph, a list, a table, '
        "maths or a code cell, or remove it. Headings, pictures, questions and beliefs are on the "
        "slides without a mark.",
    )


def _block_slides(heading: str, block: Block, mark: SlideMark | None) -> list[Slide]:
    code = block.text if isinstance(block, Code) else ""
    results = block.results if isinstance(block, Code) else []
    text = mark.text if mark else ""
    figures = [
        Slide("figure", heading, picture, code=code)
        for picture in [block, *results]
        if isinstance(picture, Picture)
    ]
    if not mark:
        return figures
    if figures and text:
        figures[0].caption = text
        return figures
    if isinstance(block, Picture):
        raise _marks_nothing(heading, mark)
    if not text:
        return _slides_showing(heading, [block] if figures else [block, *results]) + figures
    if isinstance(block, Paragraph):
        return [_mark_alone(heading, mark)]
    shown = [Paragraph(text), *(results or [block])]
    return _slides_showing(heading, shown, code if results else "")


def _slides_showing(heading: str, blocks: list[Block], code: str = "") -> list[Slide]:
    """One slide, unless a block is too long for it."""
    pages: list[list[SlidePart]] = [[]]
    for block in blocks:
        first, *rest = parts_of(block)
        pages[-1].append(first)
        pages += [[part] for part in rest]
    return [Slide("parts", heading, page, code=code) for page in pages]


def _notes(block: Block) -> list[str]:
    """A cell's printed text is included, because the prose refers to its numbers."""
    if not (isinstance(block, Code) and block.results):
        return list(filter(None, [as_markdown(block)]))
    shown = [Code(each.text) if isinstance(each, Printout) else each for each in block.results]
    return list(filter(None, map(as_markdown, shown)))
