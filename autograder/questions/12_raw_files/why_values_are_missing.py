from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="Why the values are missing",
    form=Form.DECISION,
    section="Why a value is missing",
    minutes=2,
    text="""
    In a large table of {{things}}, the {{value}} is missing in {{percent}}% of the rows. The
    {{other}} is always recorded, and it is strongly related to the {{value}}.

    You learn the only cause. {{cause}}

    You want the mean {{value}} of all the {{things}}. You can drop the incomplete rows, or fill
    each missing value from rows with a similar {{other}}. Which method avoids a biased mean?
    """,
)

TABLES = [
    ("houses", "frontage", "lot area"),
    ("workers", "income", "age"),
    ("patients", "blood pressure", "weight"),
    ("cars", "fuel use", "engine size"),
]
ANSWERS = ["Both methods", "Only filling", "Neither method"]
REASONS = [
    "That holds if the cause has nothing to do with any value (MCAR).",
    "That holds if the cause depends only on a column that you have (MAR).",
    "That holds if the cause depends on the missing value itself (MNAR).",
]


@family.draws
def draw(rng: Rng) -> Problem:
    things, value, other = TABLES[rng.integers(len(TABLES))]
    kind, side = rng.integers(3), rng.choice(["high", "low"])
    causes = [
        f"To save money, a lottery chose the rows in which the {value} was not recorded.",
        f"The {value} was skipped more often, but not always, when the {other} was {side}.",
        f"The {value} was skipped more often, but not always, when the {value} was {side}.",
    ]
    options = [Option(ANSWERS[at], REASONS[at], right=at == kind) for at in range(3)]
    given = {"things": things, "value": value, "other": other, "cause": causes[kind]}
    return Problem(given | {"percent": rng.integers(12, 40)}, options)
