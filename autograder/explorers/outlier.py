"""One very large house among the Ames sizes, under min-max, z-score and robust scaling.

Controls: "Added house" (2,000 to 50,000 sq ft, from 20,000) and "Ordinary houses" (the first 30,
the first 300 or all 2,930, from 2,930).

To find: the added house squeezes the ordinary ones together. At 20,000 sq ft they keep 27% of
their spread under min-max, 83% under z-scores and 100% under robust scaling. Min-max notices
nothing until the house is the largest. With 30 houses, z-scores suffer about as much as min-max.
Robust scaling protects the scale but leaves the added house far out, at about 30.
"""

import numpy as np
import pandas as pd
from sklearn.preprocessing import MinMaxScaler, RobustScaler, StandardScaler

from autograder.explorers import _vega as vega
from helpers import load_houses
from helpers.plots import BLUE, GREEN, ORANGE, RED

SCALERS = {"Min-max": MinMaxScaler, "Z-score": StandardScaler, "Robust": RobustScaler}
STYLES = [(ORANGE, []), (BLUE, vega.DASHED), (GREEN, vega.DOTTED)]
HOUSES = [30, 300, 2930]
RIGHT_EDGE = 3


def squeezes() -> pd.DataFrame:
    """Where the middle 90% of ordinary houses lie, before and after one house is added."""
    rows = []
    for houses in HOUSES:
        sizes = load_houses()[0][:houses, :1]
        for row, scaler in enumerate(SCALERS.values()):
            before = scaler().fit_transform(sizes)
            for added in range(2000, 50_001, 1000):
                *ordinary, outlier = scaler().fit_transform(np.vstack([sizes, [added]])).ravel()
                ends = [*np.percentile(before, [5, 95]), *np.percentile(ordinary, [5, 95])]
                rows.append([houses, row, added, np.std(ordinary) / before.std(), outlier, *ends])
    columns = ["houses", "row", "added", "kept", "outlier", "low0", "high0", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def figure() -> vega.Spec:
    def each(column: str, form: str) -> str:
        return ", ".join(
            f"{name.lower()} {{now[{row}].{column}:{form}}}" for row, name in enumerate(SCALERS)
        )

    bands = vega.Panel(
        "The middle 90% of houses, after scaling",
        ["The added house of {added:,} sq ft is scaled to:", each("outlier", ".1f")],
        vega.axis("Scaled size (no unit)", -2, RIGHT_EDGE),
        vega.rows_axis(list(SCALERS)),
    )
    before = {"x": "datum.low0", "x2": "datum.high0", "y": "datum.row - 0.3", "y2": "datum.row"}
    after = {
        "x": "datum.low",
        "x2": "datum.high",
        "y": "datum.row + 0.04",
        "y2": "datum.row + 0.34",
    }
    bands.draw("rect", "chosen", "Without it", **before, fill="#CCCCCC")
    bands.draw("rect", "chosen", "With it", **after, fill="#444444")
    place = {"x": f"min(datum.outlier, {RIGHT_EDGE})", "y": "datum.row + 0.19"}
    bands.draw("symbol", "chosen", "Added house", **place, shape="triangle-right", fill=RED)
    beyond = vega.live(f"datum.outlier > {RIGHT_EDGE} ? 'at ' + format(datum.outlier, '.1f') : ''")
    bands.draw("text", "chosen", **place, text=beyond, align="right", dx=-6, dy=4, fontSize=11)

    shares = vega.Panel(
        "How much spread the ordinary houses keep",
        ["Among {houses:,} ordinary houses:", each("kept", ".0%")],
        vega.axis("Size of the added house (sq ft)", 0, 52_000),
        vega.axis("Standard deviation kept", 0, 1.1, format=".0%"),
    )
    shares.upright("added")
    for row, (name, (colour, dash)) in enumerate(zip(SCALERS, STYLES)):
        line = {"x": "datum.added", "y": "datum.kept", "stroke": colour, "strokeDash": dash}
        shares.draw("line", f"curve{row}", name, **line)
        shares.draw("symbol", x="added", y=f"now[{row}].kept", fill=colour)

    return vega.explorer(
        "House sizes under three scalers, with and without one added house of 20,000 square feet. "
        "It reduces the spread of the other houses a lot with min-max scaling, a little with "
        "z-scores, and not at all with robust scaling.",
        [
            vega.slider("added", "Added house (sq ft)", 20_000, 2000, 50_000, 1000),
            vega.menu("houses", "Ordinary houses", HOUSES[-1], HOUSES),
        ],
        {"now": "data('chosen')"},
        [
            vega.table("squeezes", squeezes(), digits=4),
            vega.view("sample", "squeezes", "datum.houses == houses"),
            vega.view("chosen", "sample", "datum.added == added"),
            *(vega.view(f"curve{row}", "sample", f"datum.row == {row}") for row in range(3)),
        ],
        (bands, shares),
    )
