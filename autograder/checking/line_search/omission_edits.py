"""Edits that apply a step which was left out: a sign, a factor, a shape or an order."""

import ast
from collections.abc import Iterable, Iterator
from typing import Any

from autograder.checking.line_search.listing import COLLECTIONS, Edit, Listing, called, source_of

LAST_STEPS = {
    "{} / 2": 2.7, "{} * 2": 2.7, "{} ** 2": 2.7, "_numpy.sqrt{}": 2.7, "{} + 1": 3.1,
    "{} - 1": 3.1, "1 - {}": 3.1, "1 / {}": 3.1, "_numpy.exp{}": 3.1, "_numpy.log{}": 3.1,
    "_numpy.sum{}": 3.1, "_numpy.mean{}": 3.1,
}  # fmt: skip


def omission_edits(code: Listing, node: Any) -> Iterator[Edit]:
    parent, it = code.parent[node], code.quoted(node)
    if not _is_a_value(code, node):
        return
    if isinstance(parent, ast.For | ast.comprehension) and parent.iter is node:
        question = f"goes through {it}. Does that give its rows or its columns?"
        yield from _wrapped(code, node, ["{}.T"], 1.5, question)
    else:
        is_result = _is_a_result(code, node)
        yield from _sizes(code, node, is_result)
        yield from _shapes(code, node, is_result)
        if is_result:
            yield from _last_steps(code, node)


def _is_a_value(code: Listing, node: Any) -> bool:
    return not (
        isinstance(node, ast.Constant | ast.Tuple | ast.Slice | ast.Starred | ast.List)
        or isinstance(getattr(node, "ctx", None), ast.Store | ast.Del)
        or code.kind(node) in ("module", "text")
        or code.is_called(node)
        or (isinstance(code.parent[node], ast.Attribute) and not code.kind(node))
    )


def _is_a_result(code: Listing, node: Any) -> bool:
    """Whether it is assigned, returned or appended as it stands."""
    parent = code.parent[node]
    user = code.parent[parent] if isinstance(parent, ast.Tuple) else parent
    return isinstance(user, ast.Assign | ast.AugAssign | ast.Return) or called(user) == "append"


def _wrapped(
    code: Listing, node: Any, forms: Iterable[str], cost: float, question: str
) -> Iterator[Edit]:
    for form in forms:
        yield code.replace(node, form.format(f"({code.text(node)})"), cost, question)


def _sizes(code: Listing, node: Any, is_result: bool) -> Iterator[Edit]:
    parent, it, size = code.parent[node], code.quoted(node), f"abs({code.text(node)})"
    is_difference = isinstance(node, ast.BinOp) and isinstance(node.op, ast.Sub)
    is_compared = isinstance(parent, ast.Compare)
    if is_difference or is_compared or is_result or called(parent) in ("max", "sum"):
        cost = (
            1.4 if size in source_of(code.lines) else 1.9 if is_difference or not is_result else 2.2
        )
        question = f"uses {it} with its sign. What if it is negative?"
        yield code.replace(node, size, cost, question, habit="abs" if is_compared else "")
    if is_difference:
        yield from _wrapped(code, node, ["{} ** 2"], 2.2, f"uses {it} as it is. Is a step missing?")


def _shapes(code: Listing, node: Any, is_result: bool) -> Iterator[Edit]:
    parent, it = code.parent[node], code.quoted(node)
    target = getattr(parent, "targets", [None])[0]
    kind = code.kind(node) or code.kind(target)
    labels = f"uses {it}, and pandas matches its rows by their index labels. Do the labels match?"
    if code.kind(getattr(target, "value", None)) == "table":  # it is assigned to a column
        yield from _wrapped(code, node, ["{}.to_numpy()"], 1.2, labels)
    if kind == "number" or not (kind or is_result):
        return
    question = f"uses {it}. What shape has it, and what shape do you need here?"
    yield from _wrapped(
        code, node, ["{}.T"], 1.6 if isinstance(parent, ast.Return) else 2.2, question
    )
    yield from _wrapped(code, node, ["{}[:, None]", "{}.ravel()"], 2.2, question)
    if kind in ("series", "table"):
        yield from _wrapped(code, node, ["{}.to_numpy()"], 2, labels)
    if is_result:
        forms = ["_numpy.sort{}", "_numpy.unique{}"]
        if "sort" in code.text(node):
            forms.append("{}[::-1]")
        question = f"takes {it} in the order in which it comes. Is that the order that you need?"
        yield from _wrapped(code, node, forms, 2.4, question)


def _last_steps(code: Listing, node: Any) -> Iterator[Edit]:
    it = code.quoted(node)
    # The log of a share is negative, and the minus that makes up for it is easily lost.
    is_log = "log" in code.text(node) and "-" not in code.lines[node.lineno - 1].code
    question = f"gives {it}. What sign has that, and what sign should it have?"
    yield from _wrapped(code, node, ["-{}"], 0.8 if is_log else 2.4, question)
    question = f"gives {it}. Compare that with the statement: is a step missing?"
    for form, cost in LAST_STEPS.items():
        yield from _wrapped(code, node, [form], cost, question)
    for other in code.at_hand(node)[:2]:
        if code.kinds.get(other) in COLLECTIONS:
            yield from _wrapped(code, node, [f"{{}} / len({other})"], 3.1, question)
    for other in code.at_hand(node):
        if not code.reads[other]:  # made, and then forgotten
            forms = [f"{{}} {sign} {other}" for sign in "/*+-"]
            yield from _wrapped(code, node, forms, 2.4, question)
