"""A thyroid test's confusion matrix, precision and recall, by threshold and prevalence.

The scores are the out-of-fold probabilities of logistic regression on the 3,086 distinct thyroid
records, median-imputed and z-scored. The prevalence slider keeps that model, and changes the mix
of ill and healthy people among 10,000 who take the test.

Sliders: "Threshold" (0.01 to 0.99, from 0.5) and "Prevalence" (0.2% to 30%, from the data's 4.6%).

To find: a lower threshold trades precision for recall, while from 0.1 to 0.9 accuracy hardly
moves. Prevalence leaves recall exactly where it is, but precision collapses when the illness is
rare: at threshold 0.5 it is 90% in the data and 28% at a prevalence of 0.2%.
"""

import numpy as np
import pandas as pd
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from autograder.explorers import _vega as vega
from helpers import load_thyroid
from helpers.plots import BLUE, ORANGE


def rates() -> pd.DataFrame:
    """The share of the ill, and of the healthy, that each threshold flags."""
    X = load_thyroid().drop_duplicates()
    ill = X.pop("hypothyroid").to_numpy() == 1
    model = make_pipeline(
        SimpleImputer(strategy="median"), StandardScaler(), LogisticRegression(max_iter=1000)
    )
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    scores = cross_val_predict(model, X, ill, cv=folds, method="predict_proba")[:, 1]
    cuts = np.arange(1, 100) / 100
    flagged = scores[:, None] >= cuts
    return pd.DataFrame(
        {"cut": cuts, "recall": flagged[ill].mean(axis=0), "alarms": flagged[~ill].mean(axis=0)}
    )


def _precision(row: str) -> str:
    return f"ill * {row}.recall / (ill * {row}.recall + (1 - ill) * {row}.alarms)"


def figure() -> vega.Spec:
    matrix = vega.Panel(
        "10,000 people take the test",
        [
            "{prevalence:.1f}% are ill. A score of {threshold:.2f} or more is flagged.",
            "Accuracy {accuracy:.1%} (flagging nobody: {1 - ill:.1%})",
            "The counts are averages, rounded to whole people.",
        ],
        vega.axis(
            "What the test says",
            -0.5,
            1.5,
            grid=False,
            values=[0, 1],
            encode={
                "labels": {"update": {"text": vega.live("['Not flagged', 'Flagged'][datum.value]")}}
            },
        ),
        vega.rows_axis(["Healthy", "Ill"]),
    )
    for row, column, name, people in [
        (0, 0, "true negatives (TN)", "10000 * (1 - ill) - false_alarms"),
        (0, 1, "false alarms (FP)", "false_alarms"),
        (1, 0, "missed (FN)", "10000 * ill - found"),
        (1, 1, "found (TP)", "found"),
    ]:
        box: vega.Spec = {
            "x": column - 0.49,
            "x2": column + 0.49,
            "y": row - 0.49,
            "y2": row + 0.49,
        }
        depth = vega.live(f"0.05 + 0.5 * log(1 + {people}) / log(10000)")
        matrix.draw("rect", **box, fill=BLUE if row == column else ORANGE, fillOpacity=depth)
        number = vega.live(f"format({people}, ',.0f')")
        matrix.draw("text", x=column, y=row, text=number, align="center", fontSize=22)
        matrix.draw("text", x=column, y=row, text=name, align="center", dy=18)

    curves = vega.Panel(
        "Precision and recall at every threshold",
        [
            "Precision {precision:.1%}: the share of flagged people who are ill",
            "Recall {recall:.1%}: the share of ill people who are flagged",
            "Both are calculated before the counts are rounded.",
        ],
        vega.axis("Threshold on the predicted probability", 0, 1),
        vega.axis("Precision or recall", 0, 1, format=".0%"),
    )
    curves.upright("threshold")
    for name, colour, dash in [("precision", ORANGE, vega.DASHED), ("recall", BLUE, [])]:
        line = {"x": "datum.cut", "y": f"datum.{name}", "stroke": colour, "strokeDash": dash}
        curves.draw("line", "curves", name.capitalize(), **line)
        curves.draw("symbol", x="threshold", y=name, fill=colour)

    return vega.explorer(
        "The confusion matrix of a thyroid test for 10,000 people, beside its precision and recall "
        "at every threshold. As the threshold rises, recall falls and precision rises.",
        [
            vega.slider("threshold", "Threshold", 0.5, 0.01, 0.99, 0.01),
            vega.slider("prevalence", "Prevalence (% who are ill)", 4.6, 0.2, 30, 0.2),
        ],
        {
            "ill": "prevalence / 100",
            # Not a row of `curves`: Vega changes those in place, and would not redraw the text.
            "now": "data('rates')[round(100 * threshold) - 1]",
            "recall": "now.recall",
            "precision": _precision("now"),
            "found": "round(10000 * ill * now.recall)",
            "false_alarms": "round(10000 * (1 - ill) * now.alarms)",
            "accuracy": "ill * now.recall + (1 - ill) * (1 - now.alarms)",
        },
        [vega.table("rates", rates()), vega.view("curves", "rates", precision=_precision("datum"))],
        (matrix, curves),
    )
