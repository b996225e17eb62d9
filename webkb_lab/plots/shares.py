"""The shares of classes, with their intervals."""

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from webkb_lab.base.errors import InputError
from webkb_lab.plots import style
from webkb_lab.plots.style import MARKERS, shortened

_MOST_GROUPS = 20
_BESIDE = {"counted": ("x", "#D55E00", "plain counting"), "true": ("|", "black", "the truth")}


def shares_figure(table: pd.DataFrame, title: str = "The share of each class") -> Figure:
    """Of what `shares` gave. If you add a column `counted` or `true`, it is marked too."""
    by = None if table.columns[0] == "label" else table.columns[0]
    groups = list(table.groupby(by, dropna=False, sort=False)) if by else [("estimate", table)]
    if len(groups) > _MOST_GROUPS:
        raise InputError(f"a figure shows {_MOST_GROUPS} groups at most; choose some rows")
    labels, names = pd.Index(table["label"].unique()), [shortened(str(n), 30) for n, _ in groups]
    with style.styled():
        height = 1.5 + (0.2 + 0.13 * len(groups)) * len(labels)
        (axes,) = style.panels(1, title, (7, height))
        colours = style.colours_of(names) if by else {"estimate": style.ACCENT}
        shifts = (np.arange(len(groups)) - (len(groups) - 1) / 2) * 0.8 / len(groups)
        for at, (name, (_, rows)) in enumerate(zip(names, groups, strict=True)):
            y, colour = labels.get_indexer(rows["label"]) + shifts[at], colours[name]
            axes.hlines(y, rows["low"], rows["high"], colour)
            axes.plot(rows["share"], y, MARKERS[at % len(MARKERS)], c=colour, ms=5, label=name)
            for column in rows.columns.intersection(list(_BESIDE)):
                marker, own, label = _BESIDE[column]
                axes.plot(
                    rows[column], y, marker, c=own, ms=8, mew=1.4, label=None if at else label
                )
        axes.set_yticks(range(len(labels)), [shortened(label, 50) for label in labels])
        axes.set(ylim=(len(labels) - 0.5, -0.5), xlim=(0, None))
        axes.grid(axis="y", visible=False)
        style.percent_axis(axes.xaxis, "Share of the pages (%), with 95% interval")
        return style.with_legend(axes)
