"""The general kinds of fault. Results store them by value, so a value never changes."""

from enum import StrEnum, auto


class Symptom(StrEnum):
    NONE = ""

    # There is no finished function to try.
    NOT_ATTEMPTED = auto()
    UNFINISHED = auto()
    NOT_DEFINED = auto()
    NOT_A_FUNCTION = auto()
    CELL_ERROR = auto()
    MASTER = auto()  # the notebook with the solutions was handed in

    # The call does not finish.
    EXCEPTION = auto()
    INTERRUPTED = auto()
    TIMEOUT = auto()  # of one cell or test
    OUT_OF_TIME = auto()  # of the whole notebook
    OUT_OF_MEMORY = auto()
    TOO_MANY_FILES = auto()
    CRASH = auto()

    # The result has the wrong form.
    NO_RETURN = auto()
    RESULT_COUNT = auto()
    RESULT_ORDER = auto()
    NOT_A_NUMBER = auto()
    NOT_FINITE = auto()
    WRONG_SHAPE = auto()
    TRANSPOSED = auto()
    ROWS_LOST = auto()
    ROWS_ADDED = auto()
    COLUMN_COUNT = auto()

    # The result has the wrong values.
    WRONG_VALUE = auto()
    FLIPPED_SIGN = auto()
    CONSTANT_FACTOR = auto()
    INTEGER_TRUNCATION = auto()
    ROUNDED = auto()
    WRONG_POWER = auto()
    REORDERED = auto()
    COLUMN_ORDER = auto()
    MISALIGNED = auto()  # right only where the index of a table is 0, 1, 2, ...
    ONE_PLACE = "wrong_in_one_place"
    TOO_HIGH = auto()
    TOO_LOW = auto()
    DISAGREEMENT = auto()
    POOR_SCORE = auto()
    FAILED_ASSERT = auto()

    # The result is reached in a way that is not allowed.
    MODIFIED_INPUT = auto()
    NOTEBOOK_VARIABLE = auto()
    LOOKED_UP = auto()
