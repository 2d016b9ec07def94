"""A family of exam and practice questions, as its file declares it."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from autograder.authoring.exercise import Rng
from autograder.authoring.figures import Plot


class Form(StrEnum):
    NUMBER = "Work out a number"
    CHANGE = "Predict a change"
    FLAW = "Find the flaw"
    FIGURE = "Read a figure"
    DECISION = "Decide"


@dataclass
class Option:
    """The right answer, or the result of a known mistake."""

    answer: Any  # a text or a number
    reason: str
    right: bool = False
    section: str = ""  # a heading of the lesson, if it is not the family's


@dataclass
class Problem:
    """With `decimals`, the student writes a number, and does not see the options."""

    given: Mapping[str, Any]  # what is printed for each {{name}} in the family's text
    options: Sequence[Option]
    decimals: int | None = None
    tolerance: float | None = None  # by default 1 in the last decimal place, or 0 for a count
    plots: Sequence[Plot] = ()
    shuffle: bool = True  # False for options with an order of their own, such as line numbers


Drawer = Callable[[Rng], Problem]


@dataclass
class Family:
    """Its file's name is its name, and its folder's name is its lesson."""

    title: str  # for the key and the practice page; an exam paper does not show it
    form: Form
    section: str  # the heading in the lesson that teaches this
    text: str
    minutes: float = 3
    points: int = 1

    drawer: Drawer | None = field(default=None, init=False)
    name: str = field(default="", init=False)
    lesson: str = field(default="", init=False)
    fingerprint: str = field(default="", init=False)

    def draws(self, drawer: Drawer) -> Drawer:
        """Declare the function that draws one problem."""
        self.drawer = drawer
        return drawer


class Borderline(Exception):
    """This draw would make an unfair question, so another is drawn."""


def require(is_clear: object) -> None:
    """Reject a borderline draw, such as two scores that are nearly equal."""
    if not is_clear:
        raise Borderline
