"""Draw questions from a family, as a student will see them. Unfair draws are rejected here."""

import re
import traceback
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from inspect import cleandoc
from itertools import count, pairwise
from string import ascii_uppercase

import numpy as np

from autograder.authoring.exercise import Rng
from autograder.authoring.figures import Plot
from autograder.authoring.printing import printed
from autograder.authoring.question import Borderline, Family, Option, Problem, require
from autograder.core.folder import CourseError

BLANK = re.compile(r"\{\{ *([A-Za-z_]\w*) *\}\}")
MOST_REJECTIONS = 1000
MOST_REPEATS = 20


@dataclass(frozen=True)
class Draw:
    """All text is Markdown, and every option's answer is text."""

    family: Family
    text: str
    options: list[Option]
    plots: Sequence[Plot]
    tolerance: float | None  # None if the student chooses a letter

    @property
    def right(self) -> Option:
        return next(option for option in self.options if option.right)

    @property
    def key(self) -> str:
        """A letter or a number."""
        if self.tolerance is None:
            return ascii_uppercase[self.options.index(self.right)]
        return str(self.right.answer)

    @property
    def accepted(self) -> tuple[str, str]:
        """The lowest and the highest number that count."""
        key, tolerance = float(self.key), self.tolerance or 0
        return printed(round(key - tolerance, 10)), printed(round(key + tolerance, 10))

    @property
    def identity(self) -> tuple[object, ...]:
        """The same for two draws that differ only in the order of their options."""
        curves = [np.asarray(curve.y).tobytes() for plot in self.plots for curve in plot.curves]
        return self.text, frozenset(option.answer for option in self.options), *curves


def draws(family: Family, seed: int, purpose: str) -> Iterator[Draw]:
    """Without end. The first n draws are the same however many are taken."""
    for number in count():
        # Hashed, so that one paper's numbers tell nothing about the seed or another paper.
        digest = sha256(f"{seed}/{purpose}/{family.name}/{number}".encode()).digest()
        yield _one_draw(family, np.random.default_rng(int.from_bytes(digest)))


def different_draws(family: Family, seed: int, purpose: str) -> Iterator[Draw]:
    """A draw is repeated only when the family has run out of new ones."""
    seen, repeats = set(), 0
    for draw in draws(family, seed, purpose):
        if draw.identity in seen and repeats < MOST_REPEATS:
            repeats += 1
        else:
            seen.add(draw.identity)
            repeats = 0
            yield draw


def _one_draw(family: Family, rng: Rng) -> Draw:
    assert family.drawer
    for _ in range(MOST_REJECTIONS):
        try:
            return _as_printed(family, family.drawer(rng), rng)
        except Borderline:
            continue
        except Exception as error:
            frames = traceback.extract_tb(error.__traceback__)
            file = family.drawer.__code__.co_filename
            lines = [f" in line {frame.lineno}" for frame in frames if frame.filename == file]
            raise CourseError(
                f"The question family {family.name} fails{''.join(lines[-1:])}. "
                f"{type(error).__name__}: {error}"
            ) from None
    raise CourseError(
        f"The question family {family.name} had {MOST_REJECTIONS} draws in a row rejected. "
        "Either a `require` is never true, or two options always have the same answer."
    )


def _as_printed(family: Family, problem: Problem, rng: Rng) -> Draw:
    right = sum(bool(option.right) for option in problem.options)
    if right != 1 or len(problem.options) < 2:
        raise ValueError(
            "A problem needs one right option and at least one wrong option. "
            f"This one has {right} right of {len(problem.options)}."
        )
    if unmatched := set(BLANK.findall(family.text)) ^ set(problem.given):
        raise ValueError(
            f"The text and `given` must have the same names. Only one has {sorted(unmatched)}."
        )
    if problem.decimals is None:
        answers, tolerance = [printed(option.answer) for option in problem.options], None
        require(len(set(answers)) == len(answers))
        instruction = ""
    else:
        answers, tolerance = _rounded_answers(problem, problem.decimals)
        instruction = _how_to_round(problem.decimals, tolerance)
    options = [
        replace(o, answer=answer, right=bool(o.right), section=o.section or family.section)
        for o, answer in zip(problem.options, answers)
    ]
    if tolerance is None and problem.shuffle:
        options = [options[index] for index in rng.permutation(len(options))]
    text = BLANK.sub(lambda blank: printed(problem.given[blank[1]]), cleandoc(family.text))
    return Draw(family, text + instruction, options, problem.plots, tolerance)


def _rounded_answers(problem: Problem, decimals: int) -> tuple[list[str], float]:
    step = 10.0**-decimals
    tolerance = problem.tolerance
    if tolerance is None:
        tolerance = step if decimals else 0
    values = [float(option.answer) for option in problem.options]
    require(np.isfinite(values).all())
    rounded = [round(value, decimals) + 0.0 for value in values]
    key = next(at for at, option in enumerate(problem.options) if option.right)
    # Two careful students could round 2.5 differently.
    require(tolerance >= step or abs(values[key] - rounded[key]) < 0.4 * step)
    # No number may be within the tolerance of two options.
    require(all(b - a > 2 * tolerance + step / 2 for a, b in pairwise(sorted(rounded))))
    return [f"{value:.{decimals}f}" for value in rounded], tolerance


def _how_to_round(decimals: int, tolerance: float) -> str:
    places = {0: "a whole number", 1: "1 decimal place"}.get(decimals, f"{decimals} decimal places")
    margin = f" A difference of up to {printed(tolerance)} is accepted." if tolerance else ""
    return f"\n\n*Give {places}.{margin}*"
