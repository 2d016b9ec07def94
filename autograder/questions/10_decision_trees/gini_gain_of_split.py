import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="The Gini gain of a split",
    form=Form.NUMBER,
    section="Information gain",
    text="""
    A decision tree splits a pile of fruit into two children.

    {{table}}

    The Gini impurity of a pile is $1 - \\sum_k p_k^2$, where $p_k$ is the share of class $k$.
    The Gini gain is the fall in impurity from the parent to the child that a random fruit lands
    in, on average. What is the Gini gain of this split?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    children = rng.permutation(rng.integers([[3, 0], [0, 6]], [[10, 3], [6, 18]]))
    piles = np.vstack([children, children.sum(axis=0)])
    shares = piles / piles.sum(axis=1, keepdims=True)
    left, right, parent = 1 - (shares**2).sum(axis=1)
    sizes = children.sum(axis=1)
    remaining = np.average([left, right], weights=sizes)
    working = (
        f"The parent's impurity is {parent:.3f}. The children have {left:.3f} and {right:.3f}, "
        f"with the weights {sizes[0]}/{sizes.sum()} and {sizes[1]}/{sizes.sum()}."
    )
    options = [
        Option(parent - remaining, working, right=True),
        Option(parent - (left + right) / 2, "Weight each child by its share of the fruit."),
        Option(remaining, "This is the impurity that remains. Subtract it from the parent's."),
    ]
    table = {"Child": ["left", "right"], "Oranges": children[:, 0], "Lemons": children[:, 1]}
    return Problem({"table": table}, options, decimals=3, tolerance=0.003)
