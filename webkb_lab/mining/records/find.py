"""`find_records`: the four steps in turn."""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from webkb_lab.corpus.load import NAMED, Source, load, path_of
from webkb_lab.errors import InputError
from webkb_lab.mining.records.alignment import Aligner
from webkb_lab.mining.records.columns import as_table
from webkb_lab.mining.records.matching import Matcher
from webkb_lab.mining.records.node import ListPage, Node
from webkb_lab.mining.records.ranking import ranked
from webkb_lab.mining.records.regions import Region, RegionFinder
from webkb_lab.mining.records.settings import RecordSettings
from webkb_lab.mining.records.splitting import at_one_level, is_list, non_contiguous
from webkb_lab.mining.records.tables.grid import lay_out
from webkb_lab.mining.records.tag_tree import tag_tree
from webkb_lab.text.main.weights import Weights
from webkb_lab.text.pages import text_column
from webkb_lab.urls import is_web_url

Given: TypeAlias = Source | bytes


class Depta:
    """The steps on some pages, with each one's result.

    Attributes
    ----------
    roots : the tag tree of each page.
    candidates : all data regions, which overlap.
    regions : those whose generalized nodes are records, the main list first.
    """

    def __init__(
        self,
        pages: Sequence[ListPage],
        settings: RecordSettings | None = None,
        weights: Weights | None = None,
    ) -> None:
        settings = settings or RecordSettings()
        self.matcher = Matcher(settings.content_similarity)
        self.roots: list[Node] = []
        for page in pages:
            first_leaf = self.roots[-1].last if self.roots else 0
            self.roots.append(tag_tree(page, settings, first_leaf, weights))
            for node in reversed(list(self.roots[-1].walk())):
                if node.tag == "table":
                    lay_out(node)
                self.matcher.give_shape(node)
        found = RegionFinder(self.matcher, settings).regions(self.roots)
        self.candidates = list(filter(is_list, found))
        joined = non_contiguous(self.roots, self.candidates, self.matcher, settings)
        self.regions = ranked(at_one_level(joined, self.roots, self.matcher), self.matcher)

    def table(self, region: Region) -> pd.DataFrame:
        columns = Aligner(self.matcher).columns(region.records)
        return as_table(columns, region.records, sources=len(self.roots) > 1)


def find_records(
    html: Given | Iterable[Given], *, url: str | None = None, top: int | None = None, **options: Any
) -> list[pd.DataFrame]:
    """The lists of a page as tables of text, the main list first; empty if it has none.

    Parameters
    ----------
    html : HTML, anything that `load` takes, or a list of those. Lists that several pages share
        become one table, with the source in the column `page`.
    url : the address that links are relative to, for a page that does not know its own.
    top : give only this many tables.
    options : `threshold`, `max_nodes`, `content_similarity` and `ignore_formatting`, as in
        `RecordSettings`.
    """
    settings = RecordSettings(**options)
    if top is not None and top < 1:
        raise InputError(f"the number of tables must be 1 or more, not {top}")
    depta = Depta(list(list_pages(html, url)), settings)
    return [depta.table(region) for region in depta.regions[:top]]


def list_pages(given: Given | Iterable[Given], url: str | None = None) -> Iterator[ListPage]:
    """A saved page without a URL has its file's, as in a browser."""
    is_one = isinstance(given, str | bytes | os.PathLike | pd.DataFrame)
    sources: list[Any] = [given] if is_one else list(given)  # type: ignore[arg-type]
    for number, source in enumerate(sources, start=1):
        if _is_markup(source):
            if not source.strip():
                continue
            source = pd.DataFrame({"html": [source], "page": [str(number)]})
        pages, path = load(source, links=False), path_of(source)
        columns = (text_column(pages, name) for name in ("html", "page", "url"))
        for html, name, own in zip(*columns, strict=True):
            is_file = path is not None and path.name == name
            file = path if is_file else path / name if path and path.is_dir() else None
            address = (url if len(pages) == 1 else own) or own or url or _uri(file)
            yield ListPage(html, str(source) if is_file else name, address)


def named_source(name: str) -> Source:
    """What someone typed to name pages, which is never itself HTML."""
    if not name.strip():
        raise InputError("name a page, a corpus or a URL")
    return name if "://" in name or name in NAMED else Path(name)


def _uri(file: Path | None) -> str:
    return file.resolve().as_uri() if file else ""


def _is_markup(source: Any) -> bool:
    if not isinstance(source, str):
        return isinstance(source, bytes)
    names_a_source = source in NAMED or is_web_url(source) or any(mark in source for mark in "./\\")
    return "<" in source or "\n" in source.strip() or not (names_a_source or path_of(source))
