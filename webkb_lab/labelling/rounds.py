"""Labelling in rounds, in a manifest that is filled in between them."""

from itertools import chain
from pathlib import Path

import pandas as pd

from webkb_lab.corpus.labels import Labeller, root_of
from webkb_lab.corpus.load import Source, load
from webkb_lab.corpus.select import as_heap
from webkb_lab.labelling.label_file import LabelFile, check_label_file, naming_cells
from webkb_lab.labelling.suggestions import suggest
from webkb_lab.page.fields import main_fields_of

_DRAWN = {"drawn": "suggested"}


def next_round(corpus: Source, labels: Path | None, n: int, seed: int) -> pd.DataFrame:
    """The rows of a manifest in the working folder."""
    pages = load(corpus)
    pages = Labeller(labels).labelled(pages, may_be_blank=True) if labels else as_heap(pages)
    rows = [
        naming_cells(pages.iloc[at], root_of(pages), Path()) | {"headline": text} | _DRAWN
        for at, text in _to_fill_in(pages, n, seed, []).items()
    ]
    first = ["file", "url", "label", "headline"]
    return pd.DataFrame(rows, columns=list(dict.fromkeys(chain(first, *rows))))


def add_round(
    corpus: Source, labels: Path | None, n: int, seed: int, output: Path
) -> tuple[int, int]:
    """Gives the number of pages added, and of labels so far.

    The output's own labels are read and kept, unless the labels are in another file. A page of an
    earlier round that was left blank is not asked for again.
    """
    check_label_file(output, corpus)
    file = LabelFile(output, pages := load(corpus))
    if labels is not None and labels.resolve() != output.resolve():
        pages = Labeller(labels).labelled(pages, may_be_blank=True)
        file.start_anew(pages["label"])
    else:
        pages = file.labelled() if labels or file.column("label").count() else as_heap(pages)
    rounds = file.column("round")
    asked = pages["page"][rounds.notna() | file.column("skipped").notna()].tolist()
    rows, number = _to_fill_in(pages, n, seed, asked), str(rounds.nunique() + 1)
    file.update({at: {"headline": text, "round": number} | _DRAWN for at, text in rows.items()})
    return len(rows), int(pages["label"].count())


def _to_fill_in(pages: pd.DataFrame, n: int, seed: int, skip: list[str]) -> pd.Series:
    """Their headlines. An Excel that separates by semicolons would cut the row at one."""
    return main_fields_of(suggest(pages, n, seed, skip=skip))["headline"].str.replace(";", ",")
