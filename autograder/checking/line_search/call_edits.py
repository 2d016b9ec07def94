"""Edits to calls: ranges, axes, copies, dtypes, and one function for another."""

import ast
import builtins
from collections.abc import Iterator
from typing import Any

from autograder.checking.line_search.listing import MODULES, Edit, Listing, called

REDUCTIONS = {
    "all", "amax", "amin", "any", "argmax", "argmin", "argsort", "average", "count_nonzero",
    "cumsum", "logsumexp", "max", "mean", "median", "min", "nanmean", "nanmedian", "norm",
    "percentile", "prod", "ptp", "quantile", "sort", "std", "sum", "var",
}  # fmt: skip
MAKERS = {
    "array", "asarray", "copy", "empty", "empty_like", "full", "full_like", "ones_like", "zeros",
    "zeros_like",
}  # fmt: skip
VIEWS = {"asarray", "copy", "list", "ravel", "reshape", "to_numpy"}  # or shallow copies
# Names that are taken for each other.
FAMILIES = [
    ("max", "min"), ("argmax", "argmin"), ("maximum", "minimum"), ("idxmax", "idxmin"),
    ("max", "argmax"), ("min", "argmin"), ("max", "maximum"), ("min", "minimum"), ("any", "all"),
    ("sum", "mean"), ("mean", "median"), ("sum", "prod"), ("sum", "max"), ("mean", "max"),
    ("sum", "len"), ("sum", "any"), ("sum", "count"), ("sum", "cumsum"), ("std", "var"),
    ("log", "log2", "log10", "log1p"), ("exp", "expm1"), ("log", "exp"), ("sqrt", "square"),
    ("floor", "ceil", "round"), ("ones", "eye"),
    ("zeros", "ones", "empty"), ("zeros_like", "ones_like", "empty_like"),
    ("sort", "argsort", "unique"), ("percentile", "quantile"),
    ("median", "nanmedian"), ("mean", "nanmean"), ("isnan", "isinf", "isfinite"),
    ("isna", "notna"), ("isnull", "notnull"), ("loc", "iloc"), ("append", "extend"),
    ("hstack", "vstack", "column_stack"), ("dot", "outer", "multiply"), ("inv", "pinv"),
    ("fit_transform", "transform"), ("keys", "values", "items"), ("index", "values", "columns"),
    ("size", "count", "nunique"), ("allclose", "array_equal"), ("isclose", "equal"),
    ("head", "tail"), ("where", "mask"), ("asarray", "array"), ("list", "sorted"),
]  # fmt: skip
# Calls whose result is much like their argument, so that a learner may add one too many.
DISPENSABLE = {
    "abs", "astype", "clip", "dropna", "exp", "fillna", "flatten", "int", "log", "ravel",
    "reversed", "round", "set", "sort", "sort_values", "sorted", "sqrt", "squeeze", "unique",
}  # fmt: skip


def call_edits(code: Listing, node: Any) -> Iterator[Edit]:
    if isinstance(node, ast.Call):
        yield from range_edits(code, node)
        yield from _options(code, node)
        yield from _arguments(code, node)
    elif isinstance(node, ast.Attribute):
        yield from _attributes(code, node)
    yield from _other_functions(code, node)
    yield from _copies(code, node)


def _call(code: Listing, node: ast.Call, arguments: list[str], **options: str | None) -> str:
    """The call with these arguments, and these options changed or, if None, dropped."""
    given = {word.arg: code.text(word) for word in node.keywords}
    given |= {name: f"{name}={value}" if value else "" for name, value in options.items()}
    return f"{code.text(node.func)}({', '.join(filter(None, [*arguments, *given.values()]))})"


def range_edits(code: Listing, node: ast.Call) -> Iterator[Edit]:
    arguments = [code.text(argument) for argument in node.args]
    if called(node) == "enumerate" and len(arguments) + len(node.keywords) > 1:
        question = "gives `enumerate` a start. Which number should come first?"
        yield code.replace(node, f"enumerate({arguments[0]})", 1, question)
    if called(node) not in ("range", "arange") or not arguments:
        return
    start, stop, *step = arguments if len(arguments) > 1 else ["0", *arguments]
    question = f"counts through {code.quoted(node)}. Which number comes first, and which last?"
    for early, late in ((-1, 0), (1, 0), (0, 1), (0, -1), (1, 1), (-1, -1)):
        ends = [f"({start}) + {early}", f"({stop}) + {late}", *step]
        yield code.replace(
            node,
            _call(code, node, ends),
            1.2 if early and late else 1,
            question,
            habit=f"range {early} {late}",
        )
    if start != "0":
        yield code.replace(node, _call(code, node, [stop]), 1.3, question)


def _options(code: Listing, node: ast.Call) -> Iterator[Edit]:
    function, arguments = called(node), [code.text(argument) for argument in node.args]
    given = {word.arg: code.text(word.value) for word in node.keywords}

    def option(name: str, value: str, cost: float, question: str) -> Edit:
        text = _call(code, node, arguments, **{name: value})
        return code.replace(node, text, cost, question, habit=f"{name} {given.get(name)} {value}")

    is_builtin = isinstance(node.func, ast.Name) and function in ("all", "any", "max", "min", "sum")
    has_axis = (function in REDUCTIONS and not is_builtin) or function.startswith("concat")
    is_flat = code.forms.get(getattr(code.subject(node), "id", "")) == {"1-D array"}
    if "axis" in given or (has_axis and code.has_tables and not is_flat):
        question = (
            f"has {code.quoted(node)}. Should that work down the columns, along the rows, or on"
            " everything at once?"
        )
        for axis in sorted({"0", "1", "None"} - {given.get("axis", "None")}):
            yield option("axis", axis, 1.1, question)
        question = (
            f"has {code.quoted(node)}. What shape is the result, and how does it fit the table?"
        )
        if "keepdims" not in given and function in REDUCTIONS:
            yield option("keepdims", "True", 1.2, question)
            yield code.replace(
                node,
                _call(code, node, arguments, axis="1", keepdims="True"),
                1.5,
                question,
                habit="rows",
            )
    if function in ("std", "var") and "ddof" not in given:
        yield option(
            "ddof", "0", 1.2, f"has {code.quoted(node)}. What does that divide by, in pandas?"
        )
    if function in ("sorted", "sort", "sort_values"):
        name, value = ("ascending", "False") if function == "sort_values" else ("reverse", "True")
        yield option(name, value, 1.8, "sorts. Which end should come first?")
    if function == "bincount" and "minlength" not in given:
        for name in [name for name, kind in code.kinds.items() if kind == "number"][:8]:
            yield option(
                "minlength",
                name,
                1.8,
                "counts only up to the largest value that occurs. Is that always enough?",
            )
    if function == "merge":
        yield option("how", "'left'", 1.2, "joins two tables. Which rows does that join keep?")
    if function == "OneHotEncoder":
        yield option(
            "handle_unknown",
            "'ignore'",
            1,
            "makes an encoder. What does it do with a category that it has never seen?",
        )
    for name in filter(None, given):
        question = f"passes `{name}={given[name]}`. What does that do, and do you want it?"
        yield code.replace(
            node, _call(code, node, arguments, **{name: None}), 1.4, question, habit=f"no {name}"
        )


def _arguments(code: Listing, node: ast.Call) -> Iterator[Edit]:
    function, arguments = called(node), [code.text(argument) for argument in node.args]
    if function not in ("range", "print") and len(arguments) <= 6:
        question = f"calls {code.quoted(node)}. Are the arguments in the right order?"
        for at in range(len(arguments) - 1):
            order = [*arguments[:at], arguments[at + 1], arguments[at], *arguments[at + 2 :]]
            yield code.replace(node, _call(code, node, order), 1.5, question)
    subject = code.subject(node)
    if subject is None or function == "print":
        return
    inner = code.text(subject)
    question = f"applies `{function}` to {code.quoted(subject)}. Does the statement ask for that?"
    yield code.replace(
        node, inner, 1.5 if function in DISPENSABLE else 2.8, question, habit=f"no {function}"
    )
    if function == "len":
        question = f"takes the length of {code.quoted(subject)}. What is it that you want to count?"
        yield code.replace(node, f"len(({inner})[0])", 1.4, question)
        for step in ("+ 1", "- 1") if called(code.parent[node]) != "range" else ():
            yield code.replace(node, f"len({inner}) {step}", 1.9, question)
    if innermost := code.subject(subject):  # abs(max(x)), for max(abs(x))
        question = (
            f"applies `{called(subject)}` first and `{function}` second. Is that the right order?"
        )
        text = code.applied(subject, code.applied(node, code.text(innermost)))
        yield code.replace(node, text, 1.4, question)


def _attributes(code: Listing, node: ast.Attribute) -> Iterator[Edit]:
    owner = f"({code.text(node.value)})"
    if code.is_called(node):
        return
    if node.attr == "T":
        yield code.replace(
            node, owner, 1.3, f"transposes {code.quoted(node.value)}. What shape do you need here?"
        )
    elif node.attr == "size":
        yield code.replace(
            node,
            f"len{owner}",
            1.2,
            f"takes {code.quoted(node)}, which counts all entries. Is that what you need?",
        )
    elif node.attr in REDUCTIONS | {"copy", "isna", "unique", "to_numpy", "tolist"}:
        question = f"names `{node.attr}` and does not call it. What does {code.quoted(node)} hold?"
        yield code.replace(
            node, f"{code.text(node)}()", 0.8, question, code.text(node.value) not in MODULES
        )


def _other_functions(code: Listing, node: Any) -> Iterator[Edit]:
    if not (code.is_called(node) or isinstance(node, ast.Attribute)):
        return
    name = getattr(node, "attr", getattr(node, "id", ""))
    owner = code.text(node).removesuffix(name)
    others = dict.fromkeys(other for family in FAMILIES if name in family for other in family)
    question = f"uses `{name}`. What exactly does that give, and is it what you need here?"
    for rank, other in enumerate(
        other for other in others if other != name and "empty" not in other
    ):
        start = "" if other == "len" else owner or ("" if hasattr(builtins, other) else "_numpy.")
        cost = 1.3 + 0.1 * min(rank, 4)
        yield code.replace(node, start + other, cost, question, habit=f"{name} {other}")


def _copies(code: Listing, node: Any) -> Iterator[Edit]:
    parent, text = code.parent[node], code.text(node)
    is_assigned = isinstance(parent, ast.Assign) and parent.value is node
    if not (is_assigned or (called(parent) == "append" and node in parent.args)):
        return
    holder = parent.targets[0] if isinstance(parent, ast.Assign) else None
    if code.kind(holder) == "number" or code.kind(node) == "number":
        return
    if isinstance(node, ast.Name | ast.Subscript | ast.Attribute) or called(node) in VIEWS:
        question = (
            f"does not copy the data of {code.quoted(node)}. What happens to one when you change"
            " the other?"
        )
        yield code.replace(node, f"_copy({text})", 0.9, question)
    if holder and (called(node) in MAKERS or isinstance(node, ast.Name)):
        question = (
            f"makes {code.quoted(holder)}. What is its dtype when the input holds integers, and can"
            " it store decimals?"
        )
        yield code.replace(node, f"({text}).astype(float)", 1, question, habit="float")
