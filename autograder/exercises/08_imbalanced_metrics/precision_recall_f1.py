import numpy as np
import pandas as pd
from sklearn.metrics import confusion_matrix, precision_recall_fscore_support

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.screening import confusion_counts, decisions

Scores = tuple[float, float, float]


def precision_recall_f1(y_true: Array, y_pred: Array) -> Scores:
    """Return (precision, recall, f1) for label 1, with 0.0 for a score that is undefined."""
    found = np.sum((y_true == 1) & (y_pred == 1))
    if found == 0:
        return 0.0, 0.0, 0.0
    precision = found / np.sum(y_pred == 1)
    recall = found / np.sum(y_true == 1)
    return precision, recall, 2 * precision * recall / (precision + recall)


exercise = Exercise(
    precision_recall_f1,
    title="Precision, recall and F1",
    statement="""
        The lesson started from a table of counts. Here you start from the labels.

        `y_true` and `y_pred` are 1-D arrays of the same length, which is at least 1. They hold
        0 and 1, as integers or floats, and 1 is the positive class. Either array may contain
        only one of the two labels. Return `(precision, recall, f1)`, three numbers between 0
        and 1. If the formula for a metric would divide by zero, return `0.0` for that metric.

        For `y_true = [1, 1, 1, 0, 0]` and `y_pred = [1, 0, 0, 1, 0]`, the result is `(1/2, 1/3,
        0.4)`. Do the counting yourself, without scikit-learn. This helps you to remember the
        definitions.
    """,
    results=[Result("precision"), Result("recall"), Result("f1")],
    hints=[
        """All three metrics come from three counts. Which cell of the confusion matrix is not
        used?""",
        """Comparing an array with 1 gives an array of booleans. `&` combines two comparisons,
        if each is in brackets. The sum of an array of booleans is its number of True entries.""",
        """Count the true positives, the flagged rows and the positive rows. Divide the first
        count by each of the other two, and take the harmonic mean. Each of these three
        divisions could be a division by zero, so check before you divide.""",
    ],
    reasoning="""
        With no true positive, every metric is either 0 or undefined. So one check handles all
        three divisions. With at least one true positive, no denominator can be 0.
    """,
)


@exercise.part("ordinary labels", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(*decisions(rng, tn=4, fp=1, fn=3, tp=2))
    yield case(*decisions(rng, *rng.integers([40, 14, 7, 2], [60, 20, 10, 4])))
    yield case(*decisions(rng, *rng.integers([1, 3, 6, 11], [3, 6, 10, 16])))
    # With no true negative, every row counts: a loop that skips one fails on a short input.
    yield case(*decisions(rng, tn=0, fp=1, fn=2, tp=2))


@exercise.part("undefined metrics, and one label only")
def undefined(rng: Rng) -> Cases:
    few = int(rng.integers(2, 5))
    yield case(*decisions(rng, few, 0, 1, 0), note="nobody is flagged")
    yield case(*decisions(rng, few, 2, 0, 0), note="nobody is positive")
    yield case(*decisions(rng, few, 1, 2, 0), note="every flag is wrong")
    yield case(*decisions(rng, few + 2, 0, 0, 0), note="every label is 0")
    yield case(*decisions(rng, 0, 0, 0, few + 2), note="every label is 1")
    yield case(*decisions(rng, 0, few + 3, 0, 2), note="everyone is flagged")
    yield case(*decisions(rng, 0, 0, few + 2, 3), note="everyone is positive")
    yield case(*decisions(rng, 0, 0, 0, 1), note="there is only one row")


@exercise.part("labels stored as floats")
def float_labels(rng: Rng) -> Cases:
    y_true, y_pred = decisions(rng, tn=1, fp=2, fn=1, tp=1)
    yield case(y_true.astype(float), y_pred.astype(float))
    y_true, y_pred = decisions(rng, *rng.integers([9, 1, 4, 2], [20, 4, 8, 9]))
    yield case(y_true, y_pred.astype(float))


def ratio(top: float, bottom: float, otherwise: float = 0.0) -> float:
    return top / bottom if bottom else otherwise


def with_f1(precision: float, recall: float) -> Scores:
    return precision, recall, ratio(2 * precision * recall, precision + recall)


def from_counts(tn: float, fp: float, fn: float, tp: float, otherwise: float = 0.0) -> Scores:
    return with_f1(ratio(tp, tp + fp, otherwise), ratio(tp, tp + fn, otherwise))


@exercise.right
def with_loops(y_true: Array, y_pred: Array) -> list[float]:
    pairs = list(zip(y_true, y_pred))
    tp, fp, fn = pairs.count((1, 1)), pairs.count((0, 1)), pairs.count((1, 0))
    return [ratio(tp, tp + fp), ratio(tp, tp + fn), ratio(2 * tp, 2 * tp + fp + fn)]


@exercise.right
def with_pandas(y_true: Array, y_pred: Array) -> pd.Series:
    people = pd.DataFrame({"ill": y_true, "flag": y_pred})
    p, r = people.ill[people.flag == 1].mean(), people.flag[people.ill == 1].mean()
    return pd.Series([p, r, ratio(2 * p * r, p + r)]).fillna(0)


@exercise.right
def with_scikit_learn(y_true: Array, y_pred: Array) -> Scores:
    return precision_recall_fscore_support(y_true, y_pred, average="binary")[:3]


COUNTS, SHARES, MEANS = "The confusion matrix", "Precision and recall", "F1 and F2"


@exercise.mistake(
    """You swapped precision and recall. Precision divides by the number of flagged rows. Recall
    divides by the number of positive rows. Check which error you call a false positive. Also
    check the order of your arguments and results.""",
    section=SHARES,
)
def swapped(y_true: Array, y_pred: Array) -> Scores:
    return precision_recall_f1(y_pred, y_true)


@exercise.mistake(
    """These results treat the true negatives as the true positives. Label 1 is the positive
    class, and scikit-learn's confusion matrix begins with the true negatives.""",
    section=COUNTS,
)
def wrong_corner(y_true: Array, y_pred: Array) -> Scores:
    return from_counts(*confusion_counts(y_true, y_pred)[::-1])


@exercise.variant(of=wrong_corner)
def unpacked_with_tp_first(y_true: Array, y_pred: Array) -> Scores:
    tp, fp, fn, tn = confusion_counts(y_true, y_pred)
    return from_counts(tn, fp, fn, tp)


@exercise.mistake(
    """You counted every correct prediction as a true positive. A true positive is a row where
    both labels are 1. A row where both are 0 is a true negative.""",
    section=COUNTS,
)
def all_matches(y_true: Array, y_pred: Array) -> Scores:
    tn, fp, fn, tp = confusion_counts(y_true, y_pred)
    return from_counts(0, fp, fn, tp + tn)


@exercise.variant(of=all_matches)
def all_matches_over_totals(y_true: Array, y_pred: Array) -> Scores:
    matches = np.sum(y_true == y_pred)
    return with_f1(ratio(matches, y_pred.sum()), ratio(matches, y_true.sum()))


@exercise.mistake(
    "One of your results is the accuracy. None of the three metrics uses the true negatives.",
    section=SHARES,
)
def accuracy(y_true: Array, y_pred: Array) -> Scores:
    return with_f1(np.mean(y_true == y_pred), precision_recall_f1(y_true, y_pred)[1])


@exercise.variant(of=accuracy)
def accuracy_for_f1(y_true: Array, y_pred: Array) -> Scores:
    return *precision_recall_f1(y_true, y_pred)[:2], np.mean(y_true == y_pred)


@exercise.mistake(
    """One of your results is the specificity, which is the share of negatives that are not
    flagged. Neither precision nor recall uses the true negatives.""",
    section=SHARES,
)
def specificity(y_true: Array, y_pred: Array) -> Scores:
    tn, fp, _, tp = confusion_counts(y_true, y_pred)
    return with_f1(ratio(tp, tp + fp), ratio(tn, tn + fp))


@exercise.variant(of=specificity)
def specificity_for_precision(y_true: Array, y_pred: Array) -> Scores:
    tn, fp, fn, tp = confusion_counts(y_true, y_pred)
    return with_f1(ratio(tn, tn + fp), ratio(tp, tp + fn))


@exercise.mistake(
    """The denominator of your recall includes the true negatives. It should count only the
    positive rows: the true positives and the false negatives.""",
    section=SHARES,
)
def recall_denominator(y_true: Array, y_pred: Array) -> Scores:
    tn, fp, _, tp = confusion_counts(y_true, y_pred)
    return with_f1(ratio(tp, tp + fp), ratio(tp, tp + tn))


@exercise.variant(of=recall_denominator)
def recall_over_all_rows(y_true: Array, y_pred: Array) -> Scores:
    _, fp, _, tp = confusion_counts(y_true, y_pred)
    return with_f1(ratio(tp, tp + fp), tp / len(y_true))


@exercise.mistake(
    """Your F1 is the ordinary mean of precision and recall. F1 is their harmonic mean, which stays
    low unless both are high.""",
    section=MEANS,
)
def arithmetic_mean(y_true: Array, y_pred: Array) -> Scores:
    p, r, _ = precision_recall_f1(y_true, y_pred)
    return p, r, (p + r) / 2


@exercise.mistake(
    "Your F1 is the geometric mean of precision and recall. F1 is their harmonic mean.",
    section=MEANS,
)
def geometric_mean(y_true: Array, y_pred: Array) -> Scores:
    p, r, _ = precision_recall_f1(y_true, y_pred)
    return p, r, np.sqrt(p * r)


@exercise.mistake(
    """Your F1 is half the right value: a factor of 2 is missing. When precision and recall are
    equal, F1 should equal them.""",
    section=MEANS,
)
def half_f1(y_true: Array, y_pred: Array) -> Scores:
    p, r, f1 = precision_recall_f1(y_true, y_pred)
    return p, r, f1 / 2


@exercise.mistake(
    """Your F1 divides by one term, and then adds the other. Python divides before it adds, so
    put brackets around the sum in the denominator.""",
    section=MEANS,
)
def missing_brackets(y_true: Array, y_pred: Array) -> Scores:
    p, r, _ = precision_recall_f1(y_true, y_pred)
    return p, r, ratio(2 * p * r, p) + r


@exercise.mistake(
    """You divide the true positives by the sum of the true positives and both kinds of error.
    In F1, the true positives count twice, in both the numerator and the denominator.""",
    section=MEANS,
)
def jaccard(y_true: Array, y_pred: Array) -> Scores:
    _, fp, fn, tp = confusion_counts(y_true, y_pred)
    return *precision_recall_f1(y_true, y_pred)[:2], ratio(tp, tp + fp + fn)


@exercise.mistake(
    """You averaged the metrics of both classes. The common class can then hide a poor result
    for the rare class. Calculate the metrics only for label 1.""",
    section=SHARES,
)
def averaged_classes(y_true: Array, y_pred: Array, weight: float = 0.5) -> Array:
    both = [precision_recall_f1(y_true, y_pred), precision_recall_f1(1 - y_true, 1 - y_pred)]
    return np.average(both, axis=0, weights=[weight, 1 - weight])


@exercise.variant(of=averaged_classes)
def weighted_average(y_true: Array, y_pred: Array) -> Array:
    return averaged_classes(y_true, y_pred, y_true.mean())


@exercise.variant(of=averaged_classes)
def micro_average(y_true: Array, y_pred: Array) -> list[float]:
    return [np.mean(y_true == y_pred)] * 3


@exercise.mistake(
    """You divide by zero. This happens for precision when nobody is flagged, for recall when
    nobody is positive, and for F1 when both are 0. Return 0.0 for such a metric. (With NumPy
    numbers, 0/0 gives NaN. It raises no exception, so `try` does not help.)""",
    section=SHARES,
)
def unguarded(y_true: Array, y_pred: Array) -> Scores:
    tp = np.sum(y_true * y_pred)
    p, r = tp / y_pred.sum(), tp / y_true.sum()
    return p, r, 2 * p * r / (p + r)


@exercise.variant(of=unguarded)
def unguarded_integers(y_true: Array, y_pred: Array) -> Scores:
    _, fp, fn, tp = confusion_counts(y_true, y_pred)
    p, r = tp / (tp + fp), tp / (tp + fn)
    return p, r, 2 * p * r / (p + r)


@exercise.variant(of=unguarded)
def only_precision_guarded(y_true: Array, y_pred: Array) -> Scores:
    tp = np.sum(y_true * y_pred)
    return with_f1(ratio(tp, y_pred.sum()), tp / y_true.sum())


@exercise.variant(of=unguarded)
def only_recall_guarded(y_true: Array, y_pred: Array) -> Scores:
    tp = np.sum(y_true * y_pred)
    return with_f1(tp / y_pred.sum(), ratio(tp, y_true.sum()))


@exercise.mistake(
    """F1 divides by zero when precision and recall are both 0. Check for this case too, and
    return 0.0.""",
    section=MEANS,
)
def unguarded_f1(y_true: Array, y_pred: Array) -> Scores:
    p, r, _ = np.array(precision_recall_f1(y_true, y_pred))
    return p, r, 2 * p * r / (p + r)


@exercise.variant(of=unguarded_f1)
def unguarded_f1_of_floats(y_true: Array, y_pred: Array) -> Scores:
    p, r, _ = map(float, precision_recall_f1(y_true, y_pred))
    return p, r, 2 * p * r / (p + r)


@exercise.mistake(
    """You return 1 for a metric that is 0/0. A model that flags nobody does not have perfect
    precision. Return 0.0 for an undefined metric.""",
    section=SHARES,
)
def undefined_is_perfect(y_true: Array, y_pred: Array) -> Scores:
    tn, fp, fn, tp = confusion_counts(y_true, y_pred)
    return from_counts(tn, fp, fn, tp, otherwise=1.0)


@exercise.variant(of=undefined_is_perfect)
def only_precision_is_perfect(y_true: Array, y_pred: Array) -> Scores:
    _, fp, fn, tp = confusion_counts(y_true, y_pred)
    return with_f1(ratio(tp, tp + fp, 1.0), ratio(tp, tp + fn))


@exercise.mistake(
    """Ordinary labels pass, but labels for which a count is 0 do not. One possible cause is a
    table of counts from scikit-learn or pandas. It has no row or column for a label that never
    appears. Another possible cause is a 0/0 that does not become 0.0.""",
    section=COUNTS,
    by_symptom=True,
)
def one_cell_matrix(y_true: Array, y_pred: Array) -> Scores:
    tn, fp, fn, tp = confusion_matrix(y_true, y_pred).ravel()
    return from_counts(tn, fp, fn, tp)


@exercise.mistake(
    """Your results are slightly too low. This happens when a small constant is added to every
    denominator. Instead, check for a zero denominator, and handle it separately.""",
    section=SHARES,
)
def added_epsilon(y_true: Array, y_pred: Array, epsilon: float = 1e-6) -> Scores:
    tp = np.sum(y_true * y_pred)
    p, r = tp / (y_pred.sum() + epsilon), tp / (y_true.sum() + epsilon)
    return p, r, 2 * p * r / (p + r + epsilon)


@exercise.variant(of=added_epsilon)
def larger_epsilon(y_true: Array, y_pred: Array) -> Scores:
    return added_epsilon(y_true, y_pred, 1e-5)


@exercise.mistake(
    """Your F1 is not divided by the sum of precision and recall, at least when that sum is
    below 1. Taking the larger of a denominator and 1 works for counts. It does not work for
    shares.""",
    section=MEANS,
)
def denominator_raised_to_one(y_true: Array, y_pred: Array) -> Scores:
    p, r, _ = precision_recall_f1(y_true, y_pred)
    return p, r, 2 * p * r / max(p + r, 1)


@exercise.mistake(
    "Your results are percentages. Return shares between 0 and 1.",
    section=SHARES,
)
def percentages(y_true: Array, y_pred: Array) -> Array:
    return 100 * np.array(precision_recall_f1(y_true, y_pred))


@exercise.mistake(
    """Your code uses a whole array where Python needs a single True or False. This happens with
    `and`, with `if`, and with `&` between comparisons that have no brackets. To combine arrays
    row by row, use `&`, and put each comparison in brackets.""",
    section=COUNTS,
)
def and_of_arrays(y_true: Array, y_pred: Array) -> Scores:
    tp = int(np.sum((y_true == 1) and (y_pred == 1)))
    return with_f1(ratio(tp, y_pred.sum()), ratio(tp, y_true.sum()))


@exercise.mistake(
    """Integer labels pass and float labels do not. The usual cause is `&`, `~` or indexing used on
    the labels themselves. Turn them into booleans or integers first.""",
    section=COUNTS,
    by_symptom=True,
)
def needs_integers(y_true: Array, y_pred: Array) -> Scores:
    tp = int(np.sum(y_true & y_pred))
    return with_f1(ratio(tp, y_pred.sum()), ratio(tp, y_true.sum()))
