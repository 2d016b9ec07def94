import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="A tree's threshold on a transformed column",
    form=Form.CHANGE,
    section="Why scale does not matter",
    text="""
    Here are six training rows.

    {{table}}

    You replace each weight by its {{transform}}. Then you grow a decision tree on the new column.
    As usual, it tries thresholds halfway between neighbouring values.

    Which threshold does the tree choose for its first question?
    """,
)

TRANSFORMS = {"square root": np.sqrt, "natural logarithm (ln)": np.log}


@family.draws
def draw(rng: Rng) -> Problem:
    light = rng.choice([2, 4])
    below = rng.choice(np.arange(8, 60), size=light, replace=False)
    above = rng.choice(np.arange(90, 400), size=6 - light, replace=False)
    name = rng.choice(list(TRANSFORMS))
    transform, weights = TRANSFORMS[name], np.concatenate([below, above])
    low, high = below.max(), above.min()
    working = (
        f"The order stays the same, so the split is still between {low} and {high}. "
        f"These are now {transform(low):.3f} and {transform(high):.3f}."
    )
    options = [
        Option((transform(low) + transform(high)) / 2, working, right=True),
        Option(
            transform((low + high) / 2),
            "This transforms the old threshold. The tree finds a midpoint of the new values.",
        ),
        Option((low + high) / 2, "This is the threshold for the raw weights."),
        Option(np.median(transform(weights)), "This makes equal halves. A tree wants pure ones."),
    ]
    order = rng.permutation(6)
    fruit = np.array(["plum"] * light + ["apple"] * (6 - light))
    table = {"Weight": weights[order], "Class": fruit[order]}
    return Problem({"table": table, "transform": name}, options, decimals=2)
