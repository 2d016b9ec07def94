from autograder.authoring import Family, Form, Problem, Rng
from autograder.questions._flaws import Step, flaw_problem

family = Family(
    title="Find the line that flatters the score",
    form=Form.FLAW,
    section="The winner's curse",
    text="""
    This program should report an honest precision for a rare illness. Each patient has one row.
    `oversample(rows)` copies rows of the rare class until both classes are equally common.
    `fit(rows, depth)` returns a fitted tree, and `precision(model, rows)` scores it.
    The rows in `validation` are meant for choices, and those in `test` for the final score.

    {{code}}

    At most one line tends to make the printed precision too high. Which line?
    """,
)

BEFORE_SPLIT = Step(
    sound={
        "rows = patients.sample(frac=1)": "It only shuffles the rows.",
        'rows = patients.drop(columns="name")': "It only removes a column.",
    },
    faulty={
        "rows = oversample(patients)": (
            "It copies rows before the split, so test patients are also in the training rows."
        )
    },
    section="Oversampling",
)
TRAINING = Step(
    sound={
        "models = [fit(oversample(train), depth) for depth in depths]": (
            "Only training rows are copied, after the split."
        )
    },
    faulty={
        "models = [fit(oversample(rows), depth) for depth in depths]": (
            "`rows` includes the test patients, so the trees are trained on them."
        )
    },
    section="Oversampling",
)
CHOICE = Step(
    sound={
        "best = max(models, key=lambda model: precision(model, validation))": (
            "The test rows have no part in the choice."
        )
    },
    faulty={
        "best = max(models, key=lambda model: precision(model, test))": (
            "The test rows choose the winner, so its luck on them is in the reported score."
        )
    },
)
REPORT = Step(
    sound={"print(precision(best, test))": "It scores the test rows as they are."},
    faulty={
        "print(precision(best, oversample(test)))": (
            "The illness is no longer rare in these rows, and that raises the precision."
        ),
        "print(precision(best, validation))": (
            "These rows chose the winner, so its luck on them is in the reported score."
        ),
    },
)


@family.draws
def draw(rng: Rng) -> Problem:
    program: list[str | Step] = [
        BEFORE_SPLIT,
        f"rest, test = train_test_split(rows, test_size={rng.choice([0.2, 0.25, 0.3])})",
        "train, validation = train_test_split(rest, test_size=0.25)",
        f"depths = range(1, {rng.integers(15, 41)})",
        TRAINING,
        CHOICE,
        REPORT,
    ]
    return flaw_problem(rng, program)
