import math
from collections import Counter
from collections.abc import Callable

import numpy as np
import pandas as pd
from sklearn.metrics import mutual_info_score

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case

Children = list[Array]


def information_gain(parent: Array, children: Children) -> float:
    """Return the entropy of parent minus the size-weighted entropy of its children, in bits."""
    entropies = []
    for labels in [parent, *children]:
        _, counts = np.unique(labels, return_counts=True)
        shares = counts / len(labels)
        entropies.append(-np.sum(shares * np.log2(shares)))
    sizes = np.array([len(child) for child in children])
    return entropies[0] - sizes @ entropies[1:] / len(parent)


exercise = Exercise(
    information_gain,
    title="How good is a question?",
    statement=r"""
        The lesson scored a yes/no question about two kinds of fruit. Here you score any split.

        `parent` is a non-empty array of labels, one for each example. Labels are non-negative
        integers, and some numbers may be unused. There may be any number of classes. `children`
        is a list of one or more such arrays. Together, they hold exactly the examples of the
        parent. A child may have only some of the classes. A child may also be empty, and then
        it adds nothing.

        Return the information gain in bits, as one number:

        $$H(\text{parent}) - \sum_{c} \frac{\text{size of } c}{\text{size of parent}} \, H(c),
        \qquad H = -\sum_k p_k \log_2 p_k,$$

        The first sum is over the children $c$. For the entropy $H$ of an array, $p_k$ is the
        share of class $k$ in that array. Splitting `[0, 0, 1, 1]` into `[0, 0, 1]` and `[1]`
        gains about 0.3113 bits.
    """,
    results=[Result("gain", floor=1)],
    hints=[
        """Write a helper function for the entropy of one array of labels. Check it by hand on a
        few arrays.""",
        """Count only the labels that occur in that array. Then no share is 0, and you never take
        the logarithm of 0.""",
        """Start from the parent's entropy. For each child that is not empty, subtract its entropy
        times its fraction of the parent's examples. Use logarithms to base 2 throughout.""",
    ],
    reasoning="""
        np.unique counts only the classes that are present, so no share is 0. An empty child has
        no shares. Its entropy is a sum with no terms, which is 0. Its weight is also 0.
    """,
)


def _split(rng: Rng, names: list[int], counts: list[list[int]]) -> tuple[Array, Children]:
    """A parent and its children, from each child's count of each class."""
    children = [rng.permutation(np.repeat(names, row)) for row in counts]
    return rng.permutation(np.concatenate(children)), children


def _mixed(rng: Rng, children: int, classes: int) -> list[list[int]]:
    """Counts for children that hold every class, each with a different favourite and size."""
    counts = rng.integers(1, 3, (children, classes))
    for child in range(children):
        counts[child, child % classes] += 2 + 5 * child + rng.integers(3)
    return counts.tolist()


@exercise.part("two classes, two mixed children", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(*_split(rng, [0, 1], [[2, 1], [1, int(rng.integers(3, 5))]]))
    yield case(*_split(rng, [0, 1], _mixed(rng, 2, 2)))
    yield case(*_split(rng, [1, 0], _mixed(rng, 2, 2)[::-1]))


@exercise.part("a class missing from a child")
def pure(rng: Rng) -> Cases:
    few, many = rng.integers(1, 3), rng.integers(3, 9)
    for counts in ([[2, 1], [0, few]], [[many, 0], [few, 5]], [[few, 0], [0, many]]):
        yield case(*_split(rng, [0, 1], np.array(counts).tolist()))
    yield case(*_split(rng, [1], [[2], [4]]), note="a pure parent")
    yield case(*_split(rng, [0, 1], [[1, 0], [0, 1]]), note="each child has one example")


@exercise.part("any classes")
def any_classes(rng: Rng) -> Cases:
    yield case(*_split(rng, [0, 1, 2], [[2, 1, 1], [1, 1, 3]]))
    for names in ([3, 8], [1, 2, 3], [0, 4, 5, 20, 31]):
        yield case(*_split(rng, names, _mixed(rng, 2, len(names))))


@exercise.part("any number of children")
def any_children(rng: Rng) -> Cases:
    yield case(*_split(rng, [0, 1], [[2, 1], [1, 1], [1, 3]]))
    yield case(*_split(rng, [0, 1], _mixed(rng, 4, 2)))
    yield case(*_split(rng, [0, 1], [[4, 6]]), note="one child")


@exercise.part("empty children")
def empty(rng: Rng) -> Cases:
    first, second = _mixed(rng, 2, 2)
    for counts in ([[2, 1], [0, 0]], [first, [0, 0], second], [[0, 0], second, first, [0, 0]]):
        yield case(*_split(rng, [0, 1], counts))


def _shares(labels: Array) -> Array:
    return pd.Series(labels).value_counts(normalize=True).to_numpy()


def _bits(shares: Array) -> float:
    return -np.sum(shares * np.log2(shares))


def _entropy(labels: Array) -> float:
    return -sum(n / len(labels) * math.log2(n / len(labels)) for n in Counter(labels).values())


def _fall(impurity: Callable[[Array], float], parent: Array, children: Children) -> float:
    return impurity(parent) - sum(len(c) / len(parent) * impurity(c) for c in children if len(c))


@exercise.right
def with_a_counter(parent: Array, children: Children) -> float:
    return _fall(_entropy, parent, children)


@exercise.right
def with_pandas(parent: Array, children: Children) -> float:
    return _fall(lambda labels: _bits(_shares(labels)), parent, children)


@exercise.right
def as_mutual_information(parent: Array, children: Children) -> float:
    branch = np.repeat(range(len(children)), [len(child) for child in children])
    return mutual_info_score(np.concatenate(children), branch) / math.log(2)


ENTROPY, GAIN = "Entropy", "Information gain"


@exercise.mistake(
    """You used natural logarithms, the default of NumPy and SciPy. Bits need logarithms to
    base 2.""",
    section=ENTROPY,
)
def natural_log(parent: Array, children: Children) -> float:
    return information_gain(parent, children) * math.log(2)


@exercise.mistake("You used logarithms to base 10. Bits need base 2.", section=ENTROPY)
def log_ten(parent: Array, children: Children) -> float:
    return information_gain(parent, children) * math.log10(2)


@exercise.mistake(
    """Your gain has the wrong sign. Either the entropy has no minus sign, or the subtraction is
    reversed. The gain is the entropy before the split minus the entropy after it.""",
    section=GAIN,
)
def negative_gain(parent: Array, children: Children) -> float:
    return -information_gain(parent, children)


@exercise.mistake(
    "You gave every child the same weight. The weight of a child is its share of the examples.",
    section=GAIN,
)
def plain_average(parent: Array, children: Children) -> float:
    return _entropy(parent) - sum(map(_entropy, children)) / len(children)


@exercise.mistake(
    """You subtracted the entropies of the children without weights. Multiply each entropy by
    that child's share of the examples.""",
    section=GAIN,
)
def unweighted_sum(parent: Array, children: Children) -> float:
    return _entropy(parent) - sum(map(_entropy, children))


@exercise.mistake(
    """Your weights do not add up to 1. Each is the child's size divided by the number of examples
    in the parent.""",
    section=GAIN,
)
def sizes_for_weights(parent: Array, children: Children) -> float:
    return _entropy(parent) - sum(len(child) * _entropy(child) for child in children)


@exercise.variant(of=sizes_for_weights)
def divided_by_children(parent: Array, children: Children) -> float:
    return _entropy(parent) - sum(len(c) / len(children) * _entropy(c) for c in children)


@exercise.variant(of=sizes_for_weights)
def weighted_then_averaged(parent: Array, children: Children) -> float:
    return _entropy(parent) - entropy_left(parent, children) / len(children)


@exercise.variant(of=sizes_for_weights)
def weights_upside_down(parent: Array, children: Children) -> float:
    return _entropy(parent) - sum(len(parent) / len(c) * _entropy(c) for c in children if len(c))


@exercise.mistake(
    """This is the entropy after the split. The gain is the entropy of the parent minus this
    value.""",
    section=GAIN,
)
def entropy_left(parent: Array, children: Children) -> float:
    return _entropy(parent) - information_gain(parent, children)


@exercise.mistake(
    "You added the children's entropy to the parent's. The gain is their difference.", section=GAIN
)
def entropies_added(parent: Array, children: Children) -> float:
    return _entropy(parent) + entropy_left(parent, children)


@exercise.mistake(
    """You used 1 bit as the entropy of the parent. That is right for two classes of equal size,
    but not in general. Calculate it from the labels of the parent.""",
    section=ENTROPY,
)
def parent_is_one_bit(parent: Array, children: Children) -> float:
    return 1 - entropy_left(parent, children)


@exercise.mistake(
    "This is the fall in Gini impurity. Information gain is the fall in entropy.", section=GAIN
)
def gini_gain(parent: Array, children: Children) -> float:
    return _fall(lambda labels: 1 - np.sum(_shares(labels) ** 2), parent, children)


@exercise.mistake(
    "This is the gain ratio. Information gain is not divided by the entropy of the split.",
    section="Gain ratio",
)
def gain_ratio(parent: Array, children: Children) -> float:
    sizes = np.array([len(child) for child in children if len(child)])
    return information_gain(parent, children) / _bits(sizes / len(parent))


@exercise.mistake(
    """You treated the labels as if they were counts or probabilities. They are only names.
    Count how often each label appears.""",
    section=ENTROPY,
)
def labels_as_counts(parent: Array, children: Children) -> float:
    return _fall(lambda labels: _bits(labels[labels > 0] / labels.sum()), parent, children)


@exercise.variant(of=labels_as_counts)
def distinct_labels_as_counts(parent: Array, children: Children) -> float:
    def entropy(labels: Array) -> float:
        shares = np.unique(labels) / len(labels)
        return -np.sum(shares * np.log2(shares))

    return _fall(entropy, parent, children)


@exercise.mistake(
    "Your entropy is computed from counts. Divide them by their total to get shares first.",
    section=ENTROPY,
)
def counts_for_shares(parent: Array, children: Children) -> float:
    return _fall(lambda labels: _bits(_shares(labels) * len(labels)), parent, children)


@exercise.mistake(
    """You divided the class counts of a child by the size of the parent. Divide them by the
    size of that child.""",
    section=GAIN,
)
def shares_of_the_parent(parent: Array, children: Children) -> float:
    return _fall(lambda c: _bits(_shares(c) * len(c) / len(parent)), parent, children)


@exercise.mistake(
    """Your entropy adds the surprises of the classes without weights. Entropy is the average
    surprise, so multiply each surprise by the share of its class.""",
    section=ENTROPY,
)
def surprises_unweighted(parent: Array, children: Children) -> float:
    return _fall(lambda labels: -np.log2(_shares(labels)).sum(), parent, children)


@exercise.mistake(
    "Your result uses only one child. Add up the weighted entropies of all the children.",
    section=GAIN,
)
def last_child_only(parent: Array, children: Children) -> float:
    return _fall(_entropy, parent, children[-1:])


@exercise.variant(of=last_child_only)
def first_child_only(parent: Array, children: Children) -> float:
    return _fall(_entropy, parent, children[:1])


@exercise.mistake(
    """Your function works when every child has every class, but fails when a class is absent.
    The usual cause is a share of 0, which has no logarithm. An absent class should add nothing
    to the entropy.""",
    section=ENTROPY,
    by_symptom=True,
)
def log_of_zero(parent: Array, children: Children) -> float:
    classes = np.unique(parent)
    return _fall(lambda labels: _bits((labels[:, None] == classes).mean(axis=0)), parent, children)


@exercise.variant(of=log_of_zero)
def gaps_in_bincount(parent: Array, children: Children) -> float:
    return _fall(lambda labels: _bits(np.bincount(labels) / len(labels)), parent, children)


@exercise.mistake(
    """Labels 0 and 1 pass and others do not. The usual cause is assuming two classes, or labels
    that count up from 0. Count the labels that are really in the array.""",
    section=ENTROPY,
    by_symptom=True,
)
def assumes_zero_and_one(parent: Array, children: Children) -> float:
    return _fall(lambda labels: _entropy(labels == 1), parent, children)


@exercise.mistake(
    """You used the number of classes as the base of the logarithm. Bits need base 2, however many
    classes there are.""",
    section=ENTROPY,
)
def base_from_classes(parent: Array, children: Children) -> float:
    return information_gain(parent, children) / math.log2(max(len(set(parent)), 2))


@exercise.mistake(
    """Splits with two children pass, but other splits do not. The usual cause is code for only
    a left child and a right child. Use the whole list.""",
    section=GAIN,
    by_symptom=True,
)
def two_children_only(parent: Array, children: Children) -> float:
    return _fall(_entropy, parent, children[:2])


@exercise.variant(of=two_children_only)
def unpacked_as_a_pair(parent: Array, children: Children) -> float:
    left, right = children
    return information_gain(parent, [left, right])


@exercise.mistake(
    """Only splits with an empty child fail. One common cause is dividing by its size of 0.
    Another is returning early. An empty child has weight 0, and the other children still count.""",
    section=GAIN,
    by_symptom=True,
)
def empty_child(parent: Array, children: Children) -> float:
    return information_gain(parent, children) if all(map(len, children)) else math.nan


@exercise.variant(of=empty_child)
def gives_up_on_empty(parent: Array, children: Children) -> float:
    return information_gain(parent, children) if all(map(len, children)) else 0.0


@exercise.mistake(
    "Your entropy has a term for one class only. Every class that occurs adds a term.",
    section=ENTROPY,
)
def one_class_only(parent: Array, children: Children) -> float:
    return _fall(lambda c: _bits(np.mean(c == c.max(), keepdims=True)), parent, children)


@exercise.variant(of=one_class_only)
def first_class_only(parent: Array, children: Children) -> float:
    return _fall(lambda c: _bits(np.mean(c == c.min(), keepdims=True)), parent, children)


@exercise.mistake(
    """Your entropy adds a term for every example, so each class is counted many times. It needs one
    term for each distinct label.""",
    section=ENTROPY,
)
def term_per_example(parent: Array, children: Children) -> float:
    return _fall(lambda c: _bits((c[:, None] == c).mean(axis=0)), parent, children)


@exercise.mistake(
    """You took the mean of the terms in the entropy. Each term is already weighted by its
    share, so just add the terms.""",
    section=ENTROPY,
)
def terms_averaged(parent: Array, children: Children) -> float:
    return _fall(lambda labels: _entropy(labels) / len(set(labels)), parent, children)


@exercise.mistake(
    """This is the entropy of the parent, with nothing subtracted for the children. Check that
    you subtract their entropies. Also check that integer division has not turned their weights
    into 0.""",
    section=GAIN,
)
def parent_entropy_only(parent: Array, children: Children) -> float:
    return _entropy(parent)


@exercise.mistake(
    """Your weights are swapped, so the smaller child has more weight. The weight of each child
    is its own share of the examples.""",
    section=GAIN,
)
def weights_swapped(parent: Array, children: Children) -> float:
    return _entropy(parent) - sum((1 - len(c) / len(parent)) * _entropy(c) for c in children)
