"""Diagrams of how rows and columns travel. They are narrow, so that a phone can show them."""

from typing import Any

import matplotlib.pyplot as plt
from matplotlib.axes import Axes
from matplotlib.colors import to_rgba
from matplotlib.patches import Rectangle

from helpers import plots

WIDTH_INCHES = 4.8
TRAINING, TEST, STEP = plots.SKY, plots.ORANGE, plots.GREY

Point = tuple[float, float]


def _canvas(width: float, height: float, inches_high: float) -> Axes:
    """Blank axes whose y runs downwards, as a reader's eye does."""
    _, ax = plt.subplots(figsize=(WIDTH_INCHES, inches_high))
    ax.set(xlim=(0, width), ylim=(height, 0))
    ax.axis("off")
    return ax


def _label(ax: Axes, at: Point, text: str, size: float = 11) -> None:
    ax.text(*at, text, ha="center", va="center", fontsize=size)


def _box(ax: Axes, at: Point, shape: Point, text: str, colour: str, size: float = 11) -> None:
    corner = at[0] - shape[0] / 2, at[1] - shape[1] / 2
    fill = to_rgba(colour, 0.12 if colour == STEP else 0.4)
    ax.add_patch(Rectangle(corner, *shape, facecolor=fill, edgecolor=colour))
    _label(ax, at, text, size)


def _arrow(ax: Axes, start: Point, end: Point) -> None:
    style = {"arrowstyle": "-|>", "color": "black", "shrinkA": 0, "shrinkB": 0}
    ax.annotate("", end, start, arrowprops=style)


def folds(count: int = 5) -> None:
    """Cross-validation: each of `count` folds takes a turn as the test rows."""
    ax = _canvas(count + 2.5, count + 1.8, 0.4 * (count + 2))
    _label(ax, (1 + count / 2, 0.4), f"the rows, divided into {count} folds")
    for turn in range(count):
        y = turn + 1.3
        _label(ax, (0.45, y), f"fit {turn + 1}")
        for fold in range(count):
            role, colour = ("test", TEST) if fold == turn else ("train", TRAINING)
            _box(ax, (fold + 1.5, y), (0.94, 0.8), role, colour)
        _arrow(ax, (count + 1.02, y), (count + 1.3, y))
        _label(ax, (count + 1.9, y), f"score {turn + 1}")
    ax.plot([count + 1.35, count + 2.45], [count + 0.85] * 2, color="black", linewidth=1)
    _label(ax, (count + 1.9, count + 1.3), "mean")
    plots.show(
        f"The rows are divided into {count} folds. Each of the {count} fits uses a different fold "
        "for testing, and the other folds for training. The result is the mean of the scores."
    )


def fit_and_transform() -> None:
    """A scaler learns from the training rows alone, and is applied to all rows."""
    ax = _canvas(12, 7, 3.2)
    for x, rows, colour in [(2, "training rows", TRAINING), (10, "test rows", TEST)]:
        _box(ax, (x, 0.7), (3.6, 1), rows, colour)
        _arrow(ax, (x, 1.2), (x, 3.5))
        _box(ax, (x, 4), (2.8, 1), "transform", STEP)
        _arrow(ax, (x, 4.5), (x, 5.4))
        _box(ax, (x, 6.1), (3.6, 1.4), f"scaled\n{rows}", colour)
    _arrow(ax, (3.8, 0.9), (5.1, 1.9))
    _box(ax, (6, 2.1), (1.8, 1), "fit", STEP)
    _arrow(ax, (6, 2.6), (6, 3.3))
    _box(ax, (6, 4), (3, 1.4), "one mean,\none sigma", TRAINING)
    _arrow(ax, (4.5, 4), (3.4, 4))
    _arrow(ax, (7.5, 4), (8.6, 4))
    plots.show(
        "Only the training rows go into fit, which learns a mean and a sigma. The same numbers "
        "then transform both the training rows and the test rows."
    )


def _step_names(route: Any) -> list[str]:
    steps = [step for _, step in route.steps] if hasattr(route, "steps") else [route]
    return [type(step).__name__ for step in steps]


def _columns(count: int) -> str:
    return "1 column" if count == 1 else f"{count} columns"


def column_transformer(fitted: Any) -> None:
    """The routes of a fitted `ColumnTransformer` whose columns were given as lists of names."""
    routes = [
        (columns, _step_names(route), fitted.output_indices_[name])
        for name, route, columns in fitted.transformers_
        if route != "drop"
    ]
    # Heights are in lines of text.
    names_high = max(len(columns) for columns, _, _ in routes) + 1
    steps_high = max(len(steps) for _, steps, _ in routes) + 1
    steps_top = names_high + 1.7
    results_top = steps_top + steps_high + 1.5
    ax = _canvas(len(routes), results_top + 3.6, 0.2 * (results_top + 4))
    for place, (columns, steps, made) in enumerate(routes):
        x = place + 0.5
        _box(ax, (x, 0.2 + names_high / 2), (0.92, names_high), "\n".join(columns), TRAINING)
        _arrow(ax, (x, 0.2 + names_high), (x, steps_top))
        _box(ax, (x, steps_top + steps_high / 2), (0.92, steps_high), "\n".join(steps), STEP)
        _arrow(ax, (x, steps_top + steps_high), (x, results_top))
        _box(ax, (x, results_top + 0.9), (0.99, 1.8), _columns(made.stop - made.start), TRAINING)
    total = _columns(routes[-1][2].stop)
    _label(ax, (len(routes) / 2, results_top + 2.8), f"side by side: one table of {total}")
    told = "; ".join(f"{', '.join(names)} through {', '.join(steps)}" for names, steps, _ in routes)
    plots.show(f"Each group of columns has its own steps: {told}. Together they make {total}.")
