"""`leak_test`: find out by experiment whether a preparation step looks at the test rows."""

import textwrap
import warnings
from collections.abc import Callable, Iterator
from contextlib import suppress
from copy import deepcopy
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.leak_probes import MISSING, changed_tables, with_missing_row

TOLERANCE = 1e-6
LIMITS = (
    "Limits: this tests only what `prepare` does, and only with a few changes. It cannot find a"
    " column made from the target, repeated rows, or a step that was fitted before `prepare`."
)
# Prepares a training table and a test table, and returns the two outputs.
Run = Callable[[pd.DataFrame, pd.DataFrame], list[pd.DataFrame]]


@dataclass(frozen=True, repr=False)
class LeakReport:
    test_affects_train: bool
    test_rows_affect_each_other: bool
    notes: tuple[str, ...] = ()  # what could not be tested

    @property
    def leaks(self) -> bool:
        return self.test_affects_train or self.test_rows_affect_each_other

    def __repr__(self) -> str:
        no_leak = "PARTLY TESTED" if self.notes else "OK"
        lines = [
            "LEAK: the test rows affect the training output. Fit on the training rows alone."
            if self.test_affects_train
            else f"{no_leak}: the training output stayed the same when the test rows changed.",
            "LEAK: the test rows affect each other. Use only values learned from the training rows."
            if self.test_rows_affect_each_other
            else f"{no_leak}: a test row came out the same alone and among other rows.",
        ]
        return "\n".join(textwrap.fill(line, 80) for line in [*lines, *self.notes, "", LIMITS])


def leak_test(prepare: Callable[[Any, Any], Any], train: Any, test: Any) -> LeakReport:
    """Change the test rows and watch `prepare(train, test) -> (train_output, test_output)`."""
    known, rows = _as_table(train), _as_table(test)
    if len(rows) < 2:
        raise ValueError("leak_test needs at least two test rows.")

    def run(first: pd.DataFrame, second: pd.DataFrame) -> list[pd.DataFrame]:
        given = deepcopy(train) if first is known else _in_the_form_of(train, first)
        outputs = prepare(given, _in_the_form_of(test, second))
        if not isinstance(outputs, tuple | list) or len(outputs) != 2:
            raise TypeError("prepare(train, test) must return (train_output, test_output).")
        return [_as_table(output).copy() for output in outputs]

    if not all(map(_same_table, run(known, rows), run(known, rows))):
        raise ValueError("prepare gives different outputs for the same input: fix its seed first.")
    with warnings.catch_warnings(action="ignore"):  # they would be about our rows, not the user's
        reports = [_experiment(run, known, rows), *_with_missing_values(run, known, rows)]
    return LeakReport(
        any(report.test_affects_train for report in reports),
        any(report.test_rows_affect_each_other for report in reports),
        tuple(dict.fromkeys(note for report in reports for note in report.notes)),
    )


def _experiment(run: Run, train: pd.DataFrame, test: pd.DataFrame) -> LeakReport:
    """Watch a few test rows: among changed rows, by themselves, and each one alone."""
    baseline, watched = run(train, test), _rows_to_watch(test)

    def is_dropped(chosen: list[int]) -> bool:
        with suppress(Exception):
            others = test.iloc[np.delete(range(len(test)), chosen)]
            return len(run(train, others)[1]) == len(baseline[1])
        return False

    batches, apart, notes, needs_company = [baseline], [], [], False
    for change, table in changed_tables(test, watched):
        try:
            batches.append(run(train, table))
        except Exception as error:
            if change != MISSING:  # _with_missing_values names the columns that refuse them
                notes.append(f"Not tested: {change}. prepare raised {type(error).__name__}.")
    for chosen in [watched, *([row] for row in watched)]:
        try:
            apart.append(run(train, test.iloc[chosen]))
        except Exception as error:
            # A sound step that drops a row may then refuse the empty table.
            if not is_dropped(chosen):
                needs_company = True
                notes.append(f"On a test row by itself, prepare raised {type(error).__name__}.")
    if baseline[0].empty or all(output.empty for _, output in apart):
        notes.append("Not tested: an output had no rows, so there was nothing to compare.")

    train_noise, test_noise = (_rounding_noise(output, test) for output in baseline)
    unmoved = [_same_table(baseline[0], output) for output, _ in batches]
    unmoved += [_same_table(baseline[0], output, train_noise) for output, _ in apart]
    contained = all(_contains(batch, few, test_noise) for _, batch in batches for _, few in apart)
    return LeakReport(not all(unmoved), needs_company or not contained, tuple(notes))


def _with_missing_values(run: Run, train: pd.DataFrame, test: pd.DataFrame) -> Iterator[LeakReport]:
    """A step that fills missing values can leak only where there are some. So plant them."""
    sizes = [len(output) for output in run(train, test)]

    def planted(side: str, positions: list[int]) -> tuple[pd.DataFrame, pd.DataFrame]:
        if side == "training":  # in the last row, which a backward fill reaches from the test rows
            return with_missing_row(train, len(train) - 1, positions), test
        return train, with_missing_row(test, len(test) // 2, positions)

    def outcome(side: str, positions: list[int]) -> str:
        try:
            outputs = run(*planted(side, positions))
        except Exception:
            return "refused"
        return "kept" if [len(output) for output in outputs] == sizes else "dropped"

    for side, table in {"training": train, "test": test}.items():
        kept, refused = list(range(table.shape[1])), []
        if outcome(side, kept) != "kept":
            outcomes = {position: outcome(side, [position]) for position in kept}
            kept = [position for position in outcomes if outcomes[position] == "kept"]
            refused = [str(table.columns[p]) for p in outcomes if outcomes[p] == "refused"]
        if kept and outcome(side, kept) == "refused":
            kept, refused = [], list(map(str, table.columns))
        if kept:
            yield _experiment(run, *planted(side, kept))
        if refused:
            columns = textwrap.shorten(", ".join(refused), 60, placeholder=" ...")
            note = f"Not tested: missing {side} values in {columns}. prepare does not accept them."
            yield LeakReport(False, False, (note,))


def _as_table(data: Any) -> pd.DataFrame:
    return pd.DataFrame(data.toarray() if hasattr(data, "toarray") else data)


def _in_the_form_of(test: Any, table: pd.DataFrame) -> Any:
    if isinstance(test, pd.DataFrame):
        return table.copy()
    if isinstance(test, pd.Series):
        return table.iloc[:, 0].rename(test.name).copy()
    if hasattr(test, "toarray"):
        return type(test)(table.to_numpy())
    values = table.iloc[:, 0] if np.ndim(test) == 1 else table
    dtype = getattr(test, "dtype", None)
    needs_floats = dtype is not None and dtype.kind in "iu" and table.isna().any(axis=None)
    return np.array(values, float if needs_floats else dtype)


def _rows_to_watch(rows: pd.DataFrame) -> list[int]:
    # Each column's last missing value too, since filling is where rows most often meet; and a
    # complete row, in case the others are dropped.
    blank = rows.isna().to_numpy()
    missing = [np.flatnonzero(column)[-1] for column in blank.T if column.any()]
    wanted = [*missing[:6], blank.sum(axis=1).argmin(), 0, len(rows) // 2]
    return sorted(list(dict.fromkeys(wanted))[: len(rows) - 1])


def _as_floats(column: pd.Series) -> np.ndarray | None:
    column = column.infer_objects()
    return column.to_numpy(float, na_value=np.nan) if column.dtype.kind in "biuf" else None


def _rounding_noise(output: pd.DataFrame, rows: pd.DataFrame) -> np.ndarray:
    """How far each column may move when the same sums are done on another number of rows."""
    types = [str(dtype).lower() for dtype in (*rows.dtypes, *output.dtypes)]
    coarsest = next((t for t in ("float16", "float32") if any(t in each for each in types)), "")
    epsilon = float(np.finfo(coarsest or float).eps)
    spreads, sizes = np.zeros((2, output.shape[1]))
    for position, (_, column) in enumerate(output.items()):
        if (values := _as_floats(column)) is not None and np.isfinite(values).any():
            values = values[np.isfinite(values)]
            spreads[position], sizes[position] = np.ptp(values), np.abs(values).max()
    # A column may be nothing but noise from the others, as PCA's last one often is.
    shared = min(100 * epsilon * sizes.max(initial=0), np.cbrt(epsilon))
    return shared + 4 * epsilon * sizes + (np.cbrt(epsilon) * spreads if coarsest else 0)


def _equal_cells(a: pd.DataFrame, b: pd.DataFrame, noise: np.ndarray | None) -> np.ndarray:
    """For each row of `a`, whether it equals its row of `b`, or the only row of `b`."""
    equal = np.ones(len(a), bool)
    for position, ((_, x), (_, y)) in enumerate(zip(a.items(), b.items())):
        u, v = _as_floats(x), _as_floats(y)
        if u is not None and v is not None:
            slack = 0 if noise is None else noise[position]
            equal &= np.isclose(u, v, rtol=TOLERANCE, atol=slack, equal_nan=True)
        else:
            equal &= _as_objects(x) == _as_objects(y)
    return equal


def _as_objects(column: pd.Series) -> np.ndarray:
    """Values that compare alike whatever dtype their batch was given: NaN becomes None."""
    values = column.to_numpy(object, copy=True)
    values[column.isna().to_numpy(bool)] = None
    return np.frompyfunc(lambda v: v.tobytes() if isinstance(v, np.ndarray) else v, 1, 1)(values)


def _same_table(a: pd.DataFrame, b: pd.DataFrame, noise: np.ndarray | None = None) -> bool:
    same_shape = len(a) == len(b) and a.columns.equals(b.columns)
    return same_shape and bool(_equal_cells(a, b, noise).all())


def _contains(batch: pd.DataFrame, few: pd.DataFrame, noise: np.ndarray) -> bool:
    # By content, not position: a sound step may drop or sort rows.
    return few.empty or (
        batch.columns.equals(few.columns)
        and batch.shape[1] == len(noise)
        and all(_equal_cells(batch, few.iloc[[row]], noise).any() for row in range(len(few)))
    )
