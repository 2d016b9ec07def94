"""The learner's own functions: which ones an answer uses, and their source if it can be had."""

import ast
import inspect
import linecache
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType
from typing import Any


def nested_code(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from nested_code(constant)


def outer_values(function: FunctionType) -> dict[str, Any]:
    """What a function may read from outside itself, by name."""
    names = [name for code in nested_code(function.__code__) for name in code.co_names]
    values = {name: function.__globals__[name] for name in names if name in function.__globals__}
    for name, cell in zip(function.__code__.co_freevars, function.__closure__ or ()):
        try:
            values[name] = cell.cell_contents
        except ValueError:  # not assigned yet
            continue
    return values


def as_function(value: Any) -> FunctionType | None:
    """The plain function under any decorators."""
    function = inspect.unwrap(value) if callable(value) else None
    return function if isinstance(function, FunctionType) else None


def own_functions(answer: Any) -> list[FunctionType]:
    """The answer, and then each function of its notebook or module that it can reach."""
    first = as_function(answer)
    found = [first] if first else []
    for function in found:
        for helper in map(as_function, outer_values(function).values()):
            if helper and helper.__globals__ is function.__globals__ and helper not in found:
                found.append(helper)
    return found


def line_text(code: CodeType, number: int) -> str:
    return linecache.getline(code.co_filename, number).strip()


def definition(code: CodeType) -> ast.FunctionDef | ast.Lambda | None:
    """A fresh syntax tree of a function, numbered as in its cell or file."""
    try:
        with warnings.catch_warnings(action="ignore"):
            module = ast.parse("".join(linecache.getlines(code.co_filename)))
    except (SyntaxError, ValueError):
        return None
    found = [
        node
        for node in ast.walk(module)
        if isinstance(node, ast.FunctionDef | ast.Lambda)
        and getattr(node, "name", "<lambda>") == code.co_name
        and [*getattr(node, "decorator_list", []), node][0].lineno == code.co_firstlineno
    ]
    return found[0] if len(found) == 1 else None


def is_stub(code: CodeType) -> bool:
    """Whether a function does nothing but raise, as it was handed out."""
    node = definition(code)
    if not isinstance(node, ast.FunctionDef):
        return code.co_names == ("NotImplementedError",) and code.co_nlocals == code.co_argcount
    return all(
        isinstance(step, ast.Raise | ast.Pass | ast.Import | ast.ImportFrom)
        or (isinstance(step, ast.Expr) and isinstance(step.value, ast.Constant))
        for step in node.body
    )
