import numpy as np
from sklearn.metrics import precision_score

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.screening import confusion_counts, decisions


def precision_at_prevalence(y_true: Array, y_pred: Array, prevalences: Array) -> Array:
    """Return the precision that this test would have at each of the prevalences."""
    recall = y_pred[y_true == 1].mean()
    false_alarm_rate = y_pred[y_true == 0].mean()
    found = recall * prevalences
    false_alarms = false_alarm_rate * (1 - prevalences)
    return found / (found + false_alarms)


exercise = Exercise(
    precision_at_prevalence,
    title="The same test in another place",
    statement="""
        A test was tried in a study. It will now be used in places where the illness is more
        common or less common. Assume that it flags the same share of ill people, and the same
        share of healthy people, as in the study.

        `y_true` and `y_pred` are the labels and the flags from the study. They are 1-D integer
        arrays of 0 and 1, with at least one healthy person and one true positive. `prevalences`
        is a 1-D array of numbers above 0 and below 1. Return an array of the same shape, with
        the expected precision at each prevalence. Do not round: even a tiny precision must be
        correct to one part in a million.

        For example, the study flagged 3 of 4 ill people and 1 of 4 healthy people. Then the
        prevalences `[0.5, 0.1]` give `[0.75, 0.25]`.
    """,
    results=[Result("precisions", per_entry=True)],
    hints=[
        """Two numbers stay the same in every place, and precision is not one of them. Which are
        they?""",
        """Think of the whole population in the new place. What share of it is ill and flagged?
        What share is healthy and flagged?""",
        """From the study, calculate the share of ill people who are flagged, and multiply it by
        the prevalence. Calculate the share of healthy people who are flagged, and multiply it
        by one minus the prevalence. Precision is the first product divided by the sum of both.""",
    ],
    reasoning="""
        The share of a class that is flagged does not depend on the size of that class. So it is
        the same in the new place. Multiplying each share by the new size of its class gives the
        "flagged" column of the new confusion matrix.
    """,
)


@exercise.part("ordinary studies", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(*decisions(rng, tn=4, fp=1, fn=2, tp=3), np.array([0.5, 0.1]))
    for size in (1, 5):
        study = decisions(rng, *rng.integers([20, 2, 6, 10], [40, 6, 9, 16]))
        yield case(*study, rng.uniform(0.01, 0.95, size).round(3))


@exercise.part("very rare illnesses, and tests that make one kind of error")
def extremes(rng: Rng) -> Cases:
    prevalences = np.array([rng.integers(1, 10) / 1e7, 0.02, 0.999])
    yield case(*decisions(rng, 2, 1, 0, 2), prevalences, note="the test misses nobody")
    yield case(*decisions(rng, 3, 0, 2, 1), prevalences, note="the test has no false alarms")
    yield case(*decisions(rng, 0, 3, 0, 2), prevalences, note="the test flags everyone")
    yield case(*decisions(rng, *rng.integers([30, 1, 1, 5], [50, 4, 4, 9])), prevalences)


def rates(y_true: Array, y_pred: Array) -> tuple[float, float]:
    tn, fp, fn, tp = confusion_counts(y_true, y_pred)
    return tp / (tp + fn), fp / (fp + tn)


def weighted(found: float, false_alarms: float, prevalences: Array) -> Array:
    return found * prevalences / (found * prevalences + false_alarms * (1 - prevalences))


@exercise.right
def with_odds(y_true: Array, y_pred: Array, prevalences: Array) -> list[float]:
    recall, alarms = rates(y_true, y_pred)
    return [1 / (1 + alarms / recall * (1 / p - 1)) for p in prevalences]


@exercise.right
def by_reweighting_rows(y_true: Array, y_pred: Array, prevalences: Array) -> list[float]:
    share = y_true.mean()
    weights = (np.where(y_true, p / share, (1 - p) / (1 - share)) for p in prevalences)
    return [precision_score(y_true, y_pred, sample_weight=w) for w in weights]


SECTION = "Prevalence"


@exercise.mistake(
    """You return the precision of the study for every prevalence. That value is right only at
    the prevalence of the study. For each new prevalence, calculate the true positives and the
    false alarms again.""",
    section=SECTION,
)
def unchanged(y_true: Array, y_pred: Array, prevalences: Array) -> Array:
    return np.full(len(prevalences), y_true[y_pred == 1].mean())


@exercise.mistake(
    """You used the specificity instead of the false-alarm rate. Specificity is the share of
    healthy people who are not flagged. The false alarms are the other healthy people.""",
    section=SECTION,
)
def specificity_for_alarms(y_true: Array, y_pred: Array, prevalences: Array) -> Array:
    recall, alarms = rates(y_true, y_pred)
    return weighted(recall, 1 - alarms, prevalences)


@exercise.mistake(
    """You used the counts from the study, or their shares of one common total. These still
    depend on the prevalence of the study. First divide each count by the size of its own class.""",
    section=SECTION,
)
def counts_for_rates(y_true: Array, y_pred: Array, prevalences: Array) -> Array:
    _, fp, _, tp = confusion_counts(y_true, y_pred)
    return weighted(tp, fp, prevalences)


@exercise.mistake(
    """Your false-alarm rate is a share of the wrong group. Divide the false alarms by the
    number of healthy people.""",
    section=SECTION,
)
def alarm_denominator(y_true: Array, y_pred: Array, prevalences: Array) -> Array:
    _, fp, fn, tp = confusion_counts(y_true, y_pred)
    return weighted(tp / (tp + fn), fp / len(y_true), prevalences)


@exercise.variant(of=alarm_denominator)
def alarms_among_flagged(y_true: Array, y_pred: Array, prevalences: Array) -> Array:
    _, fp, fn, tp = confusion_counts(y_true, y_pred)
    return weighted(tp / (tp + fn), fp / (fp + tp), prevalences)


@exercise.mistake(
    """You applied the false-alarm rate to the whole population. Only healthy people can be
    false alarms.""",
    section=SECTION,
)
def everyone_healthy(y_true: Array, y_pred: Array, prevalences: Array) -> Array:
    recall, alarms = rates(y_true, y_pred)
    return recall * prevalences / (recall * prevalences + alarms)


@exercise.mistake(
    """You multiplied the precision of the study in proportion to the prevalence. This can give
    a value above 1. Calculate the true positives and the false alarms separately, and then the
    precision.""",
    section=SECTION,
)
def proportional(y_true: Array, y_pred: Array, prevalences: Array) -> Array:
    return unchanged(y_true, y_pred, prevalences) * prevalences / y_true.mean()


@exercise.variant(of=proportional)
def times_prevalence(y_true: Array, y_pred: Array, prevalences: Array) -> Array:
    return unchanged(y_true, y_pred, prevalences) * prevalences


@exercise.mistake(
    """You return the share of all people who are both ill and flagged. Precision is a share of
    the flagged people, including the false alarms.""",
    section=SECTION,
)
def not_among_flagged(y_true: Array, y_pred: Array, prevalences: Array) -> Array:
    return rates(y_true, y_pred)[0] * prevalences


@exercise.mistake(
    """Your two rates are shares of the flagged people and of the people who are not flagged.
    They should be shares of the ill people and of the healthy people. Check which array selects
    the rows, and check that you have not swapped the two kinds of error.""",
    section="Precision and recall",
)
def truth_and_flags_swapped(y_true: Array, y_pred: Array, prevalences: Array) -> Array:
    return precision_at_prevalence(y_pred, y_true, prevalences)


@exercise.mistake(
    """You used the precision of the study instead of its recall. The rate that stays the same
    is the share of ill people who are flagged.""",
    section="Precision and recall",
)
def precision_for_recall(y_true: Array, y_pred: Array, prevalences: Array) -> Array:
    return weighted(y_true[y_pred == 1].mean(), rates(y_true, y_pred)[1], prevalences)
