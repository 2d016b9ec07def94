from autograder.authoring import Written

exercise = Written(
    title="Three symptoms, or one?",
    question="""
        An invented clinic has a naive Bayes model with three yes/no columns: "feels hot",
        "above 38 °C" and "above 100.4 °F". The three columns are equal for every patient. Each
        is "yes" for 80% of patients with flu, and for 20% of patients without flu. The prior of
        flu is 20%. A colleague writes:

        > If all three columns are "yes", the model says that flu is nearly certain. It has a
        > good ROC AUC, so we can tell the patient that probability. If it is a little wrong,
        > more data will fix it.

        Reply in about 150 words. Calculate the probability that the model gives, and the
        correct probability. (Ignore smoothing.) Name the assumption that fails. Answer both of
        your colleague's arguments, and say what you would do.
    """,
    rubric=[
        (
            1,
            """Gets about 94% (odds of 16 to 1) for the model and 50% as the correct value, and
            shows the calculation.""",
        ),
        (
            1,
            "Says that independence within a class fails, so one symptom is counted three times.",
        ),
        (
            1,
            "Says that ROC AUC measures only the ranking, and that more data will not help.",
        ),
        (
            1,
            """Keeps one of the three columns, or uses a model that fits their weights together.
            Checks the probabilities on held-out patients, by log loss or in groups.""",
        ),
    ],
    model_answer="""
        The prior odds are 1 to 4, and a yes has a likelihood ratio of 0.8 / 0.2 = 4. The model
        applies it three times, which gives odds of 16 to 1, or 94%. But the three columns
        describe one symptom. Applied once, it gives odds of 1 to 1: only half of these patients
        have flu.

        Naive Bayes assumes that the features are independent within a class. Here, within each
        class, any one column tells you the other two.

        ROC AUC does not show this problem. It measures the order of the patients, and cubing
        every likelihood ratio keeps that order. More data will not help either: the likelihoods
        are already right, and the mistake is to multiply them.

        I would keep one of the three columns. Before reporting any probability, I would group
        held-out patients by their predicted probability, and count how many in each group had
        flu.
    """,
)
