"""What a crawler reads in a page: its visible text, and the links that it may follow."""

import re
from collections.abc import Iterator
from copy import copy
from typing import NamedTuple

from turbohtml import Element, Node, Text
from w3lib.encoding import html_encoding

from webkb_lab.base.urls import absolute
from webkb_lab.corpus.fetch import ROBOT_NAME, Reply
from webkb_lab.page.declared import Declared
from webkb_lab.page.page import Page
from webkb_lab.page.tags import attributes_of, is_hidden

MAX_LINKS = 10_000
_NEAR = 100
_REFRESH = re.compile(r"""\s*[\d.]*\s*[;,]\s*(?:url\s*=\s*)?["']?([^"']+)""", re.IGNORECASE)
_FOR_A_ROBOT = re.compile(r"(?!max-|unavailable_after)([\w-]+)\s*:")


class Lead(NamedTuple):
    """A link, with its own words and those beside it."""

    url: str
    anchor: str
    nearby: str


def shown_text(page: Page) -> str:
    """A folded menu's links count, though its text does not."""
    shown = copy(page.dom.root)
    for element in shown.select("body [hidden], body [style]"):
        if is_hidden(attributes_of(element)):
            element.extract()
    return shown.text


def leads_of(page: Page, reply: Reply) -> list[Lead]:
    dom, base = page.dom, page.base
    if _forbids_following(dom.declared, reply):
        return []
    leads = list(_links(dom.root))
    refresh = dom.root.select_one('meta[http-equiv="refresh" i]')
    if refresh and (target := _REFRESH.match(refresh.attr("content") or "")):
        leads.append(Lead(target[1], "", ""))
    encoding = html_encoding(reply.headers.get("Content-Type"), reply.content)
    return [lead._replace(url=absolute(base, lead.url, encoding)) for lead in leads]


def _links(root: Element) -> Iterator[Lead]:
    for link in root.select("a[href], area[href], frame[src]")[:MAX_LINKS]:
        if "nofollow" not in _words(link.attr("rel") or ""):
            picture = link.select_one("[alt]") or link
            own = (link.text[: 3 * _NEAR], link.attr("title") or "", picture.attr("alt") or "")
            nearby = f"{_text(link.previous_sibling)[-_NEAR:]} {_text(link.next_sibling)[:_NEAR]}"
            address = link.attr("src" if link.tag == "frame" else "href") or ""
            yield Lead(address, " ".join(own), nearby)


def _forbids_following(declared: Declared, reply: Reply) -> bool:
    rules = [rule for name in ("robots", ROBOT_NAME) for rule in declared.meta.get(name, ())]
    for header in reply.headers.get_list("X-Robots-Tag"):
        robot = _FOR_A_ROBOT.match(header.lower())
        if not robot or robot[1] == ROBOT_NAME:
            rules.append(header[robot.end() if robot else 0 :])
    return any({"nofollow", "none"} & _words(rule) for rule in rules)


def _words(text: str) -> set[str]:
    """`max-image-preview: none` stays one word."""
    return set(re.split(r"[\s,;]+", re.sub(r":\s+", ":", text.lower())))


def _text(node: Node | None) -> str:
    return node.data if isinstance(node, Text) else ""
