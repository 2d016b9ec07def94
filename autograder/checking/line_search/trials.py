"""Run edited code on copies of everything that it uses, and count its steps."""

import ast
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass, field
from itertools import pairwise
from types import CodeType, FrameType, ModuleType
from typing import Any

import numpy as np

from autograder.checking.calls import modified
from autograder.checking.evidence import size
from autograder.checking.learner_code import as_function, outer_values, own_functions
from autograder.checking.line_search import guards, harmless
from autograder.checking.line_search.guards import Refused, TooMuch
from autograder.checking.line_search.listing import Lines, lines_of, names_in, source_of
from autograder.checking.plain import flatten, is_pandas
from autograder.checking.reference import Case, Outcome

FILE = "<edited answer>"
BOUNDED = guards.bounded.__code__
ENDLESS, REFUSED = TooMuch.__name__, Refused.__name__  # in Outcome.error

# What things cost, in steps. One step takes about a microsecond.
BUDGET = 900_000
LINE = 2
LIBRARY_CALL = 3
CASE = 200
TABLE = 300  # copied and compared
ENTRY = 0.1  # of an argument or a variable, copied
CHARACTER = 0.7  # compiled
MODEL = 20_000  # fitting one, where the work is out of the counter's sight
LAST_RESORT = 5  # CPU seconds, for work that no step accounts for

# Watching is slow, so it stops after so many lines.
WATCHED_LINES, WATCHED_RETURNS = 200, 2000
SPARE_CALLS = 10_000  # so that the last trial can finish


@dataclass
class Watch:
    """What one run showed of the code."""

    reached: set[int] = field(default_factory=set)  # rows, from 0
    kinds: dict[str, str] = field(default_factory=dict)
    forms: dict[str, set[str]] = field(default_factory=dict)
    changed_input: int | None = None  # the row that first changed an argument
    empty_column: int | None = None  # the row that first gave a table a column of NaN alone
    first_nan: tuple[int, str] | None = None  # the row on which NumPy first complained, and why


class Bench:
    """The learner's functions, cut loose from their notebook."""

    def __init__(self, lines: Lines, values: dict[str, Any], aliases: dict[str, str]) -> None:
        self.lines, self.values, self.aliases = lines, values, aliases
        self.steps, self.lines_run = 0.0, 0
        self.compiled: dict[str, CodeType] = {}
        self.deadline = time.process_time() + LAST_RESORT
        self.call_price = CASE + MODEL if ".fit(" in source_of(lines) else CASE

    @property
    def spent(self) -> float:
        return self.steps / BUDGET

    def is_spent(self, share: float = 1) -> bool:
        return self.spent > share or time.process_time() > self.deadline

    def build(self, lines: Lines) -> Callable[..., Any] | None:
        namespace = guards.GLOBALS | {"_numpy": np, "_copy": deepcopy, "_changed": _changed}
        for name, value in self.values.items():
            namespace[name] = value if isinstance(value, ModuleType) else deepcopy(value)
            if isinstance(value, list | dict | np.ndarray) or is_pandas(value):
                self.steps += ENTRY * size(value)
        try:
            starts = [row for row, line in enumerate(lines) if line.code.startswith("def ")]
            for start, end in pairwise([*starts, len(lines)]):
                exec(self._compiled(start, lines[start:end]), namespace)
        except (Exception, Refused, TooMuch):  # some edits are not Python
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
        most_calls = max(BUDGET - self.steps, 0) // LIBRARY_CALL + SPARE_CALLS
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
        except (Exception, SystemExit, Refused, TooMuch) as error:
            outcome.error, outcome.error_text = type(error).__name__, str(error)[:300]
        else:
            self.steps += size(outcome.value)
        outcome.modified = modified(arguments, copies)
        self.lines_run += lines
        self.steps += self.call_price + ENTRY * entries + LINE * lines + LIBRARY_CALL * calls
        self.steps += sum(TABLE for argument in arguments if is_pandas(argument))
        return outcome


def _observer(watch: Watch, arguments: list[Any], copies: list[Any]) -> Any:
    row, seen = 0, 0
    empty_columns: dict[str, int] = {}  # how many each table has

    def complain(problem: str, _: int) -> None:
        watch.first_nan = watch.first_nan or (row, problem)

    def observe(frame: FrameType, event: str) -> None:
        nonlocal row, seen
        seen += 1
        if seen < WATCHED_LINES and watch.changed_input is None and modified(arguments, copies):
            watch.changed_input = row
        previous, row = row, (frame.f_lineno or 1) - 1
        if row not in watch.reached or (event == "return" and seen < WATCHED_RETURNS):
            watch.reached.add(row)
            for name, value in frame.f_locals.items():
                watch.kinds[name] = _kind(value)
                watch.forms.setdefault(name, set()).add(_form(value))
                if watch.kinds[name] == "table" and len(value) > 1 and watch.empty_column is None:
                    count = value.isna().all().sum()
                    if count > empty_columns.get(name, count):
                        watch.empty_column = previous
                    empty_columns[name] = count
        if event == "return":  # what happens next is the work of the line that made the call
            callers = traceback.walk_stack(frame.f_back)
            row = next((n - 1 for outer, n in callers if outer.f_code.co_filename == FILE), row)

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


def _changed(subject: Any, change: Callable[[Any], Any]) -> Any:
    """What a learner expects an in-place call to return."""
    result = change(subject)
    return subject if result is None else result


def set_up(answer: Any) -> Bench | None:
    """None if the source cannot be had, or if it uses a variable that may not be harmless."""
    names = {function: f"_function{n}" for n, function in enumerate(own_functions(answer))}
    lines: Lines = ()
    values, aliases = {}, {}
    for function, name in names.items():
        if (own := lines_of(function, name)) is None:
            return None
        lines += own
        in_defaults = set(names_in(ast.parse(own[0].code + " pass"))) & function.__globals__.keys()
        outer = {n: function.__globals__[n] for n in in_defaults} | outer_values(function)
        for alias in outer.keys() & set(names_in(ast.parse(source_of(own)), ast.AST)) - {"display"}:
            if (helper := as_function(outer[alias])) in names:
                aliases[alias] = names[helper]
            elif harmless.is_harmless_value(outer[alias]):
                values[alias] = outer[alias]
            else:
                return None
    for node in ast.walk(ast.parse(source_of(lines))):
        if isinstance(node, ast.Import | ast.ImportFrom) and harmless.is_harmless_import(node):
            with suppress(ImportError):  # now, since a first import takes a great many steps
                exec(ast.unparse(node), {})
    return Bench(lines, values, aliases) if lines else None
