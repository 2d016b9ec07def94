import numpy as np

from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="Where a fixed epsilon goes wrong",
    form=Form.FLAW,
    section="No fixed epsilon works",
    minutes=2,
    text="""
    A program calls a column constant if its computed standard deviation is below {{epsilon}}.
    The table shows each column's exact smallest and largest value. (3e-12 means 3 × 10⁻¹².)

    {{table}}

    The program is wrong about at most one column. Which one?
    """,
)

NAMES = ["x1", "x2", "x3", "x4"]
Column = tuple[str, str, float, str]  # smallest, largest, computed σ, and the truth about it


def constant(rng: Rng, digits: int) -> Column:
    value = round(rng.uniform(1, 9) * 10**digits, 1)
    # Such a σ is rounding error: about one step between neighbouring floats.
    return f"{value}", f"{value}", np.spacing(value), "It is constant"


def varying(rng: Rng, power: int) -> Column:
    low, high = rng.integers(1, 4), rng.integers(7, 10)
    return f"{low}e{power}", f"{high}e{power}", 0.3 * (high - low) * 10.0**power, "It varies"


@family.draws
def draw(rng: Rng) -> Problem:
    power = int(rng.integers(-12, -9))
    columns = [constant(rng, 0), constant(rng, 2), varying(rng, power + 1), varying(rng, -3)]
    columns = [columns[at] for at in rng.permutation(4)]
    wrong = rng.integers(5)
    if wrong < len(columns):
        columns[wrong] = constant(rng, 7) if rng.random() < 0.5 else varying(rng, power - 2)
    options = []
    for at, (_, _, sigma, truth) in enumerate(columns):
        verdict = "calls it constant" if sigma < 10.0**power else "says that it varies"
        reason = f"{truth}, {'but' if at == wrong else 'and'} the program {verdict}."
        options.append(Option(NAMES[at], reason, right=at == wrong))
    advice = "A column is constant only if its smallest and largest values are equal."
    options.append(Option("It is right about all four", advice, right=wrong == len(columns)))
    table = {
        "Column": NAMES,
        "Smallest": [column[0] for column in columns],
        "Largest": [column[1] for column in columns],
        "Computed σ": [np.format_float_scientific(c[2], 1, False, exp_digits=1) for c in columns],
    }
    return Problem({"epsilon": f"1e{power}", "table": table}, options, shuffle=False)
