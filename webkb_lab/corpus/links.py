"""Link context as columns, computed once on a whole corpus and without its labels."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from urllib.parse import quote

import pandas as pd

from webkb_lab.text.anatomy import Anatomy, anatomy_of
from webkb_lab.text.pages import text_column
from webkb_lab.text.urls import absolute, page_key

LINK_COLUMNS = ["anchors", "linking_titles", "in_degree", "has_parent", "children"]


def with_links(pages: pd.DataFrame) -> pd.DataFrame:
    """The corpus with its link columns. Columns that are already there stay as they are."""
    if all(name in pages for name in LINK_COLUMNS):
        return pages
    urls = text_column(pages, "url")
    # Saved pages without a URL can still link to each other by relative path.
    addresses = [
        url or f"file:///{quote(name or str(row))}"
        for row, (url, name) in enumerate(zip(urls, text_column(pages, "page"), strict=True))
    ]
    keys = [page_key(address) for address in addresses]
    known = set(keys)
    anchors: defaultdict[str, list[str]] = defaultdict(list)
    titles: defaultdict[str, dict[str, str]] = defaultdict(dict)
    for key, address, html in zip(keys, addresses, text_column(pages, "html"), strict=True):
        page = anatomy_of(html)
        for target, text in outbound_links(page, address):
            if target in known:
                anchors[target].append(text)
                titles[target][key] = page.title

    # A page's place in its site comes from URLs alone: folders on disk spell out the labels.
    on_web = {key for key, url in zip(keys, urls, strict=True) if url and key}
    parents = {key: _parent(key, on_web) for key in on_web}
    children = Counter(parents.values())
    return pages.assign(
        anchors=[" ".join(filter(None, anchors[key])) for key in keys],
        linking_titles=[" ".join(filter(None, titles[key].values())) for key in keys],
        in_degree=[len(titles[key]) for key in keys],
        has_parent=[parents.get(key) is not None for key in keys],
        children=[children[key] for key in keys],
    )


def outbound_links(page: Anatomy, address: str) -> Iterator[tuple[str, str]]:
    """(key of the target, anchor text) for each link that leaves the page."""
    base = absolute(address, page.base) or address
    own = page_key(address)
    for href, text in page.links:
        target = page_key(absolute(base, href))
        if target and target != own:
            yield target, text


def _parent(key: str, known: set[str]) -> str | None:
    """The nearest page above this one in its URL's path."""
    path, query, _ = key.partition("?")
    if query and path in known:
        return path
    while "/" in path:
        path = path.rpartition("/")[0]
        if path in known:
            return path
    return None
