"""Run edited code on copies of everything that it uses, and count its steps."""

import ast
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import pairwise
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any

import numpy as np

from autograder.checking.calls import modified
from autograder.checking.evidence import size
from autograder.checking.learner_code import as_function, nested_code, outer_values, own_functions
from autograder.checking.line_search import guards
from autograder.checking.line_search.guards import TooMuch
from autograder.checking.line_search.listing import Lines, lines_of, source_of
from autograder.checking.plain import flatten, is_pandas
from autograder.checking.reference import Case, Outcome

FILE = "<edited answer>"
BOUNDED = guards.bounded.__code__
ENDLESS = "TooMuch"  # in Outcome.error

# What things cost, in steps. One step takes about a microsecond.
BUDGET = 1_100_000
LINE = 2
LIBRARY_CALL = 3
CASE = 200
CHARACTER = 0.7  # compiled
MODEL = 20_000  # fitting one, where the work is out of the counter's sight
LAST_RESORT = 5  # CPU seconds, for work that no step accounts for


@dataclass
class Watch:
    """What one run showed of the code."""

    reached: set[int] = field(default_factory=set)  # rows, from 0
    kinds: dict[str, str] = field(default_factory=dict)
    forms: dict[str, set[str]] = field(default_factory=dict)
    changed_input: int | None = None  # the row that first changed an argument
    first_nan: tuple[int, str] | None = None  # the row on which NumPy first complained, and why


class Bench:
    """The learner's functions, cut loose from their notebook."""

    def __init__(self, lines: Lines, values: dict[str, Any], aliases: dict[str, str]) -> None:
        self.lines, self.values, self.aliases = lines, values, aliases
        self.steps, self.lines_run = 0.0, 0
        self.compiled: dict[str, CodeType] = {}
        self.deadline = time.process_time() + LAST_RESORT
        self.call_price = CASE + MODEL * (".fit(" in source_of(lines))

    @property
    def spent(self) -> float:
        return self.steps / BUDGET

    def is_spent(self, share: float = 1) -> bool:
        return self.spent > share or time.process_time() > self.deadline

    def build(self, lines: Lines) -> Callable[..., Any] | None:
        namespace = {
            "_numpy": np, "_copy": deepcopy, "_modest": guards.modest, "_power": guards.power,
            "_bounded": guards.bounded, "_wiped": guards.wiped,
            "_modest_shape": guards.modest_shape,
        }  # fmt: skip
        for name, value in self.values.items():
            namespace[name] = value if isinstance(value, ModuleType) else deepcopy(value)
            self.steps += (
                size(value) / 20
                if isinstance(value, list | dict | np.ndarray) or is_pandas(value)
                else 0
            )
        namespace["display"] = print  # whose output is kept out of the notebook
        try:
            starts = [row for row, line in enumerate(lines) if line.code.startswith("def ")]
            for start, end in pairwise([*starts, len(lines)]):
                exec(self._compiled(start, lines[start:end]), namespace)
        except (Exception, TooMuch):  # some edits are not Python
            return None
        namespace |= {alias: namespace[name] for alias, name in self.aliases.items()}
        return namespace["_function0"]  # type: ignore[return-value]

    def _compiled(self, row: int, lines: Lines) -> CodeType:
        source = "\n" * row + "\n".join(guards.guarded(line.code) for line in lines)
        if source not in self.compiled:
            self.steps += CHARACTER * len(source)
            self.compiled[source] = compile(source, FILE, "exec")
        return self.compiled[source]

    def run(
        self, function: Callable[..., Any], case: Case, most_lines: int, watch: Watch | None = None
    ) -> list[Outcome]:
        self.lines_run = 0
        return [self._call(function, arguments, most_lines, watch) for arguments in case.calls]

    def _call(
        self,
        function: Callable[..., Any],
        arguments: list[Any],
        most_lines: int,
        watch: Watch | None,
    ) -> Outcome:
        copies, outcome, entries = deepcopy(arguments), Outcome(), size(arguments)
        lines = calls = 0
        most_calls = max(BUDGET - self.steps, 0) // LIBRARY_CALL + 10_000
        observe = _observer(watch, arguments, copies) if watch else None

        def on_line(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal lines
            lines += 1
            if observe:
                observe(frame, event)
            if lines > most_lines or calls > most_calls:
                raise TooMuch
            return on_line

        def on_call(frame: FrameType, event: str, _: Any) -> Any:
            nonlocal calls
            if frame.f_code.co_filename == FILE:
                if frame.f_code.co_argcount and not frame.f_code.co_name.startswith("<"):
                    guards.bounded(*frame.f_locals.values())  # a recursion may double them
                return on_line
            calls += frame.f_code is not BOUNDED
            if calls > 2 * most_calls:  # a library is left to finish, unless it never does
                raise TooMuch
            return None

        before = sys.gettrace()
        try:
            sys.settrace(on_call)
            try:
                value = function(*copies)
            finally:
                sys.settrace(before)
            outcome.value = flatten(value)
        except (Exception, SystemExit, TooMuch) as error:
            outcome.error, outcome.error_text = type(error).__name__, str(error)[:300]
        else:
            self.steps += size(outcome.value)
        outcome.modified = modified(arguments, copies)
        self.lines_run += lines
        self.steps += self.call_price + entries / 10 + LINE * lines + LIBRARY_CALL * calls
        self.steps += 300 * sum(map(is_pandas, arguments))
        return outcome


def _observer(watch: Watch, arguments: list[Any], copies: list[Any]) -> Any:
    row, seen = 0, 0

    def complain(problem: str, _: int) -> None:
        watch.first_nan = watch.first_nan or (row, problem)

    def observe(frame: FrameType, event: str) -> None:
        nonlocal row, seen
        seen += 1
        if seen < 200 and watch.changed_input is None and modified(arguments, copies):
            watch.changed_input = row
        row = (frame.f_lineno or 1) - 1
        if row not in watch.reached or (event == "return" and seen < 2000):
            watch.reached.add(row)
            for name, value in frame.f_locals.items():
                watch.kinds[name] = _kind(value)
                watch.forms.setdefault(name, set()).add(_form(value))

    np.seterrcall(complain)
    return observe


def _form(value: Any) -> str:
    """Variables of one form are easily taken for each other."""
    if isinstance(value, np.ndarray):
        return f"{value.ndim}-D {'mask' if value.dtype.kind == 'b' else 'array'}"
    if isinstance(value, int | np.integer):
        return "whole"
    return "decimal" if isinstance(value, float) else type(value).__name__


def _kind(value: Any) -> str:
    if isinstance(value, int | float | np.number | np.bool_):
        return "number"
    if is_pandas(value) and not isinstance(value, type):
        return "table" if value.ndim == 2 else "series"
    kinds = {np.ndarray: "array", list: "list", str: "text", ModuleType: "module"}
    return kinds.get(type(value), "other")


def set_up(answer: Any) -> Bench | None:
    """None if the source cannot be had, or if running it again and again could leave a trace."""
    functions = own_functions(answer)
    names = {function: f"_function{number}" for number, function in enumerate(functions)}
    lines: Lines = ()
    values, aliases = {}, {}
    for function, name in names.items():
        own = lines_of(function, name)
        used = {n for code in nested_code(function.__code__) for n in code.co_names}
        if own is None or used & guards.SIDE_EFFECTS:
            return None
        lines += own
        defaults = ast.parse(own[0].code + " pass")
        in_defaults = {n.id for n in ast.walk(defaults) if isinstance(n, ast.Name)}
        outer = {n: function.__globals__[n] for n in in_defaults if n in function.__globals__}
        for alias, value in (outer | outer_values(function)).items():
            if as_function(value) in names:
                aliases[alias] = names[as_function(value)]  # type: ignore[index]
            elif _reaches_the_notebook(value, function):
                return None
            else:
                values[alias] = value
    if not lines:
        return None
    for node in ast.walk(ast.parse(source_of(lines))):
        if isinstance(node, ast.Import | ast.ImportFrom):
            with suppress(ImportError):  # now, since a first import takes a great many steps
                exec(ast.unparse(node), {})
    return Bench(lines, values, aliases)


def _reaches_the_notebook(value: Any, function: FunctionType) -> bool:
    """Whether it holds code of the learner's that is not copied, such as a class."""
    if isinstance(value, dict):
        value = list(value.values())
    if isinstance(value, list | tuple):
        return any(_reaches_the_notebook(item, function) for item in value[:100])
    value = getattr(value, "pyfunc", getattr(value, "func", value))  # vectorize, partial
    members = [value, *vars(value if isinstance(value, type) else type(value)).values()]
    own = (member for member in members if isinstance(member, FunctionType))
    bound = type(getattr(value, "__self__", None)) in (list, dict, set)
    return bound or any(member.__globals__ is function.__globals__ for member in own)
