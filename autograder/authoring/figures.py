"""A question's figure: a small SVG in black and white, which prints and fits a phone."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

WIDTH, HEIGHT = 300, 215
LEFT, RIGHT, TOP, BOTTOM = 52, 278, 22, 177  # the edges of the axes
DASHES = ["none", "7 3", "2 3", "9 3 2 3"]
LABEL_HEIGHT = 12


@dataclass
class Curve:
    """A line, or with `dots` a cloud of points. The label stands at its last point."""

    x: Any
    y: Any
    label: str = ""  # one or two characters
    dots: bool = False


@dataclass
class Plot:
    """Limits that are not given are chosen to hold every curve."""

    x_label: str
    y_label: str
    curves: Sequence[Curve]
    title: str = ""
    x_limits: tuple[float, float] | None = None
    y_limits: tuple[float, float] | None = None

    @property
    def description(self) -> str:
        return f"{self.title or 'Plot'}: {self.y_label} against {self.x_label}"

    def svg(self) -> str:
        x = _Axis([curve.x for curve in self.curves], self.x_limits, LEFT, RIGHT)
        y = _Axis([curve.y for curve in self.curves], self.y_limits, BOTTOM, TOP)
        middle = (LEFT + RIGHT) // 2
        grid = [f"M{x.place(tick):.0f} {TOP}V{BOTTOM}" for tick in x.ticks]
        grid += [f"M{LEFT} {y.place(tick):.0f}H{RIGHT}" for tick in y.ticks]
        parts = [
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" '
            f'width="{WIDTH}" height="{HEIGHT}" role="img" aria-label="{escape(self.description)}" '
            'font-family="sans-serif" font-size="11" text-anchor="middle">',
            f'<rect width="{WIDTH}" height="{HEIGHT}" fill="#fff"/>',
            f'<path d="{"".join(grid)}" stroke="#bbb" stroke-width=".5"/>',
            f'<path d="M{LEFT} {TOP}V{BOTTOM}H{RIGHT}" fill="none" stroke="#000"/>',
            *(_text(x.place(tick), BOTTOM + 14, f"{tick:g}") for tick in x.ticks),
            *(_text(LEFT - 4, y.place(t) + 4, f"{t:g}", 'text-anchor="end"') for t in y.ticks),
            _text(middle, HEIGHT - 7, self.x_label),
            _text(-(TOP + BOTTOM) / 2, 12, self.y_label, 'transform="rotate(-90)"'),
            _text(middle, TOP - 8, self.title, 'font-weight="bold"'),
            *self._marks(x, y),
            "</svg>",
        ]
        return "".join(parts)

    def _marks(self, x: "_Axis", y: "_Axis") -> Iterator[str]:
        labels: list[tuple[float, float, str]] = []
        for curve in self.curves:
            places = list(zip(x.place(curve.x), y.place(curve.y)))
            if curve.dots:
                path = "".join(f"M{across:.0f} {down:.0f}h0" for across, down in places)
                style = 'stroke-width="4" stroke-linecap="round"'
            else:
                path = "M" + " ".join(f"{across:.1f} {down:.1f}" for across, down in places)
                dashes = DASHES[len(labels) % len(DASHES)] if curve.label else "none"
                style = f'stroke-width="1.4" stroke-dasharray="{dashes}"'
            # The inner svg cuts off whatever is outside the axes.
            box = (LEFT - 2, TOP - 2, RIGHT - LEFT + 4, BOTTOM - TOP + 4)
            yield '<svg x="{0}" y="{1}" width="{2}" height="{3}" viewBox="{0} {1} {2} {3}">'.format(
                *box
            )
            yield f'<path d="{path}" fill="none" stroke="#000" {style}/></svg>'
            if curve.label:
                across, down = [place for place in places if TOP <= place[1] <= BOTTOM][-1]
                labels.append((down, across, curve.label))
        lowest = -np.inf
        for down, across, label in sorted(labels):
            lowest = max(down, lowest + LABEL_HEIGHT)
            yield _text(across + 10, lowest + 4, label, 'font-weight="bold"')


class _Axis:
    def __init__(
        self, values: list[Any], limits: tuple[float, float] | None, start: int, end: int
    ) -> None:
        from matplotlib.ticker import MaxNLocator

        every = np.concatenate(values)
        locator = MaxNLocator(6, steps=[1, 2, 5, 10])
        ticks = np.round(locator.tick_values(*(limits or (every.min(), every.max()))), 10) + 0.0
        self.low, self.high = map(float, limits or (ticks[0], ticks[-1]))
        self.ticks = [tick for tick in ticks if self.low <= tick <= self.high]
        self.start, self.end = start, end

    def place(self, values: Any) -> Any:
        share = (np.asarray(values) - self.low) / (self.high - self.low)
        return self.start + share * (self.end - self.start)


def _text(x: float, y: float, words: str, style: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {style}>{escape(words)}</text>' if words else ""
