"""Which region is the page's main list, and which others are worth a table."""

import math
import re
from collections.abc import Sequence
from itertools import islice, pairwise
from statistics import fmean, median

import numpy as np

from webkb_lab.mining.records.matching import Matcher
from webkb_lab.mining.records.node import Record, length_of, text_of
from webkb_lab.mining.records.regions import Region, share_of, spread
from webkb_lab.page.values.kinds import MONEY, type_of

_PICTURE_LENGTH = 40
# Beyond this, more text makes a record a section of an article, and no better a record.
_AMPLE_LENGTH = 400
# The model of main text prefers prose to products, so a higher share makes no better a list.
_AMPLE_SHARE = 0.2
_MOST_LOOKED_AT = 200


def ranked(regions: list[Region], matcher: Matcher) -> list[Region]:
    """The best first."""
    return sorted(regions, key=lambda region: -score(region, matcher))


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


def score(region: Region, matcher: Matcher) -> float:
    """Its text, weighed by how much its records look like data, and like content."""
    some = spread(region.records)
    distinct = len({text_of(record) or record[0].first for record in region.records})
    size = fmean(min(size, math.sqrt(size * _AMPLE_LENGTH), 1000) for size in map(_size, some))
    count = len(region.records) / (len(region.records) + 3)
    alike = fmean([_likeness(*pair, matcher) for pair in pairwise(some)] or [1])
    # What looks like a menu counts only as far as it is taken for main text.
    share = min(main_share(some), _AMPLE_SHARE)
    content = 0.002 + share / 2 if _looks_like_a_menu(region) else _AMPLE_SHARE + share
    has_links = share_of(some, lambda record: any(node.link_length for node in record)) > 0.7
    if not has_links and share_of(some, _folds) > 0.7:
        content *= 0.2
    if _is_priced(region):
        content *= 4
    return size * distinct * count * alike**2 * min(region.fields, 6) ** 0.7 * content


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


def _folds(record: Record) -> bool:
    """Whether it opens on a click, as questions and answers beside the main list do."""
    head = islice(record[0].walk(), 6)
    return any(node.tag == "summary" or "aria-expanded" in node.attributes for node in head)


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
