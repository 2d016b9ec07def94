import math

import numpy as np
from scipy.special import softmax

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case


def posteriors_from_logs(log_scores: Array) -> Array:
    """Return the posterior of each class in each row, given the logs of the scores."""
    scores = np.exp(log_scores - log_scores.max(axis=1, keepdims=True))
    return scores / scores.sum(axis=1, keepdims=True)


exercise = Exercise(
    posteriors_from_logs,
    title="Find the bug: from logs to posteriors",
    statement="""
        A colleague read about underflow, and wrote the function below for a spam filter. It is
        right for any single email. But in a batch of short and long emails, it returns NaN for
        the long emails. Find out why, and write a function that works.

        `log_scores` is a float array of shape `(rows, classes)`, with two classes or more. It
        holds the natural logs of the scores. These logs may be positive or negative. They may
        be very far apart, within a row or between rows. A score of 0 has the log `-np.inf`, but
        every row has at least one finite entry.

        Return an array of the same shape, with each score divided by the total of its row.

        For `[[-1, -1], [-2000, -2001]]`, the result is about `[[0.5, 0.5], [0.731, 0.269]]`.
    """,
    results=[Result("posteriors")],
    hints=[
        "Run the colleague's code on the example, and print `scores`. What is in its second row?",
        """Subtracting the same number from a whole row does not change its posteriors. You may
        use a different number for each row.""",
        """Find the largest entry of each row, and keep these entries as a column. Subtract each
        one from its row. Apply the exponential function. Then divide each row by its own total.""",
    ],
    reasoning="""
        After the subtraction, the best class in every row has a score of exactly 1. So nothing
        overflows, and no total is 0. Any score that still underflows is too small to matter.
    """,
)


def moderate(rng: Rng, rows: int, classes: int) -> Array:
    return -rng.choice(np.arange(10, 600), (rows, classes), replace=False) / 100


@exercise.part("moderate scores")
def ordinary(rng: Rng) -> Cases:
    yield case(np.array([[-1.0, -2.0], [-4.0, -1.5]]))
    yield case(moderate(rng, 9, 2))
    yield case(moderate(rng, 3, 3))
    yield case(moderate(rng, 1, 5))


@exercise.part("scores far apart, and scores of 0", points=2)
def extremes(rng: Rng) -> Cases:
    far = float(rng.integers(20_000, 50_000))  # beyond the range of a long double too
    yield case(np.array([[-1, -2], [-far, -far + 2]]), note="the rows are far apart")
    yield case(moderate(rng, 2, 3) - far, note="every score is tiny")
    yield case(moderate(rng, 2, 3) + [[far], [0]], note="one row's scores are huge")
    spread = moderate(rng, 3, 3) - 2 * far * np.eye(3)
    yield case(spread, note="the classes of a row are far apart")
    yield case(np.array([[-np.inf, -far, -far - 1], [-3, -np.inf, -np.inf]]), note="scores of 0")
    yield case(np.full((1, 3), -far), note="all the scores are equal and tiny")


def normalise(scores: Array) -> Array:
    return scores / scores.sum(axis=1, keepdims=True)


def shifted(log_scores: Array) -> Array:
    return log_scores - log_scores.max(axis=1, keepdims=True)


@exercise.right
def with_loops(log_scores: Array) -> list[list[float]]:
    rows = [[math.exp(entry - max(row)) for entry in row] for row in log_scores]
    return [[score / sum(row) for score in row] for row in rows]


@exercise.right
def by_adding_in_logs(log_scores: Array) -> Array:
    return np.exp(log_scores - np.logaddexp.reduce(log_scores, axis=1)[:, None])


@exercise.right
def with_scipy(log_scores: Array) -> Array:
    return softmax(log_scores, axis=1)


RULE, LOGS = "Bayes' rule", "Log space"


@exercise.show_bug
@exercise.mistake(
    """You subtract the largest entry of the whole table. A row with much smaller entries still
    underflows to 0 in every class. Each row needs its own largest entry.""",
    section=LOGS,
)
def one_shift_for_all(log_scores: Array) -> Array:
    scores = np.exp(log_scores - log_scores.max())
    return scores / scores.sum(axis=1, keepdims=True)


@exercise.mistake(
    """You apply the exponential function directly. So tiny scores become 0, and huge scores
    become infinite. Only the differences within a row matter, so first subtract a suitable
    number from each row.""",
    section=LOGS,
)
def no_shift(log_scores: Array) -> Array:
    return normalise(np.exp(log_scores))


@exercise.mistake(
    """You subtract a number from each row, but not its largest entry. Perhaps you use its
    smallest entry or its mean. A much larger entry then overflows. If you subtract the largest
    entry, no entry can overflow.""",
    section=LOGS,
)
def unsafe_shift(log_scores: Array) -> Array:
    return normalise(np.exp(log_scores - log_scores.min(axis=1, keepdims=True)))


@exercise.variant(of=unsafe_shift)
def shift_by_the_mean(log_scores: Array) -> Array:
    return normalise(np.exp(log_scores - log_scores.mean(axis=1, keepdims=True)))


@exercise.variant(of=unsafe_shift)
def shift_by_the_first(log_scores: Array) -> Array:
    return normalise(np.exp(log_scores - log_scores[:, :1]))


@exercise.mistake(
    """You subtract the largest entry of each column. So you subtract a different number for
    each class, which changes their ratios. Subtract one number from the whole row.""",
    section=LOGS,
)
def shift_by_column(log_scores: Array) -> Array:
    return normalise(np.exp(log_scores - log_scores.max(axis=0)))


@exercise.mistake(
    """Your maximums or totals are in a row, so NumPy matches them with the classes. They must
    be in a column, with one value for each row.""",
    section=LOGS,
)
def not_a_column(log_scores: Array) -> Array:
    return normalise(np.exp(log_scores - log_scores.max(axis=1)))


@exercise.variant(of=not_a_column)
def totals_not_a_column(log_scores: Array) -> Array:
    scores = np.exp(shifted(log_scores))
    return scores / scores.sum(axis=1)


@exercise.variant(of=not_a_column)
def neither_a_column(log_scores: Array) -> Array:
    scores = np.exp(log_scores - log_scores.max(axis=1))
    return scores / scores.sum(axis=1)


@exercise.mistake(
    """You divide by the total of a column, or of the whole table. Each row is one example, so
    each row must add up to 1.""",
    section=RULE,
)
def wrong_total(log_scores: Array) -> Array:
    return softmax(log_scores, axis=0)


@exercise.variant(of=wrong_total)
def total_of_the_table(log_scores: Array) -> Array:
    return softmax(log_scores)


@exercise.variant(of=wrong_total)
def shifted_total_of_the_table(log_scores: Array) -> Array:
    return softmax(shifted(log_scores))


@exercise.variant(of=wrong_total)
def shifted_total_of_a_column(log_scores: Array) -> Array:
    return softmax(shifted(log_scores), axis=0)


@exercise.mistake(
    """You divide the logs by their total. With negative logs, this even gives the worst class
    the highest value. Convert the logs back to scores before you divide.""",
    section=LOGS,
)
def shares_of_the_logs(log_scores: Array) -> Array:
    return normalise(log_scores)


@exercise.mistake(
    "These are still scores. Divide each row by its total, so that it adds up to 1.",
    section=RULE,
)
def not_normalised(log_scores: Array) -> Array:
    return np.exp(shifted(log_scores))


@exercise.variant(of=not_normalised)
def plain_scores(log_scores: Array) -> Array:
    return np.exp(log_scores)


@exercise.mistake(
    """These are the logs of the posteriors. Apply the exponential function at the end.""",
    section=LOGS,
)
def still_in_logs(log_scores: Array) -> Array:
    return log_scores - np.logaddexp.reduce(log_scores, axis=1, keepdims=True)


@exercise.mistake(
    """Ordinary scores pass, but extreme scores do not. A likely cause is that you avoid 0/0
    with a small constant, a clip or a default value. That hides the NaN, but the ratios are
    already lost. Subtract a suitable number from each row before you apply the exponential
    function.""",
    section=LOGS,
    by_symptom=True,
)
def nan_patched(log_scores: Array) -> Array:
    return np.nan_to_num(one_shift_for_all(log_scores))


@exercise.variant(of=nan_patched)
def clipped(log_scores: Array) -> Array:
    return no_shift(np.clip(log_scores, -700, 700))
