"""Which region is the page's main list, and which others are worth a table."""

import math
from itertools import islice, pairwise
from statistics import fmean, median, pstdev

import numpy as np

from webkb_lab.mining.records.matching import Matcher
from webkb_lab.mining.records.node import HEADINGS, Record, length_of, text_of
from webkb_lab.mining.records.regions import Region, spread
from webkb_lab.mining.values.kinds import MONEY, type_of

_PICTURE_LENGTH = 40
# Beyond this, more text makes a record a section of an article, and no better a record.
_AMPLE_LENGTH = 400
_ASIDE = 0.1
_MOST_LOOKED_AT = 200


def ranked(regions: list[Region], matcher: Matcher) -> list[Region]:
    """The best first. One that mostly overlaps a better one is left out, unless it is a sublist."""
    scores = {region: score(region, matcher) for region in regions}
    leaves = max((record[-1].last for region in regions for record in region.records), default=0)
    # For each leaf, the number of the record that has taken it.
    owners, count, chosen = np.zeros(leaves, int), 0, []
    for region in sorted(regions, key=lambda region: -scores[region]):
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
    """Its text, weighed by how much its records look like data, and not like a menu or prose."""
    some, opener = spread(region.records), region.opener
    sizes = [_size(record) for record in some]
    distinct = len({text_of(record) or record[0].first for record in region.records})
    amount = fmean(min(size, math.sqrt(size * _AMPLE_LENGTH), 1000) for size in sizes) * distinct
    count = len(region.records) / (len(region.records) + 3)
    evenness = 1 / (1 + pstdev(math.log(size + 10) for size in sizes) ** 2)
    likeness = fmean([_likeness(*pair, matcher) for pair in pairwise(some)] or [1])
    parts = min(region.fields, 6) ** 0.7
    linked = sum(n.link_length for record in some for n in record) / (
        sum(map(length_of, some)) or 1
    )
    is_menu = linked > 0.85 and median(sizes) < 50
    is_prose = opener.tag == "p" or (opener.tag in HEADINGS and some[0][-1].tag in ("p", "ul"))
    has_links = fmean(any(node.link_length for node in record) for record in some) > 0.7
    return math.prod(
        [
            amount, count, evenness, likeness**2, parts,
            _ASIDE if region.is_aside else 1,
            0.3 if is_menu else 1,
            0.5 if is_menu and region.fields < 2 else 1,
            0.2 if fmean(map(_folds, some)) > 0.7 and not has_links else 1,
            2 if fmean(map(_has_price, some)) > 0.7 else 1,
            0.5 if is_prose and not has_links else 1,
            1.5 if has_links or (opener.row and opener.row.names) else 1,
        ]
    )  # fmt: skip


def _folds(record: Record) -> bool:
    """Whether it opens on a click, as questions and answers beside the main list do."""
    head = islice(record[0].walk(), 6)
    return any(node.tag == "summary" or "aria-expanded" in node.attributes for node in head)


def _has_price(record: Record) -> bool:
    nodes = islice((node for part in record for node in part.walk()), _MOST_LOOKED_AT)
    return any(node.length < 30 and type_of(node.text) == MONEY for node in nodes)


def _size(record: Record) -> int:
    return length_of(record) + _PICTURE_LENGTH * any(node.pictures for node in record)


def _likeness(one: Record, other: Record, matcher: Matcher) -> float:
    pairs = zip(one, other, strict=False)
    similarity = sum(matcher.similarity(a.shape, b.shape) for a, b in pairs)
    return similarity / max(len(one), len(other))
