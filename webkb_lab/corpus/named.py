"""The corpora known by name: `sample`, `webkb` and `webkb-600`."""

import os
from collections import Counter
from pathlib import Path

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import InputError
from webkb_lab.base.files import atomic_path, bundled, cache_folder
from webkb_lab.corpus.formats.folder import tar_pieces
from webkb_lab.corpus.sources import table_at
from webkb_lab.corpus.table import UNIVERSITIES
from webkb_lab.page.terms.settings import THESIS
from webkb_lab.page.terms.steps import page_terms

WEBKB_FILE = "webkb-data.gtar.gz"
WEBKB_URL = f"http://www.cs.cmu.edu/afs/cs.cmu.edu/project/theo-20/www/data/{WEBKB_FILE}"
WEBKB_COUNTS = {
    "course": 930,
    "department": 182,
    "faculty": 1124,
    "other": 3764,
    "project": 504,
    "staff": 137,
    "student": 1641,
}
MAX_DOWNLOAD_BYTES = 200_000_000

THESIS_CLASSES = ("course", "department", "project", "student")
THESIS_PAGES_PER_CLASS = 150
THESIS_MIN_TERMS = 25


def sample() -> pd.DataFrame:
    pages = table_at(bundled("data/sample.zip"), "the sample")
    pages["university"] = pages["site"].str.split(".").str[-2].astype(TEXT_DTYPE)
    pages.attrs["invented"] = True
    return pages


def webkb() -> pd.DataFrame:
    pages = table_at(path := webkb_path(), str(path))
    if Counter(pages["label"]) != WEBKB_COUNTS or pages.attrs["skipped"]:
        raise InputError(
            f"{path} has {len(pages):,} pages, not WebKB's seven classes of "
            f"{sum(WEBKB_COUNTS.values()):,}; delete it so that it is downloaded again"
        )
    return pages


def webkb_path() -> Path:
    """The archive in the data folder, downloaded first if it is not there."""
    folder = os.environ.get("WEBKB_LAB_DATA") or cache_folder()
    path = Path(folder).expanduser() / WEBKB_FILE
    if path.exists():
        return path
    from webkb_lab.corpus.fetch import download

    url = os.environ.get("WEBKB_LAB_WEBKB_URL") or WEBKB_URL
    try:
        with atomic_path(path) as scratch:
            download(url, scratch, MAX_DOWNLOAD_BYTES)
            _check_download(scratch)
    except InputError as error:
        raise InputError(
            f"WebKB was not downloaded: {error}; save {url} as {path}, "
            "or set WEBKB_LAB_DATA to a folder that holds it"
        ) from error
    return path


def _check_download(path: Path) -> None:
    # Copies are packed differently, so class counts identify WebKB where a checksum cannot.
    try:
        counts = Counter(getattr(piece, "label", None) for piece in tar_pieces(path))
    except InputError as error:
        raise InputError("the server sent a damaged archive") from error
    if counts != WEBKB_COUNTS:
        raise InputError("the archive that the server sent has the wrong class counts")


def thesis_candidates(pages: pd.DataFrame) -> pd.DataFrame:
    """The pages of the thesis's classes that have enough terms under its recipe.

    This stands in for its choice by eye, which left out empty pages and redirects.
    """
    pages = pages[pages["label"].isin(THESIS_CLASSES)]
    # Stemming is slow, and does not change the count.
    unstemmed = THESIS.but(stem=False)
    enough = [
        len(page_terms(html, unstemmed, headers)) >= THESIS_MIN_TERMS
        for html, headers in zip(pages["html"], pages["headers"], strict=True)
    ]
    return pages[enough]


def thesis_selection(pages: pd.DataFrame) -> pd.DataFrame:
    """150 pages of each of the thesis's classes, from the five university folders in turn."""
    pages = thesis_candidates(pages)
    order = pages.assign(
        turn=pages.groupby(["label", "university"]).cumcount(),
        folder=pages["university"].map(UNIVERSITIES.index),
    ).sort_values(["label", "turn", "folder"])
    chosen = order.groupby("label").head(THESIS_PAGES_PER_CLASS).index
    return pages.loc[chosen].reset_index(drop=True)


def thesis_results() -> pd.DataFrame:
    """The thesis's published Tables 5.1 to 5.6, one row a cell, with accuracy as a fraction."""
    table = pd.read_csv(bundled("data/published.csv"), dtype={"table": str})
    cell = ["table", "representation", "train_percent", "classifier", "discretized", "attributes"]
    return table[cell].assign(
        accuracy=table["accuracy_percent"] / 100, build_seconds=table["build_seconds"]
    )
