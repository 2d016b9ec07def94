"""`audit`: check a table for the course's traps before fitting anything to it."""

import textwrap
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from helpers.misreadings import ADVICE, misreadings, rows_text
from helpers.split_advice import GROUP_ADVICE, TIME_ADVICE, group_columns, time_columns

NEAR_CONSTANT_SHARE = 0.99
SPREAD_RATIO = 100
IMBALANCE_RATIO = 4
MOST_CLASSES = 10  # a numeric target with more values than this is a quantity
SUSPICIOUS_R2 = 0.8
SAMPLE_ROWS = 20_000
FEWEST_ROWS = 20

LIMITS = (
    f"Limits: columns are tested one at a time, on {FEWEST_ROWS} to {SAMPLE_ROWS:,} rows. So a leak"
    " that needs two columns is not found. Only exact repeats are counted, and groups are found"
    " only by an id or by one row at each time. A table cannot show when a value became known, or"
    " whether a 0 is real. A report with no findings does not prove that the table is sound."
)
UNALIGNED = (
    "The target's index does not name each of the table's rows once, so the two were paired by"
    " position. Check that they are in the same order."
)


@dataclass(frozen=True)
class Finding:
    kind: str
    columns: tuple[Hashable, ...]
    text: str
    lesson: str


@dataclass(frozen=True, repr=False)
class AuditReport:
    heading: str
    findings: tuple[Finding, ...]

    def __repr__(self) -> str:
        found = [f"- {finding.text} (Lesson {finding.lesson})" for finding in self.findings]
        bullets = [textwrap.fill(line, 80, subsequent_indent="  ") for line in found]
        body = "\n".join(bullets) or "Nothing was found."
        return f"{self.heading}\n\n{body}\n\n{textwrap.fill(LIMITS, 80)}"


def audit(table: pd.DataFrame, target: Any) -> AuditReport:
    """Report what deserves a look in `table`.

    `target` is a column's name, or the target's values in any form that scikit-learn takes. A
    pandas target is matched with a pandas table by index.
    """
    has_labels, table = hasattr(table, "iloc"), _as_table(table)
    if not table.columns.is_unique:
        twice = list(table.columns[table.columns.duplicated()])
        raise ValueError(f"Give each column its own name first: {twice} occur more than once.")
    if table.empty:
        raise ValueError("The table is empty, so there is nothing to audit.")
    columns = {name: _plain(table[name]) for name in table}
    findings: list[Finding] = []
    if not pd.api.types.is_list_like(target) or (type(target) is tuple and target in list(table)):
        if target not in columns:
            raise ValueError(f"There is no column {target!r}. The columns are {list(table)}.")
        targets = [target]
    else:
        values = _as_table(target)
        if has_labels and hasattr(target, "iloc") and not values.index.equals(table.index):
            if _labels_match(table.index, values.index):
                values = values.reindex(table.index)
            else:
                findings.append(Finding("unaligned", (), UNALIGNED, "12"))
        if len(values) != len(table):
            raise ValueError(f"The target has {len(values)} values for {len(table)} rows.")
        if not isinstance(target, pd.DataFrame) and getattr(target, "name", None) is None:
            values = values.rename(columns=lambda number: f"target {number or ''}".strip())
        targets = [_add_target(columns, name, _plain(each)) for name, each in values.items()]

    table = pd.DataFrame(columns)
    ranks = pd.DataFrame({name: _ranks(table[name]) for name in table})
    repeated = ranks.duplicated()
    for kind, details in misreadings(table, ranks, targets).items():
        findings += _finding(kind, "12", ADVICE[kind], details)
    features = table.drop(columns=targets)
    for name in targets:
        findings += _suspicious(features, table[name], ranks, repeated)
    times = time_columns(features, ranks)
    groups = group_columns(features, ranks, ranks[targets[0]], list(times))
    findings += _finding("time_order", "17", TIME_ADVICE, times)
    findings += _finding("groups", "02", GROUP_ADVICE, groups)
    findings += [*_repeats(repeated), *_constants(ranks), *_spreads(features)]
    findings += _missing_values(table, targets)
    for name in targets:
        findings += _imbalance(table[name], ranks[name])
    heading = f"Audit of {len(table):,} rows and {table.shape[1]} columns, to predict "
    return AuditReport(heading + ", ".join(map(str, targets)), tuple(findings))


def _as_table(data: Any) -> pd.DataFrame:
    return pd.DataFrame(data.toarray() if hasattr(data, "toarray") else data)


def _labels_match(rows: pd.Index, given: pd.Index) -> bool:
    comparable = rows.is_unique and given.is_unique and rows.nlevels == given.nlevels
    return comparable and bool(rows.isin(given).all())


def _add_target(columns: dict[Hashable, pd.Series], name: Hashable, values: pd.Series) -> Hashable:
    """Put the target among the columns, under a name that hides none of them."""
    while name in columns and not columns[name].equals(values):
        name = f"{name} (as given)"
    columns[name] = values
    return name


def _plain(column: pd.Series) -> pd.Series:
    """The values themselves, however they are packed."""
    if isinstance(column.dtype, pd.CategoricalDtype | pd.SparseDtype):
        column = column.astype(object)
    elif column.dtype == np.float16:  # which pandas cannot count or sort
        column = column.astype(float)
    elif pd.api.types.infer_dtype(column) == "bytes":
        column = column.map(repr, na_action="ignore")
    return column.infer_objects().reset_index(drop=True)


def _as_quantities(values: pd.Series) -> pd.Series | None:
    """Distinct values of any type as numbers or dates, if nearly all of them are such."""
    if values.dtype.kind in "biufmM":
        return values
    text = values.astype(str)
    readers: list[Callable[[pd.Series], pd.Series]] = [
        lambda some: pd.to_numeric(some.str.replace(r"[$€£,%]", "", regex=True), errors="coerce"),
        lambda some: pd.to_datetime(some, format="ISO8601", errors="coerce", utc=True),
    ]
    for read in readers:
        if read(text.iloc[:100]).notna().mean() >= 0.9:
            return read(text)
    return None


def _ranks(column: pd.Series) -> np.ndarray:
    """A column as integers, -1 where missing. Numbers and dates keep their order, even as text."""
    if column.dtype.kind in "biufmM":
        return pd.factorize(column, sort=True)[0]
    codes, distinct = pd.factorize(column.astype(str).mask(column.isna()))
    # In order of appearance or of the alphabet, ids would give away a table sorted by its target.
    keys = pd.DataFrame({"order": _as_quantities(pd.Series(distinct))}, range(len(distinct)))
    keys["hash"] = pd.util.hash_array(distinct.to_numpy(object), categorize=False)
    return np.append(np.argsort(keys.sort_values(["order", "hash"]).index), -1)[codes]


def _is_class(column: pd.Series, ranks: pd.Series) -> bool:
    return ranks.max() < MOST_CLASSES or _as_quantities(column.dropna()) is None


def _finding(kind: str, lesson: str, text: str, details: dict[Any, str]) -> Iterator[Finding]:
    if details:
        listed = ", ".join(f"{name} {detail}".strip() for name, detail in details.items())
        yield Finding(kind, tuple(details), text.format(listed), lesson)


def _suspicious(
    features: pd.DataFrame, target: pd.Series, ranks: pd.DataFrame, repeated: pd.Series
) -> Iterator[Finding]:
    is_class, known = _is_class(target, ranks[target.name]), target.notna()
    ranks, repeated = ranks[known], repeated[known]
    if ranks[target.name].nunique() < 2:
        return
    every_row, once_each = (
        rows.sample(min(len(rows), SAMPLE_ROWS), random_state=0)
        for rows in (ranks, ranks[~repeated])
    )
    y = ranks[target.name].to_numpy()
    # Any two quantities pair off one to one, unless their values recur, and not just in repeats.
    most_classes = len(y) if is_class else max((~repeated).sum() / 2, len(y) / FEWEST_ROWS)
    details = {}
    for name in features:
        if len(ranks) < FEWEST_ROWS:  # so few rows could line up by chance
            is_copy = features[name].astype(str).equals(target.astype(str))
        else:
            x = ranks[name].to_numpy()  # missing values may be a class
            is_copy = _is_copy(x, y, most_classes) or _is_copy(x[x >= 0], y[x >= 0], most_classes)
        # Repeated rows let a tree learn a fine-grained column by heart. Among columns with few
        # values they are no copies, and to drop them would leave next to nothing.
        rows = every_row if ranks[name].max() < MOST_CLASSES else once_each
        if is_copy:
            details[name] = "(a copy of it)"
        elif (r2 := _held_out_r2(rows[name], rows[target.name], is_class)) >= SUSPICIOUS_R2:
            details[name] = f"(held-out R² {r2:.2f})"
    text = "Predicts the target suspiciously well alone: {}. Is it known before the target is?"
    yield from _finding("suspicious", "02", text, details)


def _is_copy(x: np.ndarray, y: np.ndarray, most_classes: float) -> bool:
    """Whether two columns of ranks are in one order, or give other names to the same classes."""
    if len(y) < FEWEST_ROWS:
        return False
    values, classes = len(pd.unique(x)), len(pd.unique(y))
    if not 1 < values == classes == len(pd.unique(x * (y.max() + 1) + y)):
        return False
    steps = np.diff(x[np.argsort(y)])
    return bool(
        (steps >= 0).all() or (steps <= 0).all() or classes <= min(most_classes, len(y) / 2)
    )


def _held_out_r2(x: pd.Series, y: pd.Series, is_class: bool) -> float:
    from sklearn.metrics import r2_score
    from sklearn.model_selection import cross_val_predict
    from sklearn.tree import DecisionTreeRegressor

    if len(y) < FEWEST_ROWS or y.nunique() < 2:
        return 0
    common = y.value_counts().index[:MOST_CLASSES].to_numpy()
    truth = (y.to_numpy()[:, None] == common) * 1.0 if is_class else y.rank().to_numpy()
    tree = DecisionTreeRegressor(max_leaf_nodes=128, min_samples_leaf=min(5, 1 + len(y) // 100))
    predicted = cross_val_predict(tree, x.to_numpy()[:, None], truth, cv=2)
    return r2_score(truth, predicted, multioutput="variance_weighted")


def _repeats(repeated: pd.Series) -> Iterator[Finding]:
    if repeated.any():
        text = (
            f"Exact copies of an earlier row: {rows_text(repeated.sum())}. A copy on each side of"
            " a split makes the score too good."
        )
        yield Finding("repeated_rows", (), text, "02")


def _constants(ranks: pd.DataFrame) -> Iterator[Finding]:
    counts = {name: np.bincount(ranks[name][ranks[name] >= 0]) for name in ranks}
    constant = {name: "" for name, count in counts.items() if len(count) == 1}
    text = "Constant, wherever it has a value: {}. Scaling it divides by zero."
    yield from _finding("constant", "03", text, constant)
    rare = {
        name: f"({count.sum() - count.max():,} of {count.sum():,} rows differ)"
        for name, count in counts.items()
        if len(count) > 1 and count.max() >= NEAR_CONSTANT_SHARE * count.sum()
    }
    text = "Near-constant: {}. The rare rows get huge z-scores, and a fold may have none of them."
    yield from _finding("near_constant", "03", text, rare)


def _spreads(features: pd.DataFrame) -> Iterator[Finding]:
    numbers = features.select_dtypes("number", exclude=["timedelta", "complex"])
    numbers = numbers.astype(float)
    infinite = {name: f"({count:,})" for name, count in np.isinf(numbers).sum().items() if count}
    text = "Infinite values: {}. Scalers and most models refuse them."
    yield from _finding("infinite", "03", text, infinite)
    numbers = numbers.mask(np.isinf(numbers))
    spreads = numbers.std(ddof=0)[numbers.max() > numbers.min()]
    if spreads.max() >= SPREAD_RATIO * spreads.min():
        ends = {n: f"(σ = {spreads[n]:.4g})" for n in (spreads.idxmax(), spreads.idxmin())}
        text = "Spreads far apart: {}. Scale before descent, distances or a penalty."
        yield from _finding("spreads", "04", text, ends)


def _missing_values(table: pd.DataFrame, targets: list[Hashable]) -> Iterator[Finding]:
    counts = table.isna().sum().sort_values(ascending=False, kind="stable")
    shown = {c: f"({rows_text(n)}, {_percent(n / len(table))})" for c, n in counts.items() if n}
    in_targets = {name: shown.pop(name) for name in targets if name in shown}
    text = "The target is missing: {}. Leave those rows out. Never fill in a target."
    yield from _finding("missing_target", "07", text, in_targets)
    text = "Missing values: {}. Ask why they are missing, then fill them from the training rows."
    yield from _finding("missing", "07", text, shown)


def _percent(share: float) -> str:
    """Never rounded to none or all of the rows, unless it is that."""
    if 0 < share < 0.001:
        return "under 0.1%"
    return "over 99.9%" if 0.999 < share < 1 else f"{share:.1%}"


def _imbalance(target: pd.Series, ranks: pd.Series) -> Iterator[Finding]:
    counts = ranks[ranks >= 0].value_counts()
    if _is_class(target, ranks) and counts.max() >= IMBALANCE_RATIO * counts.min():
        rarest, shares = target[ranks == counts.idxmin()].iloc[0], counts / counts.sum()
        text = (
            f"Imbalanced classes: {target.name} is {rarest} in only {rows_text(counts.min())}"
            f" ({_percent(shares.min())}). Always guessing the most common class is right for"
            f" {_percent(shares.max())} of the rows."
        )
        yield Finding("imbalance", (target.name,), text, "08")
