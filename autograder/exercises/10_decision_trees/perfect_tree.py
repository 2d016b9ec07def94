from autograder.authoring import Written

exercise = Written(
    title="The perfect tree",
    question="""
        A colleague grows a tree with no limit on its depth, to predict which orders will be
        returned. One of its columns is the order number, which is random. The tree is right for
        every training order, and the order number has the highest feature importance. But the
        tree does badly on next month's orders. Your colleague wants to fix this by turning the
        columns into z-scores.

        In five to eight sentences, explain the perfect training score, the importance of the
        order number, and what z-scores will change. Then say what you would do instead.
    """,
    rubric=[
        (
            1,
            """Says that an unlimited tree splits until its leaves are pure, so it memorises
            noise.""",
        ),
        (
            1,
            """Says that a column with many distinct values gives many thresholds, and some have
            a gain by luck. Importance is measured on the training rows.""",
        ),
        (
            1,
            """Says that z-scores keep the order in each column. The tree finds the same splits,
            so z-scores will not help.""",
        ),
        (1, "Drops the order number, and limits depth or leaf size by a score on held-out rows."),
    ],
    model_answer="""
        A tree with no limit keeps splitting until every leaf is pure. Each order has a
        different number, so pure leaves are always possible. The perfect score shows only that
        the tree has memorised the training rows. The order number offers a threshold between
        every pair of neighbouring rows, and some of these separate the labels by luck.
        Importance adds up those training gains, even if they do not appear in new rows.

        Z-scores will change only the values of the thresholds, because they keep the order in
        each column. I would drop the order number, and choose a maximum depth or a minimum leaf
        size by cross-validation. Then I would check the result once on a later month.
    """,
)
