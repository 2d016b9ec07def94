import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="A central difference",
    form=Form.NUMBER,
    section="Checking a gradient",
    minutes=2,
    text="""
    You want to check a gradient at w₁ = {{first}}, w₂ = {{second}}. You compute the cost J at that
    point and at four points near it.

    {{table}}

    Use a central difference. What is the slope of J along {{weight}} at that point?
    """,
)

MOVES = np.array([[0, 0], [1, 0], [-1, 0], [0, 1], [0, -1]])


@family.draws
def draw(rng: Rng) -> Problem:
    point, step = rng.integers(1, 6, size=2), rng.choice([0.1, 0.2, 0.5])
    points = (point + step * MOVES).round(1)
    best, curvatures = rng.uniform(0, 6, size=2), rng.uniform(2, 9, size=2)
    costs = (10 + (points - best) ** 2 @ curvatures / 2).round(2)
    along = rng.integers(2)
    ahead, behind = costs[1::2], costs[2::2]
    slopes = (ahead - behind) / (2 * step)
    working = f"({ahead[along]:g} − {behind[along]:g}) / (2 × {step})."
    options = [
        Option(slopes[along], working, right=True),
        Option(2 * slopes[along], f"The two points are 2 × {step} apart, not {step}."),
        Option((ahead[along] - costs[0]) / step, "This is a one-sided difference."),
        Option(-slopes[along], "Subtract the cost at the smaller weight from that at the larger."),
        Option(slopes[1 - along], "This is the slope along the other weight."),
    ]
    order = rng.permutation(len(MOVES))
    table = {"w₁": points[order, 0], "w₂": points[order, 1], "J": costs[order]}
    given = {"first": point[0], "second": point[1], "table": table, "weight": ["w₁", "w₂"][along]}
    return Problem(given, options, decimals=2)
