"""What a crawler reads in a page: its visible text, and the links that it may follow."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from selectolax.lexbor import LexborHTMLParser, LexborNode
from w3lib.encoding import html_encoding

from webkb_lab.base.urls import absolute
from webkb_lab.corpus.fetch import ROBOT_NAME, Reply
from webkb_lab.page.markup import is_hidden, parse

MAX_LINKS = 10_000
_NEAR = 100
_REFRESH = re.compile(r"""\s*[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_FOR_A_ROBOT = re.compile(r"(?!max-|unavailable_after)([\w-]+)\s*:")


class Lead(NamedTuple):
    """A link, with its own words and those beside it."""

    url: str
    anchor: str
    nearby: str


def read_page(html: str, reply: Reply) -> tuple[str, list[Lead]]:
    tree = parse(html)
    base = tree.css_first("base[href]")
    address = absolute(reply.url, _value(base, "href")) if base else reply.url
    found = [] if _forbids_following(tree, reply) else _leads(tree)
    encoding = html_encoding(reply.headers.get("Content-Type"), reply.content)
    leads = [
        lead._replace(url=absolute(address or reply.url, lead.url, encoding)) for lead in found
    ]
    # A folded menu's links count, though its text is not shown.
    for node in reversed(tree.css("body [hidden], body [style]")):
        if is_hidden(node.attributes):
            node.decompose()
    return tree.root.text() if tree.root else "", leads


def _leads(tree: LexborHTMLParser) -> Iterator[Lead]:
    for node in tree.css("a[href], area[href], frame[src]")[:MAX_LINKS]:
        if "nofollow" not in _words(_value(node, "rel")):
            picture = node.css_first("[alt]") or node
            own = f"{node.text()[: 3 * _NEAR]} {_value(node, 'title')} {_value(picture, 'alt')}"
            nearby = f"{_text(node.prev)[-_NEAR:]} {_text(node.next)[:_NEAR]}"
            yield Lead(_value(node, "src" if node.tag == "frame" else "href"), own, nearby)
    refresh = tree.css_first('meta[http-equiv="refresh" i]')
    if refresh and (target := _REFRESH.match(_value(refresh, "content"))):
        yield Lead(target[1], "", "")


def _forbids_following(tree: LexborHTMLParser, reply: Reply) -> bool:
    tags = tree.css(f'meta[name="robots" i], meta[name="{ROBOT_NAME}" i]')
    rules = [_value(tag, "content") for tag in tags]
    for header in reply.headers.get_list("X-Robots-Tag"):
        robot = _FOR_A_ROBOT.match(header.lower())
        if not robot or robot[1] == ROBOT_NAME:
            rules.append(header[robot.end() if robot else 0 :])
    return any({"nofollow", "none"} & _words(rule) for rule in rules)


def _words(text: str) -> set[str]:
    """`max-image-preview: none` stays one word."""
    return set(re.split(r"[\s,;]+", re.sub(r":\s+", ":", text.lower())))


def _value(node: LexborNode, name: str) -> str:
    return node.attrs.get(name) or ""


def _text(node: LexborNode | None) -> str:
    return (node.text_content or "") if node is not None and node.is_text_node else ""
