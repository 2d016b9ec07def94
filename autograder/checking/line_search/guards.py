"""Keep edited code from what a count of steps cannot stop: one huge step, or a side effect."""

import ast
import math
import re
from functools import lru_cache
from keyword import iskeyword
from typing import Any

import numpy as np

from autograder.checking.line_search.listing import called

MOST_ENTRIES = 200_000
DEEPEST = 4
# A number among their arguments says how much they make.
MAKERS = {
    "arange", "bincount", "comb", "eye", "factorial", "identity", "kron", "linspace",
    "matrix_power", "outer", "pow", "range", "repeat",
}  # fmt: skip
# These take a shape, at this position or under one of the keywords.
SHAPE_AT = {
    "empty": 0, "full": 0, "ones": 0, "zeros": 0, "broadcast_to": 1, "resize": 1, "tile": 1,
    "empty_like": 4, "ones_like": 4, "zeros_like": 4, "full_like": 5,
    "random": 0, "standard_normal": 0, "choice": 1, "integers": 2, "normal": 2, "randint": 2,
    "uniform": 2,
}  # fmt: skip
SHAPE_KEYWORDS = ("new_shape", "reps", "shape", "size")
LIMITED_CALLS = "|".join([*MAKERS, *SHAPE_AT])
NEEDS_LIMIT = re.compile(rf"\*\* (?![234]\b)|<<|\]\)* \*|\* \(*\[|\b({LIMITED_CALLS})\(|except")
CHANGED = re.compile(r" +\(*((?:[^\W\d]\w*, )*[^\W\d]\w*)")
# Code that mentions one of these could leave a trace, or wait, each time that it is tried.
SIDE_EFFECTS = {
    "IPython", "Path", "Process", "Thread", "__import__", "breakpoint", "dump", "eval", "exec",
    "get_ipython", "globals", "helpers", "input", "matplotlib", "open", "os", "plot", "plots",
    "plt", "save", "savetxt", "savez", "set_option", "set_printoptions", "setattr", "shutil",
    "sleep", "subprocess", "sys", "to_csv", "to_excel", "to_json", "to_pickle", "tofile", "write",
}  # fmt: skip


class TooMuch(BaseException):
    """Edited code ran too long or grew too large. `except Exception` does not catch it."""


def modest(value: Any, is_squared: bool = False) -> Any:
    """Pass on an argument, unless it asks for too many entries."""
    amount = 0.0
    if isinstance(value, np.ndarray) and is_squared:
        amount = value.size**2 / 100  # the other factor is seldom as long
    elif isinstance(value, np.ndarray) and value.dtype.kind in "iu":
        amount = value.max(initial=0)
    elif isinstance(value, tuple | list) and all(isinstance(n, int | np.integer) for n in value):
        amount = max(value, default=0)
    elif isinstance(value, int | float | np.integer | np.floating):
        amount = abs(float(value)) ** (2 if is_squared else 1)
    if MOST_ENTRIES < amount < math.inf:
        raise TooMuch
    return value


def modest_shape(shape: Any) -> Any:
    """A shape's lengths multiply, and an edit may pass a column of whole numbers as one."""
    lengths = np.asarray(shape)
    if lengths.dtype.kind in "iu" and math.prod(map(int, lengths.flat[:64])) > MOST_ENTRIES:
        raise TooMuch
    return shape


def wiped(array: Any) -> Any:
    """An "empty" array holds whatever was in memory, which may be another trial's right result."""
    array.fill(7)
    return array


def power(base: Any, exponent: Any) -> Any:
    if type(base) is type(exponent) is int and base.bit_length() * exponent > MOST_ENTRIES:
        raise TooMuch
    return base**exponent


def bounded(*values: Any, depth: int = 0) -> None:
    """Stop a value that multiplies each time round a loop, or a list that holds itself."""
    for value in values:
        kind = type(value)
        if kind is int:
            is_wild = value.bit_length() > 2000
        elif kind is np.ndarray:
            is_wild = value.size > MOST_ENTRIES or value.ndim > DEEPEST
        elif kind is list or kind is tuple:
            is_wild = len(value) > MOST_ENTRIES or depth > DEEPEST
            ends = value if len(value) <= 4 else (value[0], value[1], value[-2], value[-1])
            if not is_wild and not {list, tuple}.isdisjoint(map(type, ends)):
                bounded(*ends, depth=depth + 1)
        else:
            is_wild = kind.__name__ in ("str", "DataFrame", "Series") and len(value) > MOST_ENTRIES
        if is_wild:
            raise TooMuch


@lru_cache(maxsize=512)
def guarded(code: str) -> str:
    """One line, with a limit on what it may make and a look at what it has changed."""
    changed = CHANGED.match(code)
    look = f"; _bounded({changed[1]})" if changed and not iskeyword(changed[1]) else ""
    return (_limited(code) if NEEDS_LIMIT.search(code) else code) + look


def _limited(code: str) -> str:
    statement = code.lstrip()
    indent = code[: -len(statement)]
    if statement.startswith("except"):  # a bare one would catch TooMuch
        return indent + re.sub(
            r"except:|except BaseException",
            lambda m: "except Exception" + ":" * m[0].endswith(":"),
            statement,
        )
    lead = "el" if statement.startswith("elif ") else ""
    is_header = statement.endswith(":")
    tree = _Guard().visit(ast.parse(statement.removeprefix(lead) + " pass" * is_header))
    lines = ast.unparse(tree).split("\n")
    return indent + lead + (lines[0] if is_header else "; ".join(lines))


class _Guard(ast.NodeTransformer):
    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        if isinstance(node.op, ast.Pow):
            return _call("_power", node.left, node.right)
        if isinstance(node.op, ast.LShift) or isinstance(node.left, ast.List):
            node.right = _call("_modest", node.right)
        elif isinstance(node.right, ast.List):
            node.left = _call("_modest", node.left)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        # The steps of a loop are counted, however long its range.
        return (
            node
            if called(node.iter) == "range" and "**" not in ast.unparse(node.iter)
            else self.generic_visit(node)
        )

    def visit_Call(self, node: ast.Call) -> ast.expr:
        self.generic_visit(node)
        name = called(node)
        if name in SHAPE_AT:
            at = SHAPE_AT[name]
            if at < len(node.args) and not isinstance(node.args[at], ast.Starred):
                node.args[at] = _call("_modest_shape", node.args[at])
            for keyword in node.keywords:
                if keyword.arg in SHAPE_KEYWORDS:
                    keyword.value = _call("_modest_shape", keyword.value)
        elif name in MAKERS:
            squares = ast.Constant(name in ("eye", "identity", "kron", "outer"))
            for at, argument in enumerate(node.args):
                if not isinstance(argument, ast.Starred):
                    node.args[at] = _call("_modest", argument, squares)
        return _call("_wiped", node) if name in ("empty", "empty_like") else node


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])
