"""The map of a heap's groups."""

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.figure import Figure

from webkb_lab.base.errors import InputError
from webkb_lab.base.templating import COLOURS
from webkb_lab.plots.style import MARKERS, panels, shortened, styled

_MOST_IN_A_LEGEND = 24


def group_figure(groups: pd.DataFrame) -> Figure:
    """A dot a page, for the table of `group(..., with_map=True)`."""
    if "x" not in groups:
        raise InputError("the table has no places; make it with group(pages, with_map=True)")
    with styled():
        (axes,) = panels(1, f"{len(groups):,} pages, with like ones near each other", (9, 5.5))
        for (number, name), rows in groups.groupby(["group", "name"]):
            colour = COLOURS[(number - 1) % len(COLOURS)]
            label = f"{number}  {shortened(name, 36)} ({len(rows):,})"
            axes.scatter(
                rows["x"], rows["y"], 16, colour, marker=MARKERS[(number - 1) % len(MARKERS)],
                linewidths=0, alpha=0.75, label=label if number <= _MOST_IN_A_LEGEND else None,
            )  # fmt: skip
            box = {"boxstyle": "circle", "fc": "white", "ec": colour, "alpha": 0.9}
            middle = rows[rows["typical"]].iloc[0]
            # Beside the typical page, since a small group would vanish under its number.
            axes.annotate(
                str(number), (middle["x"], middle["y"]), (14, 14), textcoords="offset points",
                ha="center", va="center", bbox=box, arrowprops={"arrowstyle": "-", "color": colour},
            )  # fmt: skip
        axes.margins(0.08)
        axes.set(xticks=[], yticks=[], xlabel="A t-SNE map: only nearness has a meaning")
        axes.legend(
            title="Group, telling words (pages)", loc="center left", bbox_to_anchor=(1, 0.5)
        )
        return plt.gcf()
