"""Drawing a C4.5 tree."""

from collections.abc import Sequence

import matplotlib.pyplot as plt
import numpy as np
import seaborn as sns
from matplotlib.figure import Figure
from sklearn.utils.validation import check_is_fitted

from webkb_lab.models.weka.c45 import C45
from webkb_lab.models.weka.decision_tree import LEAF

_BRANCHES = (("no", "bottom"), ("yes", "top"))


def draw_tree(model: C45, feature_names: Sequence[str] | None = None, depth: int = 6) -> Figure:
    """The top `depth` levels, from left to right, each node coloured by its largest class."""
    check_is_fitted(model)
    tree = model.tree_
    levels = {node: level for node, _, level in tree.walk() if level <= depth}
    ends = [
        node for node, level in levels.items() if level == depth or tree.attribute[node] == LEAF
    ]
    height = {node: -float(row) for row, node in enumerate(ends)}
    for node in reversed(levels):
        if node not in height:
            height[node] = float(np.mean([height[child] for child in tree.children[node]]))

    deepest = max(levels.values())
    figure, axes = plt.subplots(figsize=(2.5 + 1.25 * deepest, 1.2 + 0.5 * len(ends)))
    palette = sns.color_palette("colorblind", len(model.classes_))
    for node, level in levels.items():
        counts = tree.counts[node]
        if node in ends:
            more = "" if tree.attribute[node] == LEAF else " …"
            text = f"{model.classes_[counts.argmax()]}\n{counts.max()} of {counts.sum()}{more}"
        else:
            text = f"{model.attribute_name(node, feature_names)} > {tree.threshold[node]:g}?"
            for child, (answer, side) in zip(tree.children[node], _BRANCHES, strict=True):
                corner = [height[node], height[child], height[child]]
                axes.plot([level, level, level + 1], corner, color="#999999", linewidth=1, zorder=1)
                axes.text(level + 0.06, height[child], answer, size=7.5, va=side)
        colour = palette[counts.argmax()]
        pale = tuple(0.75 + 0.25 * channel for channel in colour)
        box = {"boxstyle": "round", "fc": pale if node in ends else "white", "ec": colour}
        axes.text(level, height[node], text, ha="center", va="center", size=8, bbox=box)
    axes.set(xlim=(-0.5, deepest + 0.5), ylim=(0.4 - len(ends), 0.6))
    axes.axis("off")
    leaves = np.sum(tree.attribute == LEAF)
    figure.suptitle(f"C4.5 tree: the top {deepest} levels of a tree with {leaves} leaves")
    return figure
