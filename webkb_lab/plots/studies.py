"""The figures that are particular to the studies claims, classifiers and features."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from webkb_lab.plots.scores import MARKERS, draw_curves, draw_intervals, legend_below, panels
from webkb_lab.plots.style import NEUTRAL, colours_of, log_axis, percent_axis, shortened, title_of


def speed_figure(scores: pd.DataFrame, runs: pd.DataFrame, row: str, title: str) -> Figure:
    """Accuracy, and beside it the median build time with the middle half of the runs."""
    left, right = panels(2, title, (8, 2.8), sharey=True)
    draw_intervals(left, scores, row, "accuracy", dodge=True)
    times = runs.groupby([row, "model"], sort=False)["build_seconds"].describe() * 1000
    times = times.rename(columns={"25%": "low", "75%": "high"}).reset_index()
    draw_intervals(right, times, row, "50%", dodge=True)
    right.xaxis.set_major_formatter("{x:g}")
    right.set(xlabel="Build time (ms): median and quartiles", xlim=(0, None))
    legend_below(left)
    return plt.gcf()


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
    grid = panels(
        len(tables),
        title,
        (4.5 + 2.4 * len(tables), 1.5 + 0.25 * len(order)),
        sharex=True,
        sharey=True,
    )
    for axes, (name, table) in zip(grid, tables.items(), strict=True):
        table = table.set_index("model").loc[order].reset_index()
        draw_intervals(axes, table, "model", "accuracy")
        if "published" in table:
            label = "published, under other protocols"
            axes.plot(table["published"], table.index, "x", color="black", mew=1.5, label=label)
        axes.set_title(name)
    legend_below(grid[0])
    return plt.gcf()


def time_figure(table: pd.DataFrame, corpus: str) -> Figure:
    (axes,) = panels(1, f"Accuracy against time on {corpus}", (8, 4))
    colours = colours_of(table["model"])
    for number, row in enumerate(table.itertuples()):
        colour, marker = colours[row.model], MARKERS[number % len(MARKERS)]
        axes.vlines(row.seconds, row.low, row.high, colour, linewidth=1)
        axes.plot(row.seconds, row.accuracy, marker, color=colour, ms=7, label=title_of(row.model))
    log_axis(axes, "x", "Time for the features and all folds (seconds, log scale)")
    percent_axis(axes, "y", "Accuracy (%), with 95% interval")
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
    legend_below(left)
    return plt.gcf()


def reduction_figure(table: pd.DataFrame, unreduced: str) -> Figure:
    """A curve for each `method` but the `unreduced` one, which is a level line."""
    by_model = table.groupby("model", sort=False)
    colours = colours_of(table["method"][table["method"] != unreduced])
    title = "Accuracy against the number of features, by method"
    grid = panels(len(by_model), title, (3 + 3 * len(by_model), 4.2), sharey=True)
    for axes, (model, rows) in zip(grid, by_model, strict=True):
        whole = rows["method"] == unreduced
        curves = rows[~whole]
        draw_curves(axes, curves, "features", "method", colours.__getitem__)
        label = f"all {rows['features'][whole].mean():,.0f} terms"
        axes.axhline(rows["accuracy"][whole].mean(), color=NEUTRAL, linestyle="--", label=label)
        if len(curves):
            log_axis(axes, "x", "Features (log scale)")
        axes.set_title(title_of(model))
        axes.label_outer()
    legend_below(grid[0], 6 if len(grid) > 1 else 3)
    return plt.gcf()
