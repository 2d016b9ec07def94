"""Four preprocessing steps, each fitted before or after the split: reported error against true.

A small sample of Ames sales is split 75/25. The steps fill the gaps in lot frontage with its mean,
replace each neighbourhood by its mean price, select the 5 of 200 columns of pure noise that
correlate best with price, and z-score everything. A ridge model is then fitted on these and the
four usual features. The reported error is the mean absolute error on the test rows, and the true
error is that of the same model on sales outside the sample. Both are means over 2,000 samples.

Controls: a tick box for each step, which fits it before the split (the scaler is ticked at
first), and "Sales in the sample" (40 to 200, from 80).

To find: ticking the scaler or the imputer changes next to nothing. Ticking target encoding or
feature selection, the steps that see the price, makes the reported error fall well below the true
one. The gap narrows as the sample grows.
"""

from itertools import product

import numpy as np
import pandas as pd

from autograder.explorers import _vega as vega
from helpers import HOUSE_FEATURES, load_ames
from helpers.plots import BLUE, ORANGE

STEPS = {
    "scaler": "Scaler",
    "imputer": "Imputer",
    "encoder": "Target encoding",
    "selector": "Feature selection",
}
SAMPLES, OUTSIDE, NOISE_COLUMNS, SELECTED = 2000, 200, 200, 5


def errors(sales: dict[str, np.ndarray], size: int) -> np.ndarray:
    """(reported, true) for each choice of leaks. The first `size` sales are the sample."""
    price, frontage, place, noise = (sales[n] for n in ("price", "frontage", "place", "noise"))
    train, sample = slice(size * 3 // 4), slice(size)
    filled, encoded, selected = [], [], []
    for seen in (train, sample):
        filled.append(np.where(np.isnan(frontage), np.nanmean(frontage[seen]), frontage))
        totals = np.bincount(place[seen], price[seen], place.max() + 1)
        counts = np.bincount(place[seen], minlength=len(totals))
        encoded.append(np.where(counts, totals / counts.clip(1), price[seen].mean())[place])
        strength = abs((price[seen] - price[seen].mean()) @ noise[seen]) / noise[seen].std(axis=0)
        selected.append(noise[:, np.argsort(strength)[-SELECTED:]])

    results = []
    for scaler, imputer, encoder, selector in product((0, 1), repeat=len(STEPS)):
        X = np.column_stack([sales["usual"], filled[imputer], encoded[encoder], selected[selector]])
        # The intercept absorbs any shift, so a scaler can leak only through its spread.
        Z = (X - X[train].mean(axis=0)) / X[sample if scaler else train].std(axis=0)
        w = np.linalg.solve(Z[train].T @ Z[train] + np.eye(X.shape[1]), Z[train].T @ price[train])
        misses = abs(Z @ w + price[train].mean() - price)
        results.append([misses[train.stop : size].mean(), misses[size:].mean()])
    return np.array(results)


def mean_errors() -> pd.DataFrame:
    ames, rng = load_ames(), np.random.default_rng(0)
    sales = {
        "price": ames["price"].to_numpy(float),
        "usual": ames[HOUSE_FEATURES].to_numpy(float),
        "frontage": ames["lot_frontage"].to_numpy(float),
        "place": pd.factorize(ames["neighborhood"])[0],
        "noise": rng.normal(size=(len(ames), NOISE_COLUMNS)),
    }
    rows = []
    for size in range(40, 201, 40):
        draws = (rng.choice(len(ames), size + OUTSIDE, replace=False) for _ in range(SAMPLES))
        runs = [errors({n: column[draw] for n, column in sales.items()}, size) for draw in draws]
        rows += [[size, leaks, *means] for leaks, means in enumerate(np.mean(runs, axis=0))]
    return pd.DataFrame(rows, columns=["size", "leaks", "reported", "actual"])


def figure() -> vega.Spec:
    scores = vega.Panel(
        "Error if the chosen steps are fitted before the split",
        [
            "Reported on the test rows: {1000 * now.reported:$,.3r}",
            "True, on new sales: {1000 * now.actual:$,.3r}",
        ],
        vega.axis("Sales in the sample", 30, 210, values=list(range(40, 201, 40))),
        vega.axis("Mean absolute error ($1000s)", 20, 45),
    )
    scores.upright("size")
    for name, column, colour, dash in [
        ("Reported", "reported", ORANGE, vega.DASHED),
        ("True", "actual", BLUE, []),
    ]:
        line = {"x": "datum.size", "y": f"datum.{column}", "stroke": colour, "strokeDash": dash}
        scores.draw("line", "ticked", name, **line)
        scores.draw("symbol", x="size", y=f"now.{column}", fill=colour)

    harms = vega.Panel(
        "The effect of each leak alone",
        ["How much it lowers the reported error, with {size} sales"],
        vega.axis("Fall in reported error ($1000s)", -1, 13),
        vega.rows_axis([name.replace(" ", "|") for name in STEPS.values()]),
    )
    # A choice of leaks is a binary number, with the first step as its highest digit.
    digits = {step: 2 ** (len(STEPS) - 1 - row) for row, step in enumerate(STEPS)}
    for row, (step, digit) in enumerate(digits.items()):
        hidden = f"(at_size[0].reported - at_size[{digit}].reported)"
        fill = vega.live(f"{step} ? '{ORANGE}' : '#CCCCCC'")
        harms.draw("rect", x=0, x2=hidden, y=row - 0.3, y2=row + 0.3, fill=fill)
        label = f"format(10 * round(100 * {hidden}), '$,') + ({step} ? ' (chosen)' : '')"
        harms.draw("text", x=f"max({hidden}, 0)", y=row, text=vega.live(label), dx=4, dy=4)

    return vega.explorer(
        "The reported and the true error of a house-price model when preprocessing steps are "
        "fitted before the split. With a leaky scaler or imputer, the two errors are almost "
        "equal. With leaky target encoding or feature selection, the reported error is thousands "
        "of dollars too low.",
        [
            *(
                vega.checkbox(step, f"{name} before the split", step == "scaler")
                for step, name in STEPS.items()
            ),
            vega.slider("size", "Sales in the sample", 80, 40, 200, 40),
        ],
        {
            "leaks": " + ".join(f"({step} ? {digit} : 0)" for step, digit in digits.items()),
            "at_size": "data('sized')",
            "now": "at_size[leaks]",
        },
        [
            vega.table("errors", mean_errors()),
            vega.view("sized", "errors", "datum.size == size"),
            vega.view("ticked", "errors", "datum.leaks == leaks"),
        ],
        (scores, harms),
    )
