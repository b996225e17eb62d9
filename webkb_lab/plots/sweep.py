"""The figure of a sweep's report."""

import math
from textwrap import fill

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from webkb_lab.plots.scores import MARKERS
from webkb_lab.plots.style import colours_of, log_axis, shortened, styled

_PANELS_A_ROW = 3
_MOST_TICKS = 12
_WIDE_RANGE = 20


def sweep_figure(
    points: pd.DataFrame, x_label: str, y_label: str, is_time: bool, question: str
) -> Figure:
    """Each `series` against `x`, in its `panel`. Several values of one point are its seeds."""
    by_panel, colours = points.groupby("panel", sort=False), colours_of(points["series"])
    is_ordered = pd.to_numeric(points["x"], errors="coerce").notna().all()
    values = sorted(set(points["x"]), key=float) if is_ordered else dict.fromkeys(points["x"])
    places = {value: place for place, value in enumerate(values)}
    columns = min(len(by_panel), _PANELS_A_ROW)
    rows = math.ceil(len(by_panel) / columns)
    has_seeds = points.duplicated(["panel", "series", "x"]).any()
    with styled():
        figure = Figure(figsize=(3.5 + 2.2 * columns, 1.3 + 2.6 * rows))
        grid = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
        for axes, (panel, part) in zip(grid, by_panel, strict=False):
            for number, (name, colour) in enumerate(colours.items()):
                own = part[part["series"] == name]
                x = own["x"].map(places) + (number - (len(colours) - 1) / 2) * 0.35 / len(colours)
                means = own["value"].groupby(x).agg(["mean", "std"])
                axes.errorbar(
                    means.index, means["mean"], means["std"].fillna(0), color=colour,
                    marker=MARKERS[number], ls="-" if is_ordered else "",
                    label=shortened(name, 40),
                )  # fmt: skip
                if has_seeds:
                    axes.plot(x, own["value"], ".", color=colour, alpha=0.35, markersize=4)
            step = math.ceil(len(places) / _MOST_TICKS)
            labels = [shortened(value, 22) for value in places]
            slant = {"rotation": 25, "ha": "right"} if sum(map(len, labels[::step])) > 36 else {}
            axes.set_xticks(np.arange(len(places))[::step], labels[::step], **slant)
            axes.set(
                title=fill(shortened(panel, 100), 34),
                xlabel=x_label,
                xlim=(-0.5, len(places) - 0.5),
            )
        if is_time and points["value"].max() > _WIDE_RANGE * points["value"].min() > 0:
            log_axis(grid[0], "y", "")
        for axes in grid[::columns]:
            axes.set_ylabel(y_label)
        for axes in grid[len(by_panel) :]:
            axes.remove()
        spread = ": mean and standard deviation over seeds" if has_seeds else ""
        title = f"{y_label.partition(' (')[0]} {question}".strip()
        title += f", by {x_label}" * bool(x_label) + spread
        figure.suptitle(fill(title, int(10 * figure.get_figwidth())))
        if any(colours):
            lines, names = grid[0].get_legend_handles_labels()
            fitting = max(1, int(12 * figure.get_figwidth()) // (max(map(len, names)) + 8))
            figure.legend(lines, names, loc="outside lower center", ncols=fitting)
        figure.draw_without_rendering()
    return figure
