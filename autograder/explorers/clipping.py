"""A line fitted to price or to its logarithm, with the features clipped more or less tightly.

Least squares predicts the Ames prices from size, age, basement area, garage and lot area. Each
feature is clipped at quantiles of the training rows. All predictions are out of fold, from one
shuffled 5-fold cross-validation, so the errors differ a little from a mean over many splits.

Controls: "Clipped at each end" (0 to 20%, from 0) and "Logarithm of the price" (ticked).

To find: unclipped, the logarithm prices a few huge houses in the millions, and has the worse RMSE.
A fraction of a percent of clipping makes it the better model. Heavy clipping prices all large
houses alike, and the error climbs again.
"""

import numpy as np
import pandas as pd
from sklearn.linear_model import LinearRegression
from sklearn.model_selection import KFold

from autograder.explorers import _vega as vega
from helpers import load_ames
from helpers.plots import BLUE, GREY, ORANGE, RED

FEATURES = ["size", "age", "basement_area", "garage_cars", "lot_area"]
PERCENTS = [0, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20]
LARGEST, TOP = 60, 900  # the houses that are drawn, and the highest price that fits


def out_of_fold(X: np.ndarray, y: np.ndarray, percent: float, logged: bool) -> np.ndarray:
    predicted = np.empty(len(y))
    for train, test in KFold(5, shuffle=True, random_state=0).split(X):
        limits = np.percentile(X[train], [percent, 100 - percent], axis=0)
        Z = X.clip(*limits) if percent else X
        line = LinearRegression().fit(Z[train], np.log(y[train]) if logged else y[train])
        predicted[test] = line.predict(Z[test])
    return np.exp(predicted) if logged else predicted


def measurements() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The errors of each setting, and its predictions for the largest houses."""
    sales = load_ames()
    X, y = sales[FEATURES].to_numpy(float), sales["price"].to_numpy()
    largest = sales["size"].nlargest(LARGEST).index
    errors, houses = [], []
    for logged in (0, 1):
        for step, percent in enumerate(PERCENTS):
            predicted = out_of_fold(X, y, percent, bool(logged))
            miss = abs(y - predicted)
            rmse = np.sqrt(np.mean(miss**2))
            errors.append([logged, step, percent, rmse, np.median(miss), predicted.max()])
            houses += [[logged, percent, round(y[i]), round(predicted[i])] for i in largest]
    return (
        pd.DataFrame(errors, columns=["logged", "step", "percent", "rmse", "median", "highest"]),
        pd.DataFrame(houses, columns=["logged", "percent", "price", "predicted"]),
    )


def figure() -> vega.Spec:
    errors, houses = measurements()
    prices = vega.Panel(
        f"The {LARGEST} largest houses",
        ["Highest prediction: {1000 * now.highest:$,.3r}"],
        vega.axis("True price ($1000s)", 0, 800),
        vega.axis("Predicted price ($1000s)", 0, TOP),
    )
    prices.draw(
        "rule", key="Perfect", x=0, y=0, x2=800, y2=800, stroke=GREY, strokeDash=vega.DASHED
    )
    prices.draw("symbol", "inside", x="datum.price", y="datum.predicted", fill=BLUE, size=25)
    prices.draw(
        "symbol", "above", "Above the plot", x="datum.price", y=TOP, shape="triangle", fill=RED
    )

    labels = {"values": list(range(len(PERCENTS))), "tickCount": len(PERCENTS)}
    labels["encode"] = {"labels": {"update": {"text": vega.live(f"{PERCENTS}[datum.value]")}}}
    curves = vega.Panel(
        "The error on all houses",
        ["RMSE {now.rmse:.1f}, median error {now.median:.1f} ($1000s)"],
        vega.axis("Clipped at each end (%, uneven steps)", -0.5, len(PERCENTS) - 0.5, **labels),
        vega.axis("RMSE ($1000s)", 30, 75),
    )
    curves.upright("now.step")
    place = {"x": "datum.step", "y": "datum.rmse"}
    curves.draw("line", "curve0", "Price", **place, stroke=ORANGE, strokeDash=vega.DASHED)
    curves.draw("line", "curve1", "Logarithm of price", **place, stroke=BLUE)
    curves.draw("symbol", x="now.step", y="now.rmse", fill=vega.INK)

    chosen = "datum.percent == percent && datum.logged == logged"
    return vega.explorer(
        "Predicted against true prices of the largest houses, and the error at each amount of "
        "clipping. With no clipping, a model of the logarithm of price predicts millions for a "
        "few houses. A little clipping makes it the better model. Much clipping makes both worse.",
        [
            vega.menu("percent", "Clipped at each end (%)", 0, PERCENTS),
            vega.checkbox("logged", "Logarithm of the price", True),
        ],
        {"now": "data('setting')[0]"},
        [
            vega.table("errors", errors),
            vega.table("houses", houses),
            vega.view("setting", "errors", chosen),
            vega.view("inside", "houses", f"{chosen} && datum.predicted <= {TOP}"),
            vega.view("above", "houses", f"{chosen} && datum.predicted > {TOP}"),
            *(vega.view(f"curve{n}", "errors", f"datum.logged == {n}") for n in (0, 1)),
        ],
        (prices, curves),
    )
