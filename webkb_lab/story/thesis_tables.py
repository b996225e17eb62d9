"""The tables and sentences of the thesis study. Its experiment is in the notebook."""

import pandas as pd

from webkb_lab import story
from webkb_lab.base.errors import counted
from webkb_lab.plots.style import title_of
from webkb_lab.story import words

# A result that luck gives this seldom, in one direction, does not repeat.
RARE = 0.025
# The thesis printed six digits, so a tie must not count as a difference.
TIE = 1e-6
_HEADINGS = {
    "title": "Classifier",
    "accuracy_published": "Thesis",
    "accuracy": "This run",
    "range": "Range of the draws",
    "mean": "Their mean",
    "position": "Thesis against that range",
    "build_seconds_published": "Thesis, build time (s)",
    "build_seconds": "This run, build time (s)",
}


def tables(cells: pd.DataFrame) -> None:
    """One for each representation and split, numbered as in the thesis where it has it."""
    shown = cells.assign(
        title=cells["model"].map(title_of),
        range=[f"{cell.low:.1%} to {cell.high:.1%}" for cell in cells.itertuples()],
    )
    if "table" in cells:
        for name, scale, unit in (("accuracy", 100, "%"), ("build_seconds", 1, "")):
            printed = scale * cells[f"{name}_published"]
            shown[f"{name}_published"] = printed.map(f"{{:g}}{unit}".format, na_action="ignore")
    for (weighting, percent), rows in shown.groupby(
        ["representation", "train_percent"], sort=False
    ):
        caption = (
            f"{title_of(weighting)}, {percent}% for training, {_tested(rows)} test pages, "
            f"{rows['attributes'].iloc[0]:,} attributes"
        )
        for first in _published(rows)[:1].itertuples():
            caption = f"Table {first.table}: {caption} (thesis: {first.attributes_published:,.0f})"
        table = rows.filter(_HEADINGS).dropna(axis=1, how="all").rename(columns=_HEADINGS)
        story.table(table, caption, percent=["This run", "Their mean"])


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
        "accuracy_published": "Thesis",
        "accuracy_first": "First in path order",
        "accuracy": "webkb-600",
        "mean": "Random draws",
    }
    groups = [
        both["representation"].map(title_of).rename("Data set"),
        both["model"].map(title_of).rename("Classifier"),
    ]
    means = both[list(names)].rename(columns=names).groupby(groups, sort=False).mean()
    caption = f"Mean of the splits, of {_tested(first_cells)} test pages, by choice of pages"
    story.table(means.reset_index(), caption, list(means))


def findings(
    cells: pd.DataFrame,
    draws_are: str,
    first_cells: pd.DataFrame | None,
    luck: pd.DataFrame | None = None,
    question: str = "",
) -> None:
    """The headline is about the first classifier on the first representation.

    `luck` has its further draws: their `draw`, and whether the `pages` were "random" or "fixed".
    """
    weighting, model = cells[["representation", "model"]].iloc[0]
    name = _name(weighting, model)

    def leading(table: pd.DataFrame) -> pd.DataFrame:
        return table[(table["model"] == model) & (table["representation"] == weighting)]

    known = _published(cells)
    opening = [
        f"{name} scores {_span(leading(cells)['accuracy'])}, on {_tested(cells)} test pages. The "
        "thesis has no figure for these pages and this classifier, so this run cannot say whether "
        "it repeats."
    ]
    if luck is not None and len(luck) and len(leading(known)):
        opening = _against_luck(name, leading(known), luck)
    means = cells.groupby(["representation", "model"])["mean"].mean().sort_values(ascending=False)
    ranking = "; ".join(f"{_name(*key)} {mean:.1%}" for key, mean in means.items())
    story.findings(
        *opening,
        *_outside(known, draws_are),
        f"Every classifier, averaged over the training shares and {draws_are}: {ranking}.",
        f"The draws of one result span {100 * (cells['high'] - cells['low']).mean():.0f} points on "
        "average, so a difference of a few points on one split says little.",
        ""
        if first_cells is None
        else "On the first pages of each class by file name, where the site is a clue to the "
        f"class, {name} scores {_span(leading(first_cells)['accuracy'])}.",
        _attribute_gap(known),
        question=question,
    )


def _against_luck(name: str, known: pd.DataFrame, luck: pd.DataFrame) -> list[str]:
    """A draw's splits share their shuffle, so it is their mean that is lucky or not."""
    claimed = known["accuracy_published"].mean()
    luck = luck[luck["train_percent"].isin(known["train_percent"])]
    means = luck.groupby(["pages", "draw"])["accuracy"].mean()
    drawn, seeds = means["random"], means["fixed"]
    is_high = claimed >= drawn.median()
    side = "high" if is_high else "low"

    def reaching(values: pd.Series) -> int:
        return int((values >= claimed - TIE if is_high else values <= claimed + TIE).sum())

    # The thesis's own draw counts as one more, so that a few draws cannot make it rare.
    if (reaching(drawn) + 1) / (len(drawn) + 1) <= RARE:
        verdict = "The thesis's result does not repeat on pages chosen as it describes"
    elif 1 / (len(drawn) + 1) > RARE and not reaching(drawn):
        verdict = "There are too few draws to tell whether the thesis's result repeats"
    else:
        verdict = "The thesis's result repeats, within the luck of the draw"
    nearest = (seeds - claimed).abs().idxmin()
    return [
        f"{verdict}: it reports an accuracy of {claimed:.1%} for {name}, and "
        f"{reaching(drawn) or 'none'} of {counted(len(drawn), 'random draw')} of 600 such "
        f"pages scored as {side} (their mean is {drawn.mean():.1%}, and they run from "
        f"{_span(drawn)}). On one fixed choice of pages, the nearest of "
        f"{counted(len(seeds), 'seed')} gives {seeds[nearest]:.1%}.",
        f"Those figures are means of the thesis's {counted(len(known), 'division')} of the pages "
        f"({words.joined(known['train_percent'])}% for training), with "
        f"{_tested(known)} test pages. On "
        f"{words.corpus('webkb-600')}, this run scores {_span(known['accuracy'])}, "
        f"where the thesis reports {_span(known['accuracy_published'])}.",
        f"The thesis gave neither its pages nor the seed of its split. On webkb-600, "
        f"{counted(len(seeds), 'seed')} average {seeds.mean():.1%}, and "
        f"{reaching(seeds) or 'none'} scored as {side} as the thesis; the nearest, seed {nearest}, "
        f"gives {seeds[nearest]:.1%}.",
    ]


def _outside(known: pd.DataFrame, draws_are: str) -> list[str]:
    if known.empty:
        return []
    outside = known[known["position"] != "within"]
    groups = outside.groupby(["representation", "model", "position"], sort=False)
    places = [
        f"{_name(weighting, model)} is {position} it in "
        f"Table{'s' * (len(rows) > 1)} {words.joined(rows['table'])}"
        for (weighting, model, position), rows in groups
    ]
    # Of one more draw, the chance is 2 in (draws + 1) that it is the highest or the lowest.
    by_chance = (2 / (known["draws"] + 1)).sum()
    return [
        f"Of the thesis's {len(known)} figures, {len(outside) or 'none'} "
        f"{'falls' if len(outside) < 2 else 'fall'} outside the range of {draws_are}, where chance "
        f"alone would put {by_chance:.0f} on average (they share their pages, so this is no test)"
        f"{': ' * bool(places)}{'; '.join(places)}."
    ]


def _tested(cells: pd.DataFrame) -> str:
    ends = (cells["test"].min(), cells["test"].max())
    return " to ".join(dict.fromkeys(f"{count:,}" for count in ends))


def _attribute_gap(known: pd.DataFrame) -> str:
    if set(known["representation"]) != {"tfidf", "binary"}:
        return ""
    attributes = known.groupby("representation")[["attributes", "attributes_published"]].first()
    ours, theirs = attributes.loc["tfidf"] - attributes.loc["binary"]
    return bool(ours > 0) * (
        f"The tf-idf set has {ours:.0f} more terms than the binary set (thesis: "
        f"{theirs:.0f}). The thesis drops a common word such as “which” only once a page, so its "
        "repeats stay in the one, while the other has merged them by then."
    )


def _published(cells: pd.DataFrame) -> pd.DataFrame:
    return cells.dropna(subset="table") if "table" in cells else cells[:0]


def _name(weighting: str, model: str) -> str:
    return f"{title_of(model)} on {title_of(weighting)}"


def _span(values: pd.Series) -> str:
    return " to ".join(dict.fromkeys(f"{value:.1%}" for value in (values.min(), values.max())))
