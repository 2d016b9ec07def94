from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="Which model depends on units?",
    form=Form.CHANGE,
    section="One table, eleven models",
    minutes=2,
    text="""
    A table has several numeric features. You convert one of them from {{units}}, in both the
    training rows and the test rows. Then you fit each model again, with the same settings and
    the same random seed. Ignore rounding errors.

    For which one of these models should you expect the predictions to **{{outcome}}**?
    """,
)

CANCELS = "The scaler cancels the unit, so the model gets the same numbers as before."
ORDER = "A tree uses only the order of a column's values, and the order stays the same."
DISTANCE = "It measures distances, and the column now has another share in each distance."
PENALTY = "The column needs a weight of another size, so the penalty affects it differently."
SAME = {
    "A decision tree, with no scaler": ORDER,
    "A random forest, with no scaler": ORDER,
    "Exact least squares, with no scaler": "The weight changes so that it cancels the new unit.",
    "k-nearest neighbours, after z-scores": CANCELS,
    "Ridge regression, after min-max scaling": CANCELS,
    "The lasso, after z-scores": CANCELS,
}
DIFFERENT = {
    "k-nearest neighbours, with no scaler": DISTANCE,
    "A support vector machine, with no scaler": DISTANCE,
    "Ridge regression, with no scaler": PENALTY,
    "The lasso, with no scaler": PENALTY,
    "k-NN, after centring each column": "Centring does not cancel a unit. " + DISTANCE,
    "Ridge, after centring each column": "Centring does not cancel a unit. " + PENALTY,
}
UNITS = ["metres to millimetres", "grams to kilograms", "hours to seconds", "metres to kilometres"]


@family.draws
def draw(rng: Rng) -> Problem:
    outcome, one, others = "change", DIFFERENT, SAME
    if rng.random() < 0.5:
        outcome, one, others = "stay the same", SAME, DIFFERENT
    right = rng.choice(list(one))
    options = [Option(right, one[right], right=True)]
    options += [Option(name, others[name]) for name in rng.choice(list(others), 3, replace=False)]
    return Problem({"units": rng.choice(UNITS), "outcome": outcome}, options)
