import math

import numpy as np
from sklearn.metrics import precision_recall_curve, roc_curve

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case
from autograder.inputs.screening import overlapping, ranked


def threshold_for_recall(y_true: Array, scores: Array, target: float) -> float:
    """Return the highest threshold whose recall is at least the target."""
    _, recall, thresholds = precision_recall_curve(y_true, scores)
    return thresholds[recall[:-1] >= target].max()


exercise = Exercise(
    threshold_for_recall,
    title="Find the bug: a threshold for a recall target",
    statement="""
        A colleague wrote the function below. It always reaches its recall target, but the
        clinic gets far too many false alarms. Find out why, and write a function that works.

        `y_true` is a 1-D integer array of 0 and 1, with at least one 1. `scores` has the same
        shape, and holds positive or negative numbers. Scores may repeat. A threshold flags
        every row whose score is **at or above** it. Return the **highest** threshold whose
        recall is **at least** `target`, where `0 < target <= 1`. This threshold is always one
        of the scores.

        For `y_true = [0, 1, 0, 1, 1]` and `scores = [0.1, 0.3, 0.4, 0.6, 0.9]`, a target of 0.5
        gives 0.6, and a target of 0.7 gives 0.3.
    """,
    results=[Result("threshold")],
    hints=[
        "Run the colleague's code on the example, and print `recall`. What is its first entry?",
        """`argmax` of booleans is the position of the first True. The curve starts at the
        lowest threshold, where everyone is flagged. Recall falls as the threshold rises.""",
        """Drop the last recall, which has no threshold. Keep the thresholds whose recall is at
        least the target, and return the largest of them.""",
    ],
    reasoning="""
        The curve starts with a recall of 1. So the first match is always at position 0, which
        flags everyone. The right threshold is the last match.
    """,
)


@exercise.part("ordinary targets", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(*ranked(rng, *"1011010"), 0.3)
    yield case(*ranked(rng, *"0101001000"), 0.6)
    yield case(*ranked(rng, *"101011110"), 0.3)
    yield case(*overlapping(rng, 13, 60), 0.9)
    y_true, scores = overlapping(rng, 7, 12)
    yield case(y_true, (40 * scores - 45).round(2), 0.8, note="the scores are not probabilities")


@exercise.part("targets met exactly, and repeated scores")
def edges(rng: Rng) -> Cases:
    yield case(*ranked(rng, *"10010"), 0.5, note="one threshold meets the target exactly")
    yield case(*ranked(rng, *"101001"), 1.0, note="every positive must be found")
    yield case(*ranked(rng, *"100000"), 0.9, note="there is one positive")
    yield case(*ranked(rng, "1", "011", "00", "01", "0"), 0.4, note="some scores are repeated")
    yield case(*overlapping(rng, 8, 20), 0.75, note="one threshold meets the target exactly")
    # The answer is in the last row, and then in the first.
    y_true, scores = np.array([0, 1, 0, 1]), np.sort(rng.choice(np.arange(1, 99), 4, False)) / 100
    yield case(y_true, scores, 0.4)
    yield case(y_true[::-1], scores[::-1], 0.4)
    yield case(*ranked(rng, *"1111"), 0.6, note="everyone is positive")
    yield case(*ranked(rng, "0110"), 0.5, note="all the scores are equal")


def curve(y_true: Array, scores: Array) -> tuple[Array, Array, Array]:
    """Precision, recall and thresholds, all of one length. Far quicker than scikit-learn's."""
    thresholds = np.unique(scores)
    flagged = scores >= thresholds[:, None]
    found = flagged @ y_true
    return found / flagged.sum(axis=1), found / y_true.sum(), thresholds


@exercise.right
def by_counting_positives(y_true: Array, scores: Array, target: float) -> float:
    best_first = sorted(scores[y_true == 1], reverse=True)
    return best_first[math.ceil(target * len(best_first)) - 1]


@exercise.right
def with_the_roc_curve(y_true: Array, scores: Array, target: float) -> float:
    _, recall, thresholds = roc_curve(y_true, scores, drop_intermediate=False)
    return thresholds[np.argmax(recall >= target)]  # this curve starts at the highest threshold


CURVE, TARGET = "The precision-recall curve", "A recall target"


@exercise.show_bug
@exercise.mistake(
    """Your threshold is the lowest score, so it flags everyone. Many thresholds reach the
    target, and you need the highest. scikit-learn's curve starts at the lowest threshold, with
    a recall of 1.""",
    section=CURVE,
)
def first_match(y_true: Array, scores: Array, target: float) -> float:
    precision, recall, thresholds = precision_recall_curve(y_true, scores)
    return thresholds[np.argmax(recall >= target)]


@exercise.mistake(
    """Your threshold is one score too high. It is the first threshold whose recall is below the
    target. You need the last one that still reaches the target.""",
    section=TARGET,
)
def first_failure(y_true: Array, scores: Array, target: float) -> float:
    _, recall, thresholds = curve(y_true, scores)
    return thresholds[int(np.sum(recall >= target))]


@exercise.mistake(
    """Your threshold is one score too low. A score that equals the threshold is flagged. If you
    use scikit-learn's curve, the recall with no threshold is the last entry, not the first.""",
    section=CURVE,
)
def one_too_low(y_true: Array, scores: Array, target: float) -> float:
    _, recall, thresholds = curve(y_true, scores)
    return thresholds[:-1][recall[1:] >= target].max()


@exercise.mistake(
    """You chose the recall that is nearest to the target. That recall may be below the target.
    Also, several thresholds may have the same recall.""",
    section=TARGET,
)
def nearest_recall(y_true: Array, scores: Array, target: float) -> float:
    _, recall, thresholds = curve(y_true, scores)
    return thresholds[np.argmin(abs(recall - target))]


@exercise.mistake(
    """Among the thresholds that reach the target, you chose the one with the best precision.
    That is not always the highest threshold. Return the highest.""",
    section=TARGET,
)
def best_precision(y_true: Array, scores: Array, target: float) -> float:
    precision, recall, thresholds = curve(y_true, scores)
    return thresholds[np.argmax(precision * (recall >= target))]


@exercise.mistake(
    """Only the edge cases fail. The usual cause is requiring a recall above the target. A
    recall that equals the target is enough.""",
    section=TARGET,
    by_symptom=True,
)
def strictly_above(y_true: Array, scores: Array, target: float) -> float:
    _, recall, thresholds = curve(y_true, scores)
    return thresholds[recall > target].max()


@exercise.mistake(
    """The curve has one more recall than thresholds. So you cannot use one array to select from
    the other. The extra recall is the last entry.""",
    section=CURVE,
)
def unequal_lengths(y_true: Array, scores: Array, target: float) -> float:
    _, recall, thresholds = curve(y_true, scores)
    return thresholds[np.append(recall, 0) >= target].max()


@exercise.mistake(
    """You found a position in a reversed array, and used it in an array that is not reversed.
    The recalls and the thresholds must be in the same order.""",
    section=CURVE,
)
def half_reversed(y_true: Array, scores: Array, target: float) -> float:
    _, recall, thresholds = curve(y_true, scores)
    return thresholds[np.argmax(np.append(recall, 0)[::-1] >= target)]


@exercise.mistake(
    "You return the threshold's position on the curve. Return the threshold itself.",
    section=CURVE,
)
def position(y_true: Array, scores: Array, target: float) -> float:
    return int(np.sum(curve(y_true, scores)[1] >= target)) - 1


@exercise.mistake(
    """Your threshold is a quantile of the scores of the positives, and lies between two of
    these scores. It can miss the target. The answer is one of the scores themselves.""",
    section=TARGET,
)
def interpolated(y_true: Array, scores: Array, target: float) -> float:
    return np.quantile(scores[y_true == 1], 1 - target)


@exercise.mistake(
    "You return the recall that the threshold reaches. Return the threshold itself.",
    section=CURVE,
)
def recall_returned(y_true: Array, scores: Array, target: float) -> float:
    _, recall, _ = curve(y_true, scores)
    return recall[recall >= target].min()


@exercise.mistake(
    """You compare the precision with the target. The curve's first array is the precision, and its
    second is the recall.""",
    section=CURVE,
)
def precision_for_recall(y_true: Array, scores: Array, target: float) -> float:
    precision, _, thresholds = curve(y_true, scores)
    return thresholds[np.argmax(np.append(precision, 1) >= target)]


@exercise.mistake(
    """You round down the number of positives that must be found, so the recall is below the
    target. Round this number up.""",
    section=TARGET,
)
def rounded_down(y_true: Array, scores: Array, target: float) -> float:
    return np.sort(scores[y_true == 1])[::-1][int(target * y_true.sum()) - 1]


@exercise.mistake(
    """Your search never goes below 0. Scores are not always probabilities, and they may all be
    negative.""",
    section=TARGET,
)
def never_negative(y_true: Array, scores: Array, target: float) -> float:
    return max(0, by_counting_positives(y_true, scores, target))


@exercise.mistake(
    """By default, `roc_curve` leaves out thresholds that do not change the shape of its curve.
    It can leave out the threshold that you need.""",
    section=TARGET,
)
def roc_points_dropped(y_true: Array, scores: Array, target: float) -> float:
    _, recall, thresholds = roc_curve(y_true, scores)
    return thresholds[np.argmax(recall >= target)]
