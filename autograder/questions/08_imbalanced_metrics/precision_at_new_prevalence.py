from autograder.authoring import Family, Form, Option, Problem, Rng

family = Family(
    title="Precision where the illness is rarer",
    form=Form.CHANGE,
    section="Prevalence",
    text="""
    A test for an illness gave these counts in a study.

    {{table}}

    It will now be used where {{prevalence}}% of people are ill. It still flags the same share of
    the ill people, and the same share of the healthy people.

    What will its precision be, as a number between 0 and 1?
    """,
)


@family.draws
def draw(rng: Rng) -> Problem:
    ill, healthy = rng.choice([50, 100, 200]), rng.choice([100, 200, 400])
    found, alarms = rng.integers(0.6 * ill, 0.97 * ill), rng.integers(2, 0.15 * healthy)
    percent = rng.integers(1, 11)
    recall, alarm_rate, share = found / ill, alarms / healthy, percent / 100
    true, false = recall * share, alarm_rate * (1 - share)
    working = (
        f"Of 10,000 people, it flags {10_000 * true:g} who are ill and {10_000 * false:g} who are "
        "healthy. Precision is the first number divided by their sum."
    )
    options = [
        Option(true / (true + false), working, right=True),
        Option(
            found / (found + alarms), "This was the precision in the study, with more ill people."
        ),
        Option(recall, "This is the recall: the share of the ill people who are flagged."),
        Option(true / false, "Divide by all who are flagged, not only by the false alarms."),
    ]
    table = {
        "People": ["Healthy", "Ill"],
        "Not flagged": [healthy - alarms, ill - found],
        "Flagged": [alarms, found],
    }
    return Problem({"table": table, "prevalence": percent}, options, decimals=2)
