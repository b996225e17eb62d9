"""The figures of the thesis study."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from webkb_lab.plots.style import (
    NEUTRAL,
    WEIGHTING_TITLES,
    colours_of,
    log_axis,
    percent_axis,
    title_of,
)

_CELL = ["representation", "train_percent", "classifier", "discretized"]

_OURS: dict[str, Any] = {
    "marker": "o",
    "markersize": 7,
    "markeredgecolor": "black",
    "linestyle": "",
}
_PUBLISHED: dict[str, Any] = {
    "marker": "x",
    "markersize": 7,
    "markeredgewidth": 1.8,
    "color": "black",
    "linestyle": "",
}


def accuracy_figure(comparison: pd.DataFrame, draws: pd.DataFrame, draws_are: str) -> Figure:
    """Each cell's accuracy, over the spread of its draws, and beside the published one if any."""
    figure, panels = _panels(comparison)
    colours = colours_of(comparison["model"])
    by_cell = draws.groupby(_CELL)["accuracy"]
    for axes, cells in panels:
        for _, cell in cells.iterrows():
            colour, drawn = colours[cell["model"]], by_cell.get_group(tuple(cell[_CELL]))
            axes.hlines(cell["y"], cell["low"], cell["high"], color=colour, linewidth=9, alpha=0.25)
            axes.plot(drawn, np.full(len(drawn), cell["y"]), "|", color=colour, markeredgewidth=1)
        _mark(axes, cells, "accuracy")
        percent_axis(axes, "x", "Accuracy on the test pages (%)")
    spread = Line2D([], [], color=NEUTRAL, linewidth=9, alpha=0.25, label=draws_are)
    _legend(figure, comparison, spread)
    figure.suptitle("Accuracy of each classifier, by data set and training share")
    return figure


def build_time_figure(comparison: pd.DataFrame) -> Figure:
    figure, panels = _panels(comparison)
    for axes, cells in panels:
        _mark(axes, cells, "build_seconds")
        log_axis(axes, "x", "Time to build the model (seconds, log scale)")
    _legend(figure, comparison)
    figure.suptitle("Build time of each classifier, by data set and training share")
    return figure


def _panels(comparison: pd.DataFrame) -> tuple[Figure, list[tuple[Axes, pd.DataFrame]]]:
    """One panel a representation, with its cells placed in rows by classifier."""
    groups = comparison.groupby("representation", sort=False)
    height = 1.5 + 0.3 * groups.size().max()
    figure, grid = plt.subplots(
        1, len(groups), figsize=(9, height), sharex=True, sharey=True, squeeze=False
    )
    panels = []
    for axes, (name, cells) in zip(grid[0], groups, strict=True):
        rank = cells["train_percent"].rank(method="dense")
        cells = cells.assign(y=-(pd.factorize(cells["model"])[0] * (rank.max() + 0.6) + rank))
        labels = cells["model"].map(title_of) + cells["train_percent"].map(", {:g}%".format)
        axes.set_yticks(cells["y"], labels)
        axes.set_title(f"{WEIGHTING_TITLES.get(name, name)} data set")
        panels.append((axes, cells))
    grid[0, 0].set_ylabel("Classifier and training share")
    return figure, panels


def _mark(axes: Axes, cells: pd.DataFrame, column: str) -> None:
    colours = colours_of(cells["model"])
    for model, rows in cells.groupby("model"):
        axes.plot(rows[column], rows["y"], color=colours[model], **_OURS)
    if f"{column}_published" in cells:
        axes.plot(cells[f"{column}_published"], cells["y"], **_PUBLISHED)


def _legend(figure: Figure, comparison: pd.DataFrame, *others: Line2D) -> None:
    handles = [Line2D([], [], color="white", label="this run", **_OURS), *others]
    if "accuracy_published" in comparison:
        handles.append(Line2D([], [], label="published in the thesis (2010)", **_PUBLISHED))
    figure.legend(handles=handles, loc="outside lower center", ncols=len(handles))
