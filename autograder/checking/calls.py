"""Call an answer and record what it did. Nothing here knows the right result."""

import dis
import inspect
import io
import logging
import sys
import traceback
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, redirect_stderr, redirect_stdout
from copy import deepcopy
from functools import lru_cache
from itertools import chain
from types import CodeType
from typing import Any

import numpy as np

from autograder.checking.crashes import record_crash
from autograder.checking.learner_code import as_function, nested_code, own_functions
from autograder.checking.plain import flatten, is_pandas
from autograder.checking.reference import Case, Outcome

KEPT_OUTPUT = 400  # characters
KEPT_WARNINGS = 3


class _Tail(io.StringIO):
    """Keeps the end of what is printed, however much that is."""

    tail = ""

    def write(self, text: str) -> int:
        self.tail = (self.tail + text)[-KEPT_OUTPUT:]
        return len(text)


@contextmanager
def quietly(answer: Any, outcome: Outcome) -> Iterator[None]:
    """Keep in `outcome` what is printed or warned of: nbgrader gives 0 for any stderr."""

    def keep(message: Warning | str, category: type[Warning], *_: Any, **__: Any) -> None:
        if len(outcome.warnings) < KEPT_WARNINGS:
            namespace = getattr(as_function(answer), "__globals__", None)
            stack = traceback.walk_stack(sys._getframe())
            at = next((f"line {n}: " for frame, n in stack if frame.f_globals is namespace), "")
            gist = " ".join(str(message).strip().partition("\n\n")[0].split())
            text = f"{at}{category.__name__}: {gist}"[:KEPT_OUTPUT]
            outcome.warnings += [] if text in outcome.warnings else [text]

    printed, level = _Tail(), logging.root.manager.disable
    logging.disable()
    try:
        with warnings.catch_warnings(), redirect_stdout(printed), redirect_stderr(printed):
            warnings.simplefilter("default")
            warnings.showwarning = keep
            yield
    finally:
        logging.disable(level)
        outcome.printed = printed.tail


def call_answer(answer: Any, arguments: list[Any]) -> Outcome:
    copies, outcome = deepcopy(arguments), Outcome()
    with quietly(answer, outcome):
        try:
            outcome.value = flatten(value := answer(*copies))
            if is_pandas(value):
                outcome.columns = [str(name) for name in getattr(value, "columns", ())]
        except (Exception, SystemExit) as error:
            record_crash(outcome, answer, error)
    outcome.modified = modified(arguments, copies)
    outcome.notebook_variables = _notebook_variables(answer)
    outcome.loops = sum(_loops_in(function.__code__) for function in own_functions(answer))
    return outcome


def modified(arguments: list[Any], copies: list[Any]) -> list[int]:
    return [i for i, pair in enumerate(zip(arguments, copies)) if not same_argument(*pair)]


def call_cases(answer: Any, cases: Iterable[Case]) -> list[list[Outcome]]:
    return make_calls(answer, [case.calls for case in cases])


def make_calls(answer: Any, calls_by_case: list[list[list[Any]]]) -> list[list[Outcome]]:
    """Arguments that several cases share (see `decode_calls`) are tried once."""
    made: dict[int, Outcome] = {}
    for arguments in chain.from_iterable(calls_by_case):
        if id(arguments) not in made:
            made[id(arguments)] = call_answer(answer, arguments)
    return [[made[id(arguments)] for arguments in calls] for calls in calls_by_case]


def same_argument(before: Any, after: Any) -> bool:
    if isinstance(before, np.ndarray):
        return np.array_equal(before, after, equal_nan=before.dtype.kind == "f")
    if is_pandas(before):
        return bool(before.equals(after))
    if type(before) is not type(after):
        return False
    if isinstance(before, dict):
        return same_argument(list(before.items()), list(after.items()))
    if isinstance(before, list | tuple):
        return len(before) == len(after) and all(map(same_argument, before, after))
    return before is after or before == after


@lru_cache(maxsize=64)
def _loops_in(code: CodeType) -> int:
    steps = (step for nested in nested_code(code) for step in dis.get_instructions(nested))
    return sum("BACKWARD" in step.opname for step in steps)


@lru_cache(maxsize=64)
def _globals_and_unused_parameter(code: CodeType) -> tuple[set[str], bool]:
    steps = (step for nested in nested_code(code) for step in dis.get_instructions(nested))
    loads = [step for step in steps if "LOAD" in step.opname]
    # From Python 3.13, one instruction may load a pair of names.
    used = {
        n
        for s in loads
        for n in (s.argval if type(s.argval) is tuple else [s.argval])
        if type(n) is str
    }
    names = {step.argval for step in loads if step.opname == "LOAD_GLOBAL"}
    return names, not used.issuperset(code.co_varnames[: code.co_argcount])


def _notebook_variables(answer: Any) -> list[str]:
    """Globals that hold data which the answer should have taken from its arguments."""
    if not inspect.isfunction(answer):
        return []
    names, ignores_argument = _globals_and_unused_parameter(answer.__code__)

    def is_data(name: str) -> bool:
        value = answer.__globals__.get(name)
        if isinstance(value, np.ndarray) or (is_pandas(value) and not isinstance(value, type)):
            return True
        # A bare float is more often a harmless constant; a bare int, a count of rows.
        is_count = type(value) is int and not name.isupper()
        return is_count or (ignores_argument and isinstance(value, int | float | list))

    return sorted(filter(is_data, names))
