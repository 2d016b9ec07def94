from collections.abc import Callable
from zlib import crc32

import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.batches import shuffled


def hash_table(table: Table, width: int) -> Array:
    """Return an array of shape (len(table), width) that counts each row's hashed values."""
    counts = np.zeros((len(table), width))
    for name in table.columns:
        for row, value in enumerate(table[name]):
            if pd.notna(value):
                counts[row, crc32(f"{name}={value}".encode()) % width] += 1
    return counts


exercise = Exercise(
    hash_table,
    title="Hash a whole table",
    statement="""
        Hashing learns nothing from the training rows, and it can put many columns into one array.

        `table` is a DataFrame with columns of text. Return an array of shape
        `(len(table), width)`. It starts with zeros. Then, for each value in the table:

        1. Join the column's name and the value with `=`, as in `"shop=a"`.
        2. Turn that text into a whole number with `crc32(text.encode())`. The set-up cell imports
           `crc32`.
        3. Take the remainder of that number after division by `width`. **Add 1** at that position
           in the value's row.

        Skip missing values. Do not use Python's own `hash`: it gives other numbers for the same
        text each time that Python starts, so a saved model would get the wrong columns.
    """,
    results=[Result("counts", floor=1)],
    hints=[
        "Two loops are fine: one over the columns, and one over the rows.",
        """The table's index may hold any numbers, but the rows of an array are numbered from 0. Two
        values in one row can land on the same position.""",
        """Make an array of zeros. For each column, go through its values with their row positions.
        If a value is not missing, build its text, hash it, take the remainder, and add 1 there.""",
    ],
    reasoning="""
        The column's name is part of the text, so "Paris" as an origin and "Paris" as a destination
        are different features. Adding, and not setting, keeps both values when they collide.
    """,
)

CITIES = ["Cairo", "Delhi", "Lagos", "Lima", "Oslo", "Paris", "Quito", "Rome", "Seoul", "Tokyo"]


def _trips(rng: Rng, rows: int, columns: int) -> Table:
    names = ["origin", "destination", "home"][:columns]
    return pd.DataFrame({name: rng.choice(CITIES, rows) for name in names})


@exercise.part("one column")
def one_column(rng: Rng) -> Cases:
    for rows, width in [(3, 5), (6, 11), (1, 16)]:
        yield case(_trips(rng, rows, 1), width)


@exercise.part("several columns, with collisions and any index")
def several_columns(rng: Rng) -> Cases:
    yield case(_trips(rng, 2, 3), 2, note="three values share two positions")
    yield case(_trips(rng, 5, 2).set_axis([3, 4, 1, 0, 2]), 13, note="the index is not in order")
    yield case(shuffled(rng, _trips(rng, 7, 3)), 7)


@exercise.part("missing values")
def missing_values(rng: Rng) -> Cases:
    yield case(_trips(rng, 3, 2).mask(np.array([[0, 1], [0, 0], [1, 1]], bool)), 5)
    yield case(_trips(rng, 5, 3).mask(np.eye(5, 3, dtype=bool)), 9)


def _counts(table: Table, width: int, text: Callable[[str, str], str] = "{}={}".format) -> Array:
    def row_counts(row: Table) -> Array:
        places = [crc32(text(*item).encode()) % width for item in row.dropna().items()]
        return np.bincount(np.array(places, int), minlength=width)

    return np.array([row_counts(row) for _, row in table.iterrows()])


@exercise.right
def with_bincount(table: Table, width: int) -> Array:
    return _counts(table, width)


@exercise.right
def with_lists(table: Table, width: int) -> list[list[int]]:
    rows = []
    for record in table.to_dict("records"):
        texts = [name + "=" + value for name, value in record.items() if isinstance(value, str)]
        places = [crc32(text.encode()) % width for text in texts]
        rows.append([places.count(place) for place in range(width)])
    return rows


SECTION = "Encodings that do not use the target"


@exercise.mistake(
    """You hash the value without its column's name. The same value in two columns then becomes
    the same feature.""",
    section=SECTION,
)
def name_left_out(table: Table, width: int) -> Array:
    return _counts(table, width, "{1}".format)


@exercise.mistake(
    """Your text is not exactly the name, `=` and the value. Any other character, even a space,
    gives a completely different hash.""",
    section=SECTION,
)
def other_text(table: Table, width: int) -> Array:
    return _counts(table, width, "{} = {}".format)


@exercise.variant(of=other_text)
def nothing_between(table: Table, width: int) -> Array:
    return _counts(table, width, "{}{}".format)


@exercise.mistake(
    "When two values of a row collide, you keep only one. Add 1 each time, and do not set it to 1.",
    section=SECTION,
)
def collisions_lost(table: Table, width: int) -> Array:
    return _counts(table, width).clip(max=1)


@exercise.mistake(
    "You use the table's index as row numbers of the array. Use the position of each row.",
    section=SECTION,
)
def index_for_position(table: Table, width: int) -> Array:
    counts = np.zeros((len(table), width))
    for label, row in zip(table.index, _counts(table, width)):
        counts[label] = row
    return counts


@exercise.mistake(
    'You hash a missing value as the text "nan". The exercise asks you to skip it.', section=SECTION
)
def missing_hashed(table: Table, width: int) -> Array:
    return _counts(table.fillna("nan"), width)


@exercise.mistake("Only the last column of the table reaches your result.", section=SECTION)
def last_column_only(table: Table, width: int) -> Array:
    return _counts(table.iloc[:, -1:], width)
