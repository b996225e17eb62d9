"""Choosing the pages of a corpus that an experiment uses."""

from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np
import pandas as pd

from webkb_lab.base.errors import InputError, check_choice, check_seed, listing, warn
from webkb_lab.base.sheets import is_sheet
from webkb_lab.base.urls import bare_host
from webkb_lab.corpus.formats.file_names import are_dates
from webkb_lab.corpus.label_names import code_counts, codes_of, joined, lineage, nodes_of
from webkb_lab.page.table import text_column


def of_classes(pages: pd.DataFrame, classes: Iterable[str] | None) -> pd.DataFrame:
    """The pages of the named classes, or of those under them in a tree; all pages for None."""
    if classes is None:
        return pages
    wanted = [classes] if isinstance(classes, str) else [str(name) for name in classes]
    if "folder" in pages and not pages["label"].count():
        pages = pages.assign(label=pages["folder"])
    known = nodes_of(code_counts(pages["label"]).index)
    if not known:
        raise InputError("the pages have no labels, so there are no classes to choose from")
    for name in wanted:
        check_choice("class", name, known)
    chosen = {node for node in known if not set(lineage(node)).isdisjoint(wanted)}
    kept = {label: joined(set(codes_of(label)) & chosen) for label in set(pages["label"].dropna())}
    labels = pages["label"].map(kept).astype(pages["label"].dtype)
    return pages.assign(label=labels)[labels.fillna("") != ""].reset_index(drop=True)


def select(
    pages: pd.DataFrame,
    classes: Iterable[str] | None = None,
    per_class: int | None = None,
    seed: int = 1,
) -> pd.DataFrame:
    """The pages of some classes, and at most `per_class` random ones of each. None takes all."""
    pages = of_classes(pages, classes)
    if per_class is None:
        return pages
    check_seed(seed)
    if per_class < 1:
        raise InputError(f"the number of pages of each class must be 1 or more, not {per_class}")
    return draw(pages, per_class, seed)


def labelled(pages: pd.DataFrame, classes: Iterable[str] | None = None) -> pd.DataFrame:
    """The pages that a classifier can learn from. There must be two classes or more."""
    pages = of_classes(pages, classes)
    has_label = pages["label"].notna()
    names = pages["label"][has_label].unique()
    if not len(names) and "folder" in pages:
        folders, loose = sorted(pages["folder"].dropna().unique()), pages["folder"].isna().sum()
        cause = "they are dates" if are_dates(folders) else f"{loose:,} pages lie loose beside them"
        raise InputError(
            f"no page has a label: the folders {listing(folders)} are not taken for classes, "
            f"since {cause}; give --labels, or name the folders that are classes with --classes"
        )
    if len(names) < 2:
        found = f"there is only one class, {names[0]!r}" if len(names) else "no page has a label"
        raise InputError(
            f"{found}, and two or more classes are needed; name the folder that holds "
            "a subfolder for each class, or a labels.csv with a label column"
        )
    if not has_label.all():
        warn(
            f"pages without a label are left out: {listing(pages['page'][~has_label].tolist(), 3)}"
        )
    return pages[has_label].reset_index(drop=True)


def as_heap(pages: pd.DataFrame) -> pd.DataFrame:
    """Pages that someone asks to label. If folders label them all, those are not the classes."""
    labels, source = pages["label"], pages.attrs.get("source")
    tops = pages["page"].str.partition("/")[0].str.casefold()
    # A WARC's pages are named by their URLs, whichever folder it lies in.
    by_folder = (tops == labels.str.casefold()) | tops.isin(["http:", "https:"])
    if not source or is_sheet(Path(source)) or not (labels.notna() & by_folder).all():
        return pages
    folders = listing(labels.unique().tolist())
    warn(f"taking the pages for a heap: the folders {folders} do not count as their labels")
    return pages.drop(columns="topic", errors="ignore").assign(label=labels.mask(by_folder))


def draw(pages: pd.DataFrame, per_class: int, seed: int) -> pd.DataFrame:
    """At most `per_class` random pages of each class, class by class."""
    labels = pages["label"].reset_index(drop=True)
    shuffled = labels.iloc[np.random.default_rng(seed).permutation(len(pages))]
    counts, is_taken = Counter[str](), []
    for label in shuffled.fillna(""):
        codes = codes_of(str(label)) or [""]
        is_taken.append(has_room := all(counts[code] < per_class for code in codes))
        counts.update(codes * has_room)
    chosen = shuffled[is_taken].sort_values(kind="stable")
    return pages.iloc[chosen.index].reset_index(drop=True)


def sites_of(pages: pd.DataFrame) -> np.ndarray:
    """Each page's host without `www.`; empty where it has none."""
    return np.array([bare_host(host) for host in text_column(pages, "site")], dtype=object)


def without_labels(pages: pd.DataFrame) -> pd.DataFrame:
    """What a model may see of its pages."""
    return pages.drop(columns=["label", "topic", "folder", "drawn"], errors="ignore")
