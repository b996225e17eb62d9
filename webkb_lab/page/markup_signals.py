"""What a page's markup says about its kind: its main content, its names and its proportions."""

import re
from collections import Counter
from dataclasses import dataclass

from webkb_lab.page.markup import parse

_SURROUNDINGS = ["title", "nav", "header", "footer", "aside", "select", "noscript", "svg"]
# A shorter <main> is a placeholder that scripts would have filled.
_SHORTEST_MAIN = 200
_STYLE_NAMES = re.compile(r"""\s(?:class|id)\s*+=\s*+["']([^"'<>]{1,500})""", re.IGNORECASE)
_NAME_PARTS = re.compile(r"[A-Z]?[a-z]{2,}|[A-Z]{2,}")
_TAG_NAMES = re.compile(r"<([a-zA-Z][a-zA-Z0-9-]{0,30})")
_DECLARATIONS = {
    "type": re.compile(r'"@type"\s{0,9}:\s{0,9}\[?\s{0,40}"(\w{1,40})'),
    "itemtype": re.compile(r"schema\.org/(\w{1,40})"),
    "itemprop": re.compile(r"""itemprop=["']?(\w{1,40})"""),
    "og:type": re.compile(r"""og:type["'] content=["']([\w.:]{1,40})"""),
    "meta": re.compile(r"""<meta (?:property|name)=["']([\w.:-]{1,40})"""),
}


@dataclass(frozen=True)
class Content:
    """The page without its menus, header and footer; lengths are in characters."""

    text: str
    link_length: int
    paragraph_lengths: list[int]


def main_content(html: str) -> Content:
    tree = parse(html)
    tree.strip_tags(_SURROUNDINGS)
    main = tree.css_first("main, [role=main]")
    if main is None or len(main.text().strip()) < _SHORTEST_MAIN:
        main = tree.root
    if main is None:
        return Content("", 0, [])
    text = " ".join(main.text().split())
    # Each is measured and then removed, innermost first, so that nested text is read only once.
    lengths: dict[str | None, list[int]] = {"a": [], "p": []}
    for node in reversed(main.css("a, p")):
        if node.mem_id != main.mem_id:
            lengths[node.tag].append(len(" ".join(node.text().split())))
            node.decompose()
    return Content(text, sum(lengths["a"]), lengths["p"])


def style_words(html: str) -> set[str]:
    """The words in class names and ids: `productCard__price` gives product, card and price."""
    names = " ".join(set(_STYLE_NAMES.findall(html)))
    return {part.lower() for part in set(_NAME_PARTS.findall(names))}


def tag_counts(html: str) -> Counter[str]:
    return Counter(" ".join(_TAG_NAMES.findall(html)).lower().split())


def declarations(html: str) -> Counter[str]:
    """What the page tells search engines about itself: schema.org, Open Graph and meta names."""
    return Counter(
        f"{kind}={value.lower()}"
        for kind, pattern in _DECLARATIONS.items()
        for value in pattern.findall(html)
    )
