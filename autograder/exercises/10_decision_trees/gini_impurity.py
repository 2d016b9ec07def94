from collections import Counter

import numpy as np

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case


def gini_impurity(labels: Array) -> float:
    """Return the chance that two draws from labels, with replacement, differ."""
    if len(labels) == 0:
        return 0.0
    _, counts = np.unique(labels, return_counts=True)
    shares = counts / len(labels)
    return 1 - np.sum(shares**2)


exercise = Exercise(
    gini_impurity,
    title="How mixed is the box?",
    statement=r"""
        The box in the lesson had two kinds of fruit. Measure a box with any number of kinds.

        `labels` is a one-dimensional array of non-negative integers, one for each example. The
        labels are only names, so some numbers may be unused. Return the Gini impurity $1 -
        \sum_k p_k^2$, where $p_k$ is the share of the examples that have label $k$. An empty
        array has impurity 0.

        `[7, 2, 7, 5]` has shares of 0.5, 0.25 and 0.25, and an impurity of 0.625.
    """,
    results=[Result("impurity", floor=1)],
    hints=[
        "You need one share for each distinct label, not one for each example.",
        "`np.unique` can return how often each distinct value occurs.",
        """Handle the empty array first. Otherwise count each label, divide by the number of
        examples, square each share, and subtract their sum from 1.""",
    ],
    reasoning="""
        A squared share is the chance of getting that class twice. With no examples, the sum is
        0 and the formula would give 1. So the code handles that case first.
    """,
)


def _box(rng: Rng, names: list[int], most: int = 9) -> Array:
    counts = rng.choice(np.arange(1, most + 1), len(names), replace=False)
    return rng.permutation(np.repeat(names, counts))


@exercise.part("two classes")
def two_classes(rng: Rng) -> Cases:
    for most in (3, 6, 15):
        yield case(_box(rng, [0, 1], most))


@exercise.part("any classes")
def any_classes(rng: Rng) -> Cases:
    yield case(_box(rng, [0, 1, 2], 3))
    yield case(_box(rng, [3, 8]))
    yield case(_box(rng, [1, 4, 5, 20, 31]))
    yield case(rng.permutation(4), note="every label is different")


@exercise.part("pure and empty boxes")
def edges(rng: Rng) -> Cases:
    yield case(np.array([], dtype=int))
    yield case(np.array([1]))
    yield case(_box(rng, [0]))
    yield case(rng.permutation([1] * int(rng.integers(5, 20)) + [0]), note="nearly pure")


@exercise.right
def by_comparing_pairs(labels: Array) -> float:
    return float((labels[:, None] != labels).mean()) if labels.size else 0


@exercise.right
def with_a_counter(labels: Array) -> float:
    return sum(n / len(labels) * (1 - n / len(labels)) for n in Counter(labels).values())


def _shares(labels: Array) -> Array:
    return np.unique(labels, return_counts=True)[1] / len(labels)


SECTION = "Gini impurity"


@exercise.mistake(
    "This is the chance that two draws match. Impurity is the chance that they differ.",
    section=SECTION,
)
def purity(labels: Array) -> float:
    return np.sum(_shares(labels) ** 2)


@exercise.mistake("You squared the counts. Turn them into shares first.", section=SECTION)
def counts_for_shares(labels: Array) -> float:
    return 1 - float(np.sum(np.bincount(labels) ** 2))


@exercise.mistake(
    """You get 0 for a mixed box. The shares always add up to 1, so square each share before you
    add them.""",
    section=SECTION,
)
def squared_after_summing(labels: Array) -> float:
    return 1 - np.sum(_shares(labels)) ** 2


@exercise.mistake("This is the entropy. Gini impurity has no logarithm.", section=SECTION)
def entropy_instead(labels: Array) -> float:
    return -np.sum(_shares(labels) * np.log2(_shares(labels)))


@exercise.mistake(
    """This is the share of examples that are not in the largest class. Gini impurity uses the
    squared share of every class.""",
    section=SECTION,
)
def error_rate(labels: Array) -> float:
    return 1 - _shares(labels).max()


@exercise.mistake(
    """Labels 0 and 1 pass and others do not. The usual cause is assuming two classes, or labels
    that count up from 0. Count the labels that are really in the array.""",
    section=SECTION,
    by_symptom=True,
)
def assumes_zero_and_one(labels: Array) -> float:
    return 2 * labels.mean() * (1 - labels.mean()) if len(labels) else 0


@exercise.mistake(
    """For an empty box, the formula gives 1, because there are no shares to subtract. Its
    impurity should be 0.""",
    section=SECTION,
)
def empty_box(labels: Array) -> float:
    return 1 - np.sum(_shares(labels) ** 2)


@exercise.mistake(
    """You subtract a squared share for every example, so each class is counted many times. There is
    one term for each distinct label.""",
    section=SECTION,
)
def term_per_example(labels: Array) -> float:
    return 1 - np.sum((labels[:, None] == labels).mean(axis=0) ** 2)


@exercise.mistake(
    """Your shares are made from the labels themselves. Labels are only names: use how often each
    one occurs.""",
    section=SECTION,
)
def labels_as_counts(labels: Array) -> float:
    return 1 - np.sum((np.unique(labels) / len(labels)) ** 2)


@exercise.mistake(
    """You squared only the number of examples. Python calculates a power before a division, so
    put brackets around the share before you square it.""",
    section=SECTION,
)
def missing_brackets(labels: Array) -> float:
    return 1 - np.sum(np.bincount(labels) / len(labels) ** 2)
