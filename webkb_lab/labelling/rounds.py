"""Labelling in rounds, in a manifest that is filled in between them."""

from pathlib import Path

import pandas as pd

from webkb_lab.corpus.labels import Labeller, in_a_cell
from webkb_lab.corpus.load import Source, load, warn_of_near_labels
from webkb_lab.labelling.label_file import LabelFile, check_label_file
from webkb_lab.labelling.suggestions import suggest
from webkb_lab.text.fields import main_fields_of


def next_round(corpus: Source, labels: Path | None, n: int, seed: int) -> pd.DataFrame:
    return _to_fill_in(_loaded(corpus, labels), n, seed, [])


def add_round(
    corpus: Source, labels: Path | None, n: int, seed: int, output: Path
) -> tuple[int, int]:
    """Gives the number of pages added, and of labels so far.

    The output's own labels are read and kept, unless the labels are in another file. A page of an
    earlier round that was left blank is not asked for again.
    """
    check_label_file(output, corpus)
    is_apart = labels is not None and labels.resolve() != output.resolve()
    pages = _loaded(corpus, labels if is_apart else None)
    file = LabelFile(output, pages)
    if is_apart:
        file.start_anew(pages["label"])
    pages["label"], rounds = file.column("label").fillna(pages["label"]), file.column("round")
    rows = _to_fill_in(pages, n, seed, pages["page"][rounds.notna()].tolist())
    number = str(rounds.nunique() + 1)
    file.update({at: {"headline": text, "round": number} for at, text in rows["headline"].items()})
    return len(rows), int(pages["label"].count())


def _loaded(corpus: Source, labels: Path | None) -> pd.DataFrame:
    """The manifest may have no label yet."""
    pages = load(corpus)
    if labels:
        pages = (labeller := Labeller(labels)).labelled(pages)
        labeller.warn_of_strays(pages)
    return pages


def _to_fill_in(pages: pd.DataFrame, n: int, seed: int, skip: list[str]) -> pd.DataFrame:
    warn_of_near_labels(pages)
    chosen = suggest(pages, n, seed, skip=skip)
    rows = chosen[["page", "url", "label"]].rename(columns={"page": "file"})
    return rows.assign(
        file=rows["file"].map(in_a_cell), headline=main_fields_of(chosen)["headline"]
    )
