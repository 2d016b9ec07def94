import re

import numpy as np
import pandas as pd

from autograder.authoring import Cases, Exercise, Result, Rng, Table, case
from autograder.inputs import exports


def sizes_in_sq_ft(sizes: Table) -> Table:
    """Return each size as a number of square feet, or NaN if its unit is not known."""
    sq_ft_in = {"sqft": 1, "m2": 10.7639, "sqm": 10.7639}
    text = sizes.str.lower().str.replace(" ", "").str.replace(",", "")
    unit = text.str.lstrip("0123456789.")
    number = text.str.extract(r"^([0-9.]+)", expand=False).astype(float)
    return number * unit.map(sq_ft_in)


exercise = Exercise(
    sizes_in_sq_ft,
    title="One column with two units",
    statement="""
        `sizes` is a Series of text that people typed. A normal entry has a number, then a space,
        then a unit. Return each size in square feet, shape `(len(sizes),)`. One square metre is
        10.7639 sq ft.

        - The numbers are written in the English way, as in `1,250 sq ft` and `116.5 m2`.
        - Square feet are written as `sq ft` or `sqft`. Square metres are written as `m2` or `sq m`.
        - Any letter may be a capital. There may be extra spaces at the start or the end.
        - Do not guess. Return NaN if an entry has any other unit, no unit, or no number. An example
          is `ask agent`.

        These pandas methods may help:

        - `.str.replace(old, new)` replaces text in each entry.
        - `.str.partition(" ")` cuts each entry at its first space.
        - `.map(a_dict)` looks up each entry in a dict. It gives NaN for an entry that is not in the
          dict.
    """,
    results=[Result("sq_ft", per_entry=True)],
    hints=[
        "Make one column for the number, and one column for the unit. Print both.",
        """First remove the extra spaces and the capitals. Then only four spellings of a known unit
        remain. What is the factor for each of them? What is the result for any other unit?""",
        """Strip the text, make it lower case, and cut it at the first space. Remove the commas from
        the first piece, and convert it to a number. Look up the second piece in a dict of factors,
        and multiply.""",
    ],
    reasoning="""
        With a dict of known units, every unexpected unit gives NaN, and we can count those. A rule
        such as "metres if it contains an m, otherwise feet" would give a wrong number, and we would
        not notice. The size of the number does not tell us the unit: 400 is a large house in m2,
        and a small house in sq ft.
    """,
)


def _typed(rng: Rng, units: list[str], others: tuple[str, ...] = ()) -> Table:
    sizes = np.sort(exports.sales(rng, len(units))["size"])
    sizes[0] = rng.integers(1000, 2000)  # one has a comma, if it is in feet
    entries = [*map(exports.size_as_text, sizes, units), *others]
    return exports.with_any_index(rng, pd.Series(entries, name="size"))


@exercise.part("feet and metres", points=2)
def units(rng: Rng) -> Cases:
    yield case(_typed(rng, ["sq ft", "m2"]))
    yield case(_typed(rng, ["m2", "m2", "m2"]))
    overlapping = f"{rng.integers(340, 390)} sq ft", f"{rng.integers(400, 450)} m2"
    yield case(_typed(rng, ["sq ft", "m2"] * 4, overlapping))
    large = f"1,{rng.integers(100, 999)}.5 sq ft", f"1,{rng.integers(100, 999)} m2"
    yield case(_typed(rng, ["sq ft", "m2"], large))


@exercise.part("other spellings")
def spellings(rng: Rng) -> Cases:
    yield case(_typed(rng, ["sqft", "sq m"]))
    yield case(_typed(rng, ["SQ FT", "M2", "Sq M"]))
    sizes = _typed(rng, ["sq ft", "m2", "SqFt", "sq m"])
    yield case([" ", "", " ", ""] + sizes + ["", " ", " ", "  "])


@exercise.part("unknown units and entries with no number")
def unknown(rng: Rng) -> Cases:
    yield case(_typed(rng, ["sq ft"], (f"{rng.integers(200, 900)}",)))
    yield case(_typed(rng, ["m2"], (f"{rng.integers(100, 300)} sq yd",)))
    yield case(_typed(rng, ["sqft", "sq m"], ("ask agent", f"{rng.integers(4, 9)} rooms")))
    for lookalikes in [("km2", "sq mi"), ("ft", "m"), ("cm2", "cu ft")]:
        entries = tuple(f"{rng.integers(2, 90)} {unit}" for unit in lookalikes)
        yield case(_typed(rng, ["m2"], entries))
    yield case(_typed(rng, ["sq ft"], ("sq ft", "m2", "")), note="entries with no number")
    no_units = pd.Series(rng.integers(200, 900, 3).astype(str), name="size")
    yield case(no_units, note="no entry has a unit")


FACTORS = {"sq ft": 1, "sqft": 1, "m2": 10.7639, "sq m": 10.7639}


def _pieces(text: Table) -> tuple[Table, Table]:
    pieces = text.str.partition(" ")
    return pd.to_numeric(pieces[0].str.replace(",", ""), errors="coerce"), pieces[2]


@exercise.right
def cut_at_the_first_space(sizes: Table) -> Table:
    number, unit = _pieces(sizes.str.strip().str.lower())
    return number * unit.map(FACTORS)


@exercise.right
def entry_by_entry(sizes: Table) -> list[float]:
    found = (re.fullmatch(r" *([\d,.]+) (sq ?ft|m2|sq m) *", size.lower()) for size in sizes)
    return [float(m[1].replace(",", "")) * FACTORS[m[2]] if m else np.nan for m in found]


UNITS, NUMBERS = "Spellings and units", "Numbers stored as text"


@exercise.mistake("You do not convert the square metres.", section=UNITS)
def unit_ignored(sizes: Table) -> Table:
    return _pieces(sizes.str.strip())[0]


@exercise.mistake(
    "You convert in the wrong direction. A house has more square feet than square metres.",
    section=UNITS,
)
def divided(sizes: Table) -> Table:
    number, unit = _pieces(sizes.str.strip().str.lower())
    return number / unit.map(FACTORS)


@exercise.mistake(
    "A size with a comma became NaN. Remove the comma before you convert the text to a number.",
    section=NUMBERS,
)
def comma_coerced(sizes: Table) -> Table:
    return sizes_in_sq_ft(sizes).mask(sizes.str.contains(","))


@exercise.mistake(
    "In this column, a comma separates the thousands. You read 1,250 as about 1.",
    section=NUMBERS,
)
def comma_as_decimal(sizes: Table) -> Table:
    return sizes_in_sq_ft(sizes.str.replace(",", "."))


@exercise.variant(of=comma_as_decimal)
def stopped_at_the_comma(sizes: Table) -> Table:
    return sizes_in_sq_ft(sizes.str.replace(r",\d+", "", regex=True))


@exercise.mistake(
    "You keep every digit of the entry. So the 2 in m2 becomes part of the number.", section=NUMBERS
)
def two_of_m2_kept(sizes: Table) -> Table:
    number = pd.to_numeric(sizes.str.replace(r"[^\d.]", "", regex=True), errors="coerce")
    return number * _pieces(sizes.str.strip().str.lower())[1].map(FACTORS)


@exercise.mistake(
    """You treat small numbers as square metres. The same number can occur in both units, so read
    the unit.""",
    section=UNITS,
)
def unit_guessed_from_size(sizes: Table) -> Table:
    number = _pieces(sizes.str.strip())[0]
    return number.mask(number < 500, number * 10.7639)


@exercise.mistake(
    "Each unit has two spellings. Your function accepts only one of them.", section=UNITS
)
def one_spelling_each(sizes: Table) -> Table:
    number, unit = _pieces(sizes.str.strip().str.lower())
    return number * unit.map({"sq ft": 1, "m2": 10.7639})


@exercise.mistake(
    "An entry with no number makes your function raise an error. It should give NaN.",
    section=NUMBERS,
)
def words_crash(sizes: Table) -> Table:
    pieces = sizes.str.strip().str.lower().str.partition(" ")
    return pieces[0].str.replace(",", "").astype(float) * pieces[2].map(FACTORS)


@exercise.mistake("Your function does not recognise a unit in capital letters.", section=UNITS)
def case_matters(sizes: Table) -> Table:
    number, unit = _pieces(sizes.str.strip())
    return number * unit.map(FACTORS)


@exercise.mistake(
    "Your function does not recognise an entry with a space at the start or the end.", section=UNITS
)
def not_stripped(sizes: Table) -> Table:
    number, unit = _pieces(sizes.str.lower())
    return number * unit.map(FACTORS)


@exercise.mistake(
    "You return a number for an entry whose unit is unknown. It should give NaN.",
    section=UNITS,
)
def feet_by_default(sizes: Table) -> Table:
    number, unit = _pieces(sizes.str.strip().str.lower())
    return number * unit.map(FACTORS).fillna(1)


@exercise.variant(of=feet_by_default)
def metres_if_it_has_an_m(sizes: Table) -> Table:
    number, unit = _pieces(sizes.str.strip().str.lower())
    return number.mask(unit.str.contains("m"), number * 10.7639)


def _by_patterns(sizes: Table, feet: str, metres: str) -> Table:
    number, unit = _pieces(sizes.str.strip().str.lower())
    found = [unit.str.contains(feet), unit.str.contains(metres)]
    return number * np.select(found, [1, 10.7639], np.nan)


@exercise.mistake(
    """The four known spellings work, but some other entry does not give NaN. Do you compare the
    whole unit? `km2` contains `m2`, and `sq mi` contains `sq m`. `ft` alone is a length. An entry
    may also have no unit, or no number.""",
    section=UNITS,
    by_symptom=True,
)
def part_of_the_unit_matched(sizes: Table) -> Table:
    return _by_patterns(sizes, "sq ft|sqft", "m2|sq m")


@exercise.variant(of=part_of_the_unit_matched)
def any_ft_matched(sizes: Table) -> Table:
    return _by_patterns(sizes, "ft", "m2|sq m")
