from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="A posterior with smoothing",
    form=Form.NUMBER,
    section="Smoothing",
    text="""
    The table counts past patients by their cough.

    {{table}}

    A naive Bayes model uses this one symptom. It smooths the likelihoods by Laplace smoothing with
    α = {{alpha}}. Its priors are the shares of the two classes in the table, without smoothing.

    A new patient's cough is **{{level}}**. What probability of flu does the model give?
    """,
)

LEVELS = ["none", "mild", "severe"]


@family.draws
def draw(rng: Rng) -> Problem:
    counts = rng.integers([[0, 1, 2], [2, 0, 0]], [[4, 8, 10], [12, 6, 3]])
    alpha, level = rng.integers(1, 3), rng.integers(3)
    sizes, seen = counts.sum(axis=1), counts[:, level]
    require(seen.sum() > 0)
    tops, bottoms = seen + alpha, sizes + alpha * len(LEVELS)

    def posterior(flu: float, not_flu: float) -> float:
        return flu / (flu + not_flu)

    working = (
        f"The likelihoods are {tops[0]}/{bottoms[0]} with flu and {tops[1]}/{bottoms[1]} without. "
        f"Multiply them by the priors, {sizes[0]}/{sizes.sum()} and {sizes[1]}/{sizes.sum()}. "
        "Then divide the score for flu by the sum of both scores."
    )
    options = [
        Option(posterior(*sizes * tops / bottoms), working, right=True),
        Option(posterior(*seen), "This uses the counts without smoothing."),
        Option(posterior(*tops / bottoms), "This leaves out the priors."),
        Option(
            sizes[0] / sizes.sum() * tops[0] / bottoms[0],
            "This is the class score. Divide it by the sum of both class scores.",
        ),
    ]
    table = {"Cough": LEVELS, "Flu": counts[0], "Not flu": counts[1]}
    given = {"table": table, "alpha": alpha, "level": LEVELS[level]}
    return Problem(given, options, decimals=3, tolerance=0.005)
