import numpy as np
import pandas as pd
from scipy.special import softmax

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.probabilities import rows_of_shares, shares


def change_prior(posteriors: Array, old_priors: Array, new_priors: Array) -> Array:
    """Return the posteriors that the same model would give under the new priors."""
    scores = posteriors / old_priors * new_priors
    return scores / scores.sum(axis=1, keepdims=True)


exercise = Exercise(
    change_prior,
    title="Change the prior without fitting again",
    statement="""
        Another hospital sends you the probabilities from its model. You do not have the model
        or its data. In your hospital, the classes have different priors. Assume that the
        likelihoods are the same in both hospitals, and correct the probabilities.

        `posteriors` has shape `(patients, classes)`, with two classes or more. Each row adds up
        to 1, and may hold zeros. These posteriors were calculated with `old_priors`, which are
        all positive. `new_priors` may hold zeros, but every patient still has at least one
        possible class. Both arrays of priors have shape `(classes,)` and add up to 1.

        Return the posteriors under `new_priors`, in the same shape as `posteriors`.

        For `posteriors = [[0.2, 0.8]]`, `old_priors = [0.5, 0.5]` and `new_priors = [0.9,
        0.1]`, the result is `[[9/13, 4/13]]`.
    """,
    results=[Result("posteriors")],
    hints=[
        """A posterior is a prior times a likelihood, divided by a total. Which of these must
        change?""",
        """You cannot calculate the likelihoods themselves. But for each patient, you can
        calculate numbers that are proportional to them. That is enough, because you divide by
        the total at the end.""",
        """Divide the column of each class by its old prior, and multiply it by its new prior.
        The rows then no longer add up to 1, so divide each row by its own total.""",
    ],
    reasoning="""
        Dividing by the old prior gives numbers that are proportional to the likelihoods. Then
        use Bayes' rule again: multiply by the new prior, and divide by the total.
    """,
)


@exercise.part("two classes", points=2)
def two_classes(rng: Rng) -> Cases:
    yield case(np.array([[0.2, 0.8]]), np.array([0.4, 0.6]), np.array([0.9, 0.1]))
    for patients in (2, 9):
        old, new = rng.integers([55, 1], [90, 10]) / 100
        priors = np.array([[1 - old, old], [1 - new, new]]).round(2)
        yield case(rows_of_shares(rng, patients, 2), *priors)


@exercise.part("more classes, and zeros")
def more_classes(rng: Rng) -> Cases:
    yield case(rows_of_shares(rng, 3, 3), np.array([0.5, 0.3, 0.2]), np.array([0.1, 0.2, 0.7]))
    yield case(rows_of_shares(rng, 6, 4), shares(rng, 4), shares(rng, 4))
    certain = np.array([[0.0, 1.0], [1.0, 0.0], shares(rng, 2)])
    yield case(certain, np.array([0.25, 0.75]), shares(rng, 2), note="two answers are certain")
    absent = np.array([0.7, 0.0, 0.3])
    yield case(rows_of_shares(rng, 2, 3), shares(rng, 3), absent, note="one class never occurs")
    only_one = np.array([0.0, 1.0])
    yield case(rows_of_shares(rng, 2, 2), shares(rng, 2), only_one, note="one class is certain")


def normalise(scores: Array) -> Array:
    return scores / scores.sum(axis=1, keepdims=True)


@exercise.right
def with_loops(posteriors: Array, old: Array, new: Array) -> list[list[float]]:
    rows = [[p * n / o for p, o, n in zip(row, old, new)] for row in posteriors]
    return [[score / sum(row) for score in row] for row in rows]


@exercise.right
def in_logs(posteriors: Array, old: Array, new: Array) -> Array:
    return softmax(np.log(posteriors) - np.log(old) + np.log(new), axis=1)


@exercise.right
def with_pandas(posteriors: Array, old: Array, new: Array) -> pd.DataFrame:
    weights = new / old
    return pd.DataFrame(posteriors).mul(weights).div(posteriors @ weights, axis=0)


RULE, PRIORS = "Bayes' rule", "Priors"


@exercise.mistake(
    """You multiplied by the new prior, but did not divide by the old prior. The posteriors
    already include the old prior, so your result includes both.""",
    section=PRIORS,
)
def old_prior_kept(posteriors: Array, old: Array, new: Array) -> Array:
    return normalise(posteriors * new)


@exercise.variant(of=old_prior_kept)
def only_multiplied(posteriors: Array, old: Array, new: Array) -> Array:
    return posteriors * new


@exercise.mistake(
    """You divided by the old prior, but did not multiply by the new prior. Your result is right
    only if all the classes are equally common.""",
    section=PRIORS,
)
def new_prior_missing(posteriors: Array, old: Array, new: Array) -> Array:
    return normalise(posteriors / old)


@exercise.mistake(
    """You swapped the two priors. A class that becomes rarer should become less probable for
    every patient.""",
    section=PRIORS,
)
def priors_swapped(posteriors: Array, old: Array, new: Array) -> Array:
    return change_prior(posteriors, new, old)


@exercise.mistake(
    """These are the new scores, and their rows do not add up to 1. Bayes' rule ends by dividing by
    the total.""",
    section=RULE,
)
def not_normalised(posteriors: Array, old: Array, new: Array) -> Array:
    return posteriors / old * new


@exercise.mistake(
    """You divide by the total of a column, or of the whole table. Each row is one patient, so
    each row must add up to 1.""",
    section=RULE,
)
def wrong_total(posteriors: Array, old: Array, new: Array) -> Array:
    scores = not_normalised(posteriors, old, new)
    return scores / scores.sum(axis=0)


@exercise.variant(of=wrong_total)
def total_of_the_table(posteriors: Array, old: Array, new: Array) -> Array:
    scores = not_normalised(posteriors, old, new)
    return scores / scores.sum()


@exercise.mistake(
    """Your totals are in a row, so NumPy matches them with the classes. They must be in a
    column, with one total for each patient.""",
    section=RULE,
)
def totals_not_a_column(posteriors: Array, old: Array, new: Array) -> Array:
    scores = not_normalised(posteriors, old, new)
    return scores / scores.sum(axis=1)


@exercise.mistake(
    """You subtract the old prior and add the new prior. Scores are products, so divide by the
    old prior and multiply by the new prior.""",
    section=PRIORS,
)
def priors_added(posteriors: Array, old: Array, new: Array) -> Array:
    return posteriors - old + new


@exercise.mistake(
    """You rescale one class but not the other. When one class becomes rarer, the other becomes
    more common, so both columns change.""",
    section=PRIORS,
)
def one_class_rescaled(posteriors: Array, old: Array, new: Array) -> Array:
    return normalise(posteriors * np.append(np.ones(len(old) - 1), new[-1] / old[-1]))


@exercise.mistake(
    """Ordinary inputs with two classes pass, but others fail. The usual cause is using odds.
    Odds work for only two classes, and can divide by 0 when a probability is 1. Calculate a
    score for each class instead.""",
    section=PRIORS,
    by_symptom=True,
)
def odds_of_two_classes(posteriors: Array, old: Array, new: Array) -> Array:
    odds = posteriors[:, 1] / posteriors[:, 0] * (old[0] / old[1]) * (new[1] / new[0])
    return np.column_stack([1 / (1 + odds), odds / (1 + odds)])


@exercise.mistake(
    """You applied a softmax to the scores. Softmax is for the logs of scores, and these are not
    logs. Just divide each row by its total.""",
    section="Log space",
)
def softmax_of_scores(posteriors: Array, old: Array, new: Array) -> Array:
    return softmax(posteriors * new / old, axis=1)
