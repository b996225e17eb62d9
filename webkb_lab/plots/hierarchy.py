"""The figures of the study hierarchy."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from webkb_lab.plots.scores import draw_intervals, legend_below, panels
from webkb_lab.plots.style import shortened

# More rows than this cannot be read, so a larger tree is drawn without its lowest levels.
_MOST_NODES = 150


def flat_or_tree_figure(table: pd.DataFrame) -> Figure:
    whole, top, time = panels(3, "Flat against hierarchical SVMs", (9, 3), sharey=True)
    draw_intervals(whole, table, "protocol", "accuracy", dodge=True)
    points = table.assign(low=np.nan, high=np.nan)
    draw_intervals(top, points, "protocol", "top_accuracy", dodge=True)
    draw_intervals(time, points, "protocol", "seconds", dodge=True)
    whole.set_title("Whole path")
    top.set(title="Top level", xlabel="Accuracy (%)")
    time.xaxis.set_major_formatter("{x:g}")
    time.set(title="Time", xlabel="Seconds for all folds", xlim=(0, 1.1 * table["seconds"].max()))
    legend_below(whole)
    return plt.gcf()


def topic_tree_figure(nodes: pd.DataFrame, title: str) -> Figure:
    """The tree from left to right, each node with its F1 and its number of pages."""
    while len(nodes) > _MOST_NODES and nodes["level"].max() > 1:
        nodes = nodes[nodes["level"] < nodes["level"].max()]
    nodes = nodes[:_MOST_NODES]
    children = nodes.groupby(nodes["node"].str.rpartition("/")[0])["node"].agg(list).to_dict()
    leaves = [node for node in nodes["node"] if node not in children]
    y = {node: float(row) for row, node in enumerate(leaves)}
    for node in [*nodes["node"][::-1], ""]:
        if node in children:
            y[node] = (y[children[node][0]] + y[children[node][-1]]) / 2

    depth = nodes["level"].max()
    (axes,) = panels(1, title, (min(1.5 + 2.7 * depth, 14), 1.4 + 0.19 * len(leaves)))
    for row in nodes.itertuples():
        parent, _, name = row.node.rpartition("/")
        fork = row.level - 0.12
        heights = [y[parent], y[parent], y[row.node], y[row.node]]
        start = row.level - 1 if parent else fork
        axes.plot([start, fork, fork, row.level], heights, color="#bbbbbb", lw=0.9, zorder=1)
        text = f"{shortened(name, 26)}  {row.f1:.0%} ({row.pages:,})"
        axes.text(
            row.level + 0.04, y[row.node], text, va="center", size=7.5,
            bbox={"fc": "white", "ec": "none", "pad": 0.8},
        )  # fmt: skip
    dots = axes.scatter(
        nodes["level"], nodes["node"].map(y), 48, 100 * nodes["f1"],
        cmap="viridis", vmin=0, vmax=100, zorder=3,
    )  # fmt: skip
    axes.set(xlim=(0.8, depth + 0.9), ylim=(len(leaves) - 0.3, -0.7))
    axes.axis("off")
    label = "F1 (%); the number of pages is in brackets"
    plt.colorbar(dots, ax=axes, location="bottom", label=label, shrink=0.4, pad=0.01, aspect=30)
    return plt.gcf()
