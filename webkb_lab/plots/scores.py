"""Figures that several studies share. Each takes a table with `low` and `high` for its interval."""

from collections.abc import Mapping
from itertools import cycle
from textwrap import fill

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from webkb_lab.plots import style
from webkb_lab.plots.style import MARKERS, NEUTRAL, panels, shortened, title_of, with_legend

_MOST_ANNOTATED = 15
# On a log scale, the labels of two values with a smaller ratio would touch.
_CROWDED = 1.6


def draw_curves(
    axes: Axes, table: pd.DataFrame, x: str, series: str, colours: Mapping[str, str]
) -> None:
    """Accuracy against `x`, with a band for the interval."""
    for (name, rows), marker in zip(table.groupby(series, sort=False), cycle(MARKERS)):
        rows, colour = rows.sort_values(x), colours[name]
        axes.fill_between(rows[x], rows["low"], rows["high"], color=colour, alpha=0.13, lw=0)
        axes.plot(rows[x], rows["accuracy"], marker=marker, c=colour, ms=4.5, label=title_of(name))
    style.percent_axis(axes.yaxis)


def curve_figure(
    table: pd.DataFrame, x: str, label: str, title: str, thesis: float = 0, log: bool = False
) -> Figure:
    """One curve a model. `thesis` marks the value that the thesis used."""
    (axes,) = panels(1, title, (7, 3.9))
    draw_curves(axes, table, x, "model", style.colours_of(table["model"]))
    values = sorted(set(table[x]))
    labels = [f"{value:,g}" for value in values]
    if log:
        style.log_axis(axes, "x", label)
        if len(values) > 1 and values[-1] < _CROWDED * values[-2]:
            labels[-2] = ""
    axes.set(xticks=values, xticklabels=labels, xlabel=label)
    if thesis and thesis in values:
        axes.axvline(thesis, color=NEUTRAL, linestyle=":", label="the thesis's choice")
    return with_legend(axes)


def draw_intervals(
    axes: Axes, table: pd.DataFrame, row: str, value: str, dodge: bool = False, time: str = ""
) -> None:
    """A dot and any interval for each value of `row`; with `dodge`, for each model within it.

    The values are shares, unless `time` gives the label of an axis of times.
    """
    names = list(dict.fromkeys(table[row]))
    models = list(table.groupby("model", sort=False)) if "model" in table else [("", table)]
    colours = style.colours_of(table["model"]) if "model" in table else {"": NEUTRAL}
    for number, (model, rows) in enumerate(models):
        shift = (number - (len(models) - 1) / 2) * 0.7 / len(models) if dodge else 0
        y = rows[row].map(names.index).to_numpy(float) + shift
        if "low" in rows:
            axes.plot(rows[["low", "high"]].to_numpy(float).T, [y, y], color=colours[model])
        marker, label = (MARKERS[number % len(MARKERS)], title_of(model)) if dodge else ("o", None)
        axes.plot(rows[value], y, marker, color=colours[model], markersize=5.5, label=label)
    axes.set_yticks(range(len(names)), [shortened(title_of(name), 60) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="y", visible=False)
    if time:
        axes.set(xlabel=time, xlim=(0, 1.05 * axes.get_xlim()[1]))
    elif value == "gain":
        axes.axvline(0, color="black", linewidth=0.8)
        style.percent_axis(axes.xaxis, "Change in accuracy (points), with 95% interval")
    else:
        style.percent_axis(axes.xaxis)


def interval_figure(
    table: pd.DataFrame, row: str, title: str, value: str = "accuracy", dodge: bool = False
) -> Figure:
    (axes,) = panels(1, title, (7, 1.3 + (0.2 if dodge else 0.3) * len(table)))
    draw_intervals(axes, table, row, value, dodge)
    return with_legend(axes)


def comparison_figure(
    scores: pd.DataFrame, behind: pd.DataFrame, leader: str, question: str, about: str
) -> Figure:
    """`behind` has each other model's `gain` over the leader, by name."""
    table = scores.sort_values("accuracy", ascending=False, kind="stable")
    names = 0.07 * min(60, max(len(title_of(name)) for name in table["model"]))
    count, width = (2, names + 7.5) if len(behind) else (1, names + 4.5)
    with style.styled():
        title = fill(f"Accuracy {question}", 60)
        grid = panels(count, title, (width, 1.9 + 0.3 * len(table)), sharey=True)
        draw_intervals(grid[0], table, "model", "accuracy")
        if len(behind):
            draw_intervals(grid[1], table[["model"]].join(behind, on="model"), "model", "gain")
            grid[0].set_title("Each on its own")
            grid[1].set_title(f"Paired, against\n{shortened(title_of(leader), 44)}")
        plt.gcf().supxlabel(fill(about, int(15 * width)), size="small", color=NEUTRAL)
        return plt.gcf()


def confusion_figure(matrices: Mapping[str, pd.DataFrame], title: str) -> Figure:
    """Counts of pages, shaded by their share of the true class."""
    classes = max(map(len, matrices.values()))
    side = min(2.2 + 0.36 * classes, 11)
    grid = panels(len(matrices), title, (side * len(matrices) + 1.2, side + 0.3))
    look = {"fmt": ",d", "cmap": "Blues", "vmin": 0, "vmax": 100, "linewidths": 0.5, "cbar": False}
    for axes, (name, counts) in zip(grid, matrices.items(), strict=True):
        shares = 100 * counts.div(counts.sum(axis=1).clip(lower=1), axis=0)
        labels = [shortened(label, 28) for label in counts.index]
        figures = counts if classes <= _MOST_ANNOTATED else False
        sns.heatmap(shares, annot=figures, xticklabels=labels, yticklabels=labels, ax=axes, **look)
        axes.set(title=name, xlabel="Predicted class", ylabel="True class")
        plt.setp(axes.get_xticklabels(), rotation=35, ha="right", rotation_mode="anchor")
        plt.setp(axes.get_yticklabels(), rotation=0)
    plt.colorbar(axes.collections[0], ax=axes, label="Share of the true class (%)")
    return plt.gcf()
