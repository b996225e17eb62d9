"""The text of a timeline's pages, to be read in the timeline itself."""

from collections.abc import Sequence

from webkb_lab.mining.records.node import ListPage
from webkb_lab.page.markup import parse

# In characters, so that a timeline of thousands of pages still opens.
_MOST_IN_ALL, _MOST_A_PAGE, _LEAST_A_PAGE = 3_000_000, 200_000, 1_000
_LINES = "p, div, li, dt, dd, tr, br, pre, caption, title, table, h1, h2, h3, h4, h5, h6"
_BREAK = "\N{PARAGRAPH SEPARATOR}"


def saved_texts(pages: Sequence[ListPage]) -> dict[tuple[str, str], str]:
    """By name and URL. Pages that share both are given one after the other."""
    most = min(max(_MOST_IN_ALL // max(len(pages), 1), _LEAST_A_PAGE), _MOST_A_PAGE)
    texts: dict[tuple[str, str], str] = {}
    for page in pages:
        text, key = _in_lines(page.html), (page.name, page.url)
        cut = f"\n… and {len(text) - most:,} more characters" * (len(text) > most)
        texts[key] = f"{texts.get(key, '')}\n\n{text[:most]}{cut}".strip()
    return texts


def _in_lines(html: str) -> str:
    tree = parse(html)
    for node in tree.css(_LINES):
        node.insert_before(_BREAK)
        node.insert_after(_BREAK)
    lines = tree.root.text().split(_BREAK) if tree.root else []
    return "\n".join(filter(None, (" ".join(line.split()) for line in lines)))
