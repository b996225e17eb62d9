"""The figure of a sweep's report."""

import math
from textwrap import fill

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from webkb_lab.plots.style import MARKERS, colours_of, log_axis, shortened, styled, with_legend

_PANELS_A_ROW, _MOST_TICKS, _WIDE_RANGE = 3, 12, 20


def sweep_figure(points: pd.DataFrame, x: str, y: str, title: str, is_time: bool) -> Figure:
    """Each `series` against `x`, in its `panel`. Several values of one point are its seeds."""
    by_panel = points.groupby("panel", sort=False)
    columns, rows = min(len(by_panel), _PANELS_A_ROW), math.ceil(len(by_panel) / _PANELS_A_ROW)
    width = 3.5 + 2.2 * columns
    size = (width, 1.3 + 2.6 * rows)
    with styled():
        figure, grid = plt.subplots(rows, columns, sharey=True, squeeze=False, figsize=size)
        figure.suptitle(fill(title, int(10 * width)))
        for axes, (panel, part) in zip(grid.flat, by_panel, strict=False):
            _draw_panel(axes, part, points)
            axes.set(title=fill(shortened(panel, 100), 34), xlabel=x)
        for unused in grid.flat[len(by_panel) :]:
            unused.remove()
        plt.setp(grid[:, 0], ylabel=y)
        if is_time and points["value"].max() > _WIDE_RANGE * points["value"].min() > 0:
            log_axis(grid[0, 0], "y", y)
        longest = min(40, points["series"].str.len().max())
        return with_legend(grid[0, 0], max(1, int(12 * width) // (longest + 8)))


def _draw_panel(axes: Axes, part: pd.DataFrame, points: pd.DataFrame) -> None:
    """All the `points` decide the places and colours, so that the panels agree."""
    is_ordered = pd.to_numeric(points["x"], errors="coerce").notna().all()
    values = sorted(set(points["x"]), key=float) if is_ordered else list(dict.fromkeys(points["x"]))
    colours = colours_of(points["series"])
    for number, (name, colour) in enumerate(colours.items()):
        own = part[part["series"] == name]
        x = own["x"].map(values.index) + (number - (len(colours) - 1) / 2) * 0.35 / len(colours)
        seeds, look = own["value"].groupby(x), MARKERS[number] + ("-" if is_ordered else "")
        means, label = seeds.mean(), shortened(name, 40)
        axes.errorbar(means.index, means, seeds.std().fillna(0), fmt=look, c=colour, label=label)
        axes.plot(x, own["value"], ".", color=colour, alpha=0.35, markersize=4)
    step = math.ceil(len(values) / _MOST_TICKS)
    labels = [shortened(value, 22) for value in values[::step]]
    axes.set(xticks=range(0, len(values), step), xticklabels=labels, xlim=(-0.5, len(values) - 0.5))
    if sum(map(len, labels)) > 36:
        plt.setp(axes.get_xticklabels(), rotation=25, ha="right")
