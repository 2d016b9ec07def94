"""Edits to operators, brackets, comparisons and constants."""

import ast
import math
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from autograder.checking.line_search.listing import Edit, Listing, called

SIGNS: dict[type, str] = {
    ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/", ast.FloorDiv: "//", ast.Mod: "%",
    ast.Pow: "**", ast.MatMult: "@", ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^",
    ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">=", ast.Eq: "==", ast.NotEq: "!=",
    ast.In: "in", ast.NotIn: "not in", ast.Is: "is", ast.IsNot: "is not",
    ast.And: "and", ast.Or: "or",
}  # fmt: skip
# What may have been meant, and at what cost.
MEANT: dict[str, dict[str, float]] = {
    "+": {"-": 1.3, "*": 1.8}, "-": {"+": 1.3, "/": 2.3}, "*": {"/": 1.3, "@": 1.3, "+": 1.8},
    "/": {"*": 1.3, "//": 2, "-": 2.3}, "//": {"/": 0.8}, "%": {"/": 2, "//": 2},
    "**": {"*": 2}, "@": {"*": 1.5}, "&": {"|": 1.3}, "|": {"&": 1.3},
    "<": {"<=": 1, ">": 1.3, ">=": 1.6, "!=": 2.3, "==": 2.3},
    "<=": {"<": 1, ">=": 1.3, ">": 1.6, "==": 2},
    ">": {">=": 1, "<": 1.3, "<=": 1.6, "!=": 1.8, "==": 2.3},
    ">=": {">": 1, "<=": 1.3, "<": 1.6, "==": 2},
    "==": {"!=": 1.3, "<=": 2, ">=": 2, "<": 2.5, ">": 2.5}, "!=": {"==": 1.3, "<": 2, ">": 2},
    "in": {"not in": 1.3}, "not in": {"in": 1.3},
    "is": {"==": 1, "is not": 1.5}, "is not": {"!=": 1, "is": 1.5},
}  # fmt: skip
SPELT_NUMBERS = {"-1": -1, "np.inf": math.inf, "float('inf')": math.inf}
OPTIONS = (("left", "right"), ("first", "last"), ("mean", "median"), ("inner", "left"))


def operator_edits(code: Listing, node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.BinOp) and type(node.op) in SIGNS:
        yield from _arithmetic(code, node)
        yield from _brackets(code, node)
    elif isinstance(node, ast.Compare):
        yield from _comparisons(code, node)
    elif isinstance(node, ast.BoolOp):
        yield from _conditions(code, node)
    elif isinstance(node, ast.UnaryOp):
        what = "reverses the sign of" if isinstance(node.op, ast.USub) else "takes the opposite of"
        question = f"{what} {code.quoted(node.operand)}. Should it?"
        yield code.replace(node, code.text(node.operand), 1.6, question)
    elif isinstance(node, ast.IfExp):
        yes, test, no = (f"({code.text(part)})" for part in (node.body, node.test, node.orelse))
        question = f"chooses by {code.quoted(node.test)}. Which value belongs to which case?"
        yield code.replace(node, f"{no} if {test} else {yes}", 1.6, question)
    elif (
        isinstance(node, ast.List | ast.Tuple)
        and isinstance(node.ctx, ast.Load)
        and len(node.elts) <= 4
    ):
        question = f"has {code.quoted(node)}. Are those in the right order?"
        for a, b in combinations(range(len(node.elts)), 2):
            items = [code.text(item) for item in node.elts]
            items[a], items[b] = items[b], items[a]
            form = "[{}]" if isinstance(node, ast.List) else "({})"
            yield code.replace(node, form.format(", ".join(items)), 1.5, question)
    if isinstance(node, ast.Constant) or code.text(node) in SPELT_NUMBERS:
        yield from _constants(code, node)


def _arithmetic(code: Listing, node: ast.BinOp) -> Iterator[Edit]:
    sign, whole = SIGNS[type(node.op)], code.quoted(node)
    left, right = f"({code.text(node.left)})", f"({code.text(node.right)})"
    question = f"has `{sign}` in {whole}. Is that the operation that you need?"
    for other, cost in MEANT.get(sign, {}).items():
        yield code.replace(node, f"{left} {other} {right}", cost, question, habit=f"{sign} {other}")
    if sign == "^":
        question = "has `^`, which in Python is not a power. What did you mean by it?"
        text = code.text(node).replace("^", "**")
        yield code.replace(node, text, 0.5, question, right == "(2)", habit="^")
    if sign == "*" and right == "(2)":
        yield code.replace(node, f"{left} ** 2", 1.3, question, habit="* **")
    if sign in ("-", "/", "@"):
        question = f"has {whole}. Are the two sides in the right order?"
        yield code.replace(node, f"{right} {sign} {left}", 1.2, question)
    for kept, dropped in ((node.left, node.right), (node.right, node.left)):
        cost = 1.4 if isinstance(dropped, ast.Constant) else 2.2
        question = f"has {code.quoted(dropped)} in {whole}. Does it belong there?"
        if not isinstance(kept, ast.Constant):
            yield code.replace(
                node, code.text(kept), cost, question, habit=f"{sign} {code.text(dropped)}"
            )
    if sign == "*" and isinstance(node.left, ast.List) and len(node.left.elts) == 1:
        row = node.left.elts[0]
        is_list = isinstance(getattr(row, "left", row), ast.List | ast.Dict | ast.ListComp)
        if is_list or called(row) in ("zeros", "ones", "list") or code.kind(row) == "list":
            question = (
                "repeats the same row, and does not copy it. What happens to the other rows"
                " when you change one?"
            )
            text = f"[_copy({code.text(row)}) for _ in range({right})]"
            yield code.replace(node, text, 0.5, question, evident=True)


def _brackets(code: Listing, node: ast.BinOp) -> Iterator[Edit]:
    parent = code.parent[node]
    if isinstance(parent, ast.BinOp) and not _is_bracketed(code, node):
        return
    terms, signs = _chain(code, node)
    question = f"has {code.quoted(node)}. In which order does Python compute that?"

    def joined(parts: list[str]) -> str:
        return " ".join(f"{part} {sign}" for part, sign in zip(parts, [*signs, ""]))

    closed = [f"({code.text(term)})" for term in terms]
    for first, last in combinations(range(len(terms)), 2):
        parts = list(closed)
        parts[first], parts[last] = f"({parts[first]}", f"{parts[last]})"
        if last - first < len(terms) - 1 and len(terms) <= 8:
            yield code.replace(node, joined(parts), 1.1, question)
    for at, term in enumerate(terms):
        if isinstance(term, ast.BinOp | ast.UnaryOp):
            parts = [*closed[:at], code.text(term), *closed[at + 1 :]]
            yield code.replace(node, joined(parts), 1.4, question)


def _is_bracketed(code: Listing, node: Any) -> bool:
    line = code.lines[node.lineno - 1].code.encode()
    return line[node.col_offset - 1 : node.col_offset] + line[node.end_col_offset :][:1] == b"()"


def _chain(code: Listing, node: ast.BinOp) -> tuple[list[Any], list[str]]:
    """The terms of `a + b * (c - d)`, and the signs between them."""
    left, right = (
        _chain(code, side)
        if isinstance(side, ast.BinOp) and not _is_bracketed(code, side)
        else ([side], [])
        for side in (node.left, node.right)
    )
    return [*left[0], *right[0]], [*left[1], SIGNS.get(type(node.op), "?"), *right[1]]


def _comparisons(code: Listing, node: ast.Compare) -> Iterator[Edit]:
    sign, whole = SIGNS[type(node.ops[0])], code.quoted(node)
    left, right = f"({code.text(node.left)})", f"({code.text(node.comparators[0])})"
    if len(node.ops) > 1:
        if "&" in whole or "|" in whole:
            question = "has `&` or `|` between comparisons. Which does Python compute first?"
            text = code.text(node).replace(" & ", ") & (").replace(" | ", ") | (")
            yield code.replace(node, f"({text})", 0.5, question, evident=True, habit="&")
        return
    for other, cost in MEANT[sign].items():
        is_edge = other.rstrip("=") == sign.rstrip("=")
        ask = "What should happen when the two are equal?" if is_edge else "Is that the right test?"
        yield code.replace(
            node, f"{left} {other} {right}", cost, f"tests {whole}. {ask}", habit=f"{sign} {other}"
        )
    if right in ("(np.nan)", "(float('nan'))", "(math.nan)") or (
        right == "(None)" and sign[0] in "i=!"
    ):
        question = (
            f"tests {whole}. A missing value is NaN, which is not equal to anything, not even to"
            " itself. Can this test find one?"
        )
        test = "!=" if sign in ("==", "is") else "=="
        yield code.replace(
            node, f"{left} {test} {left}", 0.8, question, sign in ("==", "!=") and right != "(None)"
        )
    if sign in ("in", "not in"):
        kind = code.kind(node.comparators[0])
        question = (
            f"tests {whole}. On a Series, `in` looks among the index labels. Is that where the"
            " values are?"
        )
        if kind in ("series", "") and code.has_pandas:
            yield code.replace(
                node, f"{left} {sign} {right}.to_numpy()", 0.8, question, kind == "series"
            )
        question = (
            f"tests {whole}. On an array, `in` is true if any one entry matches. Is that enough?"
        )
        if kind == "array":
            yield code.replace(node, f"{left}.tolist() {sign} {right}.tolist()", 0.8, question)


def _conditions(code: Listing, node: ast.BoolOp) -> Iterator[Edit]:
    word, parts = SIGNS[type(node.op)], [f"({code.text(value)})" for value in node.values]
    other, entrywise = ("or", "&") if word == "and" else ("and", "|")
    question = f"joins its tests with `{word}`. Must all of them hold, or is one enough?"
    yield code.replace(node, f" {other} ".join(parts), 1.2, question, habit=word)
    question = f"has `{word}`, which needs a single True or False on each side. What does it get?"
    yield code.replace(node, f" {entrywise} ".join(parts), 1.2, question, habit=entrywise)


def _constants(code: Listing, node: Any) -> Iterator[Edit]:
    text, parent = code.text(node), code.parent[node]
    if getattr(parent, "arg", "") == "axis" or (isinstance(parent, ast.UnaryOp) and text == "1"):
        return  # other edits change these
    if isinstance(parent, ast.Assign):
        question = (
            f"sets {code.quoted(parent.targets[0])} to `{text}`. Is that the right value for every"
            " input?"
        )
    else:
        within = f" in {code.quoted(parent)}" if isinstance(parent, ast.expr | ast.keyword) else ""
        question = f"has `{text}`{within}. Is that the right value?"
    value = node.value if isinstance(node, ast.Constant) else SPELT_NUMBERS[text]
    others: dict[Any, float] = {}
    if isinstance(value, bool):
        others = {not value: 1.5}
    elif isinstance(value, str):
        words = [n.value for n in code.nodes if isinstance(getattr(n, "value", 0), str)]
        others = {repr(word): 2 for word in [*words[:12], *code.keys]}
        others[repr(value.lower())] = 1.3
        others |= {repr(word): 1.3 for pair in OPTIONS if value in pair for word in pair}
    elif isinstance(value, int | float):
        others = {value + 1: 1.7, value - 1: 1.7} if abs(value) < 1e4 and value % 1 == 0 else {}
        others |= dict.fromkeys((0, 1), 1.4 if value in (0, 1) else 1.5)
        if isinstance(parent, ast.Assign | ast.Return) or called(parent) in ("append", "full"):
            others |= {"_numpy.inf": 1.5, "-_numpy.inf": 1.5, -1: 1.7}
        if value in (0.25, 0.5, 0.75, 25, 50, 75):  # a percentile, or a quantile
            others[value * 100 if value < 1 else value / 100] = 1.2
    for other, cost in others.items():
        if other not in (value, text):
            yield code.replace(
                node, str(other), cost, question, habit="percent" if cost < 1.3 else ""
            )
