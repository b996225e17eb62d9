"""Labelling a corpus from a manifest that lies apart from it."""

import os
from collections import defaultdict
from functools import lru_cache
from pathlib import Path

import pandas as pd

from webkb_lab.base.dtypes import TEXT_DTYPE
from webkb_lab.base.errors import InputError, counted, listing, warn
from webkb_lab.base.inputs import PathLike
from webkb_lab.base.sheets import is_sheet
from webkb_lab.base.urls import page_key
from webkb_lab.corpus.formats.file_names import clean_name
from webkb_lab.corpus.formats.manifest import Listed, agreed, listed, listed_in, read_manifest
from webkb_lab.corpus.formats.texts import typed
from webkb_lab.corpus.label_names import code_counts, lineage, without_folders
from webkb_lab.page.table import FIELDS, LINK_COLUMNS, text_column


def root_of(pages: pd.DataFrame) -> Path | None:
    """The folder or archive from which the pages' names start, if they came from a path."""
    if not (source := pages.attrs.get("source")):
        return None
    return (Path(source).parent if is_sheet(Path(source)) else Path(source)).resolve()


def relative(path: Path | str, folder: Path) -> str:
    try:
        return clean_name(os.path.relpath(path, folder).replace(os.sep, "/"))
    except ValueError:
        # They are on two drives.
        return Path(path).as_posix()


def in_a_cell(name: str) -> str:
    return name.replace("\r", " ").replace("\n", " ")


def rows_of_pages(rows: list[Listed], pages: pd.DataFrame, manifest: Path) -> list[Listed | None]:
    """Each page's row, by its file or else by its URL.

    A row that names one of the pages is not also for the others that give the same URL. One that
    names a capture is for that alone, and any other for all the captures of its URL.
    """
    names, urls, times = (text_column(pages, name) for name in ("page", "url", "fetched"))
    captures = {(page_key(url), time) for url, time in zip(urls, times, strict=True) if time}
    by_name, by_address = defaultdict(list), defaultdict(list)
    for row, name in zip(rows, _pages_named(rows, names, root_of(pages), manifest), strict=True):
        if name:
            by_name[name].append(row)
        elif row.url:
            key = page_key(row.url)
            time = row.fetched if (key, row.fetched) in captures else ""
            for address in filter(None, {row.url, key}):
                by_address[address, time].append(row)

    def row_of(name: str, url: str, time: str) -> Listed | None:
        ways = ((address, when) for when in (time, "") for address in (url, page_key(url)))
        own = next((by_address[way] for way in ways if way in by_address), [])
        if name in by_name:
            own = [*by_name[name], *(row for row in own if not row.file)]
        return agreed(own, manifest) if own else None

    return list(map(row_of, names, urls, times))


def _pages_named(
    rows: list[Listed], names: list[str], root: Path | None, manifest: Path
) -> list[str | None]:
    """A `file` is relative to the manifest, or else to the corpus, or the corpus has moved."""
    # A manifest's reader tidies the names, and Windows ignores their case.
    known = {_tidy(name).casefold(): name for name in names}
    # Excel drops the zeros that open an id.
    known = {name.lstrip("0") or "0": name for name in names if name.isdecimal()} | known
    known |= {_tidy(name): name for name in names} | {name: name for name in names}
    folder = manifest.expanduser().parent.resolve()

    def first_known(*files: str) -> str | None:
        return next((known[n] for n in (*files, *map(str.casefold, files)) if n in known), None)

    def direct(file: str) -> str | None:
        paths = (folder / file, os.path.realpath(folder / file))
        return first_known(*(relative(path, root) for path in paths if root), file)

    pages = [direct(row.file) if row.file else known.get(row.page) for row in rows]
    # Of the rest, a file that is there and lies outside a folder of pages is none of them.
    is_folder = root is not None and any(os.path.isfile(root / name) for name in names[:10])  # noqa: PTH113
    moved: dict[str, dict[int, str]] = defaultdict(dict)
    for at, row in enumerate(rows):
        if row.file and pages[at] is None and not (is_folder and os.path.exists(folder / row.file)):  # noqa: PTH110
            for prefix in lineage(row.file)[:-1]:
                if page := first_known(row.file.removeprefix(f"{prefix}/")):
                    moved[prefix][at] = page
                    break
    # The old place has the corpus's name, or else it is the only one that leads to any page.
    stem = root.name.partition(".")[0] if root else None
    is_plain = len(moved) == 1 and not any(pages)
    for prefix, matches in moved.items():
        if is_plain or prefix.rpartition("/")[2].partition(".")[0] == stem:
            pages = [matches.get(at, page) for at, page in enumerate(pages)]
    return pages


# The Label tab reads its manifest anew for every page.
@lru_cache(maxsize=100_000)
def _tidy(name: str) -> str:
    return listed(in_a_cell(name), "", "").file or name


def warn_of_strays(rows: list[Listed], found: list[Listed | None], manifest: Path) -> None:
    used = set(found)
    if strays := [row.file or row.url for row in rows if row.label and row not in used]:
        warn(f"{manifest} has labels for pages that are not here: {listing(strays, 3)}")


def with_rows(pages: pd.DataFrame, found: list[Listed | None], manifest: Path) -> pd.DataFrame:
    """The pages with the `label` and `drawn` of their rows."""
    labels = pd.Series([row and row.label for row in found], pages.index, TEXT_DTYPE)
    drawn = pd.Series([row and row.drawn for row in found], pages.index, TEXT_DTYPE)
    classes = set(map(str.casefold, code_counts(labels).index))
    own = _own_labels(pages, classes, manifest)
    lost = pages["label"][labels.isna() & own.isna()].dropna()
    if classes.intersection(map(str.casefold, lost)):
        warn(
            f"{manifest} replaces the pages' own labels, which leaves {counted(len(lost), 'page')} "
            "without one; to correct a few labels, move those pages or list them all"
        )
    if "drawn" in pages:
        drawn = drawn.fillna(pages["drawn"].where(own.notna()))
    pages = without_folders(pages).drop(columns="drawn", errors="ignore")
    pages = with_own_columns(
        pages.assign(label=labels.fillna(own)), [row.others if row else {} for row in found]
    )
    return pages.assign(drawn=drawn) if drawn.count() else pages


def with_own_columns(pages: pd.DataFrame, cells: list[dict[str, str]]) -> pd.DataFrame:
    """With the user's other columns, such as a year, but for those whose names the corpus uses."""
    table = pd.DataFrame(cells, pages.index, dtype=object)
    taken = {*pages, "topic", "folder", "university", *FIELDS, *LINK_COLUMNS}
    return pages.assign(**{name: typed(table[name]) for name in table if name not in taken})


def _own_labels(pages: pd.DataFrame, classes: set[str], manifest: Path) -> pd.Series:
    """A manifest relabels a corpus that is labelled whole, and adds to one that it agrees with."""
    own = pages["label"].astype(TEXT_DTYPE)
    if "folder" in pages and not own.count():
        return pages["folder"].where(pages["folder"].str.casefold().isin(classes))
    if own.isna().any():
        if (
            not classes
            or not own.count()
            or classes.intersection(map(str.casefold, code_counts(own).index))
        ):
            return own
        names = listing(sorted(own.dropna().unique()))
        warn(f"{manifest} uses none of the pages' own classes ({names}), so it replaces them")
    return own.mask(own.notna())


class Labeller:
    """The labels of a separate manifest."""

    def __init__(self, manifest: PathLike | pd.DataFrame) -> None:
        if isinstance(manifest, pd.DataFrame):
            self._name, self._rows = Path("the table of labels"), listed_in(manifest)
        else:
            self._name = Path(manifest).expanduser()
            self._rows = read_manifest(str(self._name), self._name)

    def labelled(self, pages: pd.DataFrame, may_be_blank: bool = False) -> pd.DataFrame:
        found = rows_of_pages(self._rows, pages, self._name)
        if not (may_be_blank or any(row and row.label for row in found)):
            refusal = f"{self._name} labels none of the pages"
            if example := next((row.file or row.url for row in self._rows if row.label), None):
                raise InputError(
                    f"{refusal}, but others such as {example}; "
                    "give each page's URL, its id, or its file relative to that manifest"
                )
            raise InputError(f"{refusal}; fill in its column `label`")
        warn_of_strays(self._rows, found, self._name)
        return with_rows(pages, found, self._name)
