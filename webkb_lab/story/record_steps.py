"""What the study `records` shows of each step."""

from itertools import islice

import pandas as pd

from webkb_lab.base.errors import check_choice
from webkb_lab.mining.records.depta import Depta
from webkb_lab.mining.records.find import list_pages
from webkb_lab.mining.records.node import TEXT_TAG, Node, text_of
from webkb_lab.mining.records.ranking import main_share, score
from webkb_lab.page.page import Page

_MOST_TRIED = 100


def example_page(pages: pd.DataFrame, name: str | None, seed: int) -> Page:
    """The page of that name, or else the one with the strongest list in a random draw."""
    if name is not None:
        check_choice("page", name, pages["page"])
        return next(list_pages(pages[pages["page"] == name]))

    def strength(page: Page) -> float:
        depta = Depta([page])
        return sum(score(region, depta.matcher, depta.parents) for region in depta.regions[:1])

    drawn = pages.sample(min(len(pages), _MOST_TRIED), random_state=seed)
    return max(list_pages(drawn), key=strength)


def outline(node: Node, most: int = 30) -> str:
    """The first nodes of a subtree, indented by depth."""
    depths, lines = {node: 0}, []
    for below in islice(node.walk(), most):
        depths |= dict.fromkeys(below.kids, depths[below] + 1)
        label = f"“{below.text[:60]}”" if below.tag == TEXT_TAG else _selector(below)
        lines.append("  " * depths[below] + label)
    return "\n".join(lines)


def region_table(depta: Depta) -> pd.DataFrame:
    """The regions that hold records, in their order of rank."""
    return pd.DataFrame(
        {
            "table": number,
            "generalized node": " + ".join(map(_selector, region.records[0])),
            "records": len(region.records),
            "boxes": len(region.groups),
            "menu or margin": region.is_aside,
            "main text": f"{main_share(region.records):.0%}",
            "score": round(score(region, depta.matcher, depta.parents), 1),
            "first record": text_of(region.records[0])[:60],
        }
        for number, region in enumerate(depta.regions, start=1)
    )


def similarities(depta: Depta, regions: int = 3, each: int = 4) -> pd.DataFrame:
    """Simple Tree Matching between the first nodes of the best regions."""
    nodes = [record[0] for region in depta.regions[:regions] for record in region.records[:each]]
    names = [f"{number} {_selector(node)[:18]}" for number, node in enumerate(nodes, start=1)]
    values = [[depta.matcher.similarity(a.shape, b.shape) for b in nodes] for a in nodes]
    return pd.DataFrame(values, names, names)


def _selector(node: Node) -> str:
    return "line" if node.is_line else ".".join([node.tag, *node.attribute("class").split()[:1]])


def in_brief(table: pd.DataFrame, rows: int = 10, width: int = 60) -> pd.DataFrame:
    """The first rows as short texts, with every digit of each number."""
    texts = table[:rows].astype(object).where(table[:rows].notna(), "").map(str)
    return texts.map(lambda text: text if len(text) <= width else f"{text[: width - 1]}…")
