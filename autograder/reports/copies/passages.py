"""How much of one answer stands in another, measured in runs of consecutive words or tokens."""

import builtins
import keyword
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

from autograder.core.safe_html import PICTURE

LONGEST = 20_000  # characters of one answer that are compared
CANDIDATES = 3  # earlier answers that are measured against each one
# Chinese and Japanese put no space between words, so there a character is one.
WORD = re.compile(r"[\u3040-\u9fff]|\d+(?:[.,]\d+)*|[^\W\d_]+")
TOKEN = re.compile(
    r"""(?P<remark>\#.*|(?s:"{3}.*?"{3}|'{3}.*?'{3}))|"[^"\n]*"|'[^'\n]*'|\.?\w+|[^\s,]"""
)
KEPT_NAMES = {*keyword.kwlist, *dir(builtins)}

Run = tuple[str, ...]


@dataclass
class Passage:
    text: str
    spans: list[tuple[int, int]]  # where each token lies in the text
    tokens: list[str]
    run_length: int
    given: Set[Run] = frozenset()  # runs that everyone was handed, which show nothing

    @cached_property
    def _runs(self) -> list[Run]:
        return list(zip(*(self.tokens[start:] for start in range(self.run_length))))

    @cached_property
    def runs(self) -> set[Run]:
        """The author's own."""
        return set(self._runs) - self.given

    def covered_by(self, runs: Set[Run]) -> set[int]:
        starts = [start for start, run in enumerate(self._runs) if run in runs]
        return {start + step for start in starts for step in range(self.run_length)}

    @cached_property
    def quoted(self) -> set[int]:
        return self.covered_by(self.given)

    @property
    def size(self) -> int:
        return len(self.tokens) - len(self.quoted)

    def shared_with(self, other: "Passage") -> set[int]:
        """The positions of the author's own tokens that lie in a run which `other` has too."""
        return self.covered_by(self.runs & other.runs) - self.quoted


def prose(text: str, given: Set[Run] = frozenset()) -> Passage:
    """Words, without case, punctuation or formatting."""
    text = unicodedata.normalize("NFKC", PICTURE.sub("", text)[:LONGEST])
    words = list(WORD.finditer(text))
    return Passage(text, [w.span() for w in words], [w[0].casefold() for w in words], 4, given)


def code(text: str, given: Set[Run] = frozenset(), keep_names: bool = False) -> Passage:
    """Tokens, without comments or layout. A pattern reads them, since the code may not parse."""
    text = text[:LONGEST]
    found = [token for token in TOKEN.finditer(text) if not token["remark"]]
    tokens = [token[0].replace("'", '"') for token in found]
    if not keep_names:
        tokens = ["name" if t.isidentifier() and t not in KEPT_NAMES else t for t in tokens]
    return Passage(text, [token.span() for token in found], tokens, 6, given)


def comments(text: str, given: Set[Run] = frozenset()) -> Passage:
    """The words of the code's comments."""
    return prose(
        "\n".join(token["remark"] or "" for token in TOKEN.finditer(text[:LONGEST])), given
    )


def overlap(one: Passage, other: Passage) -> tuple[int, float]:
    """How many tokens are shared, and what share of the shorter answer that is."""
    count = min(len(one.shared_with(other)), len(other.shared_with(one)))
    return count, count / max(min(one.size, other.size), 1)


def nearest_earlier(passages: Sequence[Passage]) -> Iterator[tuple[int, list[int]]]:
    """For each passage, those before it that share most runs. No pair of strangers is measured."""
    holders: dict[Run, list[int]] = defaultdict(list)
    for position, passage in enumerate(passages):
        counts = Counter(chain.from_iterable(holders[run] for run in passage.runs))
        shares = {
            earlier: count / min(len(passage.runs), len(passages[earlier].runs))
            for earlier, count in counts.items()
        }
        yield position, sorted(shares, key=lambda earlier: (-shares[earlier], earlier))[:CANDIDATES]
        for run in passage.runs:
            holders[run].append(position)
