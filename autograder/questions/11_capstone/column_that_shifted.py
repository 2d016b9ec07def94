import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="Which column has shifted most?",
    form=Form.DECISION,
    section="Compare the old data with the new data",
    text="""
    A model has become worse in real use. You compare the new rows with the training rows.

    {{table}}

    Which column's mean has moved furthest, compared with how much that column normally varies?
    """,
)

# A typical mean and standard deviation.
COLUMNS = {
    "size": (1500, 450),
    "lot area": (9000, 4000),
    "year built": (1970, 25),
    "garage area": (470, 180),
    "frontage": (90, 20),
    "basement area": (1100, 350),
}


@family.draws
def draw(rng: Rng) -> Problem:
    names = rng.choice(list(COLUMNS), size=4, replace=False)
    means, sigmas = np.array([COLUMNS[name] for name in names]).T
    means = means + rng.integers(-9, 10, size=4)
    sigmas = (sigmas * rng.uniform(0.8, 1.2, size=4)).round()
    moves = (sigmas * rng.uniform(0.1, 1.3, size=4) * rng.choice([-1, 1], size=4)).round()
    shifts = np.abs(moves) / sigmas
    second, first = np.sort(shifts)[-2:]
    widest = np.abs(moves).argmax()
    require(first > second + 0.15 and (widest != shifts.argmax() or rng.random() < 0.5))
    options = []
    for at, name in enumerate(names):
        reason = f"It moved by {abs(moves[at]):g} / {sigmas[at]:g} = {shifts[at]:.2f} times its σ."
        if at == widest and shifts[at] < first:
            reason += " It moved most in raw units, but raw units cannot be compared."
        options.append(Option(name, reason, right=shifts[at] == first))
    table = {
        "Column": names,
        "Training mean": means,
        "Training σ": sigmas,
        "New mean": means + moves,
    }
    return Problem({"table": table}, options, shuffle=False)
