"""The links and pictures of cells, as absolute addresses."""

import re
from collections.abc import Iterator, Sequence

from webkb_lab.base.urls import absolute
from webkb_lab.mining.records.alignment import Column
from webkb_lab.mining.records.node import Node, Record

_ADDRESS = re.compile(r"(?:https?|ftp|file)://|mailto:|\.{0,2}/", re.IGNORECASE)
_SCHEME = re.compile(r"[a-z][a-z0-9+.-]*:", re.IGNORECASE)
_LAZY_SOURCES = ("data-src", "data-original", "data-lazy-src", "src", "srcset", "data-srcset")


def link_targets(records: Sequence[Record]) -> dict[Node, str]:
    """Where each node leads, by the link that it is or lies in."""
    targets = {}
    for record in records:
        row = record[0].row
        stack = [(node, "") for node in (row.cells.values() if row and not record[1:] else record)]
        while stack:
            node, target = stack.pop()
            if node.tag == "a":
                target = _address(node, node.attribute("href"))
            if target:
                targets[node] = target
            stack += [(kid, target) for kid in node.kids]
    return targets


def addresses_of(
    column: Column, count: int, targets: dict[Node, str]
) -> Iterator[tuple[str, list[str]]]:
    """A cell with several links or pictures gets them all, with spaces between."""
    links, images = [""] * count, [""] * count
    for number, cell in column.cells.items():
        inside = [node for part in cell for node in part.walk()]
        links[number] = _joined(targets.get(node, "") for node in inside)
        images[number] = _joined(picture_of(node) for node in inside if node.tag == "img")
    return ((kind, found) for kind, found in (("link", links), ("image", images)) if any(found))


def _joined(addresses: Iterator[str]) -> str:
    return " ".join(dict.fromkeys(filter(None, addresses)))


def picture_of(node: Node) -> str:
    """Pages that load pictures late keep a placeholder in `src`."""
    sources = (
        "".join(node.attribute(name).split()[:1]) if "set" in name else node.attribute(name)
        for name in _LAZY_SOURCES
    )
    return next(filter(None, (_address(node, source) for source in sources)), "")


def _address(node: Node, written: str) -> str:
    """Absolute, or `./name` if the page's own address is unknown. Scripts are no addresses."""
    written = re.sub(r"[\t\r\n]", "", written).strip()
    if written in ("", "#"):
        return ""
    address = re.sub(r"\s", "%20", absolute(node.page.base, written, node.page.encoding))
    if _ADDRESS.match(address):
        return address
    return "" if not address or _SCHEME.match(address) else f"./{address}"
