from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="Folds that resemble real use",
    form=Form.DECISION,
    section="Folds that resemble real use",
    minutes=2,
    text="""
    A table has {{rows}} {{events}} from {{count}} {{groups}}, over the last {{years}} years. You
    want to predict the {{target}}. It differs between {{groups}}, and it changes over time.

    {{use}}

    Which cross-validation gives a score that is closest to this use?
    """,
)

TABLES = [
    ("visits", "clinics", "waiting time"),
    ("orders", "shops", "delivery time"),
    ("sales", "towns", "price"),
    ("repairs", "factories", "cost"),
]


@family.draws
def draw(rng: Rng) -> Problem:
    events, groups, target = TABLES[rng.integers(len(TABLES))]
    uses = [
        f"The model will estimate the {target} where it was lost at random, for other {events} "
        f"from the same {groups} and the same years.",
        f"The model will estimate the {target} for {events} from the same years, in {groups} that "
        "are not in the table.",
        f"The model will estimate the {target} for next year's {events}, in the same {groups}.",
    ]
    use = rng.integers(len(uses))
    splitters = {
        "`KFold`, with shuffled rows": f"It tests on more rows from known {groups} and years.",
        f"`GroupKFold`, with the {groups} as groups": f"It tests on {groups} that are new.",
        "`TimeSeriesSplit`, in order of date": "It tests on rows that are later than training.",
    }
    options = [Option(*pair, right=at == use) for at, pair in enumerate(splitters.items())]
    given = {
        "rows": 1000 * rng.integers(5, 40),
        "count": rng.integers(20, 60),
        "years": rng.integers(4, 9),
    }
    words = {"events": events, "groups": groups, "target": target, "use": uses[use]}
    return Problem({**given, **words}, options)
