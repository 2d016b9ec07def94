from collections.abc import Callable

import numpy as np
from sklearn.tree import DecisionTreeClassifier

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case

Question = tuple[int, float, float]


def best_question(X: Array, labels: Array) -> Question:
    """Return (column, threshold, gain) for the split of X with the highest information gain."""
    questions = []
    for column, values in enumerate(X.T):
        distinct = np.unique(values)
        for threshold in (distinct[:-1] + distinct[1:]) / 2:
            yes = values <= threshold
            entropies = []
            for group in (labels, labels[yes], labels[~yes]):
                shares = np.unique(group, return_counts=True)[1] / len(group)
                entropies.append(-np.sum(shares * np.log2(shares)))
            before, after_yes, after_no = entropies
            gain = before - yes.mean() * after_yes - (~yes).mean() * after_no
            questions.append((column, threshold, gain))
    return max(questions, key=lambda question: question[2])


exercise = Exercise(
    best_question,
    title="Find the best question",
    statement="""
        A tree repeats this step as it grows. The lesson searched one column, with two classes.
        Here you search a whole table, with any number of classes. You may call your
        `information_gain`.

        `X` has shape `(m, n)` and holds integers or floats. `labels` holds $m$ non-negative
        integers. A question sends the rows with `X[:, column] <= threshold` to one child, and
        the rest to the other. To find the candidate thresholds of a column, sort its *distinct*
        values, and take the midpoint between each value and the next. The rows are not sorted,
        and values may repeat. A constant column gives no question.

        Return `(column, threshold, gain)` for the question with the highest information gain,
        in bits. The first column is column 0. In every tested input, exactly one question is
        the best.

        For `X = [[5, 1], [5, 4], [5, 2]]` and `labels = [0, 1, 0]`, the result is about `(1,
        3.0, 0.9183)`.
    """,
    results=[Result("column"), Result("threshold"), Result("gain", floor=1)],
    hints=[
        "There are not many possible questions, so try every threshold in every column.",
        "`np.unique` returns a column's distinct values, already sorted.",
        """For each column and each midpoint, make a true/false mask of the rows. Use the mask
        and its opposite to select the labels of the two children. Keep the column, threshold
        and gain of the best question so far. Return them after both loops have ended.""",
    ],
    reasoning="""
        The children change only when the threshold passes a value in the column. So the
        midpoints between neighbouring values give every possible split. A constant column has
        no midpoint.
    """,
)


def _entropy(labels: Array) -> float:
    shares = np.bincount(labels) / max(len(labels), 1)
    return -np.sum(shares[shares > 0] * np.log2(shares[shares > 0]))


def _gain(labels: Array, yes: Array, impurity: Callable[[Array], float] = _entropy) -> float:
    return impurity(labels) - sum(side.mean() * impurity(labels[side]) for side in (yes, ~yes))


def _midpoints(values: Array) -> Array:
    return np.unique(values)[:-1] + np.diff(np.unique(values)) / 2


def _ranked(
    X: Array,
    labels: Array,
    candidates: Callable[[Array], Array] = _midpoints,
    score: Callable[[Array, Array], float] = _gain,
) -> list[Question]:
    """Every question, the best first."""
    questions = [
        (column, threshold, score(labels, values <= threshold))
        for column, values in enumerate(X.T)
        for threshold in candidates(values)
    ]
    return sorted(questions, key=lambda question: -question[2])


def _problem(
    rng: Rng, rows: int, names: list[int], columns: list[Array], best: int, repeats: bool = False
) -> tuple[Array, Array]:
    """Draw each column from its given values, until one question on column `best` stands out."""
    while True:
        X = np.column_stack([rng.choice(values, rows, replace=repeats) for values in columns])
        noisy_rank = X[:, best].argsort().argsort() + rng.normal(0, rows / 4, rows)
        labels = np.array(names)[noisy_rank.argsort().argsort() * len(names) // rows]
        ranking = _ranked(X, labels)
        if len(ranking) < 2:
            continue
        (column, threshold, gain), runner_up = ranking[:2]
        is_lopsided = np.mean(X[:, column] <= threshold) != 0.5
        if column == best and threshold and gain > runner_up[2] + 1e-3 and is_lopsided:
            return X, labels


# Eighths are exact in the 32-bit floats that scikit-learn's trees work in.
DIGITS, EIGHTHS = np.arange(1, 10), np.arange(-200, 200) / 8


@exercise.part("distinct values", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(*_problem(rng, 5, [0, 1], [DIGITS], best=0))
    yield case(*_problem(rng, 9, [0, 1], [EIGHTHS, DIGITS * 101], best=1))
    yield case(*_problem(rng, 12, [2, 0, 5], [EIGHTHS, EIGHTHS * 50], best=0))
    yield case(*_problem(rng, 11, [0, 1, 2], [EIGHTHS] * 3, best=1))
    values = rng.choice(EIGHTHS, 6, replace=False)
    for extreme in (values.min(), values.max()):
        yield case(
            values[:, None],
            (values == extreme).astype(int),
            note="only one row has a different label",
        )


@exercise.part("repeated values and constant columns", points=2)
def repeated(rng: Rng) -> Cases:
    constant = np.array([5])
    yield case(*_problem(rng, 6, [0, 1], [constant, DIGITS[:3]], best=1, repeats=True))
    yield case(*_problem(rng, 18, [0, 1, 2], [DIGITS[:4], EIGHTHS[::90]], best=0, repeats=True))
    for side in (1, -1):
        values = side * np.array([1, 1, 4, 4, 4, 6, 6]) * int(rng.integers(1, 9))
        X, labels = np.column_stack([values, np.full(7, 2)]), np.array([0, 0, 0, 1, 1, 1, 1])
        yield case(X, labels, note="equal values with different labels")
    low, high = np.sort(rng.choice(DIGITS, 2, replace=False))
    yield case(np.array([[high], [low]]), np.array([3, 1]), note="there are only two rows")


@exercise.right
def with_helpers(X: Array, labels: Array) -> list[float]:
    return list(_ranked(X, labels)[0])


@exercise.right
def with_scikit_learn(X: Array, labels: Array) -> Question:
    stump = DecisionTreeClassifier(criterion="entropy", max_depth=1).fit(X, labels).tree_
    after = stump.n_node_samples[1:] @ stump.impurity[1:] / len(X)
    return stump.feature[0], stump.threshold[0], stump.impurity[0] - after


SECTION = "The best threshold"


@exercise.mistake(
    """Your threshold is one of the values in the column. It should be halfway between two
    neighbouring values.""",
    section=SECTION,
)
def value_for_threshold(X: Array, labels: Array) -> Question:
    return _ranked(X, labels, np.unique)[0]


@exercise.variant(of=value_for_threshold)
def upper_value_for_threshold(X: Array, labels: Array) -> Question:
    column, threshold, gain = best_question(X, labels)
    return column, X[X[:, column] > threshold, column].min(), gain


@exercise.mistake(
    "You took midpoints between neighbouring rows. Sort a column's values first.", section=SECTION
)
def not_sorted(X: Array, labels: Array) -> Question:
    return _ranked(X, labels, lambda values: (values[:-1] + values[1:]) / 2)[0]


@exercise.mistake(
    "You kept the question with the lowest gain. The best one removes the most entropy.",
    section=SECTION,
)
def lowest_gain(X: Array, labels: Array) -> Question:
    return min(_ranked(X, labels), key=lambda question: question[2])


@exercise.mistake(
    """You returned the best question of the first column. Compare across all the columns before
    you return.""",
    section=SECTION,
)
def first_column_only(X: Array, labels: Array) -> Question:
    return best_question(X[:, :1], labels)


@exercise.mistake(
    """You returned the best question of the last column. Do not reset the best question when
    you start a new column.""",
    section=SECTION,
)
def last_column_only(X: Array, labels: Array) -> Question:
    return X.shape[1] - 1, *best_question(X[:, -1:], labels)[1:]


@exercise.mistake(
    "You scored the questions by Gini impurity. This exercise asks for the fall in entropy.",
    section="Information gain",
)
def gini_gain(X: Array, labels: Array) -> Question:
    def gini(group: Array) -> float:
        return 1 - np.sum((np.bincount(group) / len(group)) ** 2)

    return _ranked(X, labels, score=lambda labels, yes: _gain(labels, yes, gini))[0]


@exercise.mistake(
    "You found the right question, but its gain is not in bits. Use logarithms to base 2.",
    section="Entropy",
)
def natural_log(X: Array, labels: Array) -> Question:
    column, threshold, gain = best_question(X, labels)
    return column, threshold, gain * np.log(2)


@exercise.mistake(
    """You found the right question, but returned the entropy after it. The gain is the entropy
    of the parent minus this value.""",
    section="Information gain",
)
def entropy_left(X: Array, labels: Array) -> Question:
    column, threshold, gain = best_question(X, labels)
    return column, threshold, _entropy(labels) - gain


@exercise.mistake(
    """You miss the best question when it uses the first or last midpoint of a column. Try every
    midpoint, even if it separates only one row.""",
    section=SECTION,
)
def end_gap_missed(X: Array, labels: Array) -> Question:
    return _ranked(X, labels, lambda values: _midpoints(values)[:-1])[0]


@exercise.variant(of=end_gap_missed)
def first_gap_missed(X: Array, labels: Array) -> Question:
    return _ranked(X, labels, lambda values: _midpoints(values)[1:])[0]


@exercise.mistake(
    """You tried only one threshold in each column, such as its mean or its median. The best
    threshold can be any of the midpoints.""",
    section=SECTION,
)
def one_threshold(X: Array, labels: Array) -> Question:
    return _ranked(X, labels, lambda values: values.mean(keepdims=True))[0]


@exercise.variant(of=one_threshold)
def median_threshold(X: Array, labels: Array) -> Question:
    return _ranked(X, labels, lambda values: np.median(values, keepdims=True))[0]


@exercise.mistake(
    "You gave both children the same weight. The weight of each child is its share of the rows.",
    section="Information gain",
)
def plain_average(X: Array, labels: Array) -> Question:
    def score(labels: Array, yes: Array) -> float:
        return _entropy(labels) - (_entropy(labels[yes]) + _entropy(labels[~yes])) / 2

    return _ranked(X, labels, score=score)[0]


@exercise.mistake(
    """Inputs with distinct values pass, but inputs with repeated values do not. One common
    cause is a threshold between two equal values, which no question can separate. Another is a
    constant column, which has no threshold.""",
    section=SECTION,
    by_symptom=True,
)
def repeats_kept(X: Array, labels: Array) -> Question:
    return _ranked(X, labels, lambda values: (np.sort(values)[:-1] + np.sort(values)[1:]) / 2)[0]


@exercise.mistake(
    """You found the right question, but returned the gain of the last one that you tried. Keep the
    best gain together with its column and threshold.""",
    section=SECTION,
)
def last_gain(X: Array, labels: Array) -> Question:
    column, threshold, _ = best_question(X, labels)
    return column, threshold, max(_ranked(X, labels))[2]
