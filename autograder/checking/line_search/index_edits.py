"""Edits to what stands in square brackets."""

import ast
from collections.abc import Iterator
from typing import Any

from autograder.checking.line_search.listing import Edit, Listing


def index_edits(code: Listing, node: Any) -> Iterator[Edit]:
    if not isinstance(node, ast.Subscript):
        return
    owner, index, whole = code.text(node.value), node.slice, code.quoted(node)
    if isinstance(node.value, ast.Constant | ast.BinOp | ast.Compare | ast.UnaryOp | ast.IfExp):
        owner = f"({owner})"
    parts = index.elts if isinstance(index, ast.Tuple) else [index]
    texts = [code.text(part) for part in parts]
    if owner.endswith(".shape"):
        question = (
            f"takes {whole}. Is that the number of rows or of columns, and which do you need?"
        )
        yield code.replace(node, f"{owner}[{1 if texts == ['0'] else 0}]", 1, question)
        return
    question = f"has {whole}. Which index picks the row, and which the column?"
    if len(parts) == 2:
        yield code.replace(
            node, f"{owner}[{texts[1]}, {texts[0]}]", 1.1, question, habit=f"{owner}.T"
        )
    elif isinstance(node.value, ast.Subscript) and isinstance(node.ctx, ast.Store):
        question = (
            f"assigns to {whole} in two steps, and the first step may make a copy. Does the"
            " original change?"
        )
        table, column = node.value.value, code.text(node.value.slice)
        text = f"{code.text(table)}.loc[{texts[0]}, {column}]"
        yield code.replace(node, text, 0.9, question, evident=code.kind(table) == "table")
    elif code.kind(node.value) == "array":
        yield code.replace(node, f"{owner}[:, {texts[0]}]", 1.2, question, habit=f"{owner}[:]")
    if code.kind(node.value) in ("series", "") and len(parts) == 1 and code.has_pandas:
        question = f"has {whole}. On a Series, is that a position or an index label?"
        yield code.replace(node, f"{owner}.iloc[{texts[0]}]", 1.2, question, habit="iloc")
    if owner.endswith((".loc", ".at")) and code.forms.get(texts[0]) == {"whole"}:
        question = f"has {whole}. Is `{texts[0]}` a position, or a label of the index?"
        label = f"{owner.rpartition('.')[0]}.index[{texts[0]}]"
        yield code.replace(parts[0], label, 1, question, habit="label")
    if isinstance(node.ctx, ast.Load):
        question = f"takes only {whole}. Is that the part that you need?"
        yield code.replace(node, owner, 1.3 if isinstance(index, ast.Slice) else 2.2, question)
    for part in parts:
        yield from _positions(
            code, part, f"has {whole}. Counting from 0, which entries does that pick?"
        )


def _positions(code: Listing, part: Any, question: str) -> Iterator[Edit]:
    ends = [part.lower, part.upper] if isinstance(part, ast.Slice) else [part]
    for end in filter(None, ends):
        if not isinstance(end, ast.Constant | ast.Compare) and code.kind(end) in ("number", ""):
            for step in ("+ 1", "- 1"):
                yield code.replace(end, f"{code.text(end)} {step}", 1.7, question)
    if code.text(part) in ("0", "-1"):
        yield code.replace(part, str(-1 - int(code.text(part))), 1.5, question)
