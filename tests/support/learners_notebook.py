"""Define functions as a notebook's cells do, and check them."""

import linecache
from itertools import count

import numpy as np
import pandas as pd
import pytest

import helpers

CELLS = count()


def run(cell, namespace):
    name = f"<cell {next(CELLS)}>"
    linecache.cache[name] = (len(cell), None, cell.splitlines(keepends=True), name)
    exec(compile(cell, name, "exec"), namespace)


def notebook(*cells, **names):
    namespace = {"np": np, "pd": pd, **names}
    for cell in cells:
        run(cell, namespace)
    return namespace


def failure_of(name, namespace, part=None):
    with pytest.raises(helpers.CheckFailed) as caught:
        helpers.check(name, namespace[name], part=part)
    caught.value.text = " ".join(str(caught.value).split())
    return caught.value
