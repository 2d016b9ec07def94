"""The best of many checklists: its score on the patients used to choose it, and on others.

A checklist names five random regions of the SPECT scans, and rates a patient by how many of them
have a finding. Some patients, a fifth of them normal, choose the checklist with the best ROC AUC.
It is then scored on all the other patients. The curves are means over 300 such searches, and the
dots are a typical one: that with the median difference between its winner's two scores.

Controls: "Candidates" (1 to 200, from 60) and "Patients used to choose" (30 to 180, from 120).

To find: with one candidate the two scores agree. More candidates raise the score in the search much
faster than the score on other patients, and more patients bring the two closer.
"""

import numpy as np
import pandas as pd

from autograder.explorers import _vega as vega
from helpers import load_spect
from helpers.plots import BLUE, GREY, ORANGE, RED

CANDIDATES, PATIENTS = [1, 2, 5, 10, 20, 60, 100, 200], [30, 60, 120, 180]
SEARCHES, REGIONS = 300, 5


def aucs(ill: np.ndarray, well: np.ndarray) -> np.ndarray:
    """The ROC AUC of each column of ratings, from the share of patients at each rating."""
    levels = np.arange(REGIONS + 1)
    of_ill, of_well = ((ratings[..., None] == levels).mean(axis=0) for ratings in (ill, well))
    return np.asarray((of_ill * (of_well.cumsum(axis=1) - of_well / 2)).sum(axis=1))


def searches(patients: int) -> np.ndarray:
    """Shape (search, 2, candidate): the AUC in the search, and on the others."""
    scans, rng = load_spect(), np.random.default_rng(patients)
    abnormal = scans.pop("abnormal") == 1
    findings = [scans[rows].to_numpy() for rows in (abnormal, ~abnormal)]
    ill_count, well_count = patients * 4 // 5, patients // 5
    results = []
    for _ in range(SEARCHES):
        checklists = rng.random((scans.shape[1], CANDIDATES[-1])).argsort(axis=0) < REGIONS
        ill, well = (rng.permutation(rows) @ checklists for rows in findings)
        promised = aucs(ill[:ill_count], well[:well_count])
        results.append([promised, aucs(ill[ill_count:], well[well_count:])])
    return np.array(results)


def measurements() -> tuple[pd.DataFrame, pd.DataFrame]:
    """The winners' mean scores for each setting, and every candidate of a typical search."""
    means, examples = [], []
    for patients in PATIENTS:
        scores = searches(patients)
        best = scores[np.arange(SEARCHES), :, scores[:, 0].argmax(axis=1)]
        typical = np.argsort(best[:, 0] - best[:, 1])[SEARCHES // 2]
        for step, count in enumerate(CANDIDATES):
            winners = scores[:, 0, :count].argmax(axis=1)
            pair = scores[np.arange(SEARCHES), :, winners].mean(axis=0)
            means.append([patients, count, step, winners[typical], *pair])
        examples += [[patients, number, *pair] for number, pair in enumerate(scores[typical].T)]
    pair_names = ["promised", "delivered"]
    return (
        pd.DataFrame(means, columns=["patients", "candidates", "step", "winner", *pair_names]),
        pd.DataFrame(examples, columns=["patients", "number", *pair_names]),
    )


def figure() -> vega.Spec:
    means, examples = measurements()
    one = vega.Panel(
        "A typical search",
        ["{now.candidates:.0f} checklists, {now.patients:.0f} patients; the rightmost dot wins"],
        vega.axis("AUC in the search", 0.4, 1),
        vega.axis("AUC on the other patients", 0.4, 1),
    )
    one.draw("rule", key="Equal scores", x=0, y=0, x2=1, y2=1, stroke=GREY, strokeDash=vega.DASHED)
    place = {"x": "datum.promised", "y": "datum.delivered"}
    one.draw("symbol", "tried", **place, fill=BLUE, size=20, opacity=0.6)
    one.draw("symbol", "best", "Winner", **place, fill=RED, shape="diamond", size=130)

    labels = {"labels": {"update": {"text": vega.live(f"{CANDIDATES}[datum.value]")}}}
    steps = len(CANDIDATES)
    ticks = {"values": list(range(steps)), "tickCount": steps, "encode": labels}
    many = vega.Panel(
        f"The winner, over {SEARCHES} searches",
        ["In the search {now.promised:.3f}, on other patients {now.delivered:.3f}"],
        vega.axis("Candidates (uneven steps)", -0.5, steps - 0.5, **ticks),
        vega.axis("Mean AUC", 0.7, 0.95),
    )
    many.upright("now.step")
    for column, name, colour, dash in [
        ("promised", "In the search", ORANGE, vega.DASHED),
        ("delivered", "On other patients", BLUE, []),
    ]:
        line = {"x": "datum.step", "y": f"datum.{column}", "stroke": colour, "strokeDash": dash}
        many.draw("line", "curve", name, **line)
        many.draw("symbol", x="now.step", y=f"now.{column}", fill=colour)

    return vega.explorer(
        "The best of many checklists, scored in the search and on other patients. With more "
        "candidates, the first score rises a lot, and the second only a little. With more "
        "patients, the two scores are closer.",
        [
            vega.menu("candidates", "Candidates", 60, CANDIDATES),
            vega.menu("patients", "Patients used to choose", 120, PATIENTS),
        ],
        {"now": "data('setting')[0]"},
        [
            vega.table("means", means, digits=4),
            vega.table("examples", examples, digits=3),
            vega.view("curve", "means", "datum.patients == patients"),
            vega.view("setting", "curve", "datum.candidates == candidates"),
            vega.view(
                "tried", "examples", "datum.patients == patients && datum.number < candidates"
            ),
            vega.view("best", "tried", "datum.number == now.winner"),
        ],
        (one, many),
    )
