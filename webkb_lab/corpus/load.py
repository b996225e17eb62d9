"""`load`: any source of pages to a corpus."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from webkb_lab.base.errors import InputError, warn
from webkb_lab.base.files import PathLike
from webkb_lab.base.urls import is_web_url, path_and_query
from webkb_lab.corpus import named
from webkb_lab.corpus.formats.listed_pages import fetched
from webkb_lab.corpus.label_names import with_topics, with_usual_spellings
from webkb_lab.corpus.labels import Labeller
from webkb_lab.corpus.links import with_links
from webkb_lab.corpus.sources import table_at
from webkb_lab.corpus.table import from_frame, no_pages_in, to_table

Source: TypeAlias = PathLike | pd.DataFrame
_PLACE = "place in the given table"
NAMED: dict[str, Callable[[], pd.DataFrame]] = {
    "sample": named.sample,
    "webkb": named.webkb,
    "webkb-600": named.webkb,
}


def load(
    source: Source,
    *,
    labels: PathLike | pd.DataFrame | None = None,
    links: bool = True,
    hierarchy: bool = False,
    allow_empty: bool = False,
) -> pd.DataFrame:
    """Read a corpus: a DataFrame with one row a page.

    Parameters
    ----------
    source : "sample", "webkb", "webkb-600", a URL, a DataFrame, or a path
        The path may be a folder with a subfolder for each class, a tar or zip archive, a WARC
        file, a manifest, a table of texts, a text file of URLs, extracted Parquet, or one page.
    labels : a manifest (CSV, .xlsx or a DataFrame) that labels the pages by file, id or URL.
    links : add the link columns, computed on the whole source. Models that take
        extraction options do not read them.
    hierarchy : label each page with its whole path in the topic tree, such as `a/b/c`.
    allow_empty : take a source whose pages are all empty, which is otherwise refused.

    Returns
    -------
    Columns `page`, `html`, `headers`, `url`, `site` and `label`, and `university` for WebKB and
    the sample. Nested folders add their path as `topic`, folders that are no classes their name as
    `folder`, a WARC the time of each capture as `fetched`, and a manifest its `drawn`. A table's
    or manifest's other columns are kept.
    `attrs["skipped"]` lists each page that is left out with the reason, and `attrs["partial"]` each
    one that is loaded but is not whole.
    """
    pages = _read(source)
    if not (allow_empty or pages["html"].ne("").any()):
        raise no_pages_in("the table" if isinstance(source, pd.DataFrame) else source)
    if links:
        pages = with_links(pages)
    if is_selection(source):
        pages = named.thesis_selection(pages)
    if not isinstance(source, pd.DataFrame):
        pages.attrs["corpus"] = corpus_name(source)
    return with_labels(pages, source, None if labels is None else Labeller(labels), hierarchy)


def is_selection(source: Source) -> bool:
    """Whether it names a part of a corpus, whose links come from the whole."""
    return isinstance(source, str) and source == "webkb-600"


def with_labels(
    pages: pd.DataFrame, source: Source, labeller: Labeller | None, hierarchy: bool = False
) -> pd.DataFrame:
    """The last step of loading, which needs no `html`."""
    if path := path_of(source):
        pages.attrs["source"] = str(path.absolute())
    pages = with_usual_spellings(labeller.labelled(pages) if labeller else pages)
    return with_usual_spellings(with_topics(pages)) if hierarchy else pages


def load_in_place(source: Source, links: bool = True, allow_empty: bool = False) -> pd.DataFrame:
    """`load`, but a table's rows keep their index."""
    if not isinstance(source, pd.DataFrame):
        return load(source, links=links, allow_empty=allow_empty)
    numbered = source.assign(**{_PLACE: range(len(source))})
    pages = load(numbered, links=links, allow_empty=allow_empty)
    if _PLACE in pages:
        pages.index = source.index[pages.pop(_PLACE)]
    elif len(source) == len(pages):
        pages.index = source.index
    return pages


def corpus_name(source: PathLike) -> str:
    """What reports call a source. It leaves out the folders that lead to it."""
    if isinstance(source, str) and (source in NAMED or is_web_url(source)):
        return source
    return _as_path(source).resolve().name


def path_of(source: Source) -> Path | None:
    """The file or folder that a source names, if there is one."""
    if not isinstance(source, str | os.PathLike) or source in NAMED or not str(source).strip():
        return None
    path = _as_path(source)
    return path if os.path.exists(path) else None  # noqa: PTH110 (Path's raises on a long name)


def _as_path(source: PathLike) -> Path:
    text = os.fspath(source)
    if text.lower().startswith("file://"):
        from urllib.request import url2pathname

        text = url2pathname(path_and_query(text)[0])
    return Path(os.path.expanduser(text))  # noqa: PTH111 (Path's raises on an unknown ~name)


def _read(source: Source) -> pd.DataFrame:
    if isinstance(source, pd.DataFrame):
        return from_frame(source)
    if isinstance(source, str) and source in NAMED:
        if Path(source).is_dir():
            warn(f"using the corpus named {source}; for the folder of that name, say ./{source}")
        return NAMED[source]()
    if isinstance(source, str) and is_web_url(source):
        return to_table(fetched([source]), source)
    if not isinstance(source, str | os.PathLike) or not str(source).strip():
        raise InputError("name a corpus: sample, webkb, webkb-600, a path, a URL or a DataFrame")
    if str(source).lstrip().startswith("<"):
        raise InputError("expected a path or a URL, not HTML; pass a table with an `html` column")
    path = _as_path(source)
    try:
        if not path.exists():
            raise InputError(
                f"{source} does not exist; name a path, a URL, or one of {', '.join(NAMED)}"
            )
        return table_at(path, str(source))
    except OSError as error:
        raise InputError(f"cannot read {source}: {error.strerror}") from error
