"""Smoothing of a target encoding, against the size of a category.

The flights are split once, as in lesson 16. A category's code is its mean target in the training
rows, smoothed with m imaginary rows at the overall mean. The code itself is the prediction for the
test rows, and its RMSE is shown as a share of the RMSE of predicting the overall mean.

Controls: "Smoothing" (m from 0 to 1000 in uneven steps, from 0), "Column" and "Target".

To find: small categories move to the overall mean first. Late flights need an m of about 10 for
the flight number, and no m makes the aircraft useful. Minutes in the air need an m of 1 or less.
"""

import numpy as np
import pandas as pd
from sklearn.model_selection import train_test_split

from autograder.explorers import _vega as vega
from helpers.new_york import load_flights
from helpers.plots import BLUE, GREY, RED

COLUMNS, TARGETS = ["flight", "aircraft"], ["late", "minutes"]
STRENGTHS = [0, 0.3, 1, 3, 10, 30, 100, 300, 1000]
DRAWN, MOST_ROWS = 150, 40  # how many categories are drawn, and the largest that fits
TOP = {"late": 1, "minutes": 400}  # of the vertical axis


def measurements() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The test error of each setting, and the size and mean of a sample of the categories."""
    train, test = train_test_split(load_flights(), test_size=0.25, random_state=0)
    errors, samples = [], []
    for column in COLUMNS:
        for target in TARGETS:
            overall = train[target].mean()
            groups = train.groupby(column)[target].agg(rows="size", mean="mean")
            baseline = np.sqrt(np.mean((test[target] - overall) ** 2))
            for step, m in enumerate(STRENGTHS):
                codes = (groups["rows"] * groups["mean"] + m * overall) / (groups["rows"] + m)
                misses = test[target] - test[column].map(codes).fillna(overall)
                rmse = np.sqrt(np.mean(misses**2))
                errors.append([column, target, step, overall, rmse, 100 * rmse / baseline])
            fitting = groups[(groups["rows"] <= MOST_ROWS) & (groups["mean"] <= TOP[target])]
            samples.append(fitting.sample(DRAWN, random_state=0).assign(by=column, of=target))
    names = ["by", "of", "step", "overall", "rmse", "percent"]
    return pd.DataFrame(errors, columns=names), pd.concat(samples)


def figure() -> vega.Spec:
    errors, categories = measurements()
    code_axis = vega.axis("Code (mean target)", 0, 1)
    code_axis["scale"]["domain"] = vega.live(f"[0, {TOP}[target]]")
    codes = vega.Panel(
        f"The codes of {DRAWN} categories",
        [
            "Weight of a category's own mean:",
            "1 row {1 / (1 + m):.0%}, 30 rows {30 / (30 + m):.0%}",
        ],
        vega.axis("Training rows in the category", 0, MOST_ROWS),
        code_axis,
    )
    smoothed = "(datum.rows * datum.mean + m * now.overall) / (datum.rows + m)"
    codes.draw("symbol", "shown", x="datum.rows", y=smoothed, fill=BLUE, size=25, opacity=0.5)
    codes.level("now.overall", key="Overall mean", stroke=RED, strokeDash=vega.DASHED)

    labels = {"values": list(range(len(STRENGTHS))), "tickCount": len(STRENGTHS)}
    labels["encode"] = {"labels": {"update": {"text": vega.live(f"{STRENGTHS}[datum.value]")}}}
    error_axis = vega.axis("RMSE (% of the baseline's)", 0, 1)
    error_axis["scale"]["domain"] = vega.live("target == 'late' ? [96, 108] : [30, 110]")
    curve = vega.Panel(
        "The error on the test rows",
        ["m = {m}: RMSE {now.rmse:.3r}", "{now.percent:.1f}% of the baseline's RMSE"],
        vega.axis("m (uneven steps)", -0.5, len(STRENGTHS) - 0.5, **labels),
        error_axis,
    )
    curve.level(100, key="Baseline: the overall mean", stroke=GREY, strokeDash=vega.DASHED)
    curve.draw("line", "curve", x="datum.step", y="datum.percent", stroke=BLUE)
    curve.draw("symbol", x="now.step", y="now.percent", fill=vega.INK)

    chosen = "datum.by == column && datum.of == target"
    return vega.explorer(
        "The code of each category against its number of rows, and the test error at each amount "
        "of smoothing. Smoothing moves small categories to the overall mean first. It helps for "
        "late flights, and strong smoothing does harm for the minutes in the air.",
        [
            vega.slider("step", "Smoothing (step)", 0, 0, len(STRENGTHS) - 1, 1),
            vega.menu("column", "Column", "flight", COLUMNS),
            vega.menu("target", "Target", "late", TARGETS),
        ],
        {"m": f"{STRENGTHS}[step]", "now": "data('setting')[0]"},
        [
            vega.table("errors", errors),
            vega.table("categories", categories, digits=4),
            vega.view("curve", "errors", chosen),
            vega.view("setting", "errors", f"{chosen} && datum.step == step"),
            vega.view("shown", "categories", chosen),
        ],
        (codes, curve),
    )
