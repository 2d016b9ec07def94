import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="The nearest neighbour after scaling",
    form=Form.CHANGE,
    section="Four customers",
    text="""
    A new customer spends {{spending}} and logs in {{logins}} times. Here are four past customers.

    {{table}}

    In the whole training set, the standard deviation is {{spending_sigma}} for spending and
    {{logins_sigma}} for logins. You turn both columns into z-scores.

    Which of the four is then nearest to the new customer, by Euclidean distance?
    """,
)

NAMES = ["Ana", "Ben", "Dev", "Eli", "Ida", "Kim", "Lea", "Max", "Noa", "Uma"]


@family.draws
def draw(rng: Rng) -> Problem:
    new = np.array([100 * rng.integers(20, 40), rng.integers(15, 30)])
    sigma = np.array([rng.choice([200, 400, 500]), rng.choice([2, 4, 5])])
    differences = rng.integers(-9, 10, size=(4, 2)) * [100, 1]
    distances = np.hypot(*(differences / sigma).T)
    nearest, nearest_raw = distances.argmin(), np.hypot(*differences.T).argmin()
    first, second = np.sort(distances)[:2]
    require(nearest != nearest_raw and second > first + 0.2)
    names = rng.choice(NAMES, size=4, replace=False)
    options = []
    for at, name in enumerate(names):
        reason = f"In z-scores, the distance to {name} is {distances[at]:.2f}."
        if at == nearest_raw:
            reason += f" {name} is nearest only in raw units, where spending decides alone."
        options.append(Option(name, reason, right=at == nearest))
    past = new + differences
    given = {
        "spending": new[0],
        "logins": new[1],
        "table": {"Customer": names, "Spending": past[:, 0], "Logins": past[:, 1]},
        "spending_sigma": sigma[0],
        "logins_sigma": sigma[1],
    }
    return Problem(given, options, shuffle=False)
