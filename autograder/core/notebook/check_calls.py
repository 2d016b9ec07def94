"""A test cell's calls of the course's checks: how they are written, and read back."""

import ast
import re
from dataclasses import dataclass

CALL = re.compile(r"(helpers\.check|check_hidden)\('(\w+)', (\w+)(?:, (?:part=)?'(\w+)')?\)")
HIDDEN_IMPORT = "from autograder.hidden import check_hidden"


@dataclass(frozen=True)
class Check:
    """A call of helpers.check or check_hidden, which the grader makes from outside."""

    exercise: str
    function: str
    part: str | None
    hidden: bool


def check_source(exercise: str, part: str) -> str:
    arguments = f'("{exercise}", {exercise}, part="{part}")'
    if len(arguments) > 85:
        arguments = f"(\n    {arguments[1:-1]}\n)"
    return (
        f"helpers.check{arguments}\n### BEGIN HIDDEN TESTS\n{HIDDEN_IMPORT}  # noqa: F811\n\n"
        f"check_hidden{arguments}\n### END HIDDEN TESTS"
    )


def split_checks(source: str) -> tuple[list[Check], str]:
    """The checks that a cell calls, and the rest of its code."""
    try:
        statements = list(map(ast.unparse, ast.parse(source).body))
    except SyntaxError:  # magics
        return [], source
    calls = filter(None, map(CALL.fullmatch, statements))
    checks = [Check(c[2], c[3], c[4], hidden=c[1] == "check_hidden") for c in calls]
    rest = [text for text in statements if not CALL.fullmatch(text) and text != HIDDEN_IMPORT]
    return checks, "\n".join(rest) if checks else source
