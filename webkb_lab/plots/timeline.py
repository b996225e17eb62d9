"""The figure of the study timeline."""

from collections import defaultdict
from itertools import cycle
from textwrap import fill

import matplotlib.pyplot as plt
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator

from webkb_lab.base.templating import COLOURS
from webkb_lab.mining.timeline.result import Timeline, year_name
from webkb_lab.plots.scores import legend_below, panels
from webkb_lab.plots.style import shortened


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
    legend_below(axes, columns=5)
    return plt.gcf()
