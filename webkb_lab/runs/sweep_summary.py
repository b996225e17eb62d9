"""What a sweep's report opens with: its answer, and what was tested on what."""

from collections.abc import Callable, Iterator, Mapping

import pandas as pd
from nbformat import NotebookNode

from webkb_lab.runs.report import mark_of
from webkb_lab.story import words

_MOST_NAMED = 4


def facts_of_run(run: NotebookNode) -> dict[str, str]:
    """What a run said of itself through `story`. Empty text stands for what it did not say."""
    said = mark_of(run, "provenance", "facts") or {}
    return {
        "Corpus": mark_of(run, "corpus", "text") or said.get("corpus", ""),
        "Protocol": said.get("protocol", ""),
        "Classifier": said.get("classifier", said.get("model", "")),
        "Answer": mark_of(run, "findings", "headline"),
    }


def about(results: pd.DataFrame, runs: Mapping[str, Mapping[str, str]]) -> dict[str, list[str]]:
    """Each fact with its values, from what the runs said or else from what they recorded."""

    def said(name: str) -> list[str]:
        return list(dict.fromkeys(run[name] for run in runs.values() if run[name]))

    def column(name: str) -> list[str]:
        return list(dict.fromkeys(results[name].dropna().map(str))) if name in results else []

    names = column("model") or column("classifier")
    facts = {
        "Corpus": said("Corpus") or column("corpus"),
        "Test pages": [] if said("Corpus") else [words.joined(column("pages"))],
        "Protocol": [
            name if words.protocol(name) == name else f"{name} ({words.protocol(name)})"
            for name in said("Protocol") or column("protocol")
        ],
        "Each model is scored": column("question"),
        "Classifier": said("Classifier"),
        "Models compared": [words.joined(names)] * (names != said("Classifier")),
    }
    return {name: _first_few(values) for name, values in facts.items() if any(values)}


def answer(
    table: pd.DataFrame,
    measure: str,
    series: list[str],
    varied: list[str],
    figure: Callable[[pd.Series], str],
) -> Iterator[str]:
    """The highest `value` for each question, and then the range of each model.

    `figure` words the values of one setting, which differ in their seed alone.
    """
    table = table.dropna(subset="value")
    asked = table.groupby("question", sort=False) if "question" in table else [("", table)]
    for question, rows in asked if len(table) else []:
        what = f"{measure} {question}".strip()
        highest, lowest = _ends(rows, [*series, *varied], figure)
        if highest == lowest:
            yield f"The {what} is {highest}."
            continue
        yield f"The highest {what} is {highest}. The lowest is {lowest}."
        varies = any(rows[name].nunique() > 1 for name in varied)
        if series and varies and 1 < len(models := rows.groupby(series, sort=False)) <= _MOST_NAMED:
            for key, own in models:
                ends = " to ".join(dict.fromkeys(_ends(own, varied, figure)[::-1]))
                yield f"With {_setting(dict(zip(series, key, strict=True)))}: {ends}."


def _ends(rows: pd.DataFrame, names: list[str], figure: Callable[[pd.Series], str]) -> list[str]:
    """The highest mean and the lowest, each with the settings that give it."""
    if not names:
        return [figure(rows["value"])] * 2
    rows = rows.assign(value_mean=rows.groupby(names)["value"].transform("mean").round(9))
    ends = []
    for end in (rows["value_mean"].max(), rows["value_mean"].min()):
        tied = rows[rows["value_mean"] == end]
        settings = tied[names].drop_duplicates()
        first = figure(tied.merge(settings[:1])["value"])
        # A rival that a parameter does not touch ties with itself, and is named without it.
        shared = settings.loc[:, settings.nunique() == 1][:1]
        if (rows[list(shared)] == shared.iloc[0]).all(axis=1).sum() == len(tied):
            settings = shared
        where = "; ".join(_first_few([_setting(row) for _, row in settings.iterrows()]))
        ends.append(f"{first} ({where})" if where else first)
    return ends


def _setting(values: Mapping[str, str]) -> str:
    return ", ".join(f"{name} = {value}" for name, value in values.items())


def _first_few(texts: list[str]) -> list[str]:
    more = len(texts) - _MOST_NAMED
    return [*texts[:_MOST_NAMED], *[f"and {more} more"] * (more > 0)]
