import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng, printed

family = Family(
    title="A cross-fitted code",
    form=Form.NUMBER,
    section="Cross-fitting",
    minutes=2,
    text="""
    These are all the training rows. A `TargetEncoder` with no smoothing encodes the driver, and
    the target is the minutes. Its `fit_transform` uses the folds in the table.

    {{table}}

    Which code does `fit_transform` give to row {{row}}?
    """,
)

DRIVERS = ["Ada", "Bo", "Cem", "Dita", "Eko", "Fay"]


@family.draws
def draw(rng: Rng) -> Problem:
    ours, other = rng.choice(DRIVERS, size=2, replace=False)
    order = rng.permutation(9)
    drivers = np.array([ours] * 5 + [other] * 4)[order]
    folds = (rng.permutation(3) + 1)[[0, 0, 1, 1, 2, 0, 1, 2, 2]][order]
    minutes, row = rng.integers(10, 70, size=9), int(order.argmin())
    same, elsewhere = drivers == ours, folds != folds[row]
    used = minutes[same & elsewhere]
    options = [
        Option(used.mean(), f"It is the mean of {ours}'s other folds: {printed(used)}.", True),
        Option(
            minutes[same].mean(),
            "This is what `transform` gives. It contains the row's own target.",
        ),
        Option(
            minutes[same & (np.arange(9) != row)].mean(),
            "This leaves out only the row itself. Cross-fitting leaves out its whole fold.",
        ),
        Option(minutes[same & ~elsewhere].mean(), "This uses the row's own fold, not the others."),
    ]
    table = {"Row": range(1, 10), "Fold": folds, "Driver": drivers, "Minutes": minutes}
    return Problem({"table": table, "row": row + 1}, options, decimals=1)
