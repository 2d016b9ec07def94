"""Naive Bayes on the 20 patients of the flu example, by smoothing, prior and symptoms.

Controls: "Smoothing α" (0 to 10, from 1), "Prior probability of flu" (0.01 to 0.99, from the
data's 0.65), and a menu for each of the patient's four findings (from fever, severe cough,
headache and fatigue, which give the worked example's 0.99899).

To find: at α = 0 one zero count settles the answer, and no prior can move it. A patient with a
normal temperature and a severe cough is then impossible in both classes, and gets 0 / 0. More
smoothing pulls each pair of bars together, and the answer towards the prior. At α = 1 even a prior
of 0.01 leaves the first patient with an 84% probability of flu.
"""

import json

from autograder.explorers import _vega as vega
from helpers.plots import BLUE, GREY, ORANGE

PATIENTS = (13, 7)
# How many patients (with flu, without flu) had each finding.
COUNTS = {
    "temperature": {"normal": (0, 7), "fever": (8, 0), "high": (5, 0)},
    "cough": {"none": (0, 4), "mild": (4, 3), "severe": (9, 0)},
    "headache": {"yes": (13, 1), "no": (0, 6)},
    "fatigue": {"yes": (11, 1), "no": (2, 6)},
}
FIRST_PATIENT = {"temperature": "fever", "cough": "severe", "headache": "yes", "fatigue": "yes"}


def likelihood(finding: str, group: int) -> str:
    counts = {level: pair[group] for level, pair in COUNTS[finding].items()}
    seen = f"{json.dumps(counts)}[{finding}]"
    return f"(({seen} + alpha) / ({PATIENTS[group]} + {len(counts)} * alpha))"


def figure() -> vega.Spec:
    evidence = vega.Panel(
        "How likely each symptom is, in each class",
        [
            "Flu: prior {prior:.2f} × the four bars = {flu:.6~r}",
            "Not flu: prior {1 - prior:.2f} × the four bars = {other:.3~r}",
        ],
        vega.axis("Probability of the symptom, given the class", 0, 1.15, values=[0, 0.5, 1]),
        vega.rows_axis(["Temp.", "Cough", "Head-|ache", "Fatigue"]),
    )
    for row, finding in enumerate(COUNTS):
        for group, (name, colour) in enumerate(
            [("Flu (upper)", ORANGE), ("Not flu (lower)", BLUE)]
        ):
            value, top = likelihood(finding, group), row - 0.36 + 0.37 * group
            evidence.draw("rect", key=name, x=0, x2=value, y=top, y2=top + 0.35, fill=colour)
            label = vega.live(f"format({value}, '.2f')")
            evidence.draw("text", x=value, y=top, text=label, dx=3, dy=12, fontSize=11)

    verdict = vega.Panel(
        "The answer at every prior, with α = {alpha:.1f}",
        ["{temperature}, cough {cough}, headache {headache}, fatigue {fatigue}", "{answer}"],
        vega.axis("Prior probability of flu", 0, 1),
        vega.axis("Probability of flu, given the symptoms", -0.03, 1.03),
    )
    diagonal: vega.Spec = {
        "x": 0,
        "y": 0,
        "x2": 1,
        "y2": 1,
        "stroke": GREY,
        "strokeDash": vega.DASHED,
    }
    verdict.upright("prior")
    verdict.draw("rule", key="The prior alone", **diagonal)
    verdict.draw(
        "line", "answers", "With the symptoms", x="datum.prior", y="datum.p", stroke=ORANGE
    )
    dot = vega.live("flu + other > 0 ? 60 : 0")
    verdict.draw("symbol", x="prior", y="flu / (flu + other) || 0", size=dot, fill=vega.INK)

    answer = vega.words("Probability of flu: {flu / (flu + other):.5f}")
    return vega.explorer(
        "Naive Bayes for a patient with fever, a severe cough, headache and fatigue. Each symptom "
        "is much more likely with flu than without. So with a smoothing of 1, the probability "
        "of flu is high for almost any prior.",
        [
            vega.slider("alpha", "Smoothing α", 1, 0, 10, 0.1),
            vega.slider("prior", "Prior probability of flu", 0.65, 0.01, 0.99, 0.01),
            *(
                vega.menu(finding, finding.capitalize(), FIRST_PATIENT[finding], list(levels))
                for finding, levels in COUNTS.items()
            ),
        ],
        {
            "given_flu": " * ".join(likelihood(finding, 0) for finding in COUNTS),
            "given_other": " * ".join(likelihood(finding, 1) for finding in COUNTS),
            "flu": "prior * given_flu",
            "other": "(1 - prior) * given_other",
            "answer": f"flu + other > 0 ? {answer} : 'No answer: both scores are 0'",
        },
        [
            vega.count(
                "priors",
                99,
                prior="(datum.i + 1) / 100",
                flu="datum.prior * given_flu",
                p="datum.flu / (datum.flu + (1 - datum.prior) * given_other)",
            ),
            vega.view("answers", "priors", "given_flu + given_other > 0"),
        ],
        (evidence, verdict),
    )
