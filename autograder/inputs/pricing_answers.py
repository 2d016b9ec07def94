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
        """It works until a category turns up that training did not have. The likely cause is an
        encoder that was not told what to do with one.""",
        "Unseen categories",
    ),
    (
        pricing.no_plan_for_gaps,
        """It works until a row to be predicted has a gap. Any column may have one, even if it had
        none in training, so every column needs a fill value learnt from training.""",
        "Filling missing values",
    ),
    (
        pricing.rows_dropped,
        """Rows with a gap seem to get no prediction. You may drop training rows, but every row
        that you are asked about needs an answer.""",
        "Filling missing values",
    ),
    (
        pricing.two_encodings,
        """The model was fitted on one set of columns and given another. That happens when each
        table is encoded on its own, from the categories that it happens to hold.""",
        "Unseen categories",
    ),
    (
        pricing.first_dummy_dropped_twice,
        """Some houses seem to be priced as if they stood in another area. That happens when each
        table drops its own first category: a batch's first need not be training's.""",
        "Unseen categories",
    ),
    (
        pricing.numbers_only,
        """Size is priced well and the area is not. Either the area never reaches the model, or it
        arrives in a form that the model cannot use: one number for a line, or 0s and 1s beside
        unscaled sizes for a distance.""",
        "Turning words into numbers",
    ),
    (
        pricing.fitted_on_both,
        """A prediction depends on the other rows in its batch. Some step is probably learning from
        them: a fill value, a scale or a list of categories.""",
        "Look for leaks",
    ),
    (
        pricing.rescaled_for_the_batch,
        """A batch of dear houses is priced badly, and a prediction depends on its batch. The likely
        cause is a scaler fitted again on the new rows, which makes every batch look average.""",
        "Look for leaks",
    ),
    (
        pricing.unseeded,
        """The same houses got different predictions on a second call. If your model draws random
        numbers, as a forest does, fix its seed.""",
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
