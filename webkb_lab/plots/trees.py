"""Trees, drawn from left to right: C4.5's, and a corpus's topics."""

from collections.abc import Mapping, Sequence
from itertools import count
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from sklearn.utils.validation import check_is_fitted

from webkb_lab.models.weka.c45 import C45
from webkb_lab.models.weka.decision_tree import LEAF
from webkb_lab.plots.style import panels, shortened

# More rows than this cannot be read, so a larger tree is drawn without its lowest levels.
_MOST_TOPICS = 150


def _draw_branches(axes: Axes, children: Mapping, root: Any, stem: float) -> dict[Any, float]:
    """A column a level and a row a leaf, with each fork `stem` after its node. Returns the rows."""
    rows, free_rows = {}, count()

    def place(node: Any, level: int) -> float:
        below = [place(child, level + 1) for child in children.get(node, [])]
        rows[node] = (below[0] + below[-1]) / 2 if below else next(free_rows)
        for row in below:
            across = [level, level + stem, level + stem, level + 1]
            axes.plot(across, [rows[node], rows[node], row, row], color="#aaaaaa", lw=1, zorder=1)
        return rows[node]

    place(root, 0)
    axes.set_ylim(max(rows.values()) + 0.65, -0.65)
    axes.axis("off")
    return rows


def draw_tree(model: C45, feature_names: Sequence[str] | None = None, depth: int = 6) -> Figure:
    """The top `depth` levels, each node coloured by its largest class."""
    check_is_fitted(model)
    tree = model.tree_
    levels = {node: level for node, _, level in tree.walk() if level <= depth}
    is_leaf, deepest = tree.attribute == LEAF, max(levels.values())
    forks = {at: tree.children[at] for at in levels if levels[at] < depth and not is_leaf[at]}
    title = f"C4.5 tree: the top {deepest} levels of a tree with {np.sum(is_leaf)} leaves"
    (axes,) = panels(1, title, (2.5 + 1.25 * deepest, 1.7 + 0.5 * len(forks)))
    rows = _draw_branches(axes, forks, 0, stem=0)
    palette = sns.color_palette("colorblind", len(model.classes_))
    for node, level in levels.items():
        counts = tree.counts[node]
        colour = palette[counts.argmax()]
        box = {"boxstyle": "round", "fc": "white", "ec": colour}
        if node in forks:
            text = f"{model.attribute_name(node, feature_names)} > {tree.threshold[node]:g}?"
            axes.text(level + 0.06, rows[forks[node][0]], "no", size=7.5, va="bottom")
            axes.text(level + 0.06, rows[forks[node][1]], "yes", size=7.5, va="top")
        else:
            more = "" if is_leaf[node] else " …"
            text = f"{model.classes_[counts.argmax()]}\n{counts.max()} of {counts.sum()}{more}"
            box["fc"] = [0.75 + 0.25 * channel for channel in colour]
        axes.text(level, rows[node], text, ha="center", va="center", size=8, bbox=box)
    axes.set_xlim(-0.5, deepest + 0.5)
    return plt.gcf()


def topic_tree_figure(nodes: pd.DataFrame, title: str) -> Figure:
    """Each node with its F1 and its number of pages."""
    while len(nodes) > _MOST_TOPICS and nodes["level"].max() > 1:
        nodes = nodes[nodes["level"] < nodes["level"].max()]
    nodes = nodes[:_MOST_TOPICS]
    children = nodes.groupby(nodes["node"].str.rpartition("/")[0])["node"].agg(list).to_dict()
    depth, leaves = nodes["level"].max(), len(nodes) + 1 - len(children)
    (axes,) = panels(1, title, (min(1.5 + 2.7 * depth, 14), 1.4 + 0.19 * leaves))
    rows = _draw_branches(axes, children, "", stem=0.88)
    backing = {"fc": "white", "ec": "none", "pad": 0.8}
    for one in nodes.itertuples():
        text = f"{shortened(one.node.rpartition('/')[2], 26)}  {one.f1:.0%} ({one.pages:,})"
        axes.text(one.level + 0.04, rows[one.node], text, va="center", size=7.5, bbox=backing)
    shading = {"c": 100 * nodes["f1"], "cmap": "viridis", "vmin": 0, "vmax": 100}
    dots = axes.scatter(nodes["level"], nodes["node"].map(rows), 48, zorder=3, **shading)
    axes.set_xlim(0.87, depth + 0.9)
    label = "F1 (%); the number of pages is in brackets"
    plt.colorbar(dots, ax=axes, location="bottom", label=label, shrink=0.4, pad=0.01, aspect=30)
    return plt.gcf()
