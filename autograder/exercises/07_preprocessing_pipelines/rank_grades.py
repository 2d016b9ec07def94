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
        `grades` is a Series of text, and `order` lists the possible grades from worst to best.
        Return one number for each grade, shape `(m,)`: 0 for the worst in `order`, 1 for the
        next, and so on. A gap, or a word that is not in `order`, gets -1. Some grades in `order`
        may not occur.

        With the order `["low", "medium", "high"]`, the grades high, low, huge give 2, 0, -1.

        The code below runs without complaint, and a model trained on its output believes that
        Excellent heating is the worst kind. Mend it, and then write it again without scikit-learn.
    """,
    results=[Result("ranks")],
    hints=[
        "One of the two arguments is never used. So where does the encoder get its order from?",
        """Left alone, the encoder sorts the words that it happens to see. It can be given the list,
        or you can look each grade up yourself.""",
        """Pair each word in the order with its position, look every grade up, and replace whatever
        was not found with -1.""",
    ],
    reasoning="""
        The order is knowledge about the world, so nothing is learnt from the data. map leaves NaN
        for anything that is not in the dictionary, which covers gaps and unlisted words alike.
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


@exercise.part("absent grades, unlisted words and gaps", points=2)
def untidy(rng: Rng) -> Cases:
    yield case(_column(rng, [GRADES[rng.integers(1, 5)]]), GRADES)
    for order in ORDERS:
        yield case(_column(rng, [order[0], order[-1], "other"]), order)
        yield case(_column(rng, [*order[1:], None]), order)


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
    """Your ranks are in alphabetical order. An encoder does not know what the words mean: unless
    it is given their order, it sorts them.""",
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
    "Your ranks run from best to worst. The first grade in `order` is the worst, and gets 0.",
    section=SECTION,
)
def best_first(grades: Table, order: list[str]) -> list[int]:
    return [order[::-1].index(grade) if grade in order else -1 for grade in grades]


@exercise.mistake(
    "A gap or an unlisted word comes out as NaN, which most models refuse. It should be -1.",
    section=UNSEEN,
)
def unlisted_left_nan(grades: Table, order: list[str]) -> Table:
    return grades.map(dict(zip(order, range(len(order)))))


@exercise.mistake(
    "A gap or an unlisted word comes out as 0, so it passes for the worst grade. It should be -1.",
    section=UNSEEN,
)
def unlisted_as_worst(grades: Table, order: list[str]) -> Table:
    return grades.map(dict(zip(order, range(len(order))))).fillna(0)


@exercise.mistake(
    """Full sets of listed grades work, and untidy ones do not. The usual cause is having no plan
    for a gap or for a word that is not in `order`.""",
    section=UNSEEN,
    by_symptom=True,
)
def unlisted_raises(grades: Table, order: list[str]) -> Array:
    return OrdinalEncoder(categories=[order]).fit_transform(grades.to_frame()).ravel()


@exercise.mistake(
    """You ranked only the grades that occur, so a grade's number depends on its batch. Its
    position in the whole of `order` is what counts.""",
    section=SECTION,
)
def only_those_present(grades: Table, order: list[str]) -> list[int]:
    present = [grade for grade in order if grade in set(grades)]
    return [present.index(grade) if grade in present else -1 for grade in grades]


@exercise.mistake(
    "Your ranks are right, but they form a one-column table, as an encoder returns it. Flatten it.",
    section=SECTION,
)
def left_as_a_column(grades: Table, order: list[str]) -> Array:
    return np.array([[order.index(grade) if grade in order else -1] for grade in grades])
