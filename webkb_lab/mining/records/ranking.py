"""Which region is the page's main list, and which others are worth a table."""

import math
import re
from collections.abc import Sequence
from itertools import islice, pairwise
from statistics import fmean, median

import numpy as np

from webkb_lab.mining.records.columns import link_targets
from webkb_lab.mining.records.matching import Matcher
from webkb_lab.mining.records.node import Node, Record, length_of, path_in, text_of
from webkb_lab.mining.records.regions import Region, share_of, spread
from webkb_lab.page.values.kinds import MONEY, type_of

_PICTURE_LENGTH = 40
# Beyond this, more text makes a record a section of an article, and no better a record.
_AMPLE_LENGTH = 400
# The model of main text prefers prose to products, so a higher share makes no better a list.
_AMPLE_SHARE = 0.2
_MOST_LOOKED_AT = 200
_SLIDER = re.compile("(?i)carousel|slide|swiper|slick")


def ranked(regions: list[Region], matcher: Matcher, parents: dict[Node, Node]) -> list[Region]:
    """The best first."""
    return sorted(regions, key=lambda region: -score(region, matcher, parents))


def without_overlaps(regions: list[Region]) -> list[Region]:
    """One that mostly overlaps an earlier one is left out, unless it is a sublist."""
    leaves = max((record[-1].last for region in regions for record in region.records), default=0)
    # For each leaf, the number of the record that has taken it.
    owners, count, chosen = np.zeros(leaves, int), 0, []
    for region in regions:
        spans = [slice(node.first, node.last) for record in region.records for node in record]
        taken = np.concatenate([owners[span] for span in spans])
        if np.count_nonzero(taken) > 0.3 * len(taken) and not _is_sublist(region, taken):
            continue
        chosen.append(region)
        for count, record in enumerate(region.records, start=count + 1):  # noqa: B020
            for node in record:
                owners[node.first : node.last] = count
    return chosen


def _is_sublist(region: Region, owners: np.ndarray) -> bool:
    """Many records within a few of the better region's, such as a table in one of its posts."""
    return bool(owners.all()) and len(region.records) >= 4 * len(np.unique(owners))


def score(region: Region, matcher: Matcher, parents: dict[Node, Node]) -> float:
    """The weighted sum of its clues. Amounts count by their logarithm, and the rest are shares."""
    some, count, opener = spread(region.records), len(region.records), region.opener
    size = fmean(min(size, math.sqrt(size * _AMPLE_LENGTH), 1000) for size in map(_size, some))
    distinct = len({text_of(record) or record[0].first for record in region.records})
    alike = fmean([_likeness(*pair, matcher) for pair in pairwise(some)] or [1])
    share = min(main_share(some) / _AMPLE_SHARE, 1)
    below_headline = max(opener.start - opener.page.headline_end, 0)
    links = len({next(iter(link_targets([record]).values()), "") for record in some} - {""})
    return (
        math.log(1 + size)
        + 1.5 * math.log(distinct)
        + 1.2 * math.log(count / (count + 3))
        + 2.2 * math.log(alike + 0.01)
        + 0.8 * math.log(min(max(region.fields, 1), 6))
        + 0.9 * share
        + 0.8 * links / len(some)
        + 0.5 * share_of(some, lambda record: any(node.pictures for node in record))
        + 1.2 * _is_priced(region)
        # What looks like a menu counts only as far as it is taken for main text.
        + 1.2 * _looks_like_a_menu(region) * math.log(0.006 + 0.3 * share)
        - 1.5 * share_of(some, _is_a_question) * (1 - links / len(some) / 2)
        - 0.6 * share_of(some, lambda record: record[0].text.endswith(".") and not record[1:])
        - 0.6 * slides(opener, parents)
        - 0.35 * math.log(1 + below_headline / 1000)
        - 0.3 * math.log(len(region.groups))
    )


def is_content(region: Region) -> bool:
    """Reviews and products are often no main text, but have prices or fill their page."""
    share, page = main_share(spread(region.records)), region.opener.page
    if _looks_like_a_menu(region):
        return share >= _AMPLE_SHARE
    return share >= 0.05 or region.length > 0.2 * len(page.text) or _is_priced(region)


def main_share(records: Sequence[Record]) -> float:
    """The share of their text that is expected to be main text."""
    return sum(n.main_length for r in records for n in r) / (sum(map(length_of, records)) or 1)


def _looks_like_a_menu(region: Region) -> bool:
    some = spread(region.records)
    linked = sum(node.link_length for record in some for node in record)
    is_linked = linked > 0.85 * sum(map(length_of, some))
    return region.is_aside or (is_linked and median(map(_size, some)) < 50)


def _is_a_question(record: Record) -> bool:
    """Whether it opens with one, or on a click, as an FAQ beside the main list does."""
    head = [*islice(record[0].walk(), 6)]
    asks = next((node.text for node in head if node.length and not node.kids), "").endswith("?")
    return asks or any(node.tag == "summary" or "aria-expanded" in node.attributes for node in head)


def slides(node: Node, parents: dict[Node, Node]) -> bool:
    """Whether it lies in a carousel."""
    boxes = path_in([], node, parents)[:5]
    return any(_SLIDER.search(f"{box.tag} {box.attribute('class')}") for box in boxes)


def _is_priced(region: Region) -> bool:
    return share_of(spread(region.records), has_price) > 0.7


def has_price(record: Record) -> bool:
    if not re.search(r"\d", text_of(record)):
        return False
    nodes = islice((node for part in record for node in part.walk()), _MOST_LOOKED_AT)
    return any(node.length < 30 and type_of(node.text) == MONEY for node in nodes)


def _size(record: Record) -> int:
    return length_of(record) + _PICTURE_LENGTH * any(node.pictures for node in record)


def _likeness(one: Record, other: Record, matcher: Matcher) -> float:
    pairs = zip(one, other, strict=False)
    similarity = sum(matcher.similarity(a.shape, b.shape) for a, b in pairs)
    return similarity / max(len(one), len(other))
