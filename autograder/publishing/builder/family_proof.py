"""Stress-test a question family: a student who does not read the question must not do well."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import islice
from statistics import mean
from string import ascii_uppercase

import numpy as np

from autograder.authoring.question import Family
from autograder.core.catalogue.draws import VISIBLE_SEED
from autograder.core.catalogue.question_draws import Draw, draws

DRAWS = 500
FEWEST_DIFFERENT = 200
MOST_ABOVE_CHANCE = 0.10
NUMBER = re.compile(r"-?\d+(?:\.\d+)?")

# It scores each option without reading the question, and picks one of the highest.
Strategy = Callable[[Draw], Sequence[float]]


def family_problems(family: Family, headings: Sequence[str]) -> Iterator[str]:
    sample = list(islice(draws(family, VISIBLE_SEED, "stress test"), DRAWS))
    for section in sorted({option.section for draw in sample for option in draw.options}):
        if section not in headings:
            yield f"It cites '{section}', which is not a heading of lesson {family.lesson}."
    if any(not option.reason.strip() for draw in sample for option in draw.options):
        yield "An option has no reason. Say which mistake leads to it."
    if (different := len({draw.identity for draw in sample})) < FEWEST_DIFFERENT:
        yield (
            f"Only {different} of {DRAWS} draws are different, and {FEWEST_DIFFERENT} are needed. "
            "Draw more of the numbers or names."
        )
    if len({draw.tolerance is None for draw in sample}) > 1:
        yield "Some draws ask for a letter and some for a number. Make two families."
        return
    chance, scores = blind_scores(sample)
    for strategy, score in scores.items():
        if score > chance + MOST_ABOVE_CHANCE:
            yield (
                f"A student who always gives {strategy} is right in {score:.0%} of {DRAWS} draws, "
                f"and chance is {chance:.0%}. Let the right answer vary more."
            )


def blind_scores(sample: list[Draw]) -> tuple[float, dict[str, float]]:
    """The share that a random guess gets right, and the share that each strategy does."""
    if sample[0].tolerance is not None:
        return 0, _commonest_number(sample)
    chance = mean(1 / len(draw.options) for draw in sample)
    return chance, {
        name: mean(_credit(draw, strategy(draw)) for draw in sample)
        for name, strategy in _strategies(sample).items()
    }


def _commonest_number(sample: list[Draw]) -> dict[str, float]:
    low, high = np.array([draw.accepted for draw in sample], dtype=float).T
    shares = [np.mean((low <= guess) & (guess <= high)) for guess in high]
    return {f"the number {high[np.argmax(shares)]:g}": float(max(shares))}


def _strategies(sample: list[Draw]) -> dict[str, Strategy]:
    strategies: dict[str, Strategy] = {
        "the longest option": lambda draw: [len(text) for text in _texts(draw)],
        "the shortest option": lambda draw: [-len(text) for text in _texts(draw)],
        "the largest value": _ranks,
        "the smallest value": lambda draw: [-rank for rank in _ranks(draw)],
        "the middle value": _nearness_to_middle,
        "the commonest answer": _commonest(sample, str),
        "the commonest wording": _commonest(sample, lambda text: NUMBER.sub("#", text)),
    }
    for place in range(max(len(draw.options) for draw in sample)):
        strategies[f"the letter {ascii_uppercase[place]}"] = _letter(place)
    return strategies


def _credit(draw: Draw, scores: Sequence[float]) -> float:
    best = [option for option, score in zip(draw.options, scores) if score == max(scores)]
    return sum(option.right for option in best) / len(best)


def _texts(draw: Draw) -> list[str]:
    return [str(option.answer) for option in draw.options]


def _letter(place: int) -> Strategy:
    return lambda draw: [at == place for at in range(len(draw.options))]


def _ranks(draw: Draw) -> list[float]:
    """By the first number in each option. Options without a number come first."""
    values = [float(found[0]) if (found := NUMBER.search(t)) else -np.inf for t in _texts(draw)]
    distinct = sorted(set(values))
    return [distinct.index(value) for value in values]


def _nearness_to_middle(draw: Draw) -> list[float]:
    ranks = _ranks(draw)
    return [-abs(rank - max(ranks) / 2) for rank in ranks]


def _commonest(sample: list[Draw], kind: Callable[[str], str]) -> Strategy:
    """Picks the option that was most often right in the other draws."""
    wins = Counter(kind(str(draw.right.answer)) for draw in sample)

    def scores(draw: Draw) -> list[float]:
        own = Counter([kind(str(draw.right.answer))])
        return [wins[kind(text)] - own[kind(text)] for text in _texts(draw)]

    return scores
