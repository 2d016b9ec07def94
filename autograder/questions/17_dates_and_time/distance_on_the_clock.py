import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="The nearest hour under an encoding",
    form=Form.CHANGE,
    section="Cyclic features",
    minutes=2,
    text="""
    A nearest-neighbour model has one input, the hour $h$ of the day, from 0 to 23. It is encoded as
    {{encoding}}.

    The training rows have the hours {{hours}}. Which of them is nearest to a new row with the hour
    {{new}}?
    """,
)

ENCODINGS = [
    "a plain number",
    r"two columns, $\sin(2\pi h / 24)$ and $\cos(2\pi h / 24)$",
    r"one column, $\sin(2\pi h / 24)$",
]


@family.draws
def draw(rng: Rng) -> Problem:
    # The new hour is near midnight. One hour lies just across midnight, one is further away on
    # its own side, and one has the same sine.
    new = rng.choice([0, 1, 2, 21, 22, 23])
    step = 1 if new < 12 else -1
    across = (23 - rng.integers(3)) if new < 12 else rng.integers(3)
    hours = np.array([new + step * rng.integers(3, 9), across, (12 - new) % 24])
    plain = abs(hours - new)
    sine = abs(np.sin(np.pi * hours / 12) - np.sin(np.pi * new / 12))
    distances = [plain, np.minimum(plain, 24 - plain), sine]
    for at, distance in enumerate(distances):
        require((np.delete(distance, at) > distance[at] + 0.1).all())
    chosen = rng.integers(3)
    reasons = [
        "It is nearest as a plain number, which does not connect 23 with 0.",
        "It is nearest on the clock, which is what sine and cosine together measure.",
        "It has the same sine as the new hour, so it is nearest only if the cosine is left out.",
    ]
    options = [Option(hours[at], reasons[at], right=at == chosen) for at in range(3)]
    encoding = ENCODINGS[chosen]
    return Problem({"encoding": encoding, "hours": rng.permutation(hours), "new": new}, options)
