"""Remember an interrupted function, so that Run All does not enter it again in the next cell."""

import ast
from types import FrameType
from typing import Any

from autograder.checking.crashes import own_frames
from autograder.checking.learner_code import definition, line_text, outer_values, own_functions
from autograder.checking.reference import LineFinding

# Each holds the function that was stuck, with all that it uses. Running a cell again makes a new
# function, so one that is fixed, or was only slow, is tried afresh.
_stuck: list[tuple[list[Any], LineFinding]] = []


def earlier_interrupt(answer: Any) -> LineFinding | None:
    if not _stuck:
        return None
    used = set(map(id, _all_used(answer)))
    return next((found for values, found in _stuck if used.issuperset(map(id, values))), None)


def note_interrupt(answer: Any, interrupt: KeyboardInterrupt) -> LineFinding:
    frames = own_frames(answer, interrupt)
    loops = [(frame, loop) for frame, line in frames if (loop := _loop_around(frame, line))]
    loops.sort(key=lambda pair: isinstance(pair[1], ast.For))
    stuck, finding = answer, LineFinding(text="Does every loop in it come to an end?")
    if loops:
        frame, loop = loops[0]
        code = frame.f_code
        finding.line, finding.function = loop.lineno, code.co_name
        finding.text = (
            f"It was in the loop on line {loop.lineno} of {code.co_name}. What makes that loop"
            f" end, and does it ever happen?\n    {line_text(code, loop.lineno)}"
        )
        if isinstance(loop, ast.While):
            stuck = next((f for f in own_functions(answer) if f.__code__ is code), answer)
    _stuck.append((_all_used(stuck), finding))
    return finding


def _all_used(answer: Any) -> list[Any]:
    """Its functions, and the settings that they read, such as a tolerance."""
    functions = own_functions(answer)
    values = [value for function in functions for value in outer_values(function).values()]
    return [*(functions or [answer]), *(value for value in values if type(value) is float)]


def _loop_around(frame: FrameType, line: int) -> ast.While | ast.For | None:
    """The outermost loop around a line, and a `while` sooner than a `for`."""
    tree = definition(frame.f_code)
    loops = [
        node
        for node in (ast.walk(tree) if tree else ())
        if isinstance(node, ast.While | ast.For) and node.lineno <= line <= (node.end_lineno or 0)
    ]
    return min(loops, key=lambda loop: isinstance(loop, ast.For), default=None)
