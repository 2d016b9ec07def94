"""A "find the flaw" problem: a short program with one faulty line, or none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from autograder.authoring import Option, Problem, Rng, numbered


@dataclass
class Step:
    """A line that the student can choose. Each dict maps a way to write the line to its reason."""

    sound: dict[str, str]
    faulty: dict[str, str]
    section: str = ""


def flaw_problem(rng: Rng, program: Sequence[str | Step], **given: Any) -> Problem:
    """The listing is printed for {{code}}. Each step, and "no line", is right equally often."""
    steps = [number for number, line in enumerate(program, 1) if isinstance(line, Step)]
    faulty = rng.choice([*steps, 0])
    lines, options = [], []
    for number, line in enumerate(program, 1):
        if isinstance(line, Step):
            ways = list((line.faulty if number == faulty else line.sound).items())
            code, reason = ways[rng.integers(len(ways))]
            lines.append(code)
            options.append(Option(f"Line {number}", reason, number == faulty, line.section))
        else:
            lines.append(line)
    verdict = f"Look again at line {faulty}." if faulty else "Each of these lines is sound."
    options.append(Option("None of these lines", verdict, right=not faulty))
    return Problem({"code": numbered(lines), **given}, options, shuffle=False)
