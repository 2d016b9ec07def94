from autograder.authoring import Written

exercise = Written(
    title="Should the clinic buy it?",
    question="""
        A company (invented for this question) wants to sell a model to your clinic. It writes:

        > We tried our model on 100 ill and 100 healthy people, and kept the threshold that did
        > best on them. It flagged 90 of the ill and only 10 of the healthy. So nine in ten of
        > the people that you call back will really be ill.

        At your clinic, 1% of people are ill. Reply to the company in about 150 words. Calculate
        the precision that you expect if its two rates are right. Say why these rates may be too
        good. Then say what you would need, and what you would do, to choose a threshold for
        your clinic.
    """,
    rubric=[
        (1, "Gets a precision of about 8% (1 in 12), and shows the calculation."),
        (1, "Explains that the study's 90% depends on its prevalence of 50%."),
        (
            1,
            """Says that the threshold was chosen and tested on the same rows, so the result is
            too good.""",
        ),
        (
            1,
            """Asks for the costs of the two errors, or for a recall target. Chooses the
            threshold on validation data, and tests it once on other data.""",
        ),
    ],
    model_answer="""
        Among 10,000 of our people, 100 are ill. At your rates we would flag 90 of them, and 990
        of the 9,900 healthy. Precision is 90 / 1,080, about 8%: one in twelve flagged people is
        ill, not nine in ten. Your figure is right only where half of the people are ill, as in
        your study.

        The rates themselves are probably too good. You picked the threshold that did best on
        these 200 people, and then tested it on the same people. So some of its success is luck
        that will not repeat. With 100 in each group, each rate is also uncertain by several
        percentage points.

        We need to agree what a miss costs compared with a false alarm, or what recall we must
        reach. We would then score a validation sample of our own patients, choose the threshold
        there, and report the counts once on a separate test sample with enough ill people in
        it.
    """,
)
