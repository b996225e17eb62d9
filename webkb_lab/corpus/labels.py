"""Labelling a corpus from a manifest that lies apart from it."""

from pathlib import Path, PurePosixPath

import pandas as pd

from webkb_lab.corpus.formats.listed_pages import read_manifest
from webkb_lab.errors import InputError
from webkb_lab.text.pages import text_column
from webkb_lab.urls import page_key


class Labeller:
    """The labels of a separate manifest, found by a page's name or else by its URL."""

    def __init__(self, manifest: Path) -> None:
        rows = read_manifest(manifest)
        self._by_file = {PurePosixPath(row.file): row.label for row in rows if row.file}
        self._by_url = {page_key(row.url): row.label for row in rows if row.url}
        self._by_url.pop("", None)
        self._name = manifest

    def labelled(self, pages: pd.DataFrame) -> pd.DataFrame:
        labels = [
            self._by_file.get(PurePosixPath(page)) or self._by_url.get(page_key(url))
            for page, url in zip(pages["page"], text_column(pages, "url"), strict=True)
        ]
        return pages.drop(columns="topic", errors="ignore").assign(label=pd.array(labels, "str"))

    def check_used(self, labelled_pages: int) -> None:
        if not labelled_pages:
            raise InputError(
                f"{self._name} labels none of the pages; check its file, url and label columns"
            )
