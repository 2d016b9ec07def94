from autograder.authoring import Family, Form, Option, Problem, Rng, require

family = Family(
    title="Rows that are lost and repeated",
    form=Form.NUMBER,
    section="Count the rows",
    minutes=2,
    text="""
    You send {{houses}} different houses to a pricing function. It raises no error, and returns
    {{rows}} rows, each with the id of one of your houses and a price.

    In the result, {{twice}} ids appear exactly twice and {{thrice}} ids appear exactly three
    times. Every other id in it appears once.

    How many of your houses got no price?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    houses, lost = rng.integers(400, 1500), rng.integers(30, 120)
    twice, thrice = rng.integers(5, 25), rng.integers(2, 9)
    extra = twice + 2 * thrice
    rows = houses - lost + extra
    require(rows <= houses)
    working = f"{extra} rows are extra copies, so {rows - extra} different houses got a price."
    options = [
        Option(lost, working, right=True),
        Option(houses - rows, "This compares only the row counts. Repeated rows hide lost ones."),
        Option(lost - thrice, "An id that appears three times has two extra rows."),
        Option(lost + twice + thrice, "A repeated house did get a price. Count it once."),
    ]
    given = {"houses": houses, "rows": rows, "twice": twice, "thrice": thrice}
    return Problem(given, options, decimals=0)
