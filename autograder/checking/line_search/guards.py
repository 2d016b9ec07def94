"""Keep edited code from what a count of steps cannot stop: a side effect, or one huge step."""

import ast
import builtins
import math
import re
from functools import lru_cache
from keyword import iskeyword
from types import ModuleType
from typing import Any, NoReturn

import numpy as np

from autograder.checking.line_search import harmless
from autograder.checking.line_search.listing import called
from autograder.checking.plain import is_pandas

MOST_ENTRIES = 200_000
MOST_BITS = 2000  # in a whole number
DEEPEST = 4
# Any number among their arguments may say how much they make.
COUNTS = {"arange", "bincount", "linspace", "logspace", "permutation", "pow", "range", "repeat"}
SQUARES = {"diag", "eye", "identity", "outer"}
# These take a shape, in these positions or under one of the keywords.
SHAPE_AT = {
    **dict.fromkeys(["empty", "full", "ndarray", "ones", "zeros"], slice(0, 1)),
    **dict.fromkeys(["rand", "randn", "random", "standard_normal"], slice(0, None)),
    **dict.fromkeys(["broadcast_to", "choice", "tile"], slice(1, 2)),
    **dict.fromkeys(["integers", "normal", "randint", "uniform"], slice(2, 3)),
    **dict.fromkeys(["empty_like", "full_like", "ones_like", "zeros_like"], slice(4, None)),
}
SHAPE_KEYWORDS = ("minlength", "num", "repeats", "reps", "shape", "size")
# Given an infinity, LAPACK may loop for ever, and no interrupt stops it.
FINITE_ONLY = {"cond", "lstsq", "matrix_rank", "pinv", "polyfit", "svd"}
DROPPED_KEYWORDS = ("memory", "n_jobs")  # they write files or start processes, and change no result
ASSIGNED = re.compile(r" +\(*((?:[^\W\d]\w*, )*[^\W\d]\w*)")


class TooMuch(BaseException):
    """Edited code ran too long or grew too large. `except Exception` does not catch it."""


class Refused(BaseException):
    """Edited code reached something that is not known to be harmless."""


def _refuse(*_: Any, **__: Any) -> NoReturn:
    raise Refused


def _data_attribute(owner: Any, name: str) -> Any:
    """An attribute that is not listed must be data, such as a column or `coef_`."""
    value = _refuse if name.startswith("_") else getattr(owner, name)
    return _refuse() if callable(value) or isinstance(value, ModuleType) else value


def _own(owner: Any) -> Any:
    """Attributes may be set only on arrays and tables, which are all copies."""
    is_copy = isinstance(owner, np.ndarray) or (is_pandas(owner) and not callable(owner))
    return owner if is_copy else _refuse()


def _modest(value: Any, is_squared: bool = False) -> Any:
    """Pass on an argument, unless it asks for too many entries."""
    array, amount = np.asarray(value), 0.0
    if array.ndim and is_squared:
        amount = array.size**2 / 100  # the other factor is seldom as long
    elif array.dtype.kind in "iu" or isinstance(value, int | float):
        amount = float(np.max(np.abs(array), initial=0)) ** (2 if is_squared else 1)
    if MOST_ENTRIES < amount < math.inf:
        raise TooMuch
    return value


def _limited(name: str, function: Any, /, *arguments: Any, **options: Any) -> Any:
    if name in FINITE_ONLY and not all(np.isfinite(np.asarray(a, float)).all() for a in arguments):
        raise np.linalg.LinAlgError("SVD did not converge")
    for argument in arguments if name in COUNTS | SQUARES else ():
        _modest(argument, name in SQUARES)
    # A shape's lengths multiply, and an edit may pass a column of whole numbers as one.
    shapes = [*arguments[SHAPE_AT.get(name, slice(0))], *map(options.get, SHAPE_KEYWORDS)]
    lengths = [np.asarray(shape) for shape in shapes]
    if math.prod(int(n) for a in lengths if a.dtype.kind in "iu" for n in a.flat) > MOST_ENTRIES:
        raise TooMuch
    result = function(*arguments, **options)
    if name.startswith("empty"):
        result.fill(7)  # or it holds what was in memory, which may be another trial's right result
    return result


def _power(base: Any, exponent: Any) -> Any:
    if type(base) is type(exponent) is int and base.bit_length() * exponent > MOST_ENTRIES:
        raise TooMuch
    return base**exponent


def bounded(*values: Any, depth: int = 0) -> None:
    """Stop a value that multiplies in every iteration of a loop, or a list that holds itself."""
    for value in values:
        kind = type(value)
        if kind is int:
            is_wild = value.bit_length() > MOST_BITS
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


# What guarded lines need as their globals. NumPy's C code looks for `__import__` there too.
GLOBALS = {
    guard.__name__: guard for guard in (_refuse, _data_attribute, _own, _modest, _limited, _power)
} | {
    "_bounded": bounded,
    "__builtins__": {
        name: value if name in harmless.NAMES or name[0].isupper() else _refuse
        for name, value in vars(builtins).items()
    }
    | {"__import__": __import__, "BaseException": Exception, "display": print},
}


@lru_cache(maxsize=512)
def guarded(code: str) -> str:
    """One line, with limits on what it may use and make, and a look at what it has assigned."""
    statement = code.lstrip()
    indent = code[: -len(statement)]
    if statement.startswith(("else:", "try:", "finally:", "except ", "except:")):
        return code.replace("except:", "except Exception:")  # a bare one would catch TooMuch
    lead = "el" if statement.startswith("elif ") else ""
    body = " pass" if statement.endswith(":") else ""
    tree = _Guard().visit(ast.parse(statement.removeprefix(lead) + body))
    lines = ast.unparse(tree).split("\n")
    if body:
        return indent + lead + lines[0]
    if (assigned := ASSIGNED.match(code)) and not iskeyword(assigned[1]):
        lines.append(f"_bounded({assigned[1]})")
    return indent + "; ".join(lines)


class _Guard(ast.NodeTransformer):
    def visit_Import(self, node: ast.Import | ast.ImportFrom) -> ast.stmt:
        return node if harmless.is_harmless_import(node) else ast.Expr(_call("_refuse"))

    visit_ImportFrom = visit_Import

    def visit_Name(self, node: ast.Name) -> ast.expr:
        return _call("_refuse") if node.id.startswith("__") and node.id.endswith("__") else node

    def visit_Attribute(self, node: ast.Attribute) -> ast.expr:
        self.generic_visit(node)
        if not isinstance(node.ctx, ast.Load):
            node.value = _call("_own", node.value)
        elif node.attr not in harmless.NAMES:
            return _call("_data_attribute", node.value, ast.Constant(node.attr))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.expr:
        self.generic_visit(node)
        is_small_power = isinstance(node.right, ast.Constant) and node.right.value in (2, 3, 4)
        if isinstance(node.op, ast.Pow) and not is_small_power:
            return _call("_power", node.left, node.right)
        is_product = isinstance(node.op, ast.Mult)
        if isinstance(node.op, ast.LShift) or (is_product and isinstance(node.left, ast.List)):
            node.right = _call("_modest", node.right)
        elif is_product and isinstance(node.right, ast.List):
            node.left = _call("_modest", node.left)
        return node

    def visit_For(self, node: ast.For) -> ast.AST:
        is_range = called(node.iter) == "range"
        self.generic_visit(node)
        if is_range and isinstance(node.iter, ast.Call):  # its steps are counted, however many
            node.iter = ast.Call(node.iter.args[1], node.iter.args[2:], [])
        return node

    def visit_Call(self, node: ast.Call) -> ast.expr:
        name = called(node)
        self.generic_visit(node)
        node.keywords = [word for word in node.keywords if word.arg not in DROPPED_KEYWORDS]
        if name in SHAPE_AT or name in COUNTS | SQUARES | FINITE_ONLY:
            node.args[:0] = [ast.Constant(name), node.func]
            node.func = ast.Name("_limited", ast.Load())
        return node


def _call(name: str, *arguments: ast.expr) -> ast.Call:
    return ast.Call(ast.Name(name, ast.Load()), list(arguments), [])
