"""Show a failing case: its input, what the answer made of it, and what was expected."""

import textwrap
from typing import Any

import numpy as np

from autograder.checking.calls import same_argument
from autograder.checking.faults import Fault, as_array, same_value, split
from autograder.checking.plain import is_pandas
from autograder.checking.reference import Case, Outcome, Reference
from autograder.checking.symptoms import Symptom

WIDTH = 80
BY_HAND = 24  # entries; an array with more is shown with its middle left out
MOST_ROWS = 12
COMPARED_WITH = {Symptom.DISAGREEMENT: "In the other call:", Symptom.POOR_SCORE: "True values:"}


def size(value: Any) -> int:
    if isinstance(value, dict):
        value = list(value.values())
    return sum(map(size, value)) if isinstance(value, list) else getattr(value, "size", 1)


def wrap(text: str) -> str:
    """Fill each line of prose. Indented lines are code or data, and stay as they are."""
    return "\n".join(line if line.startswith("    ") else _fill(line) for line in text.splitlines())


def _fill(line: str) -> str:
    indent = "  " if line.startswith("- ") else ""
    return textwrap.fill(line, WIDTH, subsequent_indent=indent, break_on_hyphens=False)


def evidence(reference: Reference, case: Case, outcome: Outcome, fault: Fault, title: str) -> str:
    lines = [wrap(f"{title}{f' ({case.note})' if case.note else ''}:")]
    lines += map(_show, reference.parameters, case.calls[fault.call])
    if fault.symptom == Symptom.DISAGREEMENT:
        lines.append("The other call differs in:")
        for name, first, second in zip(reference.parameters, *case.calls):
            lines += [] if same_argument(first, second) else [_show(name, first)]
    if case.rule == "equal" and fault.symptom != Symptom.MODIFIED_INPUT:
        lines += _every_result(reference, outcome.value, case.expected[0])
    elif fault.name:
        other = "Expected:" if case.rule == "fitted" else "One right solution returns:"
        other = COMPARED_WITH.get(fault.symptom, other)
        lines += ["You returned:", _show(fault.name, fault.got)]
        lines += [other, _show(fault.name, fault.expected)]
    if outcome.warnings:
        lines.append("Warnings while it ran:")
        for warning in outcome.warnings:
            lines += textwrap.wrap(
                warning, WIDTH, initial_indent=" " * 4, subsequent_indent=" " * 6
            )
    if outcome.printed.strip():
        lines += ["Your function printed:", textwrap.indent(outcome.printed.strip(), "    ")]
    return "\n".join(lines)


def _every_result(reference: Reference, value: Any, expected: Any) -> list[str]:
    results = reference.results
    wanted, lines = split(results, expected) or [], []
    if value is not None and (values := split(results, value)):
        lines.append("You returned:")
        for result, got, right in zip(results, values, wanted):
            array = as_array(result, got)
            verdict = "  (right)" if same_value(result, got, right) else ""
            lines.append(_show(result.name, got if array is None else array) + verdict)
    lines.append("Expected:")
    return lines + [_show(r.name, as_array(r, right)) for r, right in zip(results, wanted)]


def _show(name: str, value: Any) -> str:
    label = f"    {name} = "
    if is_pandas(value):
        # Every column, in several blocks if need be: the one that is left out may be the cause.
        width = {"line_width": WIDTH - 8} if value.ndim == 2 else {}
        rows = len(value) if len(value) <= MOST_ROWS else MOST_ROWS // 2
        text = value.map(_spaces_shown, na_action="ignore").to_string(max_rows=rows, **width)
        return f"{label}{len(value)} rows\n" + textwrap.indent(text, " " * 8)
    if isinstance(value, str) and len(lines := value.splitlines()) > 1:
        shown = [*lines[:MOST_ROWS], "..."] if len(lines) > MOST_ROWS else lines
        return f"{label}{len(lines)} lines\n" + textwrap.indent("\n".join(shown), " " * 8)
    if isinstance(value, dict) and any(isinstance(item, np.ndarray) for item in value.values()):
        return "\n".join(_show(f"{name}[{key!r}]", item) for key, item in value.items())
    if not isinstance(value, np.ndarray):
        with np.printoptions(threshold=BY_HAND, edgeitems=3):
            return label + textwrap.shorten(repr(value), 400)
    text = np.array2string(
        value, WIDTH, separator=", ", prefix=label, threshold=BY_HAND, edgeitems=3,
        formatter={"float_kind": _number},
    )  # fmt: skip
    return label + text + (f"  (shape {value.shape})" if value.size > BY_HAND else "")


def _spaces_shown(cell: Any) -> Any:
    hidden = isinstance(cell, str) and (not cell or cell != " ".join(cell.split()))
    return repr(cell) if hidden else cell


def _number(value: Any) -> str:
    return repr(float(f"{value:.8g}" if abs(value) < 1e4 else f"{value:.12g}"))
