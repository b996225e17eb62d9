"""One look for every figure, and one colour for each classifier."""

import matplotlib as mpl
import seaborn as sns
from matplotlib.axes import Axes
from matplotlib.ticker import LogLocator

from webkb_lab.models.catalogue import MODELS

# From the colour-blind-safe palettes of Okabe and Ito, and of Paul Tol.
COLOURS = {
    "best": "#000000",
    "naive-bayes": "#0072B2",
    "naive-bayes-discretized": "#56B4E9",
    "c45": "#D55E00",
    "centroid": "#999933",
    "refined-centroid": "#117733",
    "multinomial-nb": "#CC79A7",
    "refined-nb": "#882255",
    "knn": "#E69F00",
    "winnow": "#44AA99",
    "svm": "#332288",
    "hierarchical-svm": "#009E73",
    "hierarchical-svm-strict": "#AA4499",
    "flat-svm": "#777777",
}
NEUTRAL, ACCENT = "#555555", "#0072B2"
PERIOD_COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288")
WEIGHTING_TITLES = {"tfidf": "tf-idf", "binary": "binary"}


def colour_of(model: str) -> str:
    return COLOURS.get(model, NEUTRAL)


def title_of(model: str) -> str:
    return MODELS[model].title if model in MODELS else model


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else f"{text[: most - 1]}…"


def use_style() -> None:
    sns.set_theme(context="paper", style="whitegrid", font_scale=1.1)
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
