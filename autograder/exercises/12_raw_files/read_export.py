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
        An *export* is a text file of sales that the agency has sent. `text` is the content of one
        export, as a string. `pd.read_csv(StringIO(text))` reads a string as if it were a file.

        Return a DataFrame with one row for each sale. Keep the columns of the file, in the same
        order.

        - There can be up to four title lines above the column names. Some of them may be blank. The
          line of column names begins with `sale_id;`.
        - `frontage` and `price` must become numbers. The file writes 1234.5 as `1.234,5`.
        - A missing `frontage` is written as `?`, as `-1` or as an empty field. It must become NaN.
          No other column has missing values.
        - Every other column stays text, exactly as it is written. A `sale_id` may contain only
          digits. One `zone` has the name `NA`.

        The checks use short exports, which may have only some of the agency's columns. They always
        have `sale_id`, `zone`, `frontage` and `price`.
    """,
    results=[Result("sales", kind="labels")],
    hints=[
        "Print the text. Then print your table and its dtypes. What did pandas guess wrongly?",
        """One call of `read_csv` is enough. It has options for the separator, the decimal mark, the
        thousands mark, the type of a column, and the words that mean a missing value.""",
        """Find where the column names begin, and read from there. Read `sale_id` as text. Switch
        off pandas' default list of words for a missing value. Give `frontage` its own list.""",
    ],
    reasoning="""
        Each option replaces a guess with a fact about the file. We must give the options when we
        read the file. Afterwards it is too late: 00417 has become 417, and 95.500 has become 95.5.
        When pandas' default list of missing values is switched off, our list must include the empty
        field.
    """,
)
COLUMNS = ["sale_id", "zone", "frontage", "price"]


@exercise.part("numbers and titles", points=2)
def numbers(rng: Rng) -> Cases:
    for rows, titles, extra in [(2, 0, []), (3, 1, []), (4, 4, []), (9, 2, ["office", "address"])]:
        sales = exports.sales(rng, rows)[[COLUMNS[0], *extra, *COLUMNS[1:]]]
        sales.loc[sales.index[0], "frontage"] = rng.integers(40, 99) + 0.5
        yield case(exports.as_file(sales, titles))
    sales = exports.sales(rng, 3)[COLUMNS].assign(price=[1_250_000, 95_500.5, 950])
    text = exports.as_file(sales.assign(frontage=[1020.5, 60, 75]), 0)
    yield case(f"\nSorted by sale_id\n{text}", note="a title mentions sale_id")


@exercise.part("codes stay as written")
def codes(rng: Rng) -> Cases:
    for rows in (2, 7):
        sales = exports.sales(rng, rows)[COLUMNS]
        yield case(exports.as_file(sales.assign(sale_id=exports.digit_ids(rng, rows)), 0))
        zones = sales["zone"].mask(np.arange(rows) % 3 == 1, "NA")
        yield case(exports.as_file(sales.assign(zone=zones), 0))
    sales = exports.dates_as_text(exports.sales(rng, 3))
    sizes = [exports.size_as_text(size, "sq ft") for size in sales["size"]]
    yield case(exports.as_file(sales.assign(size=sizes), 0), note="all the agency's columns")


@exercise.part("missing frontages")
def gaps(rng: Rng) -> Cases:
    for rows, codes in [(2, ["-1"]), (2, ["?"]), (2, [""]), (8, ["?", "-1", "", "-1"])]:
        sales = exports.sales(rng, rows)[COLUMNS]
        sales.loc[sales.index[-1], "frontage"] = rng.integers(40, 99) + 0.5
        yield case(exports.as_file(sales, 0, codes))
    sales = exports.sales(rng, 3)[COLUMNS]
    yield case(exports.as_file(sales, 0, ["?", "", "-1"]), note="every frontage is missing")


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


NUMBERS, MISSING = "Numbers stored as text", "Hidden missing values"


@exercise.mistake(
    "The fields were not separated. This file has semicolons between them.", section=NUMBERS
)
def split_at_commas(text: str) -> Table:
    return _read(text, sep=",", decimal=".", thousands=None)


@exercise.mistake(
    "A title line is read as part of the table. Start at the line of column names.",
    section=NUMBERS,
)
def titles_read(text: str) -> Table:
    return _read(text, whole=True)


@exercise.mistake(
    """You skip the same number of lines in every export. But the number of title lines varies.
    Search for the line of column names.""",
    section=NUMBERS,
)
def fixed_titles(text: str) -> Table:
    return _read(text, whole=True, skiprows=4)


@exercise.mistake(
    """You lose the first sale when a title line is blank. `header=` does not count blank lines, but
    `skiprows=` does.""",
    section=NUMBERS,
)
def blank_line_miscounted(text: str) -> Table:
    return _read(text, whole=True, header=text[: text.index("sale_id;")].count("\n"))


@exercise.mistake(
    """The numbers are read in the English way. The point in a price is read as a decimal point, and
    a frontage with a comma stays text.""",
    section=NUMBERS,
)
def english_numbers(text: str) -> Table:
    return _read(text, decimal=".", thousands=None)


@exercise.variant(of=english_numbers)
def only_the_separator_named(text: str) -> Table:
    return pd.read_csv(StringIO(text), sep=";")


@exercise.mistake(
    "The prices are still text. Also tell pandas about the point between the thousands.",
    section=NUMBERS,
)
def thousands_not_named(text: str) -> Table:
    return _read(text, thousands=None)


@exercise.mistake(
    "An id with only digits has become a number. Tell `read_csv` to read that column as text.",
    section=NUMBERS,
)
def ids_as_numbers(text: str) -> Table:
    return _read(text, dtype=None)


@exercise.mistake(
    "You convert the ids to text after reading. By then, the zeros at their start are lost.",
    section=NUMBERS,
)
def ids_converted_too_late(text: str) -> Table:
    return _read(text, dtype=None).astype({"sale_id": str})


@exercise.mistake(
    """The zone NA has become a missing value. NA is on pandas' default list of words for a missing
    value.""",
    section=MISSING,
)
def zone_taken_for_a_gap(text: str) -> Table:
    return _read(text, keep_default_na=True)


@exercise.mistake(
    "A frontage of -1 is still a number. It is a code for a missing value.", section=MISSING
)
def sentinel_kept(text: str) -> Table:
    return _read(text, na_values=["", "?"])


@exercise.mistake(
    """An empty frontage stays text, so its whole column is text. If you switch off pandas' default
    list of missing values, add the empty field to your own list.""",
    section=MISSING,
)
def blank_not_named(text: str) -> Table:
    return _read(text, na_values=["?", "-1"])


@exercise.mistake(
    "A frontage of ? stays text, so its whole column is text. It is a missing value too.",
    section=MISSING,
)
def question_mark_kept(text: str) -> Table:
    return _read(text, na_values=["", "-1"])
