from autograder.authoring import Family, Form, Option, Problem, Rng, printed, require

family = Family(
    title="The newest rolling mean that you can use",
    form=Form.NUMBER,
    section="Lags and rolling means",
    minutes=2,
    text="""
    A shop forecasts each day's sales {{ahead}} days early. One feature is the mean of the
    {{window}} most recent daily totals that are known at that moment. For example, the forecast for
    day 20 is made on the evening of day {{example}}, when that day's total is already known.

    You build the training table from this record.

    {{table}}

    What is the feature's value in the row whose target is the sales of day {{day}}?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    ahead, window, day = rng.integers([2, 2, 9], [5, 5, 11]).tolist()
    sales = rng.integers(10, 90, size=10)

    def ending_on(last: int) -> list[int]:
        return list(sales[last - window : last])

    def mean(last: int) -> float:
        return sum(ending_on(last)) / window

    newest = day - ahead
    require(mean(newest) % 0.5 != 0.25)  # no tie in rounding
    options = [
        Option(
            mean(newest),
            f"The forecast is made on day {newest}, so it averages {printed(ending_on(newest))}.",
            right=True,
        ),
        Option(mean(day), "This window includes the target itself."),
        Option(mean(day - 1), f"This shifts by one day, but day {day - 1} is not known in time."),
        Option(mean(newest - 1), f"This is safe, but it leaves out day {newest}, which is known."),
    ]
    table = {"Day": range(1, 11), "Sales": sales}
    return Problem(
        {"ahead": ahead, "window": window, "day": day, "table": table, "example": 20 - ahead},
        options,
        1,
    )
