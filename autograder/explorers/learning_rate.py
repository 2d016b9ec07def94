"""Gradient descent on two features of the Ames houses, either side of the critical α.

Price is fitted on size and age, all centred, from weights of zero. Age is z-scored. Size is
z-scored and then multiplied by the spread, as a change of unit would.

Sliders: "Learning rate α" (0.01 to 2, from 0.2) and "Spread of size" (1 to 5, from 3).

To find: at spread 1 the contours are nearly round, the critical α is 1.61, and α near 1 arrives
in two steps. A wider spread narrows the valley and lowers the critical α (0.22 at spread 3, 0.08
at 5). The path zigzags across the valley just below the critical α and flies out above it, and no
α is quick any more.
"""

import numpy as np
import pandas as pd

from autograder.explorers import _vega as vega
from helpers import load_houses
from helpers.plots import BLUE, GREY, RED

DRAWN_STEPS, COUNTED_STEPS = 30, 2000
CONTOURS, CORNERS = 7, 80


def bowls() -> pd.DataFrame:
    """For each spread: the best weights, the least cost and the Hessian's eigensystem."""
    X, y = load_houses()
    X, y = X[:, [0, 3]], y - y.mean()
    rows = []
    for spread in np.arange(1, 5.1, 0.25):
        Z = (X - X.mean(axis=0)) / X.std(axis=0) * [spread, 1]
        best = np.linalg.lstsq(Z, y)[0]
        (flat, steep), directions = np.linalg.eigh(Z.T @ Z / len(Z))
        u, v = directions[:, 1] * np.sign(directions[0, 1])
        rows.append([spread, *best, np.mean((Z @ best - y) ** 2) / 2, flat, steep, u, v])
    return pd.DataFrame(rows, columns=["spread", "w1", "w2", "least", "flat", "steep", "u", "v"])


def figure() -> vega.Spec:
    # A step multiplies the error along each eigenvector by 1 - α λ, so the path has a closed form.
    error = {
        "across": "-(bowl.u * bowl.w1 + bowl.v * bowl.w2) * pow(1 - alpha * bowl.steep, datum.i)",
        "along": "(bowl.v * bowl.w1 - bowl.u * bowl.w2) * pow(1 - alpha * bowl.flat, datum.i)",
    }
    weights = {
        "w1": "bowl.w1 + bowl.u * datum.across - bowl.v * datum.along",
        "w2": "bowl.w2 + bowl.v * datum.across + bowl.u * datum.along",
    }
    excess = "(bowl.steep * pow(datum.across, 2) + bowl.flat * pow(datum.along, 2)) / 2"
    colour = vega.live(f"alpha < critical ? '{BLUE}' : '{RED}'")

    contours = vega.Panel(
        "Cost contours, and the path from zero",
        [
            "Spread of size {spread}: condition number κ = {bowl.steep / bowl.flat:.1f}",
            "Critical α = {critical:.3f}",
        ],
        vega.axis("Weight of size ($1000s per unit)", -40, 110, grid=False),
        vega.axis("Weight of age ($1000s per unit)", -80, 25, grid=False),
    )
    path = {"x": "datum.w1", "y": "datum.w2"}
    unbroken = vega.live(f"datum.i % {CORNERS + 2} <= {CORNERS}")
    contours.draw("line", "rings", **path, defined=unbroken, stroke="#BBBBBB", strokeWidth=1)
    contours.draw("line", "path", **path, stroke=colour, strokeWidth=1.5)
    contours.draw("symbol", "in_view", **path, fill=colour, size=18)
    best = {"x": "bowl.w1", "y": "bowl.w2"}
    contours.draw("symbol", key="Best weights", **best, shape="cross", fill=vega.INK)

    costs = vega.Panel(
        "Cost at each step",
        ["α = {alpha:.2f} is {alpha / critical:.2f} times the critical α", "{outcome}"],
        vega.axis("Step", 0, DRAWN_STEPS),
        vega.axis("Cost J (price in $1000s)", 0, 6000),
    )
    costs.level("bowl.least", key="Lowest cost", stroke=GREY, strokeDash=vega.DASHED)
    costs.draw("line", "path", x="datum.i", y="min(datum.cost, 1e6)", stroke=colour)

    arrival = vega.words("Steps to within 1% of the lowest cost: {steps:,}")
    return vega.explorer(
        "Gradient descent on house size and age: its path over the cost contours, and the cost at "
        "each step. The spread of size is three times the spread of age, and the learning rate is "
        "just below the critical rate. The path zigzags along a narrow valley.",
        [
            vega.slider("alpha", "Learning rate α", 0.2, 0.01, 2, 0.01),
            vega.slider("spread", "Spread of size (age has 1)", 3, 1, 5, 0.25),
        ],
        {
            "bowl": "data('bowls')[round((spread - 1) * 4)]",
            "critical": "2 / bowl.steep",
            "steps": "length(data('unfinished'))",
            "outcome": "alpha >= critical ? 'Diverges: the cost grows without limit' : "
            f"steps < {COUNTED_STEPS} ? {arrival} : 'Needs over {COUNTED_STEPS:,} steps'",
        },
        [
            vega.table("bowls", bowls(), digits=8),
            vega.count("run", COUNTED_STEPS, **error, cost=f"bowl.least + {excess}"),
            vega.view("unfinished", "run", "datum.cost > 1.01 * bowl.least"),
            # Browsers draw nothing of a line that runs too far off the page.
            vega.view("path", "run", f"datum.i <= {DRAWN_STEPS} && datum.cost < 1e11", **weights),
            vega.view(
                "in_view", "path", "inrange(datum.w1, [-40, 110]) && inrange(datum.w2, [-80, 25])"
            ),
            vega.count(
                "rings",
                CONTOURS * (CORNERS + 2),
                radius=f"14 * (1 + floor(datum.i / {CORNERS + 2}))",
                angle=f"2 * PI * (datum.i % {CORNERS + 2}) / {CORNERS}",
                across="datum.radius * cos(datum.angle) / sqrt(bowl.steep)",
                along="datum.radius * sin(datum.angle) / sqrt(bowl.flat)",
                **weights,
            ),
        ],
        (contours, costs),
    )
