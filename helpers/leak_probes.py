"""The changes that `leak_test` makes to a table's rows."""

from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
import pandas as pd

MISSING = "missing values"
UNSEEN = "(an unseen category)"
FIFTY_YEARS = pd.Timedelta(days=18_262).as_unit("s")


def changed_tables(rows: pd.DataFrame, watched: list[int]) -> Iterator[tuple[str, pd.DataFrame]]:
    """Each change by name, made to every row but the watched ones. Columns keep their dtypes."""
    others = np.ones(len(rows), bool)
    others[watched] = False
    changes: dict[str, Callable[[pd.Series, np.ndarray], pd.Series]] = {
        "much larger numbers": partial(_pushed, sign=1),
        "much smaller numbers": partial(_pushed, sign=-1),
        "an unseen category": _renamed,
        MISSING: _blanked,
    }
    # By position, since neither the columns' names nor the index need be unique.
    columns = [column.reset_index(drop=True) for _, column in rows.items()]
    for name, change in changes.items():
        changed = [_keeping_dtype(change, column, others) for column in columns]
        if not all(map(pd.Series.equals, changed, columns)):
            yield name, _reassembled(changed, rows)


def with_missing_row(rows: pd.DataFrame, row: int, positions: list[int]) -> pd.DataFrame:
    """With missing values in one row. Integers become floats, as they do in `read_csv`."""
    columns = [column.reset_index(drop=True) for _, column in rows.items()]
    for position in positions:
        column = columns[position]
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iu":
            column = column.astype(float)
        columns[position] = _keeping_dtype(_blanked, column, np.arange(len(rows)) == row)
    return _reassembled(columns, rows)


def _reassembled(columns: list[pd.Series], rows: pd.DataFrame) -> pd.DataFrame:
    return pd.concat(columns, axis=1).set_axis(rows.columns, axis=1).set_axis(rows.index)


def _keeping_dtype(
    change: Callable[[pd.Series, np.ndarray], pd.Series], column: pd.Series, others: np.ndarray
) -> pd.Series:
    unpacked = column.sparse.to_dense() if isinstance(column.dtype, pd.SparseDtype) else column
    try:
        changed = change(unpacked.infer_objects(), others).astype(column.dtype)
    except (OverflowError, TypeError, ValueError):  # the dtype cannot hold such a value
        return column
    # Inferring a type may have turned the watched rows' 3 into 3.0.
    return changed.where(others, column) if column.dtype == object else changed


def _pushed(column: pd.Series, others: np.ndarray, sign: int) -> pd.Series:
    """Far up or far down, or to the last or first of the values that the dtype allows."""
    kind = column.dtype.kind
    if isinstance(column.dtype, pd.CategoricalDtype):
        ends = column.cat.categories
        return column.mask(others, ends[-1 if sign > 0 else 0]) if len(ends) else column
    if kind == "b":
        return column.mask(others, sign > 0)
    if kind in "mM":
        return column.mask(others, column + sign * FIFTY_YEARS)
    if isinstance(column.dtype, pd.PeriodDtype):
        return column.mask(others, column + sign * 100)
    if kind not in "iuf":
        return column
    dtype = getattr(column.dtype, "numpy_dtype", column.dtype)
    limits = np.finfo(dtype) if kind == "f" else np.iinfo(dtype)
    values = column.to_numpy(float, na_value=np.nan)
    moved = values + sign * 100 * (np.abs(values[np.isfinite(values)]).max(initial=0) + 1)
    # Inside the limits, since the largest 64-bit integer rounds up as a float.
    moved = np.nan_to_num(moved).clip(0.99 * float(limits.min), 0.99 * float(limits.max))
    return column.mask(others & column.notna(), pd.Series(moved.astype(dtype)).astype(column.dtype))


def _renamed(column: pd.Series, others: np.ndarray) -> pd.Series:
    is_text = column.dtype == object or pd.api.types.is_string_dtype(column.dtype)
    return column.mask(others, UNSEEN) if is_text else column


def _blanked(column: pd.Series, others: np.ndarray) -> pd.Series:
    holds_no_nan = isinstance(column.dtype, np.dtype) and column.dtype.kind in "biu"
    return column if holds_no_nan else column.mask(others)
