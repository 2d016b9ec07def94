"""Edits that add, drop or reword a whole statement."""

import ast
from collections.abc import Iterator
from itertools import permutations
from typing import Any

from autograder.checking.line_search.listing import Edit, Lines, Listing, called, names_in
from autograder.checking.line_search.moving_edits import is_fresh_start

# These return their result, and leave their argument as it was.
PURE = {
    "abs", "assign", "astype", "clip", "column_stack", "concat", "concatenate", "copy", "drop",
    "drop_duplicates", "dropna", "fillna", "flatten", "hstack", "lower", "map", "nan_to_num",
    "reindex", "rename", "replace", "reset_index", "reshape", "round", "sort_index", "sort_values",
    "sorted", "strip", "transform", "vstack", "where",
}  # fmt: skip
IN_PLACE = {"append", "extend", "insert", "reverse", "sort"}  # as methods; NumPy's are pure
OPPOSITE = {"+": "-", "-": "+", "*": "/", "/": "*"}


def statement_edits(code: Listing) -> Iterator[Edit]:
    for block, at in code.statements():
        statement = block[at]
        if isinstance(statement, ast.If):
            yield from _if_or_elif(code, statement, at > 0 and isinstance(block[at - 1], ast.If))
            yield from _best_left_alone(code, statement)
        elif isinstance(statement, ast.While):
            yield from _counter_left_alone(code, statement)
        elif isinstance(statement, ast.AugAssign):
            yield from _updates(code, statement)
        elif isinstance(statement, ast.Assign):
            yield from _assignments(code, statement)
        elif isinstance(statement, ast.Expr):
            yield from _lost_results(code, statement)
        elif isinstance(statement, ast.Break | ast.Return) and code.loops_around(statement):
            question = "ends the whole loop. What about the iterations that have not run yet?"
            yield code.replace(statement, "continue", 1, question)
        if isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr):
            question = "changes the result. Does the statement ask for this step?"
            yield code.replace(statement, "pass", 2.4, question)


def _at_the_end(code: Listing, block: Any, statement: str) -> Lines:
    last = block.body[-1]
    added = code.line(last).saying(statement)
    return (*code.lines[: last.end_lineno], added, *code.lines[last.end_lineno :])


def _counter_left_alone(code: Listing, loop: ast.While) -> Iterator[Edit]:
    for name in names_in(loop.test):
        if name not in names_in(loop, ast.Store) and code.kinds.get(name) == "number":
            question = f"tests `{name}`, which the loop never changes. Should it?"
            yield Edit(1.3, question, (code.place(loop),), _at_the_end(code, loop, f"{name} += 1"))


def _best_left_alone(code: Listing, branch: ast.If) -> Iterator[Edit]:
    if isinstance(branch.test, ast.Compare) and code.loops_around(branch):
        for best, new in permutations([branch.test.left, branch.test.comparators[0]]):
            if isinstance(best, ast.Name) and best.id not in names_in(branch, ast.Store):
                question = f"compares with `{best.id}`, and then does not update it. Should it?"
                lines = _at_the_end(code, branch, f"{best.id} = {code.text(new)}")
                yield Edit(1.5, question, (code.place(branch),), lines)


def _if_or_elif(code: Listing, branch: ast.If, follows_another: bool) -> Iterator[Edit]:
    text = code.text(branch)
    if text.startswith("elif"):
        text, question = text[2:], "is tested only when the test above is false. Can both be true?"
    elif follows_another:
        text, question = f"el{text}", "is tested even when the `if` above is true. Should it be?"
    else:
        return
    lines = list(code.lines)
    lines[branch.lineno - 1] = code.line(branch).saying(text)
    yield Edit(1.2, question, (code.place(branch),), tuple(lines))


def _updates(code: Listing, statement: ast.AugAssign) -> Iterator[Edit]:
    target, value = code.text(statement.target), code.text(statement.value)
    sign = code.text(statement)[len(target) :].partition("=")[0].strip()
    question = f"adds to `{target}`. Is it a total that you need?"
    for keep in ("max", "min") if sign == "+" else ():
        yield code.replace(statement, f"{target} = {keep}({target}, {value})", 2, question)
    if other := OPPOSITE.get(sign):
        question = f"updates `{target}` with `{sign}=`. Is that the right operation?"
        text = f"{target} {other}= {value}"
        yield code.replace(statement, text, 1.3, question, habit=f"{sign}= {other}=")


def _assignments(code: Listing, statement: ast.Assign) -> Iterator[Edit]:
    first = statement.targets[0]
    target, value = code.text(first), code.text(statement.value)
    if isinstance(first, ast.Tuple) and len(first.elts) == 2:
        question = f"unpacks {code.quoted(statement.value)} into `{target}`. Which comes first?"
        yield code.replace(first, ", ".join(map(code.text, first.elts[::-1])), 1.2, question)
    elif code.loops_around(statement) and (value in ("1", "+1") or not is_fresh_start(statement)):
        question = (
            f"replaces `{target}` in every iteration of the loop. What happens to its old value?"
        )
        for sign, cost in (("+", 1), ("*", 1.5), ("-", 1.8)):
            text = f"{target} {sign}= {value}"
            yield code.replace(
                statement, text, cost, question, value[0] == sign == "+", f"= {sign}="
            )


def kept_none(code: Listing, node: Any) -> Iterator[Edit]:
    """For `names = names.sort()`, and any other use of what an in-place call returns."""
    function, subject = called(node), code.subject(node)
    is_in_place = function in IN_PLACE and code.owner(node)
    if function and "inplace=True" in map(code.text, node.keywords):
        is_in_place = True
    elif function == "shuffle" and node.args:
        is_in_place, subject = True, node.args[0]
    if subject and is_in_place and not isinstance(code.parent[node], ast.Expr):
        call = code.text(node).replace(code.text(subject), "_it", 1)
        question = (
            f"uses the result of `{function}`. That call changes the data in place. What does it"
            " return?"
        )
        text = f"_changed({code.text(subject)}, lambda _it: {call})"
        yield code.replace(node, text, 0.5, question, evident=True)


def _lost_results(code: Listing, statement: ast.Expr) -> Iterator[Edit]:
    value, text, function = statement.value, code.text(statement.value), called(statement.value)
    owner = code.owner(value)
    if isinstance(value, ast.Compare) and " == " in text:
        question = "compares two things, and changes nothing. Should it change something?"
        yield code.replace(statement, text.replace(" == ", " = ", 1), 0.8, question, evident=True)
    elif function == "print":
        if statement is code.parent[statement].body[-1]:
            question = (
                "prints, which shows a value but does not return it. What should the caller get?"
            )
            yield code.replace(statement, f"return {text.removeprefix('print')}", 1, question)
    elif "inplace=True" in text and isinstance(owner, ast.Subscript):
        question = (
            f"works in place on {code.quoted(owner)}, which is a copy. Does the table itself"
            " change?"
        )
        kept = text.replace("inplace=True", "inplace=False")
        yield code.replace(statement, f"{code.text(owner)} = {kept}", 0.8, question, evident=True)
    elif "inplace=True" not in text and not (owner and function in IN_PLACE):
        question = (
            f"computes {code.quoted(value)} but does not store the result. Where should it go?"
        )
        evident = not function or function in PURE | IN_PLACE
        if subject := code.subject(value) or getattr(value, "left", None):
            yield code.replace(statement, f"{code.text(subject)} = {text}", 0.8, question, evident)
        yield code.replace(statement, f"return {text}", 1.2, question)
