"""Tables of house sales, and the cases that judge a pricing function by its behaviour."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import pandas as pd

import helpers
from autograder.authoring import Cases, Rng, Table, agreement, score_case

AREAS = ["Brookside", "Crawford", "Edwards", "Gilbert", "Mitchell", "Sawyer", "Somerset", "Veenker"]
GRADES = ["Poor", "Fair", "Typical", "Good", "Excellent"]
# In alphabetical order of area. Symmetric, so a line through integer codes learns nothing.
PREMIUMS = np.array([45, -45, 0, -45, 45])
# The error allowed, as a share of the error of guessing the mean training price.
LIMIT = 0.75


@cache
def _ames() -> Table:
    return helpers.load_ames().dropna(subset="lot_frontage")


class Market:
    """Ames houses, resized, moved and priced afresh, so that no price can be looked up."""

    def __init__(self, rng: Rng) -> None:
        self.rng = rng
        self.areas = np.sort(rng.choice(AREAS, len(PREMIUMS), replace=False))
        self.premiums = PREMIUMS * rng.choice([-1, 1])
        self.level = rng.uniform(1.8, 2.6)

    def sales(self, rows: int, sizes: Any = None, among: Any = slice(None)) -> Table:
        """Sizes spread evenly unless given, in the areas that `among` selects."""
        rng = self.rng
        table = _ames().sample(rows, random_state=rng)
        area = rng.permutation(np.resize(np.arange(len(self.areas))[among], rows))
        size = np.resize(np.linspace(850, 2350, rows) if sizes is None else sizes, rows)
        table["size"] = rng.permutation(size).astype(int) + rng.integers(-50, 50, rows)
        table["age"] = table["age"].clip(0) + rng.integers(0, 4, rows)
        table["neighborhood"] = self.areas[area]
        price = 50 + 0.1 * table["size"] - 0.2 * table["age"] + self.premiums[area]
        table["price"] = (self.level * (price + rng.normal(0, 6, rows))).round(1)
        return table.set_axis(rng.choice(1000, rows, replace=False))

    def of_extreme_size(self, rows: int) -> Table:
        """Houses whose price only their size explains."""
        return self.sales(rows, [950, 2250], self.premiums == 0)

    def in_extreme_areas(self, rows: int) -> Table:
        """Houses whose price only their area explains."""
        return self.sales(rows, [1600], self.premiums != 0)

    def dear(self, rows: int) -> Table:
        """A batch unlike the training rows: all large, and all in the best areas."""
        return self.sales(rows, [2000, 2200], self.premiums > 0)


def with_gaps(rng: Rng, table: Table, columns: list[str], gaps: int = 2) -> Table:
    table = table.copy()
    for name in columns:
        table[name] = table[name].mask(rng.permutation(len(table)) < gaps)
    return table


def with_new_area(table: Table) -> Table:
    """The first two houses stand in an area that no training row has."""
    return table.assign(neighborhood=["Northridge"] * 2 + list(table["neighborhood"][2:]))


@dataclass
class Trial:
    """Past sales, and how to turn them and a batch of houses into an answer's arguments."""

    market: Market
    train: Table
    arrange: Callable[[Table, Table], list[Any]]

    def scored(self, test: Table, note: str) -> Cases:
        guessing = np.sqrt(np.mean((test["price"] - self.train["price"].mean()) ** 2))
        arguments = self.arrange(self.train, test)
        yield score_case(*arguments, truth=test["price"], limit=LIMIT * guessing, note=note)

    def ordinary(self) -> Cases:
        by_size, by_area = self.market.of_extreme_size(12), self.market.in_extreme_areas(16)
        yield from self.scored(by_size, "very small and very large houses: can the model use size?")
        yield from self.scored(by_area, "cheap and expensive areas: can the model tell them apart?")

    def messy(self, columns: list[str]) -> Cases:
        market = self.market
        new = with_new_area(market.of_extreme_size(14))
        yield from self.scored(new, "two houses in an area with no past sale")
        # A house of average size loses little when its size is filled in.
        average = market.sales(1, [1600], market.premiums == 0).assign(size=np.nan)
        gaps = with_gaps(market.rng, market.of_extreme_size(14), columns)
        yield from self.scored(pd.concat([average.set_axis([1000]), gaps]), "missing values")

    def independent(self) -> Cases:
        market = self.market
        # The house that is priced alone stands outside the area that encoders drop as a baseline.
        batch = market.dear(10).sort_values("neighborhood", ascending=False, kind="stable")
        batch["age"] = batch["age"].mask(np.arange(10) == 0)
        mansions = market.sales(4).assign(size=9000, age=150)
        others = pd.concat([batch.iloc[:2], mansions], ignore_index=True)
        yield from self.scored(batch, "only expensive houses")
        for second, rows, note in [
            (batch.reset_index(drop=True), range(10), "the same houses again, with a new index"),
            (batch.iloc[:1], [0], "the first house alone, and in a batch"),
            (others, [0, 1], "the first two houses, in a different batch"),
        ]:
            calls = (self.arrange(self.train, test) for test in (batch, second))
            yield agreement(*calls, rows=rows, second_rows=rows, note=note)
