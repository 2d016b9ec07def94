"""The part of `audit` that looks for time order and repeated groups, which decide how to split."""

import re
from collections.abc import Hashable

import pandas as pd

from helpers.misreadings import DATE, ID_NAME

TIME_ADVICE = (
    "Rows have a time: {}. If you will predict later rows, train on earlier rows and test on later"
    " ones (TimeSeriesSplit). A shuffled split lets the model see the future."
)
GROUP_ADVICE = (
    "Rows come in groups with similar targets: {}. If you will predict for new groups, keep each"
    " group on one side of the split (GroupKFold)."
)
TIME_NAME = re.compile(r"(?i)(year|yr|quarter|period|date|time_?stamp)(\W?_?(sold|of_sale))?")
MEMBER_NAME = re.compile(r"(?i)subject|patient|participant|person|individual|customer|user")
FEWEST_TIMES = 3
FEWEST_GROUPS = 5
LEAST_EXPLAINED = 0.1  # share of the target's variance that lies between the groups


def time_columns(table: pd.DataFrame, ranks: pd.DataFrame) -> dict[Hashable, str]:
    """Each column that says when a row happened, with its number of different times."""
    return {
        name: f"({times:,} different values)"
        for name in table
        if (times := ranks[name].max() + 1) >= FEWEST_TIMES and _is_time(table[name].dropna())
    }


def _is_time(column: pd.Series) -> bool:
    if column.dtype.kind == "M" or isinstance(column.dtype, pd.PeriodDtype):
        return True
    if TIME_NAME.fullmatch(str(column.name)):
        return True
    return all(isinstance(value, str) and DATE.fullmatch(value.lower()) for value in column.head())


def group_columns(
    table: pd.DataFrame, ranks: pd.DataFrame, target: pd.Series, times: list[Hashable]
) -> dict[Hashable, str]:
    """Each column that names a thing with several rows, such as a patient. `target` is ranks."""
    found = {}
    for name in table.columns.drop(times):
        groups = ranks[name][(ranks[name] >= 0) & (target >= 0)]
        count = groups.nunique()
        if not FEWEST_GROUPS <= count <= len(groups) / 2:
            continue
        is_named = ID_NAME.search(str(name)) or MEMBER_NAME.fullmatch(str(name))
        is_label = table[name].dtype.kind != "f"
        is_panel = is_label and any(_has_one_row_at_each(groups, ranks[time]) for time in times)
        if (is_named or is_panel) and _explained(target[groups.index], groups) >= LEAST_EXPLAINED:
            found[name] = f"({count:,} groups)"
    return found


def _has_one_row_at_each(groups: pd.Series, times: pd.Series) -> bool:
    """As with firms by year: every time has several groups, and no group has a time twice."""
    pairs = pd.DataFrame({"group": groups, "time": times[groups.index]})
    return 2 * pairs["time"].nunique() <= len(pairs) and not pairs.duplicated().any()


def _explained(target: pd.Series, groups: pd.Series) -> float:
    """Beyond what that many groups would explain by chance."""
    if target.nunique() < 2:
        return 0
    within = ((target - target.groupby(groups).transform("mean")) ** 2).sum()
    return 1 - within / (len(target) - groups.nunique()) / target.var()
