"""The figures that are particular to one study."""

from collections import defaultdict
from collections.abc import Mapping
from itertools import cycle
from textwrap import fill
from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from webkb_lab.base.templating import COLOURS
from webkb_lab.mining.timeline.result import Timeline, year_name
from webkb_lab.plots import style
from webkb_lab.plots.scores import draw_curves, draw_intervals
from webkb_lab.plots.style import NEUTRAL, panels, shortened, title_of, with_legend

_CELL = ["representation", "train_percent", "classifier", "discretized"]
_DOT: dict[str, Any] = {"markersize": 7, "markeredgecolor": "black", "zorder": 3}


def accuracy_figure(comparison: pd.DataFrame, draws: pd.DataFrame, draws_are: str) -> Figure:
    """Each cell's accuracy, over the spread of its draws, and beside the published one if any."""
    for axes, cells in _dots(comparison, "accuracy", "Accuracy"):
        axes.hlines(cells["y"], cells["low"], cells["high"], cells["colour"], lw=9, alpha=0.25)
        drawn = draws[[*_CELL, "accuracy"]].merge(cells[[*_CELL, "y", "colour"]])
        axes.scatter(drawn["accuracy"], drawn["y"], c=drawn["colour"], marker="|", linewidths=1)
        axes.plot([], [], color=NEUTRAL, linewidth=9, alpha=0.25, label=draws_are)
        style.percent_axis(axes.xaxis, "Accuracy on the test pages (%)")
    return with_legend(axes)


def build_time_figure(comparison: pd.DataFrame) -> Figure:
    for axes, _ in _dots(comparison, "build_seconds", "Build time"):
        style.log_axis(axes, "x", "Time to build the model (seconds, log scale)")
    return with_legend(axes)


def _dots(comparison: pd.DataFrame, column: str, name: str) -> list[tuple[Axes, pd.DataFrame]]:
    """A panel a representation, with a dot for each cell. The cells get its `y` and `colour`."""
    colours = comparison["model"].map(style.colours_of(comparison["model"]))
    groups = comparison.assign(colour=colours).groupby("representation", sort=False)
    title = f"{name} of each classifier, by data set and training share"
    size = (9, 1.5 + 0.3 * groups.size().max())
    grid, placed = panels(len(groups), title, size, sharex=True, sharey=True), []
    for axes, (weighting, cells) in zip(grid, groups, strict=True):
        rank = cells["train_percent"].rank(method="dense")
        cells = cells.assign(y=-(pd.factorize(cells["model"])[0] * (rank.max() + 0.6) + rank))
        labels = cells["model"].map(title_of) + cells["train_percent"].map(", {:g}%".format)
        axes.set_yticks(cells["y"], labels)
        axes.set_title(f"{title_of(weighting)} data set")
        for colour, rows in cells.groupby("colour"):
            axes.plot(rows[column], rows["y"], "o", color=colour, **_DOT)
        axes.plot([], [], "o", color="white", label="this run", **_DOT)
        if f"{column}_published" in cells:
            label = "published in the thesis (2010)"
            axes.plot(cells[f"{column}_published"], cells["y"], "x", mew=1.8, label=label, **_DOT)
        placed.append((axes, cells))
    grid[0].set_ylabel("Classifier and training share")
    return placed


def speed_figure(scores: pd.DataFrame, runs: pd.DataFrame, row: str, title: str) -> Figure:
    """Accuracy, and beside it the median build time with the middle half of the runs."""
    left, right = panels(2, title, (8, 2.8), sharey=True)
    draw_intervals(left, scores, row, "accuracy", dodge=True)
    times = runs.groupby([row, "model"], sort=False)["build_seconds"].describe() * 1000
    times = times.rename(columns={"25%": "low", "75%": "high"}).reset_index()
    label = "Build time (ms): median and quartiles"
    draw_intervals(right, times, row, "50%", dodge=True, time=label)
    return with_legend(left)


def pairs_figure(table: pd.DataFrame) -> Figure:
    """One model's accuracy on each pair of class `names`, by their `similarity`."""
    table, model = table.copy(), table["model"].iloc[0]
    table["pair"] = [f"{shortened(p.names, 48)} ({p.similarity:.2f})" for p in table.itertuples()]
    title = f"{title_of(model)} on each pair of classes, the least similar first"
    (axes,) = panels(1, title, (7, 1.4 + 0.19 * len(table)))
    draw_intervals(axes, table.sort_values("similarity"), "pair", "accuracy")
    axes.set_ylabel("Pair (cosine)")
    return plt.gcf()


def standings_figure(tables: Mapping[str, pd.DataFrame]) -> Figure:
    """One panel a corpus, with the `published` figures where a table has them."""
    order = list(next(iter(tables.values()))["model"])
    title = "Accuracy of each classifier under the same folds"
    size = (4.5 + 2.4 * len(tables), 1.5 + 0.25 * len(order))
    grid = panels(len(tables), title, size, sharex=True, sharey=True)
    for axes, (name, table) in zip(grid, tables.items(), strict=True):
        table = table.set_index("model").loc[order].reset_index()
        draw_intervals(axes, table, "model", "accuracy")
        if "published" in table:
            label = "published, under other protocols"
            axes.plot(table["published"], table.index, "x", color="black", mew=1.5, label=label)
        axes.set_title(name)
    return with_legend(grid[0])


def time_figure(table: pd.DataFrame, corpus: str) -> Figure:
    (axes,) = panels(1, f"Accuracy against time on {corpus}", (8, 4))
    colours = style.colours_of(table["model"]).values()
    for row, colour, marker in zip(table.itertuples(), colours, cycle(style.MARKERS)):
        axes.vlines(row.seconds, row.low, row.high, colour, linewidth=1)
        axes.plot(row.seconds, row.accuracy, marker, color=colour, ms=7, label=title_of(row.model))
    style.log_axis(axes, "x", "Time for the features and all folds (seconds, log scale)")
    style.percent_axis(axes.yaxis)
    axes.legend(loc="center left", bbox_to_anchor=(1, 0.5))
    return plt.gcf()


def fields_figure(worth: pd.DataFrame, baseline: float) -> Figure:
    left, right = panels(2, "What each field gives the model best", (8.5, 3.6), sharey=True)
    table = worth.sort_values("alone", ascending=False).assign(model="best")
    alone = table.assign(low=table["alone_low"], high=table["alone_high"])
    draw_intervals(left, alone, "field", "alone")
    left.axvline(baseline, color=NEUTRAL, linestyle=":", label="always the largest class")
    draw_intervals(right, table, "field", "gain")
    left.set_title("On its own")
    right.set_title("Added to all the others")
    return with_legend(left)


def reduction_figure(table: pd.DataFrame, unreduced: str) -> Figure:
    """A curve for each `method` but the `unreduced` one, which is a level line."""
    by_model = table.groupby("model", sort=False)
    colours = style.colours_of(table["method"][table["method"] != unreduced])
    title = "Accuracy against the number of features, by method"
    grid = panels(len(by_model), title, (3 + 3 * len(by_model), 4.2), sharey=True)
    for axes, (model, rows) in zip(grid, by_model, strict=True):
        whole = rows["method"] == unreduced
        draw_curves(axes, rows[~whole], "features", "method", colours)
        label = f"all {rows['features'][whole].mean():,.0f} terms"
        axes.axhline(rows["accuracy"][whole].mean(), color=NEUTRAL, linestyle="--", label=label)
        if not whole.all():
            style.log_axis(axes, "x", "Features (log scale)")
        axes.set_title(title_of(model))
        axes.label_outer()
    return with_legend(grid[0], 6 if len(grid) > 1 else 3)


def flat_or_tree_figure(table: pd.DataFrame) -> Figure:
    whole, top, time = panels(3, "Flat against hierarchical SVMs", (9, 3), sharey=True)
    points = table.drop(columns=["low", "high"])
    draw_intervals(whole, table, "protocol", "accuracy", dodge=True)
    draw_intervals(top, points, "protocol", "top_accuracy", dodge=True)
    draw_intervals(time, points, "protocol", "seconds", dodge=True, time="Seconds for all folds")
    whole.set_title("Whole path")
    top.set(title="Top level", xlabel="Accuracy (%)")
    time.set_title("Time")
    return with_legend(whole)


def rank_figure(scores: pd.DataFrame) -> Figure:
    means = scores.pivot_table("reciprocal_rank", "group", "ranker", sort=False)
    (axes,) = panels(1, "Known-item search in each held-out group", (7, 1.5 + 0.5 * len(means)))
    means.plot.barh(ax=axes, color=(NEUTRAL, "#56B4E9", style.ACCENT), width=0.8, legend=False)
    axes.set(xlabel="Mean reciprocal rank (1 is always first)", ylabel="", xlim=(0, 1))
    axes.invert_yaxis()
    axes.grid(axis="y", visible=False)
    return with_legend(axes)


def timeline_figure(timeline: Timeline, column: str | None = None) -> Figure:
    """The events of each year, or the sum of one of their numeric columns, in periods."""
    measure = f"Sum of {shortened(column, 30)}" if column else "Events"
    (axes,) = panels(1, f"{measure} by year, in the periods that k-means finds", (7.5, 3.2))
    for period, colour in zip(timeline.periods, cycle(COLOURS)):
        totals: dict[int, float] = defaultdict(float)
        for event in period.events:
            if not column or column in event.values:
                totals[event.year or 0] += event.values[column] if column else 1
        axes.axvspan(period.start - 0.5, period.end + 0.5, color=colour, alpha=0.1, lw=0)
        axes.bar(list(totals), list(totals.values()), color=colour, lw=0, label=period.name)
    unread = [str(note) for note in timeline.notes if column and note.column == column]
    axes.set(xlabel="\n".join(["Year", *(fill(note, 90) for note in unread)]), ylabel=measure)
    axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.xaxis.set_major_formatter(lambda year, _: year_name(round(year)))
    axes.yaxis.set_major_locator(MaxNLocator(5, integer=not column, steps=[1, 2, 5, 10]))
    axes.grid(axis="x", visible=False)
    return with_legend(axes, columns=5)
