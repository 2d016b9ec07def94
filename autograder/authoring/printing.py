"""Print a question's numbers in full, so that the student has the numbers that gave the key."""

from collections.abc import Mapping, Sequence
from numbers import Real
from typing import Any

import numpy as np

MOST_DIGITS = 8
FLOAT_NOISE = 1e-12  # 0.1 + 0.2 may be printed as 0.3


def printed(value: Any) -> str:
    """Markdown for a text, a number, a list of those, or a dict of a table's columns."""
    if isinstance(value, str):
        return value
    if isinstance(value, Mapping):
        rows = [list(value), ["---"] * len(value), *zip(*value.values(), strict=True)]
        return "\n".join(f"| {' | '.join(map(printed, row))} |" for row in rows)
    if not isinstance(value, Real):
        return ", ".join(map(printed, value))
    number = float(value)
    short = float(f"{number:.{MOST_DIGITS}g}")
    if not abs(short - number) <= FLOAT_NOISE * abs(number):
        raise ValueError(
            f"{number} cannot be printed in full. Round it before you compute the answer from it."
        )
    return np.format_float_positional(short + 0.0, trim="-")  # -0.0 + 0.0 is 0.0


def numbered(lines: Sequence[str]) -> str:
    """A block of code, with line numbers from 1."""
    return "\n".join(["```", *(f"{n:>2}  {line}" for n, line in enumerate(lines, 1)), "```"])
