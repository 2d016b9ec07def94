"""Which weights of the Ames model a penalty shrinks, on raw features and on z-scores.

Every weight is drawn as the change in price for one standard deviation of its feature, so that
the two panels are the same model until the penalty bites. α is scikit-learn's `alpha`.

Controls: "Penalty α, as a power of 10" (-1 to 11, from 3.5) and "Penalty" (ridge or lasso).

To find: on raw features ridge takes floors and bedrooms first, since their small spreads need
large weights, then age, and size last of all, some five powers of 10 later. On z-scores all four
give way over the same range of α. Lasso does the same, and takes weights to exactly zero. A share
can pass 100% or fall under 0%, when one feature takes over the work of a correlated one.
"""

import numpy as np
import pandas as pd
from sklearn.linear_model import Lasso, LinearRegression, Ridge

from autograder.explorers import _vega as vega
from helpers import HOUSE_FEATURES, load_houses
from helpers.plots import BLUE, GREEN, ORANGE, PURPLE

STYLES = [(BLUE, []), (ORANGE, vega.DASHED), (GREEN, vega.DOTTED), (PURPLE, [7, 2, 2, 2])]
WHY_OUT_OF_RANGE = [
    "A weight can grow past 100%, or change sign (under 0%),",
    "to replace a correlated feature whose weight has shrunk.",
]


def paths(X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    """Each weight times its feature's standard deviation, along both penalties."""
    rows = []
    for power in np.arange(-1, 11.1, 0.25):
        models = {"ridge": Ridge(10**power), "lasso": Lasso(10**power, tol=1e-10)}
        for kind, model in models.items():
            rows.append([kind, power, *(model.fit(X, y).coef_ * X.std(axis=0))])
    return pd.DataFrame(rows, columns=["kind", "power", *HOUSE_FEATURES])


def _panel(title: str, name: str, unpenalised: np.ndarray) -> vega.Panel:
    now = f"data('{name}')[round((power + 1) * 4)]"
    shares = {
        feature: f"{now}.{feature} / {weight:.6g}"
        for feature, weight in zip(HOUSE_FEATURES, unpenalised)
    }
    kept = ", ".join(f"{feature} {{{share}:.0%}}" for feature, share in shares.items())
    odd = " || ".join(f"abs({share} - 0.5) >= 0.505" for share in shares.values())
    reason = [f"{{if({odd}, '{line}', '')}}" for line in WHY_OUT_OF_RANGE]
    panel = vega.Panel(
        title,
        ["Share of each weight kept by {kind} at α = {pow(10, power):,.3~r}:", kept, *reason],
        vega.axis("Penalty α, as a power of 10", -1, 11),
        vega.axis("Weight ($1000s per std. deviation)", -40, 70),
    )
    panel.upright("power")
    for feature, (colour, dash) in zip(HOUSE_FEATURES, STYLES):
        line = {"x": "datum.power", "y": f"datum.{feature}", "stroke": colour, "strokeDash": dash}
        panel.draw("line", name, feature, **line)
        panel.draw("symbol", x="power", y=f"{now}.{feature}", fill=colour)
    return panel


def figure() -> vega.Spec:
    X, y = load_houses()
    Z = (X - X.mean(axis=0)) / X.std(axis=0)
    unpenalised = LinearRegression().fit(Z, y).coef_
    return vega.explorer(
        "The four weights of the house-price model as a ridge penalty grows. On raw features, "
        "floors and bedrooms shrink long before age and size. On z-scores all four shrink over the "
        "same range.",
        [
            vega.slider("power", "Penalty α, as a power of 10", 3.5, -1, 11, 0.25),
            vega.menu("kind", "Penalty", "ridge", ["ridge", "lasso"]),
        ],
        {},
        [
            vega.table("raw_paths", paths(X, y)),
            vega.table("scaled_paths", paths(Z, y)),
            vega.view("raw", "raw_paths", "datum.kind == kind"),
            vega.view("scaled", "scaled_paths", "datum.kind == kind"),
        ],
        (_panel("Raw features", "raw", unpenalised), _panel("Z-scores", "scaled", unpenalised)),
    )
