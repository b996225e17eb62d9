"""`webkb_lab.show.study_plots` and `topic_plots`, whose figures took tables of runs."""

import pandas as pd
from matplotlib.figure import Figure

from webkb_lab.compat.representations import ALL_TERMS
from webkb_lab.evaluation.paired import summarise
from webkb_lab.plots import studies
from webkb_lab.plots.hierarchy import flat_or_tree_figure, topic_tree_figure
from webkb_lab.plots.search import rank_figure
from webkb_lab.plots.studies import fields_figure, standings_figure, time_figure

__all__ = [
    "fields_figure", "flat_or_tree_figure", "rank_figure", "standings_figure", "time_figure",
    "topic_tree_figure",
]  # fmt: skip


def speed_figure(runs: pd.DataFrame, row: str, title: str) -> Figure:
    timed = runs.assign(build_seconds=runs["seconds"])
    return studies.speed_figure(summarise(runs, [row, "model"]), timed, row, title)


def pairs_figure(runs: pd.DataFrame, model: str) -> Figure:
    pairs = runs[(runs["model"] == model) & (runs["classes"] == 2)]
    similarity = pairs.groupby("names")["similarity"].mean()
    return studies.pairs_figure(summarise(pairs, ["names", "model"]).join(similarity, on="names"))


def reduction_figure(runs: pd.DataFrame) -> Figure:
    whole = runs["method"] == ALL_TERMS
    runs = runs.assign(features=runs["features"].mask(whole, round(runs["features"][whole].mean())))
    return studies.reduction_figure(summarise(runs, ["model", "method", "features"]), ALL_TERMS)
