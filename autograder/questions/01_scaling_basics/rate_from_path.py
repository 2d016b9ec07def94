import numpy as np

from autograder.authoring import Curve, Family, Form, Option, Plot, Problem, Rng

family = Family(
    title="Which learning rate made this run?",
    form=Form.FIGURE,
    section="Curvature",
    text="""
    A model has one weight. Its cost is a parabola with the curvature λ = {{curvature}}, and the
    lowest cost is at w = {{best}}. The figure shows w during one run of gradient descent.

    Which learning rate α was used?
    """,
)

# The range of α times λ, and what the run then looks like.
BEHAVIOURS = [
    (0.15, 0.5, "w comes closer from one side, and never crosses the best value"),
    (1.5, 1.75, "w crosses the best value at every step, and comes closer"),
    (2.0, 2.0, "w crosses the best value at every step, and stays equally far away"),
    (2.12, 2.3, "w crosses the best value at every step, and moves further away"),
]
STEPS = np.arange(9)


@family.draws
def draw(rng: Rng) -> Problem:
    curvature = rng.choice([0.5, 0.8, 2, 2.5, 4, 5, 8, 10, 20])
    best, distance = rng.integers(-5, 10), rng.choice([-4, -3, -2, 2, 3, 4])
    rates = [round(rng.uniform(low, high) / curvature, 3) for low, high, _ in BEHAVIOURS]
    used = rng.choice(rates)
    options = [
        Option(f"α = {rate:g}", f"Here αλ = {rate * curvature:.3g}, so {look}.", right=rate == used)
        for rate, (_, _, look) in zip(rates, BEHAVIOURS)
    ]
    path = best + distance * (1 - used * curvature) ** STEPS
    curves = [Curve(STEPS, path), Curve(STEPS, path, dots=True)]
    given = {"curvature": curvature, "best": best}
    return Problem(given, options, plots=[Plot("step", "w", curves)], shuffle=False)
