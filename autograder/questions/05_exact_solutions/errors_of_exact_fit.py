import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="Which errors belong to the exact fit?",
    form=Form.DECISION,
    section="The normal equation",
    text="""
    Four programs each fit a line, with an intercept, to the same four rows. The table shows the
    feature x, and each program's error (prediction minus target) on each row.

    {{table}}

    One program has found the least-squares line. Which one? You do not need to square the errors.
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    x = np.sort(rng.choice(np.arange(-4, 5), size=4, replace=False))
    x[-1] -= x.sum()
    require(x[-1] > x[-2])
    # Both patterns add up to 0 and are perpendicular to x, so any mix of them is too.
    a, b, c, d = x
    patterns = np.array([[b - c, c - a, a - b, 0], [0, c - d, d - b, b - c]])
    exact = rng.choice([-2, -1, 1, 2], size=2) @ patterns
    shift, tilt = rng.choice([-1, 1], size=2)
    errors = rng.permutation([exact, exact + shift, exact + tilt * x, exact - shift - tilt * x])
    options = [
        Option(
            f"Program {number}",
            f"Its errors add up to {error.sum()}, and error times x adds up to {error @ x}. "
            "At the least-squares fit, both sums are 0.",
            right=error.sum() == 0 and error @ x == 0,
        )
        for number, error in enumerate(errors, 1)
    ]
    table = {"x": x} | {f"Program {number}": error for number, error in enumerate(errors, 1)}
    return Problem({"table": table}, options, shuffle=False)
