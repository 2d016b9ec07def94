"""Seeded property tests of rebuilding a notebook, and of encoding values."""

import json

import numpy as np
import pandas as pd
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra import numpy as arrays
from support import REPOSITORY
from support.handins import NAME, as_bytes, solved

from autograder.checking.calls import same_argument
from autograder.checking.plain import decode, encode
from autograder.core.notebook.cells import grade_id, is_answer
from autograder.core.notebook.parser import Unreadable, read_notebook
from autograder.core.notebook.stamps import read_built
from autograder.core.submissions.repairs import rebuild

seeded = settings(derandomize=True, deadline=None, max_examples=100, database=None)
RELEASE = read_built(REPOSITORY.release(NAME))
CELLS = solved()["cells"]
ANSWERS = {c["id"]: c["source"] for c in CELLS if c["metadata"].get("nbgrader", {}).get("solution")}
positions = st.integers(0, len(CELLS) - 1)
damages = st.tuples(st.sampled_from(["move", "paste", "strip", "delete"]), positions, positions)


@seeded
@given(st.lists(damages, max_size=6))
def test_any_damage_keeps_each_answer_and_restores_each_check(damage):
    cells = solved()["cells"]
    for kind, one, other in damage:
        cell = cells[one % len(cells)]
        if kind == "strip":
            cell["metadata"] = {}
        elif kind != "paste" and (kind == "move" or cell["id"] not in ANSWERS):
            del cells[one % len(cells)]
        if kind in ("move", "paste"):
            cells.insert(other, json.loads(json.dumps(cell)))
    rebuilt = rebuild(read_notebook(as_bytes({"cells": cells})), RELEASE)
    marked = [cell for cell in rebuilt.notebook.cells if grade_id(cell)]
    assert sorted(map(grade_id, marked)) == sorted(filter(None, map(grade_id, RELEASE.cells)))
    released = {grade_id(cell): cell.source for cell in RELEASE.cells}
    assert all(cell.source == released[grade_id(cell)] for cell in marked if not is_answer(cell))
    assert all(source in rebuilt.answers[label] for label, source in ANSWERS.items())


keys = st.sampled_from(
    [
        "cells",
        "cell_type",
        "source",
        "metadata",
        "nbgrader",
        "grade_id",
        "outputs",
        "id",
        "checksum",
        "points",
        "grade",
        "before_you_fit",
        "built",
        "attachments",
        "data",
    ]
)
words = st.sampled_from(["code", "markdown", "setup", "critical_alpha", "\ud800", ""])
json_values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | words,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(keys, inner, max_size=5),
)


@seeded
@given(st.lists(st.dictionaries(keys, json_values), max_size=4), json_values)
def test_any_json_is_rebuilt_or_refused(cells, metadata):
    try:
        notebook = read_notebook(json.dumps({"cells": cells, "metadata": metadata}).encode())
    except Unreadable:
        return
    assert rebuild(notebook, RELEASE).answers.keys() == ANSWERS.keys()


numbers = arrays.arrays(
    st.sampled_from([np.bool_, np.int32, np.int64, np.float32, np.float64]),
    arrays.array_shapes(min_side=0, max_side=3),
)
columns = st.sampled_from(["float64", "Int64", "str", "object"]).flatmap(
    lambda kind: st.lists(
        st.none() | (st.text(max_size=3) if kind in ("str", "object") else st.integers(-9, 9)),
        min_size=2,
        max_size=2,
    ).map(lambda values: pd.Series(values, dtype=kind))
)
tables = st.dictionaries(st.text(max_size=3), columns, min_size=1, max_size=3).map(pd.DataFrame)
arguments = st.recursive(
    numbers | columns | tables | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.integers(), inner, max_size=2),
    max_leaves=4,
)


@seeded
@given(arguments)
def test_an_input_survives_the_trip_through_json(value):
    copy = decode(json.loads(json.dumps(encode(value))))
    assert type(copy) is type(value) and same_argument(value, copy)
    assert getattr(copy, "dtype", None) == getattr(value, "dtype", None)
