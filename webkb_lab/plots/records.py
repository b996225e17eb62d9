"""The figures of the study records."""

import matplotlib.pyplot as plt
import pandas as pd
import seaborn as sns
from matplotlib.figure import Figure

from webkb_lab.mining.records.depta import Depta
from webkb_lab.plots.style import ACCENT, panels

_MOST_REGIONS = 15


def similarity_figure(table: pd.DataFrame) -> Figure:
    size = (3.5 + 0.35 * len(table), 2 + 0.3 * len(table))
    (axes,) = panels(1, "Similarity of subtrees, by Simple Tree Matching", size)
    sns.heatmap(
        table, vmin=0, vmax=1, cmap="Blues", annot=True, fmt=".1f", annot_kws={"size": 8},
        linewidths=1, cbar_kws={"label": "Similarity (1 is the same tree)"}, ax=axes,
        xticklabels=[name.split()[0] for name in table],
    )  # fmt: skip
    axes.set(xlabel="Subtree", ylabel="")
    axes.tick_params(rotation=0)
    return plt.gcf()


def regions_figure(depta: Depta) -> Figure:
    """Each region along the page, with a block for each of its records."""
    regions, leaves = depta.regions[:_MOST_REGIONS], depta.roots[0].leaves
    (axes,) = panels(1, "Where the page's data regions lie", (8, 1.3 + 0.3 * len(regions)))
    for row, region in enumerate(regions):
        spans = [(100 * r[0].first / leaves, 100 * r[-1].last / leaves) for r in region.records]
        shades = ("#888888", "#bbbbbb") if row else (ACCENT, "#56B4E9")
        blocks = [(start, end - start) for start, end in spans]
        axes.broken_barh(blocks, (row - 0.35, 0.7), facecolors=shades, lw=0)
    names = [f"Table {n}: {len(region.records):,} records" for n, region in enumerate(regions, 1)]
    axes.set_yticks(range(len(regions)), names)
    axes.set(xlim=(0, 100), xlabel="Place in the page (% of its texts and pictures)")
    axes.invert_yaxis()
    axes.grid(axis="y", visible=False)
    return plt.gcf()
