from collections.abc import Callable

import numpy as np
import pandas as pd

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case


def out_of_fold_means(categories: Array, y: Array, folds: Array) -> Array:
    """Encode each row by the mean of y for its category, taken from the other folds only."""
    encoded = np.empty(len(y))
    for i in range(len(y)):
        outside = folds != folds[i]
        alike = outside & (categories == categories[i])
        encoded[i] = y[alike].mean() if alike.any() else y[outside].mean()
    return encoded


exercise = Exercise(
    out_of_fold_means,
    title="Target encoding without the row's own target",
    statement="""
        A target encoding must not use the test rows. But that is not enough. The encoded value of a
        training row still includes that row's own price. The model then relies on the encoded
        column too much. To prevent this, encode each training row using only the other folds.

        The three inputs have shape `(m,)`, and the rows can be in any order.

        - `categories` holds integer labels.
        - `y` holds integers or floats.
        - `folds` holds integers from 0 to k - 1. There are at least 2 folds, and no fold is empty.

        Return `m` numbers, in the order of the rows. For each row, return the mean of `y` over the
        rows that have **the same category and a different fold**. If there are no such rows, use a
        *fallback*: the mean of `y` over **all rows of the other folds**.

        | `categories` | `y` | `folds` | result | why |
        |---|---|---|---|---|
        | 7 | 10 | 0 | 40 | category 7 outside fold 0 has 30 and 50 |
        | 7 | 30 | 1 | 10 | category 7 outside fold 1 has only 10 |
        | 7 | 50 | 1 | 10 | the same |
        | 4 | 90 | 0 | 40 | no category 4 outside fold 0, so use all of fold 1 |
    """,
    results=[Result("encoded")],
    hints=[
        """Start with one row. Which rows may it use at all? Which of those rows have the same
        category?""",
        """Use two boolean masks: "in another fold" and "in the same category". The fallback needs
        only the first mask. A row must never use a target from its own fold.""",
        """Make an array of floats. For each row, combine the two masks. If they select any rows,
        store the mean of their y. Otherwise, store the mean of y over the other folds.""",
    ],
    reasoning="""
        Each fold is treated as a small test set. So the encoded values that the model trains on are
        no better than the values that it gets later. The fallback follows the same rule, because
        the mean of all of y would include the row's own target.
    """,
)


def _table(rng: Rng, labels: list[int], k: int, extra: int) -> tuple[Array, Array]:
    """Shuffled (categories, folds) with every label in every fold, in unequal numbers."""
    pairs = np.array([(label, fold) for label in labels for fold in range(k)])
    rows = rng.permutation(np.vstack([pairs, pairs[:1], rng.choice(pairs, extra)]))
    return rows[:, 0], rows[:, 1]


@exercise.part("every category is in every fold", points=2)
def ordinary(rng: Rng) -> Cases:
    y = 2 * rng.choice(np.arange(5, 50), 5, replace=False) + [0, 0, 1, 0, 0]
    yield case(np.array([0, 0, 0, 1, 1]), y, np.array([0, 1, 1, 0, 1]))
    for labels, k, extra in [([3, 10, 42], 3, 4), ([5], 4, 2)]:
        categories, folds = _table(rng, labels, k, extra)
        yield case(categories, rng.normal(20, 60, len(folds)).round(2), folds)
    categories, folds = _table(rng, [1, 2], 2, 1)
    yield case(categories, (categories == 2).astype(int), folds, note="a target of 0s and 1s")
    categories, folds = _table(rng, [-1, 0, 50_014], 3, 3)
    yield case(categories, rng.integers(1, 4, len(folds)), folds, note="repeated targets")


@exercise.part("a category that is in one fold only", points=2)
def unseen(rng: Rng) -> Cases:
    y = rng.choice(np.arange(10, 100), 4, replace=False)
    yield case(np.array([7, 7, 7, 4]), y, np.array([0, 1, 1, 0]))
    categories, folds = _table(rng, [1, 2], 3, 4)
    categories, folds = np.r_[9, categories, 9, 0], np.r_[2, folds, 2, 1]
    yield case(categories, rng.normal(200, 60, len(folds)).round(2), folds)
    y = rng.choice(np.arange(10, 100), 6, replace=False)
    yield case(rng.permutation(6), y, rng.permutation(6), note="each row has its own fold")


@exercise.right
def with_a_matrix(categories: Array, y: Array, folds: Array) -> Array:
    outside = folds != folds[:, None]
    alike = outside & (categories == categories[:, None])
    used = np.where(alike.any(axis=1, keepdims=True), alike, outside)
    return used @ y / used.sum(axis=1)


@exercise.right
def with_pandas(categories: Array, y: Array, folds: Array) -> pd.Series:
    table, pieces = pd.DataFrame({"category": categories, "y": y}), []
    for fold in set(folds):
        rest = table[folds != fold]
        codes = table[folds == fold]["category"].map(rest.groupby("category")["y"].mean())
        pieces.append(codes.fillna(rest["y"].mean()))
    return pd.concat(pieces).sort_index()


def _means(y: Array, used: Array, fallback: Callable[[int], float]) -> list[float]:
    return [y[mask].mean() if mask.any() else fallback(i) for i, mask in enumerate(used)]


def _same(labels: Array) -> Array:
    return labels == labels[:, None]


SECTION = "Target encoding"


@exercise.mistake(
    """You averaged all the rows of the category, so each result includes the row's own target.
    Leave out the rows of the row's own fold.""",
    section=SECTION,
)
def folds_ignored(categories: Array, y: Array, folds: Array) -> pd.Series:
    return pd.Series(y).groupby(categories).transform("mean")


@exercise.mistake(
    """You averaged the rows of each row's own fold, including the row itself. Use the other folds
    instead.""",
    section=SECTION,
)
def own_fold(categories: Array, y: Array, folds: Array) -> pd.Series:
    return pd.Series(y).groupby([categories, folds]).transform("mean")


@exercise.mistake(
    "You left out the row itself, but used the other rows of its fold. Leave out the whole fold.",
    section=SECTION,
)
def only_the_row_left_out(categories: Array, y: Array, folds: Array) -> list[float]:
    used = _same(categories) & ~np.eye(len(y), dtype=bool)
    return _means(y, used, lambda i: y[folds != folds[i]].mean())


@exercise.mistake(
    """Every row gets the mean of all the other folds, and its category is ignored. That mean is
    only the fallback.""",
    section=SECTION,
)
def category_ignored(categories: Array, y: Array, folds: Array) -> list[float]:
    return [y[folds != fold].mean() for fold in folds]


@exercise.mistake(
    """You calculated a mean for each of the other folds, and then averaged those means. A fold with
    one row of the category then counts as much as a fold with many. Every row should count
    once.""",
    section=SECTION,
)
def mean_of_fold_means(categories: Array, y: Array, folds: Array) -> list[float]:
    means = pd.Series(y).groupby([categories, folds]).mean()
    return [means[category].drop(fold).mean() for category, fold in zip(categories, folds)]


@exercise.mistake(
    "Your results are sorted by fold. Put each result back in the position of its own row.",
    section=SECTION,
)
def in_fold_order(categories: Array, y: Array, folds: Array) -> Array:
    return out_of_fold_means(categories, y, folds)[np.argsort(folds, kind="stable")]


@exercise.mistake(
    """Every row gets the value that is right for the last fold. In a loop over the folds, write
    only to the rows of the current fold.""",
    section=SECTION,
)
def last_fold_overwrites(categories: Array, y: Array, folds: Array) -> list[float]:
    outside = folds != folds.max()
    return _means(y, _same(categories) & outside, lambda i: y[outside].mean())


@exercise.mistake(
    """Your fallback is the mean of all of y. That includes the row's own target, so it is a small
    leak. The fallback must also use only the other folds.""",
    section=SECTION,
)
def fallback_leaks(categories: Array, y: Array, folds: Array) -> list[float]:
    return _means(y, _same(categories) & ~_same(folds), lambda i: y.mean())


@exercise.mistake(
    """Your fallback is the mean of the category means. A rare category then counts as much as a
    common one. Take the mean of the rows of the other folds.""",
    section=SECTION,
)
def fallback_over_categories(categories: Array, y: Array, folds: Array) -> list[float]:
    def fallback(i: int) -> float:
        outside = folds != folds[i]
        return float(pd.Series(y[outside]).groupby(categories[outside]).mean().mean())

    return _means(y, _same(categories) & ~_same(folds), fallback)


@exercise.mistake(
    """A category gets the fallback when its mean is 0. Test whether the other folds have rows of
    that category, and do not test their values.""",
    section=SECTION,
)
def zero_taken_for_none(categories: Array, y: Array, folds: Array) -> Array:
    encoded = out_of_fold_means(categories, y, folds)
    return np.where(encoded == 0, category_ignored(categories, y, folds), encoded)


@exercise.mistake(
    """You return NaN or 0 for a category that is in no other fold. Use the fallback from the
    statement for these rows.""",
    section=SECTION,
)
def no_fallback(categories: Array, y: Array, folds: Array) -> list[float]:
    return _means(y, _same(categories) & ~_same(folds), lambda i: np.nan)


@exercise.variant(of=no_fallback)
def zero_fallback(categories: Array, y: Array, folds: Array) -> list[float]:
    return _means(y, _same(categories) & ~_same(folds), lambda i: 0)
