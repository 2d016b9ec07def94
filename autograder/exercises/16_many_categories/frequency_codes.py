import pandas as pd

from autograder.authoring import Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import shuffled


def frequency_codes(train: Table, test: Table, min_rows: int) -> Table:
    """Return test with each category replaced by its share of the training rows."""
    codes = {}
    for name in train.columns:
        counts = train[name].value_counts()
        common = counts[counts >= min_rows]
        rare_rows = len(train) - common.sum()
        codes[name] = test[name].map(common).fillna(rare_rows) / len(train)
    return pd.DataFrame(codes)


exercise = Exercise(
    frequency_codes,
    title="Frequency encoding, with a group for rare categories",
    statement="""
        `train` and `test` are DataFrames with the same columns of text, and no missing values.
        Return a table of numbers with the shape of `test`. Encode each column separately:

        - A category with **at least** `min_rows` rows in `train` becomes its share of the rows of
          `train`.
        - All the other categories form one group. They all become the share of the rows of `train`
          that are in this group, which may be 0. A category that `train` does not have also gets
          the group's share.

        For example, a training column holds a, a, a, b, c, and `min_rows` is 2. Then a becomes 0.6.
        The categories b and c, and a new category d, all become 0.4.
    """,
    results=[Result("codes", floor=1)],
    hints=[
        "Start with one column. `value_counts` gives the number of rows in each category.",
        """Keep only the counts of the common categories, and look up the test values in them. Rare
        and new categories then both give NaN, and both need the same number.""",
        """For each column, count the training categories and keep the common ones. The remaining
        training rows are the rare group. Look up each test value, use the group's count where
        there is no match, and divide by the number of training rows.""",
    ],
    reasoning="""
        A new category is the rarest kind of all, so it joins the rare group. Every count comes
        from the training rows, so a row's code does not depend on its batch.
    """,
)


def _orders(rng: Rng, shops: dict[str, int], products: dict[str, int]) -> Table:
    """Each dict gives the number of rows of each category. A name can be in both columns."""
    columns = {"shop": shops, "product": products}
    return shuffled(
        rng,
        {
            name: rng.permutation([value for value, rows in counts.items() for _ in range(rows)])
            for name, counts in columns.items()
        },
    )


@exercise.part("every category is common")
def common(rng: Rng) -> Cases:
    more = int(rng.integers(3, 6))
    train = pd.DataFrame({"shop": ["a"] * more + ["b"] * 2})
    yield case(train, pd.DataFrame({"shop": list("bab")}), 1)
    train = _orders(rng, {"a": 3, "b": 4, "c": 6}, {"a": 8, "x": 5})
    yield case(train, _orders(rng, {"a": 2, "b": 1, "c": 1}, {"a": 1, "x": 3}), 2)


@exercise.part("rare categories")
def rare(rng: Rng) -> Cases:
    train = pd.DataFrame({"shop": ["a"] * int(rng.integers(3, 7)) + ["b", "c"]})
    yield case(train, pd.DataFrame({"shop": list("cab")}), 2)
    train = _orders(rng, {"a": 5, "b": 3, "c": 2, "d": 2}, {"a": 1, "x": 9, "y": 2})
    test = _orders(rng, {"a": 1, "b": 1, "c": 2}, {"a": 2, "x": 1, "y": 1})
    yield case(train, test, 3, note="shop b has exactly `min_rows` rows")


@exercise.part("new categories")
def new(rng: Rng) -> Cases:
    train = pd.DataFrame({"shop": ["a"] * int(rng.integers(3, 7)) + ["b", "c"]})
    yield case(train, pd.DataFrame({"shop": ["d"]}), 2)
    train = _orders(rng, {"a": 5, "b": 1, "c": 2}, {"x": 4, "y": 4})
    test = _orders(rng, {"a": 1, "e": 3}, {"x": 2, "z": 2})
    yield case(train, test, 3, note="no product is rare in `train`")


def _encode(source: Table, test: Table, min_rows: int) -> Table:
    """Counts, and not yet shares."""

    def column(values: Table) -> Table:
        counts = source[values.name].value_counts()
        return values.map(counts[counts >= min_rows]).fillna(counts[counts < min_rows].sum())

    return test.apply(column)


def _shares(train: Table, test: Table) -> Table:
    return test.apply(lambda values: values.map(train[values.name].value_counts(normalize=True)))


@exercise.right
def with_apply(train: Table, test: Table, min_rows: int) -> Table:
    return _encode(train, test, min_rows) / len(train)


@exercise.right
def value_by_value(train: Table, test: Table, min_rows: int) -> list[list[float]]:
    def code(seen: list[str], value: str) -> float:
        if seen.count(value) >= min_rows:
            return seen.count(value) / len(seen)
        return sum(seen.count(other) < min_rows for other in seen) / len(seen)

    return [[code(list(train[name]), row[name]) for name in test] for _, row in test.iterrows()]


SECTION = "Encodings that do not use the target"


@exercise.mistake("You return counts. Divide them by the number of training rows.", section=SECTION)
def counts_for_shares(train: Table, test: Table, min_rows: int) -> Table:
    return _encode(train, test, min_rows)


@exercise.mistake(
    """You count the categories in `test`. A code then depends on the batch, and means something
    different from what the model learnt. Count them in `train`.""",
    section=SECTION,
)
def counted_in_the_batch(train: Table, test: Table, min_rows: int) -> Table:
    return _encode(test, test, min_rows) / len(test)


@exercise.mistake(
    "You divide the training counts by the length of `test`. Divide by the length of `train`.",
    section=SECTION,
)
def divided_by_the_batch(train: Table, test: Table, min_rows: int) -> Table:
    return _encode(train, test, min_rows) / len(test)


@exercise.mistake(
    "Each rare category keeps its own share. Give them all the share of the whole rare group.",
    section=SECTION,
)
def rare_not_grouped(train: Table, test: Table, min_rows: int) -> Table:
    return _shares(train, test).fillna(0)


@exercise.mistake(
    "You treat a category with exactly `min_rows` rows as rare. It has enough rows to be common.",
    section=SECTION,
)
def limit_excluded(train: Table, test: Table, min_rows: int) -> Table:
    return _encode(train, test, min_rows + 1) / len(train)


@exercise.mistake(
    "A new category gets 0 or NaN. Give it the share of the rare group.",
    section="Most categories are rare",
)
def new_not_grouped(train: Table, test: Table, min_rows: int) -> Table:
    return with_apply(train, test, min_rows).where(_shares(train, test).notna(), 0)


@exercise.variant(of=new_not_grouped)
def new_left_missing(train: Table, test: Table, min_rows: int) -> Table:
    return with_apply(train, test, min_rows).where(_shares(train, test).notna())


@exercise.mistake(
    "You count how many categories are rare. Count the training rows that have a rare category.",
    section=SECTION,
)
def rare_categories_counted(train: Table, test: Table, min_rows: int) -> Table:
    def column(values: Table) -> Table:
        counts = train[values.name].value_counts()
        return values.map(counts[counts >= min_rows]).fillna((counts < min_rows).sum())

    return test.apply(column) / len(train)


@exercise.mistake(
    """You treat every category as rare. Do you compare its share with `min_rows`? Compare its
    number of rows.""",
    section=SECTION,
)
def share_compared_with_a_count(train: Table, test: Table, min_rows: int) -> Table:
    return with_apply(train, test, len(train) + 1)
