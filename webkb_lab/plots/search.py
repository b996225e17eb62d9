"""The figure of the study search."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from webkb_lab.plots.scores import legend_below, panels
from webkb_lab.plots.style import NEUTRAL

_RANKER_COLOURS = (NEUTRAL, "#56B4E9", "#0072B2")


def rank_figure(scores: pd.DataFrame) -> Figure:
    means = scores.pivot_table("reciprocal_rank", "group", "ranker", sort=False)
    (axes,) = panels(1, "Known-item search in each held-out group", (7, 1.5 + 0.5 * len(means)))
    means.plot.barh(ax=axes, color=_RANKER_COLOURS, width=0.8, legend=False)
    axes.set(xlabel="Mean reciprocal rank (1 is always first)", ylabel="", xlim=(0, 1))
    axes.invert_yaxis()
    axes.grid(axis="y", visible=False)
    legend_below(axes)
    return plt.gcf()
