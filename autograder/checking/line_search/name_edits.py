"""Edits that use another variable."""

import ast
import re
from collections.abc import Iterator
from difflib import SequenceMatcher
from functools import lru_cache
from typing import Any

from autograder.checking.line_search.listing import COLLECTIONS, Edit, Listing, called, names_in

ANY_VARIABLE = 2.3  # the cost of another variable, when nothing speaks for or against it


def name_edits(code: Listing, node: Any) -> Iterator[Edit]:
    if re.fullmatch(r"-?\d+(\.\d+)?", code.text(node)):
        yield from _variable_for_number(code, node)
    if not isinstance(node, ast.Name) or code.is_called(node) or code.kind(node) == "module":
        return
    if isinstance(node.ctx, ast.Load):
        yield from _other_variables(code, node)
        yield from _index_left_out(code, node)
        if any(form.endswith("mask") for form in code.forms.get(node.id, ())):
            question = f"picks the entries where `{node.id}` is true. Are those the ones you need?"
            yield code.replace(node, f"~{node.id}", 1.7, question)
    elif isinstance(code.parent[node], ast.AugAssign | ast.Assign):
        yield from _other_variables(code, node)


def _other_variables(code: Listing, node: ast.Name) -> Iterator[Edit]:
    name, at_hand, is_set = node.id, code.at_hand(node), isinstance(node.ctx, ast.Store)
    is_foreign = name not in code.variables(node)
    question = f"{'sets' if is_set else 'uses'} `{name}`. Is that the variable that you mean here?"
    if is_foreign:
        question = f"uses `{name}`, which the function never sets. Which variable do you mean?"
    looped_over = [
        n for loop in code.around(node, ast.For) for n in names_in(loop.target, ast.Store)
    ]
    for other in at_hand:
        forms = [code.forms[each] for each in (name, other) if each in code.forms]
        kinds = {code.kinds[each] for each in (name, other) if each in code.kinds}
        is_unlike = len(forms) == 2 and forms[0].isdisjoint(forms[1])
        is_unlike &= not (called(code.parent[node]) == "len" and kinds <= set(COLLECTIONS))
        is_far_off = is_unlike and len(kinds) == 2 and "number" in kinds
        counters = code.counters & {name, other}
        is_plural = other.startswith(name) or name.startswith(other)
        if other == name or (is_far_off and code.reads[other] and not counters and not is_plural):
            continue
        cost = ANY_VARIABLE
        if is_set or (code.reads[name] == 1 and not is_foreign):  # the edit leaves it unused
            cost += 0.7
        if is_unlike:
            cost += (0.7 if len(kinds) == 1 else 1) - (0.5 if is_plural else 0)
        if _sound_alike(name, other) or len(counters) == 2 or other in looped_over:
            cost -= 0.6
        if is_foreign or not code.reads[other]:
            cost -= 0.9
        habit = f"{name} {other}" if cost <= ANY_VARIABLE else ""
        yield code.replace(node, other, cost, question, habit=habit)


@lru_cache(maxsize=1024)
def _sound_alike(a: str, b: str) -> bool:
    shared_words = set(a.split("_")) & set(b.split("_"))
    return len(a) == len(b) <= 2 or bool(shared_words) or SequenceMatcher(None, a, b).ratio() >= 0.5


def _index_left_out(code: Listing, node: ast.Name) -> Iterator[Edit]:
    name, parent = node.id, code.parent[node]
    is_picked_from = isinstance(parent, ast.Subscript | ast.Attribute) and not code.is_called(
        parent
    )
    is_whole = code.kind(node) in COLLECTIONS and not is_picked_from
    is_position = name in code.counters and not isinstance(parent, ast.Subscript | ast.Tuple)
    for other in code.at_hand(node):
        if is_whole and other in code.counters and code.kinds.get(other) in ("number", "text"):
            question = f"uses the whole of `{name}`. Do you need all of it here?"
            yield code.replace(node, f"{name}[{other}]", 2, question)
        if (
            is_position
            and code.kinds.get(other) in COLLECTIONS
            and "whole" in code.forms.get(name, ())
        ):
            question = f"uses `{name}` itself. Is that a position, or the value at that position?"
            yield code.replace(node, f"{other}[{name}]", 2.1, question)


def _variable_for_number(code: Listing, node: Any) -> Iterator[Edit]:
    question = f"has the fixed number `{code.text(node)}`. Is it the same for every input?"
    is_index = isinstance(code.parent[node], ast.Subscript | ast.Tuple)
    for statement in code.around(node, ast.Assign) if code.loops_around(node) else ():
        name = code.text(statement.targets[0])
        wipes = (
            f"puts `{code.text(node)}` in `{name}`, in every iteration. What happens to its"
            " old value?"
        )
        yield code.replace(node, name, 2, wipes)
    for other in code.at_hand(node):
        if isinstance(code.parent[node], ast.AugAssign) and code.kinds.get(other) in COLLECTIONS:
            is_mask = "1-D mask" in code.forms[other]
            yield code.replace(node, f"{'sum' if is_mask else 'len'}({other})", 2.3, question)
        if code.kinds.get(other) == "number":
            cost = 2 if is_index and other in code.counters else 3.2
            yield code.replace(node, other, cost if code.reads[other] else 1.5, question)
