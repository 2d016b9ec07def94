"""The four kinds of evidence. benchmarks/copies.py measures the thresholds."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property

from autograder.core.scorecard.records import StudentRecord
from autograder.reports.copies.passages import (
    Passage,
    Run,
    code,
    comments,
    nearest_earlier,
    overlap,
    prose,
)

FEWEST_WORDS, SHARE_OF_WORDS = 25, 0.7
FEWEST_WRONG_ANSWERS = 2  # one shared mistake, or none, happens by chance in any large class
FEWEST_MODEL_TOKENS = 80  # below this, right code can equal the model's by nature
FEWEST_COMMENT_WORDS = 12
FEWEST_IN_A_FILE = 50  # tokens; two files that are all but blank can be the same by nature
# `course sample-class` makes its students' answers of the model's, and of the known mistakes.
INVENTED_STUDENT, INVENTED_TEXT = "sample-", "(Invented answer.)"


@dataclass
class PossibleCopy:
    record: StudentRecord
    other: StudentRecord | None  # None for the model answer
    reason: str
    sides: tuple[Passage, Passage] | None = None
    is_code: bool = False


@dataclass
class Submitted:
    """One student's answer to one question."""

    record: StudentRecord
    text: str
    is_wrong: bool = False
    given_code: str = ""  # the stub, and any code in the statement


@dataclass
class HandedOut:
    """All that the students were given, which anyone may quote."""

    cells: list[str]

    @cached_property
    def words(self) -> set[Run]:
        return {run for cell in self.cells for run in prose(cell).runs}

    @cached_property
    def tokens(self) -> set[Run]:
        return {run for cell in self.cells for run in code(cell, keep_names=True).runs}


def are_partners(one: StudentRecord, other: StudentRecord) -> bool:
    return bool(one.group) and one.group == other.group


def same_files(
    answers: list[Submitted], files: Callable[[StudentRecord], set[bytes]]
) -> Iterator[PossibleCopy]:
    """Each text is all that a student wrote in a notebook. `files` gives digests."""
    alike: dict[str, list[StudentRecord]] = defaultdict(list)
    for answer in answers:
        alike[answer.text].append(answer.record)
    for text, records in alike.items():
        if len(records) < 2 or code(text).size < FEWEST_IN_A_FILE:
            continue
        holders: dict[bytes, list[StudentRecord]] = defaultdict(list)
        for record in records:
            digests = sorted(files(record))
            earlier = (other for digest in digests for other in holders[digest])
            if other := next((r for r in earlier if not are_partners(record, r)), None):
                yield PossibleCopy(other, record, "The same file, byte for byte.")
            for digest in digests:
                holders[digest].append(record)


def alike_writing(
    title: str, answers: list[Submitted], model: str, given: HandedOut
) -> Iterator[PossibleCopy]:
    original, own = prose(model, given.words), []
    for answer in answers:
        passage = prose(answer.text, given.words)
        if passage.size < FEWEST_WORDS or answer.text.startswith(INVENTED_TEXT):
            continue
        if words := _alike_words(passage, original):
            reason = f"{title}: {words} are the model answer's own."
            yield PossibleCopy(answer.record, None, reason, (passage, original))
        else:
            own.append((answer.record, passage))
    # Each with at most one before it, so that ten alike make nine pairs and not 45.
    for position, candidates in nearest_earlier([passage for _, passage in own]):
        record, passage = own[position]
        for other, earlier in (own[candidate] for candidate in candidates):
            if not are_partners(record, other) and (words := _alike_words(passage, earlier)):
                yield PossibleCopy(
                    other, record, f"{title}: {words} are the same.", (earlier, passage)
                )
                break


def _alike_words(one: Passage, other: Passage) -> str:
    count, share = overlap(one, other)
    is_alike = count >= FEWEST_WORDS and share >= SHARE_OF_WORDS
    return f"{count} words, {share:.0%} of the shorter text," if is_alike else ""


def model_code(
    title: str, answers: list[Submitted], model: str, given: HandedOut
) -> Iterator[PossibleCopy]:
    """The master's comments, or a long solution with every name the same."""
    remarks, solution = comments(model, given.words), code(model, given.tokens, True)
    for answer in answers:
        if answer.record.student.startswith(INVENTED_STUDENT) and "#" not in answer.text:
            continue
        passage = code(answer.text, solution.given, keep_names=True)
        if len(comments(answer.text, remarks.given).shared_with(remarks)) >= FEWEST_COMMENT_WORDS:
            evidence = "has the model answer's own comments"
        elif "BEGIN SOLUTION" in answer.text and not any(
            "BEGIN SOLUTION" in c for c in given.cells
        ):
            evidence = "has the master's BEGIN SOLUTION line"
        elif solution.size >= FEWEST_MODEL_TOKENS and passage.tokens == solution.tokens:
            evidence = "is the model answer's, name for name"
        else:
            continue
        reason = f"{title}: the code {evidence}."
        yield PossibleCopy(answer.record, None, reason, (passage, solution), is_code=True)


def same_code(notebooks: list[list[Submitted]]) -> Iterator[PossibleCopy]:
    """All the code is the same apart from names, comments and layout, and some of it is wrong."""
    alike: dict[tuple[str, ...], list[tuple[StudentRecord, Passage]]] = defaultdict(list)
    for answers in notebooks:
        own_sizes = [code(answer.text, _runs_in(answer.given_code)).size for answer in answers]
        wrong = sum(1 for answer, size in zip(answers, own_sizes) if answer.is_wrong and size)
        if wrong < FEWEST_WRONG_ANSWERS or sum(own_sizes) < FEWEST_IN_A_FILE:
            continue
        record, passage = answers[0].record, code("\n\n".join(answer.text for answer in answers))
        earlier = alike[tuple(passage.tokens)]
        for other, original in earlier:
            are_invented = all(r.student.startswith(INVENTED_STUDENT) for r in (record, other))
            if not are_partners(record, other) and not are_invented:
                reason = f"The same code apart from names and comments, with {wrong} wrong answers."
                yield PossibleCopy(other, record, reason, (original, passage), is_code=True)
                break
        earlier.append((record, passage))


@cache
def _runs_in(given_code: str) -> set[Run]:
    return code(given_code).runs
