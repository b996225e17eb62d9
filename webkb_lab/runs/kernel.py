"""What the kernel of a run does before the first cell."""

import os
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from IPython import get_ipython

from webkb_lab.base.errors import use_plain_warnings
from webkb_lab.base.files import working_folders
from webkb_lab.base.garbage import collect_seldom
from webkb_lab.runs.resume import RECORD, Watcher

if TYPE_CHECKING:
    from matplotlib.figure import Figure


def _in_words(figure: "Figure") -> dict[str, str]:
    """Its title and labels, which a report gives as the picture's alternative text."""
    panels = figure.axes
    legends = [*figure.legends, *filter(None, (axes.get_legend() for axes in panels))]
    parts = {
        "Plot": [figure.get_suptitle(), *(axes.get_title() for axes in panels)],
        "Axes": [label for axes in panels for label in (axes.get_xlabel(), axes.get_ylabel())],
        "Shows": [text.get_text() for legend in legends for text in legend.get_texts()],
    }
    lines = {name: "; ".join(dict.fromkeys(filter(None, texts))) for name, texts in parts.items()}
    said = " ".join(f"{name}: {line}." for name, line in lines.items() if line)
    return {"text/plain": " ".join(said.split()) or "A plot without a title."}


collect_seldom()
use_plain_warnings()
# Matplotlib clears the formatters of single types when it starts, and leaves this one.
get_ipython().display_formatter.mimebundle_formatter.for_type("matplotlib.figure.Figure", _in_words)
# IPython's own would end the kernel some cells later, or after the last one, unnoticed.
get_ipython().user_ns.update(exit=sys.exit, quit=sys.exit)
# A run keeps the caller's working folder, yet `import` prefers what lies beside the notebook.
sys.path.insert(sys.path.index("") if "" in sys.path else len(sys.path), str(working_folders()[0]))
if RECORD in os.environ:
    Watcher(Path(os.environ[RECORD])).start()
