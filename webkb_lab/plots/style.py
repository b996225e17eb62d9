"""One look for every figure, one colour for each classifier, and the parts that figures share."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle
from textwrap import fill
from typing import Any

import matplotlib.pyplot as plt
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import fontManager
from matplotlib.ticker import LogLocator

from webkb_lab.models.catalogue import MODELS

NEUTRAL, ACCENT = "#555555", "#0072B2"
# Shapes tell series apart in print, too.
MARKERS = "osD^vPX<>ph*"
_SPARE_COLOURS = ("#228833", "#AA3377", "#CCBB44", "#4477AA", "#EE6677", "#66CCEE", NEUTRAL)
# Fonts of Linux, macOS and Windows, for the letters that the first one lacks.
_OTHER_SCRIPTS = re.compile(
    "Noto Sans (?:CJK|Thai$|Devanagari$)|Arial Unicode|Microsoft YaHei|Malgun|Nirmala|Leelawadee"
)
_LOOK = {
    "figure.dpi": 130,
    "figure.constrained_layout.use": True,
    "figure.titlesize": 11.5,
    "figure.titleweight": "bold",
    "axes.spines.top": False,
    "axes.spines.right": False,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    # A label with dollar signs is text, not a formula.
    "text.parse_math": False,
}


def colours_of(models: Iterable[str]) -> dict[str, str]:
    """The catalogue's colours, and for other models those that these do not use."""
    own = {name: MODELS[name].colour if name in MODELS else None for name in models}
    spare = cycle([colour for colour in _SPARE_COLOURS if colour not in own.values()])
    return {name: colour or next(spare) for name, colour in own.items()}


def title_of(model: str) -> str:
    """A model's name for people. A representation's, too."""
    return MODELS[model].title if model in MODELS else {"tfidf": "tf-idf"}.get(model, model)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def use_style() -> None:
    installed = sorted(filter(_OTHER_SCRIPTS.match, fontManager.get_font_names()))
    look = _LOOK | {"font.family": ["sans-serif", *installed]}
    sns.set_theme("paper", "whitegrid", font_scale=1.1, color_codes=False, rc=look)


@contextmanager
def styled() -> Iterator[None]:
    """`use_style` for the figure that the block makes, leaving the user's own style as it was."""
    # A notebook starts showing figures at the first one, and leaving the context would undo that.
    plt.close(plt.figure())
    with plt.rc_context():
        use_style()
        yield
        # Ticks are made when first drawn, which must be while the style holds.
        plt.gcf().draw_without_rendering()
    # A notebook then shows it once, as the cell's value.
    plt.close()


def panels(count: int, title: str, size: tuple[float, float], **shared: Any) -> list[Axes]:
    figure, grid = plt.subplots(1, count, figsize=size, squeeze=False, **shared)
    figure.suptitle(title)
    return list(grid[0])


def with_legend(axes: Axes, columns: int = 4) -> Figure:
    """The latest figure, with the labels of one of its panels beneath it."""
    handles, labels = axes.get_legend_handles_labels()
    if handles:
        plt.figlegend(handles, labels, loc="outside lower center", ncols=columns)
    return plt.gcf()


def name_question(question: str) -> None:
    """Say under the title of the latest figure what its scores are of."""
    figure = plt.gcf()
    under = fill(f"Each model is scored {question}", int(11 * figure.get_figwidth()))
    figure.suptitle(f"{figure.get_suptitle()}\n{under}")


def percent_axis(axis: Axis, label: str = "Accuracy (%), with 95% interval") -> None:
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 4):zg}".replace("-", "−"))
    axis.set_label_text(label)


def log_axis(axes: Axes, which: str, label: str) -> None:
    axes.set(**{f"{which}scale": "log", f"{which}label": label})
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set(major_formatter=lambda value, _: f"{value:,.10g}", minor_formatter="")
    low, high = axis.get_view_interval()
    if high < 50 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
