"""Edits that add, drop or reword a whole statement."""

import ast
from collections.abc import Iterator
from itertools import product
from typing import Any

from autograder.checking.line_search.listing import Edit, Line, Lines, Listing, called, names_in
from autograder.checking.line_search.moving_edits import LOOPS, is_fresh_start

# These return their result, and leave their argument as it was.
PURE = {
    "abs", "assign", "astype", "clip", "column_stack", "concat", "concatenate", "copy", "drop",
    "drop_duplicates", "dropna", "fillna", "flatten", "hstack", "lower", "map", "nan_to_num",
    "reindex", "rename", "replace", "reset_index", "reshape", "round", "sort_index", "sort_values",
    "sorted", "strip", "transform", "vstack", "where",
}  # fmt: skip
IN_PLACE = {"append", "extend", "insert", "reverse", "sort"}  # as methods; NumPy's are pure
CONFUSED = ({"+", "-"}, {"*", "/"}, {"//", "/"}, {"+", "*"})


def statement_edits(code: Listing) -> Iterator[Edit]:
    for function in (node for node in code.nodes if isinstance(node, ast.FunctionDef)):
        yield from _shared_defaults(code, function)
    for block, at in code.statements():
        statement = block[at]
        if isinstance(statement, ast.If):
            yield from _branches(code, statement, at > 0 and isinstance(block[at - 1], ast.If))
            yield from _branches_in_loops(code, statement) if code.loops_around(statement) else ()
        elif isinstance(statement, ast.While):
            yield from _counter_left_alone(code, statement)
        elif isinstance(statement, ast.AugAssign):
            yield from _updates(code, statement)
        elif isinstance(statement, ast.Assign):
            yield from _assignments(code, statement)
        elif isinstance(statement, ast.Expr):
            yield from _lost_results(code, statement)
        elif code.loops_around(statement):
            yield from _jumps(code, statement)
        if isinstance(statement, ast.Assign | ast.AugAssign | ast.Expr):
            question = "gets in the way. Should it run every time, or at all?"
            yield code.replace(statement, "pass", 2.4, question)


def _with(code: Listing, row: int, *added: Line, dropped: int = 0) -> Lines:
    return (*code.lines[:row], *added, *code.lines[row + dropped :])


def _at_the_end(code: Listing, block: Any, statement: str) -> Lines:
    last = block.body[-1]
    return _with(code, last.end_lineno, code.line(last).saying(statement))


def _shared_defaults(code: Listing, function: ast.FunctionDef) -> Iterator[Edit]:
    for argument, default in zip(function.args.args[::-1], function.args.defaults[::-1]):
        if isinstance(default, ast.List | ast.Dict):
            question = (
                f"makes the default of `{argument.arg}` once, for all calls. What does the second"
                " call find in it?"
            )
            fresh = code.line(function).saying(f"{argument.arg} = _copy({argument.arg})", 1)
            yield Edit(
                0.8, question, (code.place(function),), _with(code, function.lineno, fresh), True
            )


def _counter_left_alone(code: Listing, loop: ast.While) -> Iterator[Edit]:
    for name in names_in(loop.test):
        if name not in names_in(loop, ast.Store) and code.kinds.get(name) == "number":
            question = f"tests `{name}`, which the loop never changes. Should it?"
            yield Edit(1.3, question, (code.place(loop),), _at_the_end(code, loop, f"{name} += 1"))


def _jumps(code: Listing, statement: Any) -> Iterator[Edit]:
    if isinstance(statement, ast.Break | ast.Return):
        question = "leaves the loop altogether. What about the rounds that are still to come?"
        yield code.replace(statement, "continue", 1, question)
        yield code.replace(statement, "pass", 1.2, question)
    elif isinstance(statement, ast.Continue | ast.Pass):
        question = "goes on with the loop. Is that what should happen here?"
        for word in ("break", "continue", "pass"):
            yield code.replace(statement, word, 1.5, question)


def _branches(code: Listing, branch: ast.If, follows_another: bool) -> Iterator[Edit]:
    test = code.text(branch.test)

    def starting(word: str, cost: float, question: str) -> Edit:
        line = code.line(branch).saying(f"{word} {test}:")
        return Edit(
            cost, question, (code.place(branch),), _with(code, branch.lineno - 1, line, dropped=1)
        )

    if code.text(branch).startswith("elif"):
        yield starting("if", 1.2, "is tried only when the test above it fails. Can both be true?")
    else:
        yield starting("while", 1.8, "makes its test once. Is once always enough?")
        if follows_another:
            question = (
                "starts a new `if`, which is tried whatever the one above decided. Is that meant?"
            )
            yield starting("elif", 1.2, question)
    question = "treats some inputs as a special case. Does the statement ask for that?"
    yield code.replace(branch.test, "False", 2.5, question)
    yield code.replace(branch.test, "True", 2.7, question)


def _branches_in_loops(code: Listing, branch: Any) -> Iterator[Edit]:
    places, line, changed = (code.place(branch),), code.line(branch), names_in(branch, ast.Store)
    loop = code.parent[branch]
    question = "finds what it looks for, and the loop goes on. What if a later round finds it too?"
    yield Edit(2, question, places, _at_the_end(code, branch, "break"))
    if not branch.orelse:
        for name, value in product(changed, "01"):
            question = (
                f"changes `{name}` when its test holds. What should become of `{name}` when it does"
                " not?"
            )
            added = line.saying("else:"), line.saying(f"{name} = {value}", 1)
            yield Edit(2, question, places, _with(code, branch.end_lineno, *added))
    elif isinstance(loop, LOOPS) and loop.end_lineno == branch.end_lineno:
        question = (
            "is in the `else` of an `if`, so it runs for every round that fails the test. Should"
            " it wait until the loop has tried them all?"
        )
        row = branch.body[-1].end_lineno
        tail = [old.saying(old.code.strip(), -1) for old in code.lines[row : branch.end_lineno]]
        yield Edit(
            1.2,
            question,
            (code.place(branch.orelse[0]),),
            _with(code, row, *tail, dropped=len(tail)),
        )
    if isinstance(branch.test, ast.Compare):
        sides = [branch.test.left, branch.test.comparators[0]]
        for best, new in (sides, sides[::-1]):
            if isinstance(best, ast.Name) and best.id not in changed:
                question = (
                    f"compares with `{best.id}`, which is never brought up to date. Should it be?"
                )
                yield Edit(
                    1.5,
                    question,
                    places,
                    _at_the_end(code, branch, f"{best.id} = {code.text(new)}"),
                )


def _updates(code: Listing, statement: ast.AugAssign) -> Iterator[Edit]:
    target, value = code.text(statement.target), code.text(statement.value)
    sign = code.text(statement)[len(target) :].partition("=")[0].strip()
    if code.kind(statement.target) != "number":
        question = (
            f"changes `{target}` in place. What else shares that array, and can it hold decimals?"
        )
        yield code.replace(
            statement, f"{target} = {target} {sign} ({value})", 1.2, question, habit="in place"
        )
    question = f"builds on what `{target}` held before. Should it?"
    yield code.replace(statement, f"{target} = {value}", 1.6, question)
    question = f"adds to `{target}`. Is it a total that you need?"
    for keep in ("max", "min") if sign == "+" else ():
        yield code.replace(statement, f"{target} = {keep}({target}, {value})", 2, question)
    question = f"updates `{target}` with `{sign}=`. Is that the right operation?"
    for other in "+-*/":
        cost = 1.3 if {sign, other} in CONFUSED else 2.3
        yield code.replace(
            statement, f"{target} {other}= {value}", cost, question, habit=f"{sign}= {other}="
        )


def _assignments(code: Listing, statement: ast.Assign) -> Iterator[Edit]:
    first = statement.targets[0]
    target, value, loops = (
        code.text(first),
        code.text(statement.value),
        code.loops_around(statement),
    )
    if loops and target in code.counters and code.kind(first) in ("array", "list"):
        question = (
            f"gives the loop's variable `{target}` a new value. Does the table that it came from"
            " change?"
        )
        yield code.replace(first, f"{target}[:]", 1.2, question)
    if isinstance(first, ast.Subscript) and code.kind(first.value) == "other":
        table, key = code.text(first.value), code.text(first.slice)
        question = f"stores `{value}` under `{key}`. Which of the two will you look up?"
        yield code.replace(statement, f"{table}[{value}] = {key}", 1.5, question)
    if len(statement.targets) > 1:
        question = "gives one object several names. What happens to the others when one changes?"
        apart = "; ".join(f"{code.text(each)} = {value}" for each in statement.targets)
        yield code.replace(statement, apart, 1, question)
    elif isinstance(first, ast.Tuple) and len(first.elts) == 2:
        question = f"unpacks {code.quoted(statement.value)} into `{target}`. Which comes first?"
        yield code.replace(first, ", ".join(map(code.text, first.elts[::-1])), 1.2, question)
    elif loops and (value in ("1", "+1") or not is_fresh_start(statement)):
        question = (
            f"replaces `{target}` each time round the loop. What becomes of what it held before?"
        )
        for sign, cost in (("+", 1), ("*", 1.5), ("-", 1.8)):
            text = f"{target} {sign}= {value}"
            yield code.replace(
                statement, text, cost, question, value[0] == sign == "+", f"= {sign}="
            )
        for form in ("max({}, {})", "{} or ({})", "{} and ({})"):
            yield code.replace(statement.value, form.format(target, value), 2, question)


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
        question = "compares two things, and changes nothing. Was it meant to?"
        yield code.replace(statement, text.replace(" == ", " = ", 1), 0.8, question, evident=True)
    elif function == "print":
        if statement is code.parent[statement].body[-1]:
            question = (
                "prints, which shows a value and hands nothing back. What should the caller get?"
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
            f"works out {code.quoted(value)} and keeps the result nowhere. Where should it go?"
        )
        evident = not function or function in PURE | IN_PLACE
        if subject := code.subject(value) or getattr(value, "left", None):
            yield code.replace(statement, f"{code.text(subject)} = {text}", 0.8, question, evident)
        yield code.replace(statement, f"return {text}", 1.2, question)
