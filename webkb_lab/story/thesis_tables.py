"""The tables and sentences of the thesis study. Its experiment is in the notebook."""

import pandas as pd

from webkb_lab import story
from webkb_lab.plots.style import title_of

_HEADINGS = {
    "title": "classifier",
    "accuracy_published": "thesis",
    "accuracy": "this run",
    "range": "range of the draws",
    "mean": "their mean",
    "position": "the thesis lies",
    "build_seconds_published": "thesis, build (s)",
    "build_seconds": "this run, build (s)",
}


def tables(cells: pd.DataFrame) -> None:
    """One for each representation and split, numbered as in the thesis where it has it."""
    shown = cells.assign(
        title=cells["model"].map(title_of),
        range=[f"{cell.low:.1%} to {cell.high:.1%}" for cell in cells.itertuples()],
    )
    for (weighting, percent), rows in shown.groupby(
        ["representation", "train_percent"], sort=False
    ):
        attributes = rows["attributes"].iloc[0]
        caption = f"{title_of(weighting)}, {percent}% for training, {attributes:,} attributes"
        for first in _published(rows)[:1].itertuples():
            caption = f"Table {first.table}: {caption} (thesis: {first.attributes_published:,.0f})"
        table = rows.filter(_HEADINGS).dropna(axis=1, how="all").rename(columns=_HEADINGS)
        story.table(table, caption, percent=["thesis", "this run", "their mean"])


def other_choice(cells: pd.DataFrame, first_pages: pd.DataFrame, first_cells: pd.DataFrame) -> None:
    students = first_pages.loc[first_pages["label"] == "student", "university"]
    commonest = students.value_counts(normalize=True)
    story.say(
        "Could the choice of pages explain a difference? Someone who picks by eye may well take "
        f"the first {len(students)} of each class in path order. Then {commonest.iloc[0]:.0%} of "
        f"the students are from {commonest.index[0].title()}, so the site, down to its server's "
        "headers, becomes a clue to the class.",
        heading="Another choice of pages",
    )
    key = ["representation", "train_percent", "model"]
    both = cells.merge(first_cells[[*key, "accuracy"]], on=key, suffixes=("", "_first"))
    names = {
        "accuracy_published": "thesis",
        "accuracy_first": "first in path order",
        "accuracy": "webkb-600",
        "mean": "random draws",
    }
    groups = [both["representation"], both["model"].map(title_of).rename("classifier")]
    means = both[list(names)].rename(columns=names).groupby(groups, sort=False).mean()
    story.table(means.reset_index(), "Mean of the splits, by choice of pages", list(means))


def findings(cells: pd.DataFrame, draws_are: str, first_cells: pd.DataFrame | None) -> None:
    """The headline is about the first classifier on the first representation."""
    weighting, model = cells[["representation", "model"]].iloc[0]

    def leading(table: pd.DataFrame) -> pd.DataFrame:
        return table[(table["model"] == model) & (table["representation"] == weighting)]

    means = cells.groupby(["representation", "model"])["mean"].mean().sort_values(ascending=False)
    ranking = "; ".join(f"{_name(*key)} {mean:.1%}" for key, mean in means.items())
    headline = f"{_name(weighting, model)} scores {_span(leading(cells)['accuracy'])}"
    known = _published(cells)
    outside = known[known["position"] != "within"] if len(known) else known
    if len(leading(known)):
        headline += (
            f", where the thesis reports {_span(leading(known)['accuracy_published'])}; "
            f"{len(outside)} of its {len(known)} figures lie outside the range of {draws_are}"
        )
    story.findings(
        f"{headline}.",
        *(_outside(outside) if len(outside) else []),
        f"Averaged over {draws_are} and the splits: {ranking}.",
        f"A cell's draws span {100 * (cells['high'] - cells['low']).mean():.0f} points on average, "
        "so a difference of a few points on one split says little.",
        ""
        if first_cells is None
        else "On the first pages of each class in path order, where the site is a clue to the "
        f"class, {_name(weighting, model)} scores {_span(leading(first_cells)['accuracy'])}.",
        _attribute_gap(known),
    )


def _outside(cells: pd.DataFrame) -> list[str]:
    return [
        f"For {_name(weighting, model)}, the thesis lies {position} every draw in "
        f"Table{'s' * (len(rows) > 1)} {', '.join(rows['table'])}: it reports "
        + ", ".join(f"{accuracy:.1%}" for accuracy in rows["accuracy_published"])
        + f", and the draws run from {rows['low'].min():.1%} to {rows['high'].max():.1%}."
        for (weighting, model, position), rows in cells.groupby(
            ["representation", "model", "position"], sort=False
        )
    ]


def _attribute_gap(known: pd.DataFrame) -> str:
    if set(known["representation"]) != {"tfidf", "binary"}:
        return ""
    attributes = known.groupby("representation")[["attributes", "attributes_published"]].first()
    ours, theirs = attributes.loc["tfidf"] - attributes.loc["binary"]
    return (
        f"The tf-idf set has {ours:.0f} more attributes than the binary set (thesis: "
        f"{theirs:.0f}), because the recipe removes only the first occurrence of each stop word."
    )


def _published(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.dropna(subset="table") if "table" in cells else cells[:0]


def _name(weighting: str, model: str) -> str:
    return f"{title_of(model)} on {title_of(weighting)}"


def _span(values: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{value:.1%}" for value in (values.min(), values.max())))
