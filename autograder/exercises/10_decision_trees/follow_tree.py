import operator
from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.authoring import Array, Cases, Exercise, Result, Rng, case

Node = Any  # a question, as a dict, or a leaf's label


def follow_tree(tree: Node, X: Array) -> Array:
    """Return the label of the leaf that each row of X reaches."""
    labels = []
    for row in X:
        node = tree
        while isinstance(node, dict):
            node = node["yes"] if row[node["column"]] <= node["threshold"] else node["no"]
        labels.append(node)
    return np.array(labels)


exercise = Exercise(
    follow_tree,
    title="Ask the questions",
    statement=r"""
        Here a tree is either a **leaf** or a **question**. A leaf is just an integer label. A
        question is a dict like this one:

        ```py
        {"column": 0, "threshold": 7.5, "yes": 2, "no": {"column": 1, ...}}
        ```

        It asks whether the row's value in that column is *at most* the threshold. `"yes"` and
        `"no"` are smaller trees. Continue with the one that matches the answer. A tree may have
        any depth, and may be a single leaf.

        `X` has shape `(m, n)`, with $m \ge 1$, and holds integers or floats. Return the label
        of the leaf that each row reaches, with shape `(m,)`. In the tree above, the row `[7.5,
        3]` gets the label 2.
    """,
    results=[Result("labels", kind="labels")],
    hints=[
        "Take one row at a time. How can you tell a question from a leaf?",
        "`isinstance` tells you whether a node is a dict. Repeat while the node is a dict.",
        """For each row, start at the root of the tree. While the node is a question, compare
        the row's value with the threshold, and move to the matching branch. Then record the
        leaf.""",
    ],
    reasoning="""
        Every row starts again from the root. The code checks for a dict before it asks the
        first question. So a tree that is a single leaf also works, even if its label is 0.
    """,
)


def _question(column: int, threshold: float, yes: Node, no: Node) -> Node:
    return {"column": column, "threshold": threshold, "yes": yes, "no": no}


def _grow(X: Array, depth: int, labels: list[int], offset: float, level: int = 0) -> Node:
    """A tree with rows in every leaf, and thresholds `offset` above a value of X."""
    column = (level + 1) % X.shape[1]
    values = np.unique(X[:, column])
    if level == depth or len(values) == 1:
        return labels.pop()
    threshold = float(values[(len(values) - 1) // 2]) + offset
    yes = X[:, column] <= threshold
    branches = [_grow(X[side], depth, labels, offset, level + 1) for side in (yes, ~yes)]
    return _question(column, threshold, *branches)


def _problem(rng: Rng, rows: int, columns: int, depth: int, offset: float) -> tuple[Node, Array]:
    X = np.column_stack([rng.permutation(rows) - 2 for _ in range(columns)])
    return _grow(X, depth, rng.permutation(2**depth).tolist(), offset), X


@exercise.part("trees of several depths", points=2)
def ordinary(rng: Rng) -> Cases:
    yield case(*_problem(rng, 3, 2, depth=1, offset=0.5))
    yield case(*_problem(rng, 5, 1, depth=2, offset=0.5))
    tree, X = _problem(rng, 13, 3, depth=4, offset=0.5)
    yield case(tree, X + np.round(rng.uniform(-0.4, 0.4, X.shape), 2))
    yield case(tree, X[:1], note="one row")
    low, high = rng.choice(9, 2, replace=False).tolist()
    tree = _question(0, 0.5, low, _question(0, 2.5, high, low))
    yield case(tree, rng.permutation([[0], [2], [3]]), note="two leaves have the same label")


@exercise.part("values equal to a threshold")
def on_the_threshold(rng: Rng) -> Cases:
    yield case(*_problem(rng, 3, 1, depth=1, offset=0))
    yield case(*_problem(rng, 9, 2, depth=3, offset=0))


@exercise.part("a tree that is a single leaf")
def single_leaf(rng: Rng) -> Cases:
    yield case(int(rng.integers(1, 9)), rng.integers(0, 9, (2, 2)))
    yield case(0, rng.integers(0, 9, (3, 2)))


@exercise.right
def with_masks(tree: Node, X: Array) -> Array:
    if not isinstance(tree, dict):
        return np.full(len(X), tree, dtype=float)
    yes = X[:, tree["column"]] <= tree["threshold"]
    return np.where(yes, with_masks(tree["yes"], X), with_masks(tree["no"], X))


def _leaf(node: Node, row: Array, says_yes: Callable[[float, float], bool] = operator.le) -> int:
    if isinstance(node, int):
        return node
    answer = says_yes(row[node["column"]], node["threshold"])
    return _leaf(node["yes" if answer else "no"], row, says_yes)


@exercise.right
def with_recursion(tree: Node, X: Array) -> list[int]:
    return [_leaf(tree, row) for row in X]


SECTION = "Growing a tree"


@exercise.mistake(
    'Your branches are swapped. "yes" is for values at or below the threshold.', section=SECTION
)
def branches_swapped(tree: Node, X: Array) -> list[int]:
    return [_leaf(tree, row, operator.gt) for row in X]


@exercise.mistake(
    """A value equal to the threshold follows your "no" branch. "At most" includes equality.""",
    section=SECTION,
)
def strictly_below(tree: Node, X: Array) -> list[int]:
    return [_leaf(tree, row, operator.lt) for row in X]


@exercise.mistake(
    """Every row gets the label of the first row. Does each row start from the root, and use its
    own values?""",
    section=SECTION,
)
def never_back_to_the_root(tree: Node, X: Array) -> list[int]:
    return [_leaf(tree, X[0])] * len(X)


@exercise.mistake(
    "You returned one row's label. Collect a label for every row, and return after the loop.",
    section=SECTION,
)
def returns_early(tree: Node, X: Array) -> int:
    return _leaf(tree, X[0])


@exercise.variant(of=returns_early)
def returns_a_short_list(tree: Node, X: Array) -> list[int]:
    return [_leaf(tree, X[0])]


@exercise.mistake(
    """You stop after one question. A branch may be another question, so continue until you
    reach a leaf.""",
    section=SECTION,
)
def one_question(tree: Node, X: Array) -> list[Node]:
    return [tree["yes" if row[tree["column"]] <= tree["threshold"] else "no"] for row in X]


@exercise.mistake(
    "You compare the first column every time. Each question names its own column.", section=SECTION
)
def column_ignored(tree: Node, X: Array) -> list[int]:
    return [_leaf(tree, np.full(len(row), row[0])) for row in X]


@exercise.mistake(
    """Only the tree with no question fails. The usual cause is asking a question before you
    check whether the node is a leaf.""",
    section=SECTION,
    by_symptom=True,
)
def root_must_ask(tree: Node, X: Array) -> list[int]:
    return [_leaf(branch, row) for branch, row in zip(one_question(tree, X), X)]


@exercise.mistake(
    """You use the column of the first question for every question. Read the column from the
    question that the row has reached.""",
    section=SECTION,
)
def column_of_the_root(tree: Node, X: Array) -> list[int]:
    column = tree["column"] if isinstance(tree, dict) else 0
    return column_ignored(tree, np.tile(X[:, [column]], X.shape[1]))
