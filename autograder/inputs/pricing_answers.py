"""Declare the shared right answers and known mistakes on an exercise that accepts any design."""

from collections.abc import Callable
from typing import Any

from autograder.authoring import Array, Exercise, Table
from autograder.inputs import pricing

# A design, its message, and the section of lesson 07. Designs differ in their outputs, so most
# of these are matched by which cases fail, and name a likely cause.
MISTAKES = [
    (
        pricing.no_plan_for_new_categories,
        """Your function fails only when there is an unseen category. The likely cause is an
        encoder that was not told how to handle such a category.""",
        "Unseen categories",
    ),
    (
        pricing.no_plan_for_gaps,
        """Your function fails when a test row has a missing value. Any column may have missing
        values later, even if it had none in training. So learn a fill value for every column
        from the training rows.""",
        "Filling missing values",
    ),
    (
        pricing.rows_dropped,
        """Rows with a missing value seem to get no prediction. You may drop training rows, but
        every test row needs a prediction.""",
        "Filling missing values",
    ),
    (
        pricing.two_encodings,
        """The model was fitted on one set of columns, and then given a different set. This
        happens when each table is encoded separately, using its own categories.""",
        "Unseen categories",
    ),
    (
        pricing.first_dummy_dropped_twice,
        """Some houses seem to be priced as if they were in another area. This happens when each
        table drops its own first category. The first category of a batch can differ from the
        first category in training.""",
        "Unseen categories",
    ),
    (
        pricing.numbers_only,
        """Your model uses size well, but not the area. Perhaps the model never receives the
        area. Or it receives the area in a form that it cannot use. A linear model cannot use
        integer codes. A model that uses distances cannot use 0s and 1s beside unscaled sizes.""",
        "Turning words into numbers",
    ),
    (
        pricing.fitted_on_both,
        """A prediction depends on the other rows in its batch. Probably a step learns something
        from the batch: a fill value, a scale or a list of categories.""",
        "Look for leaks",
    ),
    (
        pricing.rescaled_for_the_batch,
        """The predictions for a batch of expensive houses are poor, and a prediction depends on
        its batch. The likely cause is a scaler that is fitted again on the new rows. This makes
        every batch look average.""",
        "Look for leaks",
    ),
    (
        pricing.unseeded,
        """The same houses got different predictions on a second call. If your model uses random
        numbers, as a forest does, set its seed.""",
        "One object for everything",
    ),
]
VARIANTS = {
    pricing.least_squares_meets_a_gap: pricing.no_plan_for_gaps,
    pricing.numbers_only_in_a_pipeline: pricing.numbers_only,
    pricing.unscaled_neighbours: pricing.numbers_only,
    pricing.filled_from_the_batch: pricing.fitted_on_both,
}


def declare(exercise: Exercise, unpack: Callable[..., tuple[Table, Table, Table]]) -> None:
    """`unpack` turns the exercise's arguments into a design's (X, y, new)."""

    def as_answer(design: pricing.Design) -> Callable[..., Array]:
        def answer(*arguments: Any) -> Array:
            return design(*unpack(*arguments))

        answer.__name__ = design.__name__
        return answer

    for design in pricing.SOUND:
        exercise.right(as_answer(design))
    declared = {
        design: exercise.mistake(message, section=section, lesson="07")(as_answer(design))
        for design, message, section in MISTAKES
    }
    for design, original in VARIANTS.items():
        exercise.variant(of=declared[original])(as_answer(design))
