"""What a figure says in words, which a report gives as its alternative text."""

from __future__ import annotations

from typing import TYPE_CHECKING

from IPython import get_ipython

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def figure_text(figure: Figure) -> str:
    """Its title, and the words on its panels, axes and legends."""
    panels = figure.axes
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in panels))]
    parts = {
        "Plot": [figure.get_suptitle(), *(axes.get_title() for axes in panels)],
        "Axes": [label for axes in panels for label in (axes.get_xlabel(), axes.get_ylabel())],
        "Shows": [text.get_text() for legend in legends for text in legend.get_texts()],
    }
    lines = {name: "; ".join(dict.fromkeys(filter(None, texts))) for name, texts in parts.items()}
    said = " ".join(f"{name}: {line}." for name, line in lines.items() if line)
    return " ".join(said.split()) or "A plot without a title."


def describe_figures() -> None:
    """Make this kernel show it in place of `<Figure size 700x390 with 1 Axes>`."""
    # Matplotlib clears the formatters of single types when it starts, and leaves this one.
    formatter = get_ipython().display_formatter.mimebundle_formatter
    formatter.for_type("matplotlib.figure.Figure", lambda own: {"text/plain": figure_text(own)})
