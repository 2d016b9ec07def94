import numpy as np
import pandas as pd
from sklearn.preprocessing import OrdinalEncoder

from autograder.authoring import Array, Cases, Exercise, Result, Rng, Table, case
from autograder.inputs.sales import GRADES


def rank_grades(grades: Table, order: list[str]) -> Table:
    """Return the position in `order` of each grade, and -1 for a gap or an unlisted grade."""
    position = {grade: rank for rank, grade in enumerate(order)}
    return grades.map(position).fillna(-1)


exercise = Exercise(
    rank_grades,
    title="Find the bug: Excellent is the worst",
    statement="""
        `grades` is a Series of text. `order` lists the possible grades, from worst to best.
        Return one number for each grade, with shape `(m,)`. The worst grade in `order` gets 0,
        the next gets 1, and so on. A missing value, or a word that is not in `order`, gets -1.
        Some grades in `order` may not appear in `grades`.

        With the order `["low", "medium", "high"]`, the grades high, low, huge give 2, 0, -1.

        The code below raises no error. But it gives Excellent heating the lowest number. Fix
        it, and then write it again without scikit-learn.
    """,
    results=[Result("ranks")],
    hints=[
        "One of the two arguments is never used. So how does the encoder choose its order?",
        """By default, the encoder sorts the words that it sees. You can give it the list, or
        you can look up each grade yourself.""",
        """Pair each word in `order` with its position. Look up every grade. Use -1 for any
        grade that is not found.""",
    ],
    reasoning="""
        The order is given, so nothing is learned from the data. map returns NaN for anything
        that is not in the dictionary. This handles both missing values and unlisted words.
    """,
)

ORDERS = [GRADES, ["S", "M", "L", "XL"], ["school", "bachelor", "master", "doctor"]]


def _column(rng: Rng, values: list[str | None]) -> Table:
    shuffled = [values[i] for i in rng.permutation(len(values))]
    return pd.Series(shuffled, rng.choice(99, len(values), replace=False), "str", "grade")


@exercise.part("the order that was given")
def given_order(rng: Rng) -> Cases:
    yield case(_column(rng, ["low", "medium", "high"]), ["low", "medium", "high"])
    for order in ORDERS:
        yield case(_column(rng, [*order, *order[1:]]), order)


@exercise.part("absent grades, unlisted words and missing values", points=2)
def untidy(rng: Rng) -> Cases:
    yield case(_column(rng, [GRADES[rng.integers(1, 5)]]), GRADES)
    for order in ORDERS:
        yield case(_column(rng, [order[0], order[-1], "other"]), order)
        yield case(_column(rng, [*order[1:], None]), order)
    yield case(_column(rng, [None, None]), GRADES, note="every grade is missing")


@exercise.right
def with_an_encoder(grades: Table, order: list[str]) -> Array:
    encoder = OrdinalEncoder(
        categories=[order], handle_unknown="use_encoded_value", unknown_value=-1
    )
    return encoder.fit_transform(grades.to_frame()).ravel()


@exercise.right
def with_a_loop(grades: Table, order: list[str]) -> list[int]:
    return [order.index(grade) if grade in order else -1 for grade in grades]


SECTION = "Turning words into numbers"
UNSEEN = "Unseen categories"


@exercise.show_bug
@exercise.mistake(
    """Your ranks are in alphabetical order. An encoder does not know what the words mean. If
    you do not give it their order, it sorts them.""",
    section=SECTION,
)
def alphabetical(grades: Table, order: list[str]) -> Array:
    encoder = OrdinalEncoder(handle_unknown="use_encoded_value", unknown_value=-1)
    return encoder.fit_transform(grades.to_frame()).ravel()


@exercise.mistake(
    "Your ranks follow the order in which the grades first appear, not the order that was given.",
    section=SECTION,
)
def order_of_appearance(grades: Table, order: list[str]) -> Array:
    return pd.factorize(grades)[0]


@exercise.mistake("Your ranks start at 1. The worst grade is 0.", section=SECTION)
def counted_from_one(grades: Table, order: list[str]) -> list[int]:
    return [order.index(grade) + 1 if grade in order else -1 for grade in grades]


@exercise.mistake(
    "Your ranks go from best to worst. The first grade in `order` is the worst, and gets 0.",
    section=SECTION,
)
def best_first(grades: Table, order: list[str]) -> list[int]:
    return [order[::-1].index(grade) if grade in order else -1 for grade in grades]


@exercise.mistake(
    """A missing value or an unlisted word becomes NaN, which most models cannot use. It should
    become -1.""",
    section=UNSEEN,
)
def unlisted_left_nan(grades: Table, order: list[str]) -> Table:
    return grades.map(dict(zip(order, range(len(order)))))


@exercise.mistake(
    """A missing value or an unlisted word becomes 0, so it looks like the worst grade. It
    should become -1.""",
    section=UNSEEN,
)
def unlisted_as_worst(grades: Table, order: list[str]) -> Table:
    return grades.map(dict(zip(order, range(len(order))))).fillna(0)


@exercise.mistake(
    """Your function works when every listed grade appears and there are no other values. It
    fails on other inputs. The usual cause is that it does not handle a missing value, or a word
    that is not in `order`.""",
    section=UNSEEN,
    by_symptom=True,
)
def unlisted_raises(grades: Table, order: list[str]) -> Array:
    return OrdinalEncoder(categories=[order]).fit_transform(grades.to_frame()).ravel()


@exercise.mistake(
    """You ranked only the grades that appear, so the number for a grade depends on its batch.
    Use its position in the whole of `order`.""",
    section=SECTION,
)
def only_those_present(grades: Table, order: list[str]) -> list[int]:
    present = [grade for grade in order if grade in set(grades)]
    return [present.index(grade) if grade in present else -1 for grade in grades]


@exercise.mistake(
    """Your ranks are right, but they are in a table with one column, as an encoder returns
    them. Return a one-dimensional result.""",
    section=SECTION,
)
def left_as_a_column(grades: Table, order: list[str]) -> Array:
    return np.array([[order.index(grade) if grade in order else -1] for grade in grades])
