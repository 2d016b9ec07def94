"""Describe an exception in terms of the learner's own lines."""

import ast
import re
import traceback
from types import FrameType
from typing import Any

import numpy as np

from autograder.checking.learner_code import as_function, definition, is_stub, line_text
from autograder.checking.plain import is_pandas
from autograder.checking.reference import Outcome

LONGEST_TEXT = 300
MOST_VARIABLES = 8


def own_frames(answer: Any, error: BaseException) -> list[tuple[FrameType, int]]:
    """The lines that were running in the answer's notebook or module, outermost first."""
    namespace = getattr(as_function(answer), "__globals__", None)
    steps = traceback.walk_tb(error.__traceback__)
    return [(frame, line) for frame, line in steps if frame.f_globals is namespace]


def _record_place(outcome: Outcome, frame: FrameType, line: int) -> None:
    code = frame.f_code
    # Before Python 3.12 a comprehension has a frame of its own.
    name = re.sub(r"\.<locals>\.<\w+>", "", code.co_qualname).rpartition(".")[2]
    quoted = f": {text}" if (text := line_text(code, line)) else ""
    outcome.line, outcome.function = line, name
    outcome.error_line = f"line {line}, in {name}{quoted}"[:LONGEST_TEXT]


def record_crash(outcome: Outcome, answer: Any, error: BaseException) -> None:
    outcome.error, outcome.error_text = type(error).__name__, str(error)[:LONGEST_TEXT]
    frames = own_frames(answer, error)
    if not frames:
        return
    frame, line = frames[-1]
    _record_place(outcome, frame, line)
    if outcome.error != "NotImplementedError":
        outcome.variables = _variables(frames)
    elif (deepest := list(traceback.walk_tb(error.__traceback__))[-1][0]) is not frame:
        outcome.error += f" (in {deepest.f_globals.get('__name__', '').partition('.')[0]})"
    elif not is_stub(frame.f_code):
        outcome.obstacle = (
            f"Line {line} of {frame.f_code.co_name} still says `raise NotImplementedError()`, and"
            " the function stops there. Delete that line."
        )
    elif len(frames) > 1:
        _record_place(outcome, *frames[-2])
        outcome.obstacle = (
            f"Your function calls {frame.f_code.co_name}, which is not written yet. Write that"
            " one first. In a notebook, also run its cell."
        )


def _variables(frames: list[tuple[FrameType, int]]) -> list[str]:
    frame, line = frames[-1]
    values: dict[str, Any] = {}
    for outer, at in frames:  # a comprehension sees the variables of the function around it
        if at == line:
            values |= outer.f_locals
    text = line_text(frame.f_code, line).partition("#")[0]
    if text.count("(") + text.count("[") > text.count(")") + text.count("]"):
        text = _whole_statement(frame, line) or text
    names = dict.fromkeys(re.findall(r"(?<![\w.'\"])[^\W\d]\w*", text) if text else values)
    known = [name for name in names if name in values and not callable(values[name])]
    known = [name for name in known if type(values[name]).__name__ != "module"]
    return [f"{name} is {describe(values[name])}" for name in known[:MOST_VARIABLES]]


def _whole_statement(frame: FrameType, line: int) -> str:
    tree = definition(frame.f_code)
    nodes = ast.walk(tree) if tree else ()
    starting = [node for node in nodes if isinstance(node, ast.expr) and node.lineno == line]
    return " ".join(map(ast.unparse, starting))


def describe(value: Any) -> str:
    """A value's type, with its shape or, if it is short, the value itself."""
    if isinstance(value, np.ndarray):
        return f"an array of {value.dtype.name} with shape {value.shape}"
    if isinstance(value, np.number | np.bool_ | np.str_):
        value = value.item()
    kind = type(value).__name__
    kind = f"{'an' if kind[0] in 'aeiouAEIOU' else 'a'} {kind}"
    if is_pandas(value):
        return f"{kind} with shape {value.shape}"
    if isinstance(value, list | tuple | dict | set):
        return f"{kind} of length {len(value)}"
    if isinstance(value, float):
        return f"{kind}, {value:.8g}"
    if isinstance(value, str) or (isinstance(value, int) and abs(value) < 1e30):
        return f"{kind}, {repr(value)[:40]}"
    return "None" if value is None else kind
