"""Every small edit worth trying on some code, the likeliest first. None knows any exercise."""

import ast
from dataclasses import replace
from typing import Any

from autograder.checking.line_search.call_edits import call_edits, range_edits
from autograder.checking.line_search.index_edits import index_edits
from autograder.checking.line_search.listing import Edit, Listing, called, source_of, spliced
from autograder.checking.line_search.moving_edits import moving_edits
from autograder.checking.line_search.name_edits import name_edits
from autograder.checking.line_search.omission_edits import omission_edits
from autograder.checking.line_search.operator_edits import operator_edits
from autograder.checking.line_search.statement_edits import kept_none, statement_edits

EXPRESSION_EDITS = (
    operator_edits,
    call_edits,
    index_edits,
    name_edits,
    omission_edits,
    kept_none,
)
# The extra cost of making one edit in several places.
ON_ONE_LINE, ON_SEVERAL_LINES = 0.4, 0.7
MOST_PLACES = 4
LOOP_SLIP = 1.45  # the highest cost of one


def candidates(code: Listing) -> list[Edit]:
    expressions = [node for node in code.nodes if _is_worth_editing(code, node)]
    edits = [*moving_edits(code), *statement_edits(code)]
    for node in expressions:
        for edits_of in EXPRESSION_EDITS:
            edits += edits_of(code, node)
    edits += _habits(code, edits)
    return _in_order(code, edits)


def loop_slips(code: Listing) -> list[Edit]:
    """The few that fix a misplaced statement, a loop's range, or the use of its counter."""
    edits = [*moving_edits(code), *statement_edits(code)]
    for node in code.nodes:
        if isinstance(node, ast.For) and isinstance(node.iter, ast.Call):
            edits += range_edits(code, node.iter)
    edits = [edit for edit in edits if edit.cost < LOOP_SLIP]
    for node in code.nodes:
        if isinstance(node, ast.Subscript) and code.loops_around(node):
            for index in getattr(node.slice, "elts", [node.slice]):
                others = name_edits(code, index)
                edits += [e for e in others if e.span and e.span.text[1:-1] in code.counters]
    return _in_order(code, edits)


def _in_order(code: Listing, edits: list[Edit]) -> list[Edit]:
    edits.sort(
        key=lambda edit: (edit.cost, edit.places[0].number, edit.question, source_of(edit.lines))
    )
    return [edit for edit in edits if _was_reached(code, edit)]


def _was_reached(code: Listing, edit: Edit) -> bool:
    return edit.span is None or edit.span.row in code.reached or len(edit.places) > 1


def _is_worth_editing(code: Listing, node: Any) -> bool:
    if not isinstance(node, ast.expr):
        return False
    outer = [node, *code.around(node, ast.Call, ast.JoinedStr, ast.Raise, ast.Assert)]
    return not any(
        called(part) == "print" or isinstance(part, ast.JoinedStr | ast.Raise | ast.Assert)
        for part in outer
    )


def _habits(code: Listing, edits: list[Edit]) -> list[Edit]:
    """One misunderstanding often shows in several places, such as the same wrong axis."""
    groups: dict[tuple[str, int], list[Edit]] = {}
    for edit in edits:
        if edit.habit and edit.span:
            for row in (-1, edit.span.row):  # everywhere, and all over one line
                groups.setdefault((edit.habit, row), []).append(edit)
    together = {}
    for group in groups.values():
        spans = sorted(edit.span for edit in group if edit.span)
        overlap = any(a.row == b.row and a.end > b.start for a, b in zip(spans, spans[1:]))
        if 1 < len(spans) <= MOST_PLACES and not overlap:
            group.sort(key=lambda edit: edit.span or ())
            places = tuple(dict.fromkeys(edit.places[0] for edit in group))
            lines = spliced(code.lines, spans)
            cost = group[0].cost + (ON_ONE_LINE if len(places) == 1 else ON_SEVERAL_LINES)
            together[lines] = replace(group[0], cost=cost, places=places, lines=lines)
    return list(together.values())
