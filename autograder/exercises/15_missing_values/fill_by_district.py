import numpy as np
import pandas as pd

from autograder.authoring import Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import shuffled


def fill_by_district(train: Table, test: Table) -> Table:
    """Return the numeric columns of test, filled with the training medians of each district."""
    numbers = [name for name in train.columns if name != "district"]
    medians = train.groupby("district")[numbers].median()
    filled = test[numbers].copy()
    for name in numbers:
        from_district = test["district"].map(medians[name])
        filled[name] = filled[name].fillna(from_district).fillna(train[name].median())
    return filled


exercise = Exercise(
    fill_by_district,
    title="Fill from the same district",
    statement="""
        Houses in one district are often similar, so the district's median can be a better fill
        than the median of all houses.

        `train` and `test` are DataFrames with the same columns. `district` holds text and is never
        missing. All the other columns hold numbers, and may have missing values. Each of them has
        at least one known value in `train`.

        Return the numeric columns of `test`, in their order, with each missing value replaced by:

        - the median of that column over the rows of `train` **in the same district**;
        - or, if `train` has no known value for that district and column, the median of that
          column over **all rows** of `train`.

        For example, `train` has the sizes 10 and 20 in district A, and 90 in district B. A missing
        size becomes 15 in A, 90 in B, and 20 in a new district.
    """,
    results=[Result("filled", per_entry=True)],
    hints=[
        "First make a small table from `train`, with one row of medians for each district.",
        """`map` looks up a value for each test row's district. It gives NaN if it finds none.
        `fillna` accepts a Series with one value for each row.""",
        """For each numeric column, look up the training median of each test row's district, and
        fill with that. Then fill what is still missing with the column's training median.""",
    ],
    reasoning="""
        All the medians come from the training rows, so a house gets the same value alone as in
        any batch. The second fill covers both a new district and a district with no known value.
    """,
)

DISTRICTS = ["Hill", "Mill", "Park"]


def _houses(rng: Rng, districts: list[str], missing: int) -> Table:
    """One house for each entry of `districts`, and `missing` missing values in each column."""
    table = shuffled(rng, {"district": districts})
    for name, typical in [("size", 1500), ("frontage", 60)]:
        values = (typical * rng.lognormal(0, 0.4, len(table))).round(1)
        values[rng.choice(len(table), missing, replace=False)] = np.nan
        table[name] = values
    return table[["size", "district", "frontage"]]


@exercise.part("districts that training has seen", points=2)
def ordinary(rng: Rng) -> Cases:
    low = int(rng.integers(1, 9))
    sizes = [low, low + 1, low + 8, low + 40, low + 50]
    train = pd.DataFrame({"district": list("AAABB"), "size": sizes})
    yield case(train, pd.DataFrame({"district": list("BAA"), "size": [np.nan, np.nan, low + 20]}))
    yield case(_houses(rng, DISTRICTS * 5, 2), _houses(rng, DISTRICTS * 2, 3))
    known = _houses(rng, DISTRICTS, 1).assign(frontage=[0.0, np.nan, 55.0])
    yield case(_houses(rng, DISTRICTS * 3, 0), known, note="0 is a real value")


@exercise.part("new districts, and districts with no known value")
def no_median(rng: Rng) -> Cases:
    low = int(rng.integers(1, 9))
    train = pd.DataFrame({"district": list("AAB"), "size": [low, low + 10, low + 80]})
    yield case(train, pd.DataFrame({"district": ["C"], "size": [np.nan]}), note="C is new")
    train = _houses(rng, DISTRICTS * 4, 1)
    train["size"] = train["size"].mask(train["district"] == "Mill")
    test = _houses(rng, ["Mill", "New", "Park"], 3)
    yield case(train, test, note="no size is known in Mill, and New is not in `train`")


def _numbers(table: Table) -> Table:
    return table.drop(columns="district")


def _lookup(source: Table, test: Table, how: str = "median") -> Table:
    """The statistic of each test row's district, with the index of `test`."""
    return source.groupby("district").agg(how).reindex(test["district"]).set_axis(test.index)


@exercise.right
def with_reindex(train: Table, test: Table) -> Table:
    return _numbers(test).fillna(_lookup(train, test)).fillna(_numbers(train).median())


@exercise.right
def value_by_value(train: Table, test: Table) -> list[list[float]]:
    def fill(name: str, district: str) -> float:
        known = train.loc[train["district"] == district, name].dropna()
        return known.median() if len(known) else train[name].median()

    return [
        [
            fill(name, row["district"]) if pd.isna(row[name]) else row[name]
            for name in _numbers(test)
        ]
        for _, row in test.iterrows()
    ]


SIMPLE, MODELS = "One number for every missing value", "Imputers that use the other columns"


@exercise.mistake(
    "You fill with the median of all training rows, even when the district has its own median.",
    section=MODELS,
)
def district_ignored(train: Table, test: Table) -> Table:
    return _numbers(test).fillna(_numbers(train).median())


@exercise.mistake(
    """Your district medians come from `test`. A house's value then depends on the other houses in
    its batch. Learn the medians from `train`.""",
    section=MODELS,
)
def medians_of_the_batch(train: Table, test: Table) -> Table:
    return _numbers(test).fillna(_lookup(test, test)).fillna(_numbers(train).median())


@exercise.mistake(
    "Your medians come from both tables together. Learn them from `train` only.", section=MODELS
)
def medians_of_both(train: Table, test: Table) -> Table:
    both = pd.concat([train, test])
    return _numbers(test).fillna(_lookup(both, test)).fillna(_numbers(both).median())


@exercise.mistake("You fill with means. The exercise asks for medians.", section=SIMPLE)
def means_for_medians(train: Table, test: Table) -> Table:
    return _numbers(test).fillna(_lookup(train, test, "mean")).fillna(_numbers(train).mean())


@exercise.mistake(
    """A value stays missing when its district has no training median. Fill it with the median of
    all training rows.""",
    section=SIMPLE,
)
def no_second_fill(train: Table, test: Table) -> Table:
    return _numbers(test).fillna(_lookup(train, test))


@exercise.mistake(
    """For a district with no median, you use the median of the district medians. Use the median of
    all training rows, so that every house counts equally.""",
    section=SIMPLE,
)
def median_of_medians(train: Table, test: Table) -> Table:
    return (
        _numbers(test)
        .fillna(_lookup(train, test))
        .fillna(train.groupby("district").median().median())
    )


@exercise.mistake(
    "You also replace the values that were known. Change only the missing ones.", section=SIMPLE
)
def known_values_replaced(train: Table, test: Table) -> Table:
    return _lookup(train, test).fillna(_numbers(train).median())


@exercise.mistake(
    "Your result still has the `district` column. Return only the numeric columns.", section=SIMPLE
)
def district_returned(train: Table, test: Table) -> Table:
    return test.fillna(_lookup(train, test)).fillna(_numbers(train).median())


@exercise.mistake(
    """You match training rows to test rows by their index. `transform` gives one value for each
    row of `train`, so look up the medians by district instead.""",
    section=MODELS,
)
def matched_by_index(train: Table, test: Table) -> Table:
    medians = train.groupby("district").transform("median")
    return _numbers(test).fillna(medians).fillna(_numbers(train).median())
