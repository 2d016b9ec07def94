import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="When the gradient rule stops",
    form=Form.DECISION,
    section="When to stop",
    minutes=2,
    text="""
    Gradient descent should stop as soon as the slope along every parameter is nearer to zero than
    the tolerance, {{tolerance}}. The table shows the gradient after each number of steps. The rule
    was not met earlier.

    {{table}}

    After how many steps does it stop?
    """,
)

ROWS = 5


@family.draws
def draw(rng: Rng) -> Problem:
    first, stop = rng.integers(8, 60), rng.integers(ROWS)
    factors = rng.permutation(
        [rng.uniform(0.7, 0.8), rng.uniform(0.4, 0.6), -rng.uniform(0.5, 0.7)]
    )
    start = rng.uniform(0.3, 0.9, size=3) * rng.choice([-1, 1], size=3)
    slopes = (start * factors ** np.arange(ROWS)[:, None]).round(3)
    largest = np.abs(slopes).max(axis=1)
    tolerance = round(1.12 * largest[stop], 2)
    require(np.abs(largest - tolerance).min() > 0.003)
    passes = largest < tolerance
    options = []
    for row in range(ROWS):
        reason = f"The slope furthest from zero has the size {largest[row]:g}. "
        if not passes[row]:
            reason += "That is above the tolerance. Negative slopes and the slope for b count too."
        elif row == passes.argmax():
            reason += "It is below the tolerance for the first time."
        else:
            reason += "That is small enough, but the run has already stopped."
        options.append(Option(first + row, reason, right=row == passes.argmax()))
    table = {"Steps": first + np.arange(ROWS)}
    table |= {f"Slope for {name}": column for name, column in zip(["w₁", "w₂", "b"], slopes.T)}
    return Problem({"tolerance": tolerance, "table": table}, options, shuffle=False)
