"""Which of a paragraph's own sentences go on the screen. Nothing is ever reworded."""

import re
from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")

LINK = re.compile(r"\[([^\]]*)\]\([^)]*\)")
# No sentence ends inside code, maths, a link, brackets, bold type or a quotation.
UNBROKEN = r"\\.|`[^`]*`|\$[^$]+\$|\[[^\]]*\]\([^)]*\)|\([^()]*[^().]\)"
BOLD = r"\*\*.+?(?:(?=[.?!]\*\*\s)|\*\*)"
QUOTATION = r'(?<!\S)"[^"]*"(?= [a-z])|(?<!\S)"[^"]*?(?=[.?!]?")'
ABBREVIATION = r"\b(?:e\.g|i\.e|vs|cf|Dr|Fig|et al)\."
END = r'[.?!][*)"”]*\s+'
PIECE = re.compile(rf"{UNBROKEN}|{BOLD}|{QUOTATION}|{ABBREVIATION}|(?P<end>{END})")
LEANS_ON_THE_LAST = re.compile(
    r"\W*(That|This|Those|These|It|Its|They|Their|So|But|And|Both|Neither|Then|Hence|Such|Each"
    r"|The other|Or|Yet|Otherwise|There is)\b"
)


def words(text: str) -> int:
    return len(LINK.sub(r"\1", text).replace("|", " ").split())


def sentences(paragraph: str) -> list[str]:
    text = " ".join(paragraph.split())
    ends = [piece.end() for piece in PIECE.finditer(text) if piece["end"]]
    cut = (text[start:end].strip() for start, end in zip([0, *ends], [*ends, len(text)]))
    return [sentence for sentence in cut if sentence]


def key_sentences(paragraph: list[str]) -> list[str]:
    """Those with bold type, which marks a term or a rule, and any that they lean on."""
    kept = {at for at, sentence in enumerate(paragraph) if "**" in sentence}
    kept |= {at - 1 for at in kept if at and LEANS_ON_THE_LAST.match(paragraph[at])}
    return [paragraph[at] for at in sorted(kept)]


def opening(paragraph: list[str], most_words: int) -> list[str]:
    """As many whole sentences from the start as fit, and at least one."""
    return next(iter(dealt(paragraph, words, most_words, evenly=False)), [])


def dealt(
    items: Sequence[Item], size: Callable[[Item], float], room: float, evenly: bool = True
) -> list[list[Item]]:
    """In order, over the fewest slides that hold them."""
    groups: list[list[Item]] = []
    for item in items:
        if not groups or sum(map(size, groups[-1])) + size(item) > room:
            groups.append([])
        groups[-1].append(item)
    # Tighten while that takes no more slides, so that the last is not left with a scrap.
    while evenly and 1 < len(groups) < len(items):
        room *= 0.95
        tighter = dealt(items, size, room, evenly=False)
        if len(tighter) > len(groups):
            break
        groups = tighter
    return groups
