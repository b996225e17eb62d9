"""Figures that several studies share. Each takes a table with `low` and `high` for its interval."""

from collections.abc import Callable, Mapping, Sequence
from textwrap import fill
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from webkb_lab.plots.style import (
    NEUTRAL,
    colours_of,
    log_axis,
    percent_axis,
    shortened,
    styled,
    title_of,
)

# Shapes tell series apart in print, too.
MARKERS = "osD^vPX<>ph*"
_MOST_ANNOTATED = 15
# On a log scale, the labels of two values with a smaller ratio would touch.
_CROWDED = 1.6


def panels(count: int, title: str, size: tuple[float, float], **shared: Any) -> list[Axes]:
    figure, grid = plt.subplots(1, count, figsize=size, squeeze=False, **shared)
    figure.suptitle(title)
    return list(grid[0])


def legend_below(axes: Axes, columns: int = 4) -> None:
    handles, labels = axes.get_legend_handles_labels()
    if handles:
        axes.figure.legend(handles, labels, loc="outside lower center", ncols=columns)


def draw_curves(
    axes: Axes,
    table: pd.DataFrame,
    x: str,
    series: str = "model",
    colour: Callable[[str], str] | None = None,
) -> None:
    """Accuracy against `x`, with a band for the interval."""
    colour = colour or colours_of(table[series]).__getitem__
    for number, (name, rows) in enumerate(table.groupby(series, sort=False)):
        rows = rows.sort_values(x)
        axes.fill_between(rows[x], rows["low"], rows["high"], color=colour(name), alpha=0.13, lw=0)
        line = f"-{MARKERS[number % len(MARKERS)]}"
        axes.plot(rows[x], rows["accuracy"], line, color=colour(name), ms=4.5, label=title_of(name))
    percent_axis(axes, "y", "Accuracy (%), with 95% interval")


def curve_figure(
    table: pd.DataFrame, x: str, label: str, title: str, thesis: float | None = None,
    log: bool = False,
) -> Figure:  # fmt: skip
    """One curve a model. `thesis` marks the value that the thesis used."""
    (axes,) = panels(1, title, (7, 3.9))
    draw_curves(axes, table, x)
    if log:
        log_axis(axes, "x", label)
    values = sorted(set(table[x]))
    labels = [f"{value:,g}" for value in values]
    if log and len(values) > 1 and values[-1] < _CROWDED * values[-2]:
        labels[-2] = ""
    axes.set_xticks(values, labels)
    axes.set_xlabel(label)
    if thesis and thesis in values:
        axes.axvline(thesis, color=NEUTRAL, linestyle=":", label="the thesis's choice")
    legend_below(axes)
    return plt.gcf()


def draw_intervals(
    axes: Axes, table: pd.DataFrame, row: str, value: str, dodge: bool = False
) -> None:
    """A dot and its interval for each value of `row`; with `dodge`, for each model within it."""
    names = list(dict.fromkeys(table[row]))
    models = list(table.groupby("model", sort=False)) if "model" in table else [("", table)]
    colours = colours_of(table["model"]) if "model" in table else {"": NEUTRAL}
    for number, (model, rows) in enumerate(models):
        shift = (number - (len(models) - 1) / 2) * 0.7 / len(models) if dodge else 0
        y = rows[row].map(names.index).to_numpy(float) + shift
        bounded = np.isfinite(rows["low"].to_numpy(float))
        axes.hlines(y[bounded], rows["low"][bounded], rows["high"][bounded], colours[model])
        marker, label = (MARKERS[number % len(MARKERS)], title_of(model)) if dodge else ("o", None)
        axes.plot(rows[value], y, marker, color=colours[model], markersize=5.5, label=label)
    axes.set_yticks(range(len(names)), [shortened(title_of(name), 60) for name in names])
    axes.set_ylim(len(names) - 0.5, -0.5)
    axes.grid(axis="y", visible=False)
    if value == "gain":
        axes.axvline(0, color="black", linewidth=0.8)
        percent_axis(axes, "x", "Change in accuracy (points), with 95% interval")
    else:
        percent_axis(axes, "x", "Accuracy (%), with 95% interval")


def interval_figure(
    table: pd.DataFrame, row: str, title: str, value: str = "accuracy", dodge: bool = False
) -> Figure:
    (axes,) = panels(1, title, (7, 1.3 + (0.2 if dodge else 0.3) * len(table)))
    draw_intervals(axes, table, row, value, dodge)
    legend_below(axes)
    return plt.gcf()


def comparison_figure(
    scores: pd.DataFrame, behind: pd.DataFrame, leader: str, question: str, about: str
) -> Figure:
    """`behind` has each other model's `gain` over the leader, by name."""
    table = scores.sort_values("accuracy", ascending=False, kind="stable")
    with styled():
        names = 0.07 * min(60, max(len(title_of(name)) for name in table["model"]))
        size = (names + (7.5 if len(behind) else 4.5), 1.9 + 0.3 * len(table))
        grid = panels(1 + bool(len(behind)), fill(f"Accuracy {question}", 60), size, sharey=True)
        draw_intervals(grid[0], table, "model", "accuracy")
        if len(behind):
            gains = table[["model"]].join(behind.astype(float), on="model")
            draw_intervals(grid[1], gains, "model", "gain")
            grid[0].set_title("Each on its own")
            grid[1].set_title(f"Paired, against\n{shortened(title_of(leader), 44)}")
        figure = plt.gcf()
        figure.supxlabel(fill(about, int(15 * size[0])), size="small", color=NEUTRAL)
        # Ticks are made when first drawn, which must be while the style holds.
        figure.draw_without_rendering()
    # A notebook then shows it once, as the cell's value.
    plt.close(figure)
    return figure


def confusion_figure(matrices: Mapping[str, pd.DataFrame], title: str) -> Figure:
    """Counts of pages, shaded by their share of the true class."""
    classes = max(map(len, matrices.values()))
    side = min(2.2 + 0.36 * classes, 11)
    grid = panels(len(matrices), title, (side * len(matrices) + 1.2, side + 0.3))
    for axes, (name, counts) in zip(grid, matrices.items(), strict=True):
        labels: Sequence[str] = [shortened(label, 28) for label in counts.index]
        sns.heatmap(
            counts.div(counts.sum(axis=1).clip(lower=1), axis=0) * 100,
            annot=counts if classes <= _MOST_ANNOTATED else False,
            fmt=",d", cmap="Blues", vmin=0, vmax=100, linewidths=0.5, ax=axes,
            xticklabels=labels, yticklabels=labels, cbar=axes is grid[-1],
            cbar_kws={"label": "Share of the true class (%)", "ticks": MaxNLocator(5)},
        )  # fmt: skip
        axes.set(title=name, xlabel="Predicted class", ylabel="True class")
        plt.setp(axes.get_xticklabels(), rotation=35, ha="right", rotation_mode="anchor")
        plt.setp(axes.get_yticklabels(), rotation=0)
    return plt.gcf()
