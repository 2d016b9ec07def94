from io import StringIO
from typing import Any

import numpy as np
import pandas as pd

from autograder.authoring import Cases, Exercise, Result, Rng, Table, case
from autograder.inputs import exports


def read_export(text: str) -> Table:
    """Return the export's sales as a DataFrame, with numbers, codes and gaps as they were meant."""
    table = text[text.index("sale_id;") :]
    return pd.read_csv(
        StringIO(table),
        sep=";",
        decimal=",",
        thousands=".",
        dtype={"sale_id": str},
        keep_default_na=False,
        na_values={"frontage": ["", "?", "-1"]},
    )


exercise = Exercise(
    read_export,
    title="Read the export",
    statement="""
        `text` is the whole of an export, as one string. `pd.read_csv(StringIO(text))` reads a
        string as if it were a file. Return a DataFrame with a row for each sale, and with the
        file's columns in the file's order.

        - Up to four lines of titles, some perhaps blank, stand above the line of column names,
          which begins `sale_id;`.
        - `frontage` and `price` must be numbers. The file writes 1234.5 as `1.234,5`.
        - An unknown `frontage` is written as `?`, as `-1` or as nothing, and must become NaN. No
          other column has gaps.
        - Every other column stays text, exactly as written. A `sale_id` may be all digits, and
          one `zone` is called `NA`.

        The checks use short exports with only some of the agency's columns. `sale_id`, `zone`,
        `frontage` and `price` are always among them.
    """,
    results=[Result("sales", kind="labels")],
    hints=[
        "Print the text, then your table and its dtypes. Which guesses did pandas get wrong?",
        """One call of read_csv can do it all. It has options for the separator, the decimal mark,
        the thousands mark, one column's type, and which words are gaps.""",
        """Find where the column names begin, and read from there. Ask for sale_id as text. Switch
        off pandas' own list of words for a gap, and give the frontage a list of its own.""",
    ],
    reasoning="""
        Each option replaces a guess with a fact about the file. They belong in the reading, since
        afterwards it is too late: 00417 has become 417, and 95.500 has become 95.5. With pandas'
        own list of gaps switched off, even the empty field has to be named.
    """,
)
COLUMNS = ["sale_id", "zone", "frontage", "price"]


@exercise.part("numbers and titles", points=2)
def numbers(rng: Rng) -> Cases:
    for rows, titles, extra in [(2, 0, []), (3, 1, []), (4, 4, []), (9, 2, ["office", "address"])]:
        sales = exports.sales(rng, rows)[[COLUMNS[0], *extra, *COLUMNS[1:]]]
        sales.loc[sales.index[0], "frontage"] = rng.integers(40, 99) + 0.5
        yield case(exports.as_file(sales, titles))


@exercise.part("codes stay as written")
def codes(rng: Rng) -> Cases:
    for rows in (2, 7):
        sales = exports.sales(rng, rows)[COLUMNS]
        yield case(exports.as_file(sales.assign(sale_id=exports.digit_ids(rng, rows)), 0))
        zones = sales["zone"].mask(np.arange(rows) % 3 == 1, "NA")
        yield case(exports.as_file(sales.assign(zone=zones), 0))


@exercise.part("unknown frontages")
def gaps(rng: Rng) -> Cases:
    for rows, codes in [(2, ["-1"]), (2, ["?"]), (2, [""]), (8, ["?", "-1", "", "-1"])]:
        sales = exports.sales(rng, rows)[COLUMNS]
        sales.loc[sales.index[-1], "frontage"] = rng.integers(40, 99) + 0.5
        yield case(exports.as_file(sales, 0, codes))


@exercise.right
def as_text_and_then_converted(text: str) -> Table:
    titles = [line.startswith("sale_id;") for line in text.splitlines()].index(True)
    sales = pd.read_csv(StringIO(text), sep=";", skiprows=titles, dtype=str, na_filter=False)
    for name in ["frontage", "price"]:
        plain = sales[name].str.replace(".", "").str.replace(",", ".")
        sales[name] = pd.to_numeric(plain, errors="coerce").replace(-1, np.nan)
    return sales


@exercise.right
def line_by_line(text: str) -> Table:
    lines = [line.split(";") for line in text.splitlines()]
    names, *rows = [line for line in lines if len(line) >= 4]

    def number(word: str) -> float:
        return np.nan if word in ("", "?", "-1") else float(word.replace(".", "").replace(",", "."))

    sales = pd.DataFrame(rows, columns=names)
    return sales.assign(frontage=sales["frontage"].map(number), price=sales["price"].map(number))


def _read(text: str, whole: bool = False, **changes: Any) -> Table:
    """The solution, with some of its options changed."""
    options = {"sep": ";", "decimal": ",", "thousands": ".", "dtype": {"sale_id": str}}
    gaps = {"keep_default_na": False, "na_values": {"frontage": ["", "?", "-1"]}}
    table = text if whole else text[text.index("sale_id;") :]
    return pd.read_csv(StringIO(table), **{**options, **gaps, **changes})


NUMBERS, GAPS = "Numbers stored as text", "Hidden missing values"


@exercise.mistake(
    "The fields were not split: this file separates them with semicolons.", section=NUMBERS
)
def split_at_commas(text: str) -> Table:
    return _read(text, sep=",", decimal=".", thousands=None)


@exercise.mistake(
    "A title is read as if it were part of the table. Start at the line of column names.",
    section=NUMBERS,
)
def titles_read(text: str) -> Table:
    return _read(text, whole=True)


@exercise.mistake(
    """You skip the same number of lines in every export, but the number of titles varies. Look for
    the line of column names.""",
    section=NUMBERS,
)
def fixed_titles(text: str) -> Table:
    return _read(text, whole=True, skiprows=4)


@exercise.mistake(
    """Under a blank title, you lose the first sale. `header=` does not count blank lines, and
    `skiprows=` does.""",
    section=NUMBERS,
)
def blank_line_miscounted(text: str) -> Table:
    return _read(text, whole=True, header=text[: text.index("sale_id;")].count("\n"))


@exercise.mistake(
    """The numbers are read in the English way: the point in a price is taken for a decimal point,
    and a frontage with a comma stays text.""",
    section=NUMBERS,
)
def english_numbers(text: str) -> Table:
    return _read(text, decimal=".", thousands=None)


@exercise.variant(of=english_numbers)
def only_the_separator_named(text: str) -> Table:
    return pd.read_csv(StringIO(text), sep=";")


@exercise.mistake(
    "The prices are still text. pandas has to be told about the point between the thousands too.",
    section=NUMBERS,
)
def thousands_not_named(text: str) -> Table:
    return _read(text, thousands=None)


@exercise.mistake(
    "An id that is all digits has become a number. It is a code: ask for it as text when reading.",
    section=NUMBERS,
)
def ids_as_numbers(text: str) -> Table:
    return _read(text, dtype=None)


@exercise.mistake(
    "You turn the ids into text after reading, when their leading zeros have already gone.",
    section=NUMBERS,
)
def ids_converted_too_late(text: str) -> Table:
    return _read(text, dtype=None).astype({"sale_id": str})


@exercise.mistake(
    "The zone NA has become a gap. pandas has its own list of words for a gap, and NA is on it.",
    section=GAPS,
)
def zone_taken_for_a_gap(text: str) -> Table:
    return _read(text, keep_default_na=True)


@exercise.mistake("A frontage of -1 is still a number. It is a code for unknown.", section=GAPS)
def sentinel_kept(text: str) -> Table:
    return _read(text, na_values=["", "?"])


@exercise.mistake(
    """An empty frontage stays text, and makes its whole column text. Once pandas' own list of gaps
    is switched off, the empty field must be on yours.""",
    section=GAPS,
)
def blank_not_named(text: str) -> Table:
    return _read(text, na_values=["?", "-1"])


@exercise.mistake(
    "A frontage of ? stays text, and makes its whole column text. It is a gap too.", section=GAPS
)
def question_mark_kept(text: str) -> Table:
    return _read(text, na_values=["", "-1"])
