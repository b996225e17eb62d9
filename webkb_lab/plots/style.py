"""One look for every figure, and one colour for each classifier."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import cycle
from textwrap import fill

import matplotlib as mpl
import matplotlib.pyplot as plt
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from webkb_lab.models.catalogue import MODELS

NEUTRAL, ACCENT = "#555555", "#0072B2"
_SPARE_COLOURS = ("#228833", "#AA3377", "#CCBB44", "#4477AA", "#EE6677", "#66CCEE", NEUTRAL)
WEIGHTING_TITLES = {"tfidf": "tf-idf", "binary": "binary"}


def colours_of(models: Iterable[str]) -> dict[str, str]:
    """The catalogue's colours, and for other models those that these do not use."""
    names = list(dict.fromkeys(models))
    own = {name: colour for name in names if name in MODELS and (colour := MODELS[name].colour)}
    spare = cycle([colour for colour in _SPARE_COLOURS if colour not in own.values()])
    return {name: own.get(name) or next(spare) for name in names}


def colour_of(model: str) -> str:
    return (MODELS[model].colour if model in MODELS else None) or NEUTRAL


def title_of(model: str) -> str:
    """A model's name for people. A representation's, too."""
    return MODELS[model].title if model in MODELS else WEIGHTING_TITLES.get(model, model)


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


@contextmanager
def styled() -> Iterator[None]:
    """`use_style` for one figure, leaving the user's own style as it was."""
    # A notebook starts showing figures at the first one, and leaving the context would undo that.
    plt.close(plt.figure())
    with mpl.rc_context():
        use_style()
        yield


def use_style() -> None:
    sns.set_theme(context="paper", style="whitegrid", font_scale=1.1, color_codes=False)
    mpl.rcParams.update(
        {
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
    )


def name_question(question: str) -> None:
    """Say under the title of the latest figure what its scores are of."""
    figure = plt.gcf()
    under = fill(f"Each model is scored {question}", int(11 * figure.get_figwidth()))
    figure.suptitle(f"{figure.get_suptitle()}\n{under}")


def percent_axis(axes: Axes, which: str, label: str = "Accuracy (%)") -> None:
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_formatter(lambda share, _: f"{round(100 * share, 4):zg}".replace("-", "−"))
    axis.set_label_text(label)


def log_axis(axes: Axes, which: str, label: str) -> None:
    axes.set(**{f"{which}scale": "log"})
    axis = axes.xaxis if which == "x" else axes.yaxis
    axis.set_major_formatter(lambda value, _: f"{value:,.10g}")
    axis.set_minor_formatter("")
    low, high = axis.get_view_interval()
    if high < 50 * low:
        axis.set_major_locator(LogLocator(subs=(1, 2, 5)))
    axis.set_label_text(label)
