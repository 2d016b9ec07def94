import numpy as np
import pandas as pd
from sklearn.naive_bayes import CategoricalNB

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case


def smoothed_likelihoods(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    """Return a table of P(level | class), with a row for each class and a column for each level."""
    table = []
    for label in np.unique(y):
        counts = np.bincount(column[y == label], minlength=n_levels)
        table.append((counts + alpha) / (counts.sum() + alpha * n_levels))
    return np.array(table)


exercise = Exercise(
    smoothed_likelihoods,
    title="From patients to likelihoods",
    statement="""
        The lesson started from a table of counts. Here you start from the patients.

        `column` is a 1-D integer array that holds each patient's level of one symptom, from 0
        to `n_levels - 1`. A level still counts even if no patient has it. `y` is an integer
        array of the same shape that holds their classes. There are two classes or more,
        numbered from 0, and each has at least one patient.

        Return an array of shape `(number of classes, n_levels)`. The entry in row `c` and
        column `v` is the likelihood of level `v` in class `c`. Use Laplace smoothing with
        `alpha`, which is 0 or more.

        For `column = [0, 1, 1, 0]`, `y = [1, 1, 1, 0]`, `n_levels = 3` and `alpha = 1`, the
        result is `[[2/4, 1/4, 1/4], [2/6, 3/6, 1/6]]`.
    """,
    results=[Result("likelihoods")],
    hints=[
        "First count the example by hand. What should each row of the result add up to?",
        """Take one class at a time. Count its patients at every level from 0 to `n_levels - 1`.
        A level with no patients needs a count of 0.""",
        """Make a table of counts, with a row for each class and a column for each level. Add
        `alpha` to every entry. Then divide each row by its new total.""",
    ],
    reasoning="""
        The count of each level grows by `alpha`, so the size of the class grows by `alpha *
        n_levels`. Its row then still adds up to 1. `minlength` gives a count of 0 to levels
        with no patients.
    """,
)


def patients(rng: Rng, counts: Array | list[list[int]]) -> tuple[Array, Array]:
    """(column, y) with this tally of classes by levels. The last class comes first."""
    cells = rng.permutation(np.repeat(np.arange(np.size(counts)), np.ravel(counts)))
    y, column = np.divmod(np.roll(cells, -cells.argmax()), len(counts[0]))
    return column, y


def uneven_tally(rng: Rng, classes: int, levels: int) -> Array:
    return rng.permutation(np.arange(1, classes * levels + 1)).reshape(classes, levels)


@exercise.part("every level seen in every class", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(*patients(rng, [[1, 1, 2], [3, 2, 1]]), 3, 1)
    yield case(*patients(rng, uneven_tally(rng, 2, 4)), 4, 0.5)
    yield case(*patients(rng, uneven_tally(rng, 3, 2)), 2, 2)
    yield case(*patients(rng, uneven_tally(rng, 3, 3)), 3, float(rng.integers(11, 40) / 10))


@exercise.part("unseen levels, and no smoothing")
def unseen(rng: Rng) -> Cases:
    few = int(rng.integers(2, 5))
    yield case(
        *patients(rng, [[2, 1, 0], [0, 1, few]]), 3, 1, note="each class has an unseen level"
    )
    yield case(*patients(rng, [[1, 0, 0], [1, few, 0]]), 3, 1, note="nobody has the last level")
    yield case(*patients(rng, [[0, 1, 0, 2], [0, few, 0, 1]]), 4, 0.5, note="two levels are unseen")
    yield case(*patients(rng, [[3, 0], [1, few]]), 2, 0, note="there is no smoothing")
    yield case(*patients(rng, [[1], [few]]), 1, 1, note="there is only one level")


def tally(column: Array, y: Array, n_levels: int) -> Array:
    return np.eye(y.max() + 1)[y].T @ np.eye(n_levels)[column]


def smooth(counts: Array, above: float, below: float | Array) -> Array:
    return (counts + above) / (counts.sum(axis=1, keepdims=True) + below)


@exercise.right
def with_loops(column: Array, y: Array, n_levels: int, alpha: float) -> list[list[float]]:
    pairs, labels = list(zip(y, column)), list(y)
    return [
        [
            (pairs.count((c, v)) + alpha) / (labels.count(c) + alpha * n_levels)
            for v in range(n_levels)
        ]
        for c in range(max(y) + 1)
    ]


@exercise.right
def with_pandas(column: Array, y: Array, n_levels: int, alpha: float) -> pd.DataFrame:
    counts = pd.DataFrame({"y": y, "level": column}).value_counts().unstack(fill_value=0)
    padded = counts.sort_index().reindex(columns=range(n_levels), fill_value=0) + alpha
    return padded.div(padded.sum(axis=1), axis=0)


@exercise.right
def with_scikit_learn(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    model = CategoricalNB(alpha=alpha, min_categories=n_levels).fit(column[:, None], y)
    return np.exp(model.feature_log_prob_[0])


RULE, SMOOTHING = "Bayes' rule", "Smoothing"


@exercise.mistake(
    "These are the plain shares, with no smoothing. First add `alpha` to every count.",
    section=SMOOTHING,
)
def unsmoothed(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smooth(tally(column, y, n_levels), 0, 0)


@exercise.mistake(
    """You added `alpha` to the counts, but not to the size of the class. So your rows add up to
    more than 1. The size of the class must include the added counts.""",
    section=SMOOTHING,
)
def numerator_only(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smooth(tally(column, y, n_levels), alpha, 0)


@exercise.mistake(
    """You add `alpha` to the size of the class only once. Add it once for each level, so that
    the likelihoods add up to 1.""",
    section=SMOOTHING,
)
def alpha_added_once(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smooth(tally(column, y, n_levels), alpha, alpha)


@exercise.mistake(
    """You add `alpha` to the size of the class once for each class, or exactly twice. Add it
    once for each level of the symptom.""",
    section=SMOOTHING,
)
def classes_for_levels(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smooth(tally(column, y, n_levels), alpha, alpha * (y.max() + 1))


@exercise.variant(of=classes_for_levels)
def always_two_levels(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smooth(tally(column, y, n_levels), alpha, 2 * alpha)


@exercise.mistake(
    """Your result is right only when `alpha` is 1. Use `alpha` in two places. Add it to each
    count, and add it to the size of the class once for each level.""",
    section=SMOOTHING,
)
def assumes_add_one(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smooth(tally(column, y, n_levels), 1, n_levels)


@exercise.variant(of=assumes_add_one)
def add_one_below(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smooth(tally(column, y, n_levels), alpha, n_levels)


@exercise.variant(of=assumes_add_one)
def add_one_above(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smooth(tally(column, y, n_levels), 1, alpha * n_levels)


@exercise.mistake(
    """You divided by a total over all the classes. A likelihood is a share of one class, so each
    row needs its own total.""",
    section=RULE,
)
def share_of_everyone(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return (tally(column, y, n_levels) + alpha) / (len(y) + alpha * n_levels)


@exercise.variant(of=share_of_everyone)
def share_of_the_table(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    padded = tally(column, y, n_levels) + alpha
    return padded / padded.sum()


@exercise.mistake(
    """You divided by the number of patients with each level. That gives the chance of a class given
    the level. A likelihood is the reverse: the chance of a level given the class.""",
    section=RULE,
)
def share_of_the_level(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    padded = tally(column, y, n_levels) + alpha
    return padded / padded.sum(axis=0)


@exercise.variant(of=share_of_the_level)
def level_total_in_the_formula(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smooth(tally(column, y, n_levels).T, alpha, alpha * n_levels).T


@exercise.mistake(
    """Your class totals are in a row, so NumPy matches them with the levels. They must be in a
    column, with one total for each class.""",
    section=SMOOTHING,
)
def totals_not_a_column(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    padded = tally(column, y, n_levels) + alpha
    return padded / padded.sum(axis=1)


@exercise.mistake(
    "Your table always has two rows. There may be more than two classes.",
    section=RULE,
)
def two_classes_only(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smoothed_likelihoods(column, y, n_levels, alpha)[:2]


@exercise.mistake(
    "Your rows follow the order in which the classes first appear. Row 0 belongs to class 0.",
    section=RULE,
)
def order_of_appearance(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smoothed_likelihoods(column, y, n_levels, alpha)[pd.unique(y)]


@exercise.mistake(
    """The decimals of `alpha` are lost, so 0.5 acts like 0. An array of integers cannot hold a
    smoothed count.""",
    section=SMOOTHING,
)
def fraction_of_alpha_lost(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smooth(tally(column, y, n_levels), int(alpha), int(alpha) * n_levels)


@exercise.mistake(
    """Only the edge cases fail. The usual cause is taking the levels from the data. A level
    with no patients still needs a column, and its count still grows by `alpha`. `n_levels`
    gives the number of levels.""",
    section=SMOOTHING,
    by_symptom=True,
)
def seen_levels_only(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    seen = np.unique(column)
    return smooth(tally(column, y, n_levels)[:, seen], alpha, alpha * len(seen))


@exercise.variant(of=seen_levels_only)
def levels_seen_in_the_class(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    counts = tally(column, y, n_levels)
    return smooth(counts, alpha, alpha * np.sum(counts > 0, axis=1, keepdims=True))


@exercise.mistake(
    """You divide only `alpha`, and then add the count. Python divides before it adds, so put
    brackets around the sum in the numerator.""",
    section=SMOOTHING,
)
def missing_brackets(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    counts = tally(column, y, n_levels)
    return counts + alpha / (counts.sum(axis=1, keepdims=True) + alpha * n_levels)


@exercise.mistake(
    """These are the smoothed counts. To get likelihoods, divide each count by the total for its
    class.""",
    section=SMOOTHING,
)
def counts_returned(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return tally(column, y, n_levels) + alpha


@exercise.mistake(
    """None of your counts is above 1. If you add to an array using arrays of indices, NumPy
    adds only once to each position. It does this even if the position is listed many times.""",
    section=SMOOTHING,
)
def repeats_counted_once(column: Array, y: Array, n_levels: int, alpha: float) -> Array:
    return smooth(np.minimum(tally(column, y, n_levels), 1), alpha, alpha * n_levels)
