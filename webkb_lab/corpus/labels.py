"""Labelling a corpus from a manifest that lies apart from it."""

from functools import lru_cache
from pathlib import Path, PurePosixPath

import pandas as pd

from webkb_lab.corpus.formats.listed_pages import read_manifest
from webkb_lab.corpus.formats.manifest import Listed, listed
from webkb_lab.dtypes import TEXT_DTYPE
from webkb_lab.errors import InputError, listing, warn
from webkb_lab.text.pages import text_column
from webkb_lab.urls import page_key


def rows_of_pages(rows: list[Listed], pages: pd.DataFrame) -> list[int | None]:
    """Each page's place among the rows, by its name or else by its URL. A label beats a blank.

    A row that names one of the pages is not also for the others that give the same URL.
    """
    keys = list(map(_keys, text_column(pages, "page"), text_column(pages, "url")))
    exact = {name for name, *_ in keys}
    # A manifest's reader tidies the names, so they are compared tidied, unless two then meet.
    names = [name if tidy in exact else tidy for name, tidy, *_ in keys]
    known, by_file, by_url = set(names), {}, {}
    for number, row in sorted(enumerate(rows), key=lambda pair: bool(pair[1].label)):
        if row.file and (name := str(PurePosixPath(row.file))) in known:
            by_file[name] = number
        elif row.url and page_key(row.url):
            by_url[page_key(row.url)] = by_url[row.url] = number
    return [
        by_file.get(name, by_url.get(url, by_url.get(key)))
        for name, (*_, url, key) in zip(names, keys, strict=True)
    ]


# The Label tab reads its manifest anew for every page.
@lru_cache(maxsize=100_000)
def _keys(name: str, url: str) -> tuple[str, str, str, str]:
    tidy = listed(in_a_cell(name), "", "").file or name
    return str(PurePosixPath(name)), str(PurePosixPath(tidy)), url, page_key(url)


def in_a_cell(name: str) -> str:
    return name.replace("\r", " ").replace("\n", " ")


def warn_of_strays(rows: list[Listed], places: list[int | None], manifest: Path) -> None:
    used = {rows[at] for at in places if at is not None}
    if strays := [row.file or row.url for row in rows if row.label and row not in used]:
        warn(f"{manifest} has labels for pages that are not here: {listing(strays, 3)}")


class Labeller:
    """The labels of a separate manifest."""

    def __init__(self, manifest: Path) -> None:
        self._rows, self._name = read_manifest(manifest), manifest

    def labelled(self, pages: pd.DataFrame) -> pd.DataFrame:
        found = rows_of_pages(self._rows, pages)
        labels = [None if at is None else self._rows[at].label for at in found]
        return pages.drop(columns="topic", errors="ignore").assign(
            label=pd.array(labels, TEXT_DTYPE)
        )

    def check_used(self, labelled_pages: int) -> None:
        if not labelled_pages:
            raise InputError(
                f"{self._name} labels none of the pages; check its file, url and label columns"
            )

    def warn_of_strays(self, pages: pd.DataFrame) -> None:
        warn_of_strays(self._rows, rows_of_pages(self._rows, pages), self._name)
