"""`find_records`: pages as they are given, to tables."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, TypeAlias

import pandas as pd

from webkb_lab.base.errors import InputError, warn
from webkb_lab.base.files import PathLike
from webkb_lab.base.garbage import collector_paused
from webkb_lab.base.urls import is_web_url
from webkb_lab.corpus.load import NAMED, Source, load, path_of
from webkb_lab.corpus.table import each_that_can
from webkb_lab.mining.records.depta import Depta
from webkb_lab.mining.records.settings import RecordSettings
from webkb_lab.mining.records.tidy.recipe import load_recipe
from webkb_lab.page.page import Page
from webkb_lab.page.table import pages_of

Given: TypeAlias = Source | bytes


@collector_paused()
def find_records(
    html: Given | Iterable[Given],
    *,
    url: str | None = None,
    top: int | None = None,
    tidy: bool = False,
    recipe: PathLike | None = None,
    **options: Any,
) -> list[pd.DataFrame]:
    """The lists of a page as tables, the main list first; empty if it has none.

    Each table's `attrs["notes"]` name what was dropped, guessed or unreadable.

    Parameters
    ----------
    html : HTML, anything that `load` takes, or a list of those. Lists that several pages share
        become one table, with the source in the column `page`.
    url : the address that links are relative to, for a page that does not know its own.
    top : give only this many tables.
    tidy : name the columns by their role, and give numbers and dates as values, and not as text.
    recipe : a file of `save_recipe`. The result is its list alone, with its columns.
    options : `threshold`, `max_nodes`, `content_similarity`, `ignore_formatting` and `language`,
        as in `RecordSettings`.
    """
    if top is not None and top < 1:
        raise InputError(f"the number of tables must be 1 or more, not {top}")
    settings, saved = RecordSettings(**options), load_recipe(recipe) if recipe else None
    depta = Depta(list(list_pages(html, url)), settings)
    regions = depta.regions[:top]
    tables = [depta.table_by(saved)] if saved else [depta.table(r, tidy) for r in regions]
    warn_of(tables)
    return tables


def warn_of(tables: list[pd.DataFrame]) -> None:
    """Of what is in doubt in the first. The others are seldom looked at."""
    for note in tables[0].attrs["notes"] if tables else ():
        if note.is_warning:
            warn(str(note))


def list_pages(given: Given | Iterable[Given], url: str | None = None) -> Iterator[Page]:
    is_one = isinstance(given, str | bytes | os.PathLike | pd.DataFrame)
    sources: list[Any] = [given] if is_one else list(given)  # type: ignore[arg-type]
    named = []
    for number, source in enumerate(sources, start=1):
        if _is_markup(source):
            if not source.strip():
                continue
            source = pd.DataFrame({"html": [source], "page": [str(number)]})
        named.append(
            (f"page {number}" if isinstance(source, pd.DataFrame) else str(source), source)
        )
    found: list[Page] = []
    each_that_can(lambda source: found.extend(_pages_of(source, url)), named)
    return iter(found)


def _pages_of(source: Source, url: str | None) -> Iterator[Page]:
    """A saved page without a URL has its file's, as in a browser."""
    pages, path = load(source, links=False), path_of(source)
    for page in pages_of(pages):
        name, own = page.name, page.url
        is_file = path is not None and path.name == name
        file = path if is_file else path / name if path and path.is_dir() else None
        address = (url if len(pages) == 1 else own) or own or url or _uri(file)
        yield Page(page.source, address, str(source) if is_file else name, page.headers)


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
