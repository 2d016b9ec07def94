"""The unit of one feature, and the boundary that 5-nearest-neighbours draws through the wine data.

Two features tell three cultivars apart: proline (standard deviation 314) and flavanoids (1).

Slider: "Divide proline by 10 to the power" (0 to 5, from 0, which is the data as published).

To find: at 0 only proline counts, so the regions are upright stripes. At 5 only flavanoids count,
and the stripes lie flat. Cross-validated accuracy is best in between, near 2.5, where the two
spreads are equal and where z-scoring would put them. The wines themselves never move.
"""

import numpy as np
import pandas as pd
from sklearn.datasets import load_wine
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from autograder.explorers import _vega as vega
from helpers.plots import BLUE, GREEN, GREY, ORANGE

PROLINE, FLAVANOIDS = (200, 1750), (0, 5.4)
ACROSS, UP = 53, 37
STYLES = [(BLUE, "circle"), (ORANGE, "triangle-up"), (GREEN, "square")]
TINTS = ["#CCE3F0", "#FAECCC", "#CCECE3"]


def _centres(ends: tuple[float, float], cells: int) -> np.ndarray:
    return ends[0] + (np.arange(cells) + 0.5) * (ends[1] - ends[0]) / cells


def boundaries(X: np.ndarray, y: np.ndarray) -> pd.DataFrame:
    """For each unit: the accuracy, and the class of each cell of a grid as one letter."""
    grid = np.dstack(np.meshgrid(_centres(PROLINE, ACROSS), _centres(FLAVANOIDS, UP)))
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    rows = []
    for power in np.arange(0, 5.1, 0.25):
        unit, model = np.array([10**power, 1]), KNeighborsClassifier(5)
        classes = model.fit(X / unit, y).predict(grid.reshape(-1, 2) / unit)
        accuracy = cross_val_score(model, X / unit, y, cv=folds).mean()
        rows.append([power, accuracy, "".join("abc"[label] for label in classes)])
    return pd.DataFrame(rows, columns=["power", "accuracy", "cells"])


def figure() -> vega.Spec:
    wines = load_wine(as_frame=True).frame[["proline", "flavanoids", "target"]]
    X, y = wines[["proline", "flavanoids"]].to_numpy(), wines["target"].to_numpy()
    proline_spread, flavanoid_spread = X.std(axis=0)

    regions = vega.Panel(
        "What 5-nearest-neighbours predicts",
        [
            "The model sees proline divided by {unit:,.3~r}",
            f"Spreads: proline {{{proline_spread:.6g} / unit:.3~r}}, "
            f"flavanoids {flavanoid_spread:.2f}",
        ],
        vega.axis("Proline (raw units)", *PROLINE, grid=False),
        vega.axis("Flavanoids (raw units)", *FLAVANOIDS, grid=False),
    )
    wide, high = vega.PLOT_WIDTH / ACROSS, vega.PLOT_HEIGHT / UP
    tint = vega.live(f"{TINTS}[indexof('abc', substring(now.cells, datum.i, datum.i + 1))]")
    regions.draw(
        "rect",
        "grid",
        x=vega.live(f"datum.i % {ACROSS} * {wide}"),
        y=vega.live(f"({UP - 1} - floor(datum.i / {ACROSS})) * {high}"),
        width=wide + 0.5,  # cells overlap, so that no seam shows between them
        height=high + 0.5,
        fill=tint,
    )
    for label, (colour, shape) in enumerate(STYLES):
        marker = {"x": "datum.proline", "y": "datum.flavanoids", "shape": shape, "size": 24}
        regions.draw("symbol", f"cultivar{label}", f"Grape {label}", **marker, fill=colour)

    scores = vega.Panel(
        "Accuracy for each unit of proline",
        ["Cross-validated accuracy: {now.accuracy:.1%}"],
        vega.axis("Proline is divided by 10 to this power", 0, 5),
        vega.axis("Accuracy", 0.6, 1, format=".0%"),
    )
    equal = round(float(np.log10(proline_spread / flavanoid_spread)), 4)
    scores.upright(
        equal, key="Equal spreads, as with z-scores", stroke=GREY, strokeDash=vega.DASHED
    )
    scores.draw("line", "units", x="datum.power", y="datum.accuracy", stroke=BLUE)
    scores.draw("symbol", x="power", y="now.accuracy", fill=vega.INK)

    return vega.explorer(
        "Wines from three grapes, by proline and flavanoids. The background shows what k-NN "
        "predicts. In raw units the regions are vertical stripes, because the model ignores "
        "flavanoids. Accuracy is highest when the two spreads are about equal.",
        [vega.slider("power", "Divide proline by 10 to the power", 0, 0, 5, 0.25)],
        {"now": "data('units')[round(power * 4)]", "unit": "pow(10, power)"},
        [
            vega.table("units", boundaries(X, y)),
            vega.table("wines", wines),
            vega.count("grid", ACROSS * UP),
            *(vega.view(f"cultivar{k}", "wines", f"datum.target == {k}") for k in range(3)),
        ],
        (regions, scores),
    )
