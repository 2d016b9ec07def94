"""Hide some of the measured Ames frontages, and estimate their mean from the rest.

Controls: what decides whether a frontage is missing (nothing, the lot's area or the frontage
itself), and its chance in the upper half of the houses by that measure (10% to 90%; in the lower
half it is 10%).
Nothing is drawn at random: each house counts by its chance of being seen.

To find: under MCAR both estimates are right however much is hidden. Under MAR, dropping the rows
gets steadily worse and filling from lots of a similar area stays right. Under MNAR filling helps,
because area and frontage go together, but it does not repair the mean.
"""

import numpy as np
import pandas as pd

from autograder.explorers import _vega as vega
from helpers import load_ames
from helpers.plots import BLUE, ORANGE

KINDS = ["MCAR: no pattern", "MAR: large lots", "MNAR: long frontages"]
LOWER_CHANCE = 0.1
EDGES = range(20, 151, 10)


def outcomes() -> tuple[pd.DataFrame, pd.DataFrame]:
    """For each setting: the errors of the two estimates, and a histogram of what is seen."""
    known = load_ames().dropna(subset="lot_frontage")
    frontage, area = known["lot_frontage"], known["lot_area"]
    similar = pd.qcut(area, 10, labels=False)
    uppers = [pd.Series(0.5, known.index), area > area.median(), frontage > frontage.median()]
    everyone = np.histogram(frontage, EDGES)[0]
    errors, bars = [], []
    for kind, upper in zip(KINDS, uppers):
        for percent in range(10, 91, 10):
            seen = 1 - LOWER_CHANCE - upper * (percent / 100 - LOWER_CHANCE)
            fill = (seen * frontage).groupby(similar).sum() / seen.groupby(similar).sum()
            means = np.array([np.average(frontage, weights=seen), similar.map(fill).mean()])
            missed = (means - frontage.mean()).round(6) + 0  # so that no error reads "-0.0"
            errors.append([kind, percent, 1 - seen.mean(), *missed])
            counts = np.histogram(frontage, EDGES, weights=seen)[0]
            bars += [[kind, percent, *bar] for bar in zip(EDGES, everyone, counts)]
    return (
        pd.DataFrame(errors, columns=["kind", "percent", "hidden", "dropped", "filled"]),
        pd.DataFrame(bars, columns=["kind", "percent", "left", "everyone", "seen"]),
    )


def figure() -> vega.Spec:
    errors, bars = outcomes()
    houses = vega.Panel(
        "Which frontages are still known",
        ["{now[0].hidden:.0%} are hidden ({kind})"],
        vega.axis("Frontage (feet), up to 150", EDGES[0], EDGES[-1]),
        vega.axis("Houses", 0, 650),
    )
    bar = {"x": "datum.left + 0.4", "x2": "datum.left + 9.6", "y2": 0}
    houses.draw("rect", "shown", "Hidden", **bar, y="datum.everyone", fill="#CCCCCC")
    houses.draw("rect", "shown", "Known", **bar, y="datum.seen", fill="#444444")

    estimates = vega.Panel(
        "Error in the mean frontage",
        ["Dropped {now[0].dropped:.1f} feet, filled {now[0].filled:.1f} feet"],
        vega.axis("Chance of hiding, upper half (%)", 10, 90),
        vega.axis("Estimate minus truth (feet)", -15, 2),
    )
    estimates.upright("percent")
    for column, name, colour, dash in [
        ("dropped", "Rows dropped", ORANGE, []),
        ("filled", "Filled by area", BLUE, vega.DASHED),
    ]:
        line = {"x": "datum.percent", "y": f"datum.{column}", "stroke": colour, "strokeDash": dash}
        estimates.draw("line", "curve", name, **line)
        estimates.draw("symbol", x="percent", y=f"now[0].{column}", fill=colour)

    return vega.explorer(
        "Under MAR, frontages are hidden more often on large lots. The mean of the other frontages "
        "is too low, and it gets worse as more are hidden. Filling from other lots whose area "
        "is similar keeps it right.",
        [
            vega.menu("kind", "Hidden more often", KINDS[1], KINDS),
            vega.slider("percent", "Chance of hiding, upper half (%)", 70, 10, 90, 10),
        ],
        {"now": "data('chosen')"},
        [
            vega.table("errors", errors, digits=4),
            vega.table("bars", bars, digits=4),
            vega.view("curve", "errors", "datum.kind == kind"),
            vega.view("chosen", "curve", "datum.percent == percent"),
            vega.view("shown", "bars", "datum.kind == kind && datum.percent == percent"),
        ],
        (houses, estimates),
    )
