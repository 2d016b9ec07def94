"""Change one line of a function that works, and run it in the sandbox to see what it returns."""

import ast
import io
import tokenize
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import ClassVar

from autograder.authoring.exercise import Exercise, Rng
from autograder.core.sandbox.process import Stopped
from autograder.core.sandbox.requests import CallFunction, RunCell, packed
from autograder.core.sandbox.session import Session
from autograder.core.scoring.criteria import Criteria
from autograder.core.scoring.verdicts import outcomes_in
from autograder.publishing.exam.small_examples import Example, differ_clearly, shown_output

SET_UP = "import numpy as np\nimport pandas as pd\nimport helpers"
MOST_LINES, LONGEST_LINE, LONGEST_CELL = 30, 110, 10_000
FEWEST_CHANGEABLE_LINES = 2  # or there would be nothing to find
MOST_EXAMPLES, MOST_CHANGES = 4, 12
CALL_SECONDS = 2  # a change can make a loop endless
# Single tokens, so that the rest of the line keeps its layout and does not give the change away.
SWAPS = {
    "+": "-", "-": "+", "*": "/", "/": "*", "**": "*", "+=": "-=", "-=": "+=", "*=": "/=",
    "/=": "*=", "<": ">", ">": "<", "<=": ">", ">=": "<", "==": "!=", "!=": "==", "&": "|",
    "|": "&", "and": "or", "or": "and", "0": "1", "1": "0", "2": "1", "True": "False",
    "False": "True", "min": "max", "max": "min", "mean": "sum", "sum": "mean", "std": "var",
    "var": "std", "median": "mean", "argmin": "argmax", "argmax": "argmin", "any": "all",
    "all": "any", "zeros": "ones", "ones": "zeros", "log2": "log", "log": "log2",
}  # fmt: skip


@dataclass
class ChangedLine:
    """A question: which line was changed?"""

    points: ClassVar[int] = 2
    minutes: ClassVar[int] = 5

    function: str
    is_own: bool
    lines: list[str]  # with the change
    line: int  # from 1
    original: str
    arguments: str
    right_output: str
    wrong_output: str
    reasoning: str


@dataclass
class WorkingCode:
    exercise: Exercise
    examples: list[Example]
    sandbox: Criteria
    cell: str
    other_cells: Sequence[str]  # the function may call the answers to other exercises
    is_own: bool

    @cached_property
    def lines(self) -> list[str]:
        return definitions_in(self.cell)

    @cached_property
    def changeable_lines(self) -> int:
        fits = len(self.lines) <= MOST_LINES and all(len(x) <= LONGEST_LINE for x in self.lines)
        return len({number for number, _ in _changes(self.lines)}) if fits else 0

    @property
    def is_suitable(self) -> bool:
        return bool(self.examples) and self.changeable_lines >= FEWEST_CHANGEABLE_LINES


def definitions_in(cell: str) -> list[str]:
    """The lines of its imports and functions, without the code that tries them out."""
    try:
        body = ast.parse(cell).body if len(cell) <= LONGEST_CELL else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return []
    kinds = (ast.FunctionDef, ast.Import, ast.ImportFrom)
    parts = [ast.get_source_segment(cell, node) or "" for node in body if isinstance(node, kinds)]
    lines = "\n".join(parts).replace("\r", "\n").split("\n")
    return [line.rstrip() for line in lines if line.strip()]


def _changes(lines: list[str]) -> Iterator[tuple[int, str]]:
    """A line's number, and its new text."""
    with suppress(tokenize.TokenError, SyntaxError):
        tokens = tokenize.generate_tokens(io.StringIO("\n".join(lines)).readline)
        for token, following in pairwise(tokens):
            (number, start), end = token.start, token.end[1]
            is_variable = token.string.isalpha() and following.string == "="
            if token.string in SWAPS and not is_variable:
                line = lines[number - 1]
                yield number, line[:start] + SWAPS[token.string] + line[end:]


def changed_line(code: WorkingCode, rng: Rng) -> ChangedLine | None:
    """None if no change gives a wrong result that can be printed."""
    if not code.is_suitable:
        return None
    lines, name = code.lines, code.exercise.name
    examples = [code.examples[at] for at in rng.permutation(len(code.examples))[:MOST_EXAMPLES]]
    changes = list(_changes(lines))
    with closing(Session({}, code.sandbox.limits, code.sandbox.private)) as session:
        try:
            for cell in [SET_UP, *code.other_cells]:
                session.run(_cell(definitions_in(cell)))
        except Stopped:
            return None
        # It passed its tests, but it may need more of its notebook than it has here.
        outputs = _outputs(session, lines, name, examples)
        examples = [example for example, seen in zip(examples, outputs) if seen == example.output]
        for at in rng.permutation(len(changes))[:MOST_CHANGES] if examples else []:
            number, text = changes[at]
            changed = [*lines[: number - 1], text, *lines[number:]]
            for example, wrong in zip(examples, _outputs(session, changed, name, examples)):
                if wrong and differ_clearly(example.output, wrong):
                    return ChangedLine(
                        function=name,
                        is_own=code.is_own,
                        lines=changed,
                        line=number,
                        original=lines[number - 1],
                        arguments=example.arguments,
                        right_output=example.output,
                        wrong_output=wrong,
                        reasoning=code.exercise.reasoning,
                    )
    return None


def _cell(lines: list[str]) -> RunCell:
    return RunCell(do="cell", source="\n".join(lines), failing=[], excused="refusals")


def _outputs(session: Session, lines: list[str], name: str, examples: list[Example]) -> list[str]:
    cases = [example.case for example in examples]
    calls = packed([case.calls for case in cases])
    try:
        # Or the call would reach the version that was defined before.
        if session.run(_cell(lines)).get("error"):
            return []
        request = CallFunction(do="call", function=name, cases=calls, seconds=CALL_SECONDS)
        outcomes = outcomes_in(session.ask(request), cases)
    except Stopped:
        return []
    return [shown_output(outcome) for (outcome,) in outcomes or []]
