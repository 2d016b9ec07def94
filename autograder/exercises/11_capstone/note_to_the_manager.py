from autograder.authoring import Written

exercise = Written(
    title="Your note to the manager",
    question="""
        Your manager is not a programmer, and she has five minutes. In about 200 words, tell her:

        - why the model was so much better in the notebook than in real use;
        - which two faults cost the most in the spring when you put each one back alone, and how
          much they cost;
        - how large an error the agents should now expect, and why she can trust that number;
        - one thing to monitor, so that you notice the next failure before the agents do.
    """,
    rubric=[
        (
            1,
            """Explains the difference: the test used the commission, which is unknown until the
            sale.""",
        ),
        (
            1,
            "Ranks two faults by a measurement, such as the error when each one is put back alone.",
        ),
        (
            1,
            """Gives an error in dollars from later sales or a split by date, and compares it with a
            baseline.""",
        ),
        (1, "Proposes a check that could detect a failure. A non-programmer can follow the note."),
    ],
    model_answer=r"""
        The old model could see the answers during its test. One of its inputs was our commission,
        which is a share of the sale price. For a past sale, the commission reveals the price. For a
        new listing, it is always 0. So the model had almost no information, and its spring prices
        were wrong by about \$62,000.

        I found eight faults and repaired them all. Then I put each one back alone, to measure its
        cost. The commission is the worst: with it, a typical error is \$174,000. Second, the model
        gave a value of zero to neighbourhoods with no past sales, such as Larkrise: \$121,000. Both
        errors are larger than what the agents saw, because a third fault moved every batch of
        prices towards the average.

        From now on, expect a typical error of about \$20,000. I measured this on the spring houses,
        which the model never learned from. Guessing the average price gives an error of \$66,000.
        Prices are rising, so the suggestions are a little low. We should train the model again
        every month.

        Each month I will compare the suggestions with the completed sales. I will tell you if the
        typical error is above \$25,000. I will also count the listings in neighbourhoods that are
        new to the model, because we can see that before any house is sold.
    """,
)
