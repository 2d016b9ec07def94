"""The part of `audit` that looks for lesson 12's traps: values that do not mean what they seem."""

import re
from collections.abc import Hashable, Iterator
from typing import Any

import numpy as np
import pandas as pd

# What the report says of each kind. The braces take the list of columns.
ADVICE = {
    "numbers_as_text": "Numbers stored as text: {}. Unless they are codes, tell read_csv how they"
    " are written.",
    "dates_as_text": "Dates stored as text: {}. Parse them with a stated format.",
    "sentinels": "May be a code for a missing value: {}. If so, make it NaN, in that column only.",
    "spellings": "Spelled in more than one way: {}. Make the letter case and the spaces the same.",
    "mixed_units": "May mix units or ways of writing numbers: {}. Plot each source separately.",
    "repeated_keys": "Rows share an id and a target: {}. Did a join multiply them? Keep each id on"
    " one side of a split.",
}
USUAL_SHARE = 0.8  # of a text column's entries, for it to count as numbers or as dates
FEWEST_IN_A_GROUP = 10
MOST_SOURCES = 12
FEW_VALUES = 10  # a column with no more than these holds codes or counts, not measurements

MISSING_WORDS = {
    "",
    "?",
    "-",
    "--",
    ".",
    "n/a",
    "#n/a",
    "nan",
    "null",
    "missing",
    "unknown",
    "-999",
}
MISSING_WORDS_AMONG_NUMBERS = MISSING_WORDS | {"na", "none"}  # among words, these may be answers
MISSING_NUMBER = re.compile(r"0|-1|-9+(\.9+)?|99+(\.9+)?")
MISSING_DAYS = {"0001-01-01", "1899-12-30", "1900-01-01", "1970-01-01", "2099-12-31", "9999-12-31"}

_UNITS = (
    r"%|[$€£¥]|usd|eur|gbp|k|[mck]?m|[mk]?g|m?l|lbs?|oz|in|ft|feet|yd|mi|miles|mph|km/h|°\s?[cf]"
    r"|(?:m|ft)[2²]|sq\.?\s?(?:ft|m|yd)|acres?|ha|m?s|sec|min|h|(?:hour|day|week|month|year)s?"
)
NUMBER = re.compile(
    r"[-+−]?(?P<sign>[$€£¥]?)\s?-?"
    r"(?P<digits>(?:\d+|\d{1,3}(?:[,.'\s]\d{3})+)?(?:[.,]\d+)?(?<=\d)(?:e[-+]?\d+)?)"
    rf"\s*(?P<unit>{_UNITS})?"
)
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DATE = re.compile(
    r"(?:\d{4}[-/.][01]?\d[-/.][0-3]?\d|(?:19|20)\d\d-(?:0\d|1[012])"
    r"|(?P<first>[0-3]?\d)[-/.](?P<second>[0-3]?\d)(?:[-/.]\d{4}|/\d\d)"
    rf"|\d\d?[- ]{_MONTH}[- ]\d{{2,4}}|{_MONTH} (?:\d\d?,? )?\d{{4}})"
    r"(?:[ t]\d\d?:\d\d.*)?"
)
ID_NAME = re.compile(r"(?:^|[\W_])(?i:id)$|[a-z]I[dD]$")

Found = Iterator[tuple[str, str]]  # the kind, and the evidence


def misreadings(
    table: pd.DataFrame, ranks: pd.DataFrame, targets: list[Hashable]
) -> dict[str, dict[Hashable, str]]:
    """For each kind of trap, the evidence in each column. `ranks` is `table` as whole numbers."""
    found: dict[str, dict[Hashable, str]] = {kind: {} for kind in ADVICE}
    sources = [n for n in ranks if n not in targets and 0 < ranks[n].max() < MOST_SOURCES]
    for name in table:
        column = table[name].dropna()
        signs = [] if name in targets else list(_repeated_keys(name, ranks, targets))
        if column.dtype.kind in "iuf":
            numbers = column.astype(float)
            numbers, codes = _without_sentinels(numbers[np.isfinite(numbers)])
            signs += [("sentinels", codes)] if codes else []
            signs += _two_clusters(numbers)
            signs += _odd_source(numbers, table, ranks, sources, targets)
        elif column.dtype.kind == "M":
            signs += _placeholder_days(column)
        elif pd.api.types.infer_dtype(column) in ("string", "mixed", "mixed-integer"):
            signs += _in_text(column.astype(str).value_counts())
        for kind, evidence in signs:
            found[kind][name] = f"({evidence})"
    return found


def rows_text(count: int) -> str:
    return "1 row" if count == 1 else f"{count:,} rows"


def _listed(counts: Any) -> str:
    return ", ".join(f"{value} in {rows_text(count)}" for value, count in counts.items())


def _in_text(counts: pd.Series) -> Found:
    tidy = pd.Series([text.strip().lower() for text in counts.index], counts.index, object)
    is_missing = tidy.isin(MISSING_WORDS_AMONG_NUMBERS)
    if numbers := _matches(NUMBER, tidy[~is_missing], counts):
        yield from _written_numbers(numbers)
    elif dates := _matches(DATE, tidy[~is_missing], counts):
        yield from _written_dates(dates)
        is_missing |= tidy.str.contains(r"^(?:1900-01-01|9999-12-31|0?1[/.]0?1[/.]1900)")
    else:
        is_missing = tidy.isin(MISSING_WORDS)
        yield from _spellings(tidy[~is_missing])
    if is_missing.any():
        yield "sentinels", _listed(counts[is_missing].head(3).rename(repr))


def _matches(pattern: re.Pattern[str], tidy: pd.Series, counts: pd.Series) -> dict[str, Any]:
    """The match for each entry that fits the pattern, provided that most rows do."""
    if not any(map(pattern.fullmatch, tidy.iloc[:20])):  # the commonest entries
        return {}
    matches = {text: match for text, entry in tidy.items() if (match := pattern.fullmatch(entry))}
    return matches if counts[list(matches)].sum() >= USUAL_SHARE * counts[tidy.index].sum() else {}


def _written_numbers(matches: dict[str, Any]) -> Found:
    digits = [match[0] for match in matches.values()]
    if all(map(str.isdigit, digits)) and any(re.match(r"0\d", each) for each in digits):
        return  # leading zeros: these are codes, and rightly text
    example = next((text for text in matches if not text.isdigit()), next(iter(matches)))
    yield "numbers_as_text", f"such as {example!r}"
    units = {
        re.sub(r"[\s.]|(?<=\w\w)s$", "", m["sign"] + (m["unit"] or "")) for m in matches.values()
    }
    if len(units := units - {""}) > 1:
        yield "mixed_units", ", ".join(sorted(units))


def _written_dates(matches: dict[str, Any]) -> Found:
    day_first, month_first = (
        next((text for text, match in matches.items() if int(match[place] or 0) > 12), None)
        for place in ("first", "second")
    )
    if day_first and month_first:
        yield "dates_as_text", f"day first in {day_first!r}, but month first in {month_first!r}"
    else:
        yield "dates_as_text", f"such as {day_first or month_first or next(iter(matches))!r}"


def _spellings(tidy: pd.Series) -> Found:
    # A hyphen counts as a space only between letters: A- is another grade than A.
    separators = re.compile(r"[\s_]+|(?<=[a-z])-(?=[a-z])")
    keys = tidy.map(lambda text: separators.sub(" ", text).rstrip("."))
    if (again := keys.duplicated()).any():
        first, second = keys.index[keys == keys[again].iloc[0]][:2]
        yield "spellings", f"{len(keys)} spellings of {keys.nunique()}, as {first!r} and {second!r}"


def _without_sentinels(numbers: pd.Series) -> tuple[pd.Series, str]:
    """Peel the usual codes off each end of a column, where they stand apart from the rest."""
    codes = {}
    for end in (np.min, np.max):
        while len(numbers) and MISSING_NUMBER.fullmatch(text := f"{end(numbers) + 0:.7g}"):
            rest = numbers[numbers != end(numbers)]
            if not _stands_apart(end(numbers), len(numbers) - len(rest), rest):
                break
            codes[text], numbers = len(numbers) - len(rest), rest
    return numbers, _listed(codes)


def _stands_apart(code: float, count: int, rest: pd.Series) -> bool:
    values, counts = np.unique(rest, return_counts=True)
    if len(values) < 2:
        return False
    gap = np.abs(values - code).min()
    spread = rest.quantile(0.75) - rest.quantile(0.25)
    far = gap >= max(0.75 * spread, 2 * np.median(np.diff(values)))
    measured = len(values) > FEW_VALUES
    if code == 0:  # so often a true value that it needs the most evidence
        # A measurement thins out towards its ends. Fixed levels, such as tariffs, often begin at 0.
        has_levels = counts.max() > len(rest) / 5 or counts[0] > max(2, len(rest) / 20)
        return far and measured and not has_levels and 2 < count < len(rest)
    if code < 0 <= values[0] and measured and count > 2 * counts[0]:
        return True
    return far and (count > 1 or gap > np.ptp(values))


def _placeholder_days(dates: pd.Series) -> Found:
    days = dates.dt.tz_localize(None).to_numpy("datetime64[D]")
    values, counts = np.unique(days, return_counts=True)
    codes = {
        str(values[end]): int(counts[end])
        for end, next_in in ([(0, 1), (-1, -2)] if len(values) > 1 else [])
        if str(values[end]) in MISSING_DAYS
        and abs(values[end] - values[next_in]) > np.timedelta64(365, "D")
    }
    if codes:
        yield "sentinels", _listed(codes)


def _two_clusters(numbers: pd.Series) -> Found:
    """Sizes that fall into two groups, one a large multiple of the other, with little between."""
    logs = np.sort(np.log(numbers[numbers > 0]))
    if len(logs) < 2 * FEWEST_IN_A_GROUP or numbers.min() < 0:
        return
    below = np.arange(1, len(logs))
    between = np.cumsum(logs - logs.mean())[:-1] ** 2 / (below * (len(logs) - below))
    low, high = np.split(np.exp(logs), [between.argmax() + 1])
    if min(len(np.unique(low)), len(np.unique(high))) < FEWEST_IN_A_GROUP:
        return
    small, large = np.median(low), np.median(high)
    widths = [np.quantile(group, 0.75) / np.quantile(group, 0.25) for group in (low, high)]
    if large >= 8 * small and np.quantile(high, 0.05) >= max(2.5, *widths) * np.quantile(low, 0.95):
        yield "mixed_units", f"{len(low):,} rows near {small:,.4g}, {len(high):,} near {large:,.6g}"


def _odd_source(
    numbers: pd.Series,
    table: pd.DataFrame,
    ranks: pd.DataFrame,
    sources: list[Hashable],
    targets: list[Hashable],
) -> Found:
    """A group of rows that is like the rest, but for a multiple in this one column."""
    if numbers.nunique() <= FEW_VALUES or numbers.min() <= 0:
        return
    numbers = numbers.sample(min(len(numbers), 2000), random_state=0)
    values, ranks = numbers.to_numpy(), ranks.loc[numbers.index]
    others = [n for n in table if n != numbers.name and table[n].dtype.kind in "iuf"]
    for source in (name for name in sources if name != numbers.name):
        for group in np.unique(ranks[source][ranks[source] >= 0]):
            inside = (ranks[source] == group).to_numpy()
            if not FEWEST_IN_A_GROUP <= inside.sum() <= len(inside) / 2:
                continue
            low, high = sorted([values[inside], values[~inside]], key=np.median)
            if np.median(high) < 2 * np.median(low):
                continue
            places = ranks[list({*others, *targets} - {source, numbers.name})].rank(pct=True)
            by_chance = max(0.1, 1 / np.sqrt(inside.sum()))  # some three standard errors
            alike = (places[inside].mean() - places[~inside].mean()).abs() < by_chance
            apart = np.quantile(high, 0.1) > np.quantile(low, 0.9)
            if apart and alike.mean() > 0.75 and alike.reindex(targets, fill_value=True).all():
                where = f"{source} is {table[source][numbers.index[inside][0]]}"
                medians = np.median(values[inside]), np.median(values[~inside])
                yield "mixed_units", f"near {medians[0]:,.6g} where {where}, else {medians[1]:,.6g}"
                return


def _repeated_keys(name: Hashable, ranks: pd.DataFrame, targets: list[Hashable]) -> Found:
    if not ID_NAME.search(str(name)):
        return
    rows = ranks[ranks[name] >= 0].drop_duplicates()
    ids, pairs = rows[name].nunique(), len(rows[[name, *targets]].drop_duplicates())
    # An id with few values names a group, such as a shop, and is meant to repeat.
    if max(len(rows) / 20, FEW_VALUES) < ids < len(rows) and pairs - ids <= (len(rows) - ids) / 20:
        yield "repeated_keys", f"{len(rows):,} different rows for {ids:,} ids"
