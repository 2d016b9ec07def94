"""Edits that move statements: out of a block, into one, or past each other."""

import ast
import re
from collections.abc import Callable, Iterator
from typing import Any

from autograder.checking.line_search.listing import Edit, Lines, Listing, called, names_in

LOOPS = (ast.For, ast.While)
BLOCKS = (*LOOPS, ast.If)
LONGEST_RUN = 4  # statements that are moved together
STARTERS = {"copy", "dict", "empty", "float", "full", "list", "ones", "set", "zeros", "zeros_like"}


def moving_edits(code: Listing) -> Iterator[Edit]:
    for block, at in code.statements():
        for edits_of in (
            _after_block,
            _before_loop,
            _into_later_loop,
            _into_block_above,
            _reordered,
        ):
            yield from edits_of(code, block, at)


def is_fresh_start(statement: Any) -> bool:
    """Whether it assigns a constant, or something that is yet to be filled."""
    if not isinstance(statement, ast.Assign):
        return False
    is_constant = set(names_in(statement.value)) <= {"np", "math"}
    is_repeated = isinstance(getattr(statement.value, "left", None), ast.List)
    return is_constant or is_repeated or called(statement.value) in STARTERS


def _moved(code: Listing, run: list[Any], row: int, depth: int, keep: bool = False) -> Lines:
    """The lines, with a run of statements put before `row` (counted from 0) at `depth`."""
    lines, start, end = code.lines, run[0].lineno - 1, run[-1].end_lineno
    shift = depth - lines[start].depth
    moving = [line.saying(line.code.strip(), shift) for line in lines[start:end]]
    left = lines[start:end] if keep else [lines[start].saying("pass")]
    if row <= start:
        return (*lines[:row], *moving, *lines[row:start], *left, *lines[end:])
    return (*lines[:start], *left, *lines[end:row], *moving, *lines[row:])


def _runs(block: list[Any], at: int, fits: Callable[[Any], bool] = bool) -> Iterator[list[Any]]:
    for end in range(at, min(at + LONGEST_RUN, len(block))):
        if not fits(block[end]):
            return
        yield block[at : end + 1]


def _after_block(code: Listing, block: list[Any], at: int) -> Iterator[Edit]:
    statement = block[at]
    places, is_return = (code.place(statement),), isinstance(statement, ast.Return)
    for level, outer in enumerate(code.around(statement, *BLOCKS)):
        if code.text(outer).startswith("elif"):
            continue
        number, is_loop = code.place(outer).number, isinstance(outer, LOOPS)
        if is_loop and is_return:
            cost = 0.5
            question = (
                f"returns from inside the loop of line {number}, which ends the function at once."
                " Has the loop done all its work by then?"
            )
        elif is_loop:
            cost = 1 + 0.3 * level
            question = (
                f"is inside the loop of line {number}, so it runs in every iteration. Should it?"
            )
        else:
            cost = 1.5 + 0.3 * level + (0.6 if outer.orelse else 0)
            question = (
                f"is inside the `if` of line {number}, so it runs only some of the time. Is that"
                " right?"
            )
        to = (outer.end_lineno, code.line(outer).depth)
        is_last, evident = statement is block[-1], is_loop and is_return and level == 0
        yield Edit(
            cost if is_last else cost + 1, question, places, _moved(code, [statement], *to), evident
        )
        if level == 0 and at and isinstance(outer, ast.For) and not is_return:
            question = (
                f"shares the loop of line {number} with the lines above it. Does it need their work"
                " finished first?"
            )
            row = statement.lineno - 1
            yield Edit(
                1.7, question, places, (*code.lines[:row], code.line(outer), *code.lines[row:])
            )


def _before_loop(code: Listing, block: list[Any], at: int) -> Iterator[Edit]:
    statement = block[at]
    if not isinstance(statement, ast.Assign):
        return
    name = code.quoted(statement.targets[0])
    for level, loop in enumerate(code.loops_around(statement)):
        again = f"{name} again in every iteration of the loop of line {code.place(loop).number}"
        if is_fresh_start(statement):
            cost, runs = 0.7, _runs(block, at, is_fresh_start)
            question = f"starts {again}. What happens to the work of earlier iterations?"
        elif level == 0 and isinstance(loop, ast.For):
            cost, runs = 1.3, _runs(block, at, lambda step: isinstance(step, ast.Assign))
            question = f"computes {again}. Does that loop change the values that it uses?"
        else:
            continue
        counters = set(names_in(loop.target, ast.Store) if isinstance(loop, ast.For) else ())
        for run in runs:
            if all(counters.isdisjoint(names_in(step)) for step in run):
                lines = _moved(code, run, loop.lineno - 1, code.line(loop).depth)
                yield Edit(cost + 0.1 * len(run), question, tuple(map(code.place, run)), lines)


def _into_later_loop(code: Listing, block: list[Any], at: int) -> Iterator[Edit]:
    statement = block[at]
    if not isinstance(statement, ast.Assign):
        return
    name, stored = code.quoted(statement.targets[0]), names_in(statement, ast.Store)
    is_fresh, place = is_fresh_start(statement), code.place(statement)
    extra = 0 if set(stored).isdisjoint(names_in(statement)) else 1  # it builds on itself
    for loop in (n for after in block[at + 1 :] for n in ast.walk(after) if isinstance(n, LOOPS)):
        if set(stored).isdisjoint([*names_in(loop), *names_in(loop, ast.Store)]):
            continue
        to = (loop.lineno, code.line(loop).depth + 1)
        assignments = (step for step in loop.body if isinstance(step, ast.Assign | ast.AugAssign))
        spoiler = next((step for step in assignments if names_in(step, ast.Store) == stored), None)
        if spoiler and not is_fresh and isinstance(statement.value, ast.Call | ast.BinOp):
            question = (
                f"overwrites {name}. Does the next iteration of the loop need the value from line"
                f" {place.number}?"
            )
            lines = _moved(code, [statement], *to, keep=True)
            yield Edit(0.95 + extra, question, (code.place(spoiler),), lines, other=place)
        ask = "start again" if is_fresh else "be computed again"
        question = (
            f"sets {name} once, before the loop of line {code.place(loop).number}. Should it {ask}"
            " in every iteration?"
        )
        for run in _runs(block, at, lambda step: isinstance(step, ast.Assign)):
            cost, places = 0.7 + 0.3 * len(run) + extra, tuple(map(code.place, run))
            yield Edit(cost, question, places, _moved(code, run, *to, keep=True))
            if isinstance(loop, ast.While) and not is_fresh:  # in time for its next test
                yield Edit(
                    cost + 0.1,
                    question,
                    places,
                    _moved(code, run, loop.end_lineno or 0, to[1], keep=True),
                )


def _into_block_above(code: Listing, block: list[Any], at: int) -> Iterator[Edit]:
    above = block[at - 1] if at else None
    while isinstance(above, BLOCKS):
        number = code.place(above).number
        if isinstance(above, LOOPS):
            cost = 0.9
            question = (
                f"comes after the loop of line {number}, so it runs once, when that loop is over."
                " Should it?"
            )
        else:
            cost = 1.2
            question = f"is outside the `if` of line {number}, so it always runs. Should it?"
        ends: list[Any] = [above.body[-1], *above.orelse[-1:]]
        for run in _runs(block, at):
            for end in ends:
                lines = _moved(code, run, end.end_lineno, code.line(end).depth)
                yield Edit(cost + 0.2 * len(run), question, (code.place(block[at]),), lines)
        above = ends[-1]


def _reordered(code: Listing, block: list[Any], at: int) -> Iterator[Edit]:
    statement = block[at]
    if isinstance(statement, (*LOOPS, ast.Return, ast.FunctionDef)):
        return
    for to, other in enumerate(block):
        if 0 < abs(to - at) <= 5 and (
            _bears_on(code, statement, other) or _bears_on(code, other, statement)
        ):
            row, when = (other.lineno - 1, "after") if to < at else (other.end_lineno, "before")
            question = f"runs {when} line {code.place(other).number}. Is that the right order?"
            lines = _moved(code, [statement], row, code.line(statement).depth)
            cost = 1.6 + 0.1 * abs(to - at)
            yield Edit(cost, question, (code.place(statement),), lines, other=code.place(other))


def _bears_on(code: Listing, first: Any, second: Any) -> bool:
    """Whether it can matter which of two statements runs first."""
    if any(isinstance(n, ast.Break | ast.Continue | ast.Return) for n in ast.walk(first)):
        return not isinstance(first, ast.Return)
    changed = {*names_in(first, ast.Store), *_changed_in_place(code, first)}
    return not changed.isdisjoint([*names_in(second), *names_in(second, ast.Store)])


def _changed_in_place(code: Listing, node: ast.AST) -> set[str]:
    parts: list[Any] = list(ast.walk(node))
    stores = [n for n in parts if isinstance(n, ast.Subscript) and isinstance(n.ctx, ast.Store)]
    calls = [n.value for n in parts if isinstance(n, ast.Expr)]
    return {re.split(r"\W", code.text(part))[0] for part in (*stores, *calls)}
