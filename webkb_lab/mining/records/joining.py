"""The rest of a list that sections, adverts or a second layout cut off."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import groupby
from statistics import fmean, median

import numpy as np

from webkb_lab.mining.records.matching import Matcher
from webkb_lab.mining.records.node import HEADINGS, Node, Record, length_of, path_in
from webkb_lab.mining.records.ranking import has_price, likeness, main_share
from webkb_lab.mining.records.regions import Region, spread, surrounds

_USUAL = 0.8
# Between two parts of one list stands a heading or an advert, and no more.
_LONGEST_GAP = 150

Look = tuple[str, frozenset[str]]


class Joiner:
    def __init__(self, roots: Sequence[Node], parents: dict[Node, Node], matcher: Matcher) -> None:
        self._roots, self._parents, self._matcher = roots, parents, matcher

    def whole(self, main: Region, others: Sequence[Region]) -> Region:
        """With the records that were left out, in the page's order. Copies of records are not."""
        if any(len(record) > 1 or record[0].row for record in main.records):
            return main
        taken = np.zeros(self._roots[-1].last, bool)
        for (node,) in main.records:
            taken[node.first : node.last] = True
        added, copies = list[Node](), list[Node]()
        known = {_identity(record[0]) for record in main.records}
        for node in [*self._alike(main, taken), *self._adjoining(main, others)]:
            if not taken[node.first : node.last].any():
                taken[node.first : node.last] = True
                identity = _identity(node)
                (copies if identity in known else added).append(node)
                known.add(identity)
        if not added:
            return main
        nodes = sorted([*added, *(record[0] for record in main.records)], key=lambda n: n.first)
        groups: list[list[Record]] = [
            [[n] for n in run] for _, run in groupby(nodes, self._parents.get)
        ]
        return Region(groups, main.is_aside, [node.text for node in copies])

    def _alike(self, main: Region, taken: np.ndarray) -> Iterator[Node]:
        """Boxes with the class names of one that holds the title in each record."""
        some = spread(main.records)
        titles = [title_of(record[0]) for record in some]
        paths = [
            path_in(record, title, self._parents) if title else []
            for title, record in zip(titles, some, strict=True)
        ]
        counts = Counter(
            pair for path in paths for pair in {(n.tag, c) for n in path for c in n.classes}
        )
        usual = {pair for pair, count in counts.items() if count >= _USUAL * len(some)}
        cores = (
            (n.tag, frozenset(c for c in n.classes if (n.tag, c) in usual))
            for n in max(paths, key=len)
        )
        looks = [look for look in dict.fromkeys(cores) if look[1]]
        outside: dict[Look, list[Node]] = defaultdict(list)
        stack = list(reversed(self._roots)) if looks else []
        while stack:
            node = stack.pop()
            is_free = not taken[node.first : node.last].any()
            if node.length and not (is_free and surrounds(node)):
                for look in (look for look in looks if is_free and _has(node, look)):
                    outside[look].append(node)
                stack += node.kids[::-1]
        model = next(filter(None, titles), None)
        boxes = {self._parents[record[0]] for record in main.records}
        longest = max(map(length_of, main.records))
        for look in reversed(looks):
            beside = (node for node in outside[look] if self._parents.get(node) in boxes)
            yield from (
                n for n in beside if title_of(n) and self._belongs([[n]], some, is_sibling=True)
            )
            cards = [self._card(node, model, longest) for node in outside[look]]
            found: list[Record] = [[card] for card in cards if card]
            if len(found) >= _USUAL * len(cards) > 0:
                for _, run in groupby(found, lambda record: self._parents.get(record[0])):
                    part = list(run)
                    yield from (record[0] for record in part if self._belongs(part, some))

    def _card(self, node: Node, model: Node | None, longest: int) -> Node | None:
        """The largest box around it that has no other title."""

        def is_one(box: Node) -> bool:
            if box.length > 2 * longest + _LONGEST_GAP or box not in self._parents:
                return False
            if title and title.tag in HEADINGS:
                return sum(below.tag == title.tag for below in box.walk()) == 1
            return sum(_look(below) == _look(node) for below in box.walk()) == 1

        title = title_of(node if node.tag in HEADINGS or node.link_length else self._parents[node])
        if not title or not is_one(node):
            return None
        card = node
        while is_one(above := self._parents[card]) and title_of(above) is title:
            card = above
        return card if _is_like(title_of(card), model) else None

    def _belongs(
        self, part: Sequence[Record], main: Sequence[Record], is_sibling: bool = False
    ) -> bool:
        """It is about as likely to be content, and it has links and prices if the list has."""
        part = spread(list(part))
        tests = (has_price, lambda record: record[0].link_length > 0)
        agrees = all(fmean(map(has, part)) > 0.5 or fmean(map(has, main)) < _USUAL for has in tests)
        return agrees and (is_sibling or main_share(part) >= min(0.4 * main_share(main), 0.05))

    def _adjoining(self, main: Region, others: Sequence[Region]) -> Iterator[Node]:
        """The records of like lists that go on, before or after, where the list stops."""
        some = spread(main.records)
        size = 10 + median(map(length_of, some))
        like = [
            group
            for other in others
            if other.is_aside == main.is_aside and all(len(r) == 1 for r in other.records)
            and _look(other.opener) == _look(main.opener)
            and self._parents[other.opener].tag == self._parents[main.opener].tag
            and likeness(other.records[0], main.records[0], self._matcher) > _USUAL
            and 0.4 < (10 + median(map(length_of, spread(other.records)))) / size < 2.5
            and self._belongs(other.records, some)
            for group in other.groups
        ]  # fmt: skip
        runs: list[list[list[Record]]] = []
        for group in (
            sorted([*like, *main.groups], key=lambda group: group[0][0].first) if like else ()
        ):
            last, first = runs[-1][-1][-1][0] if runs else None, group[0][0]
            if not last or last.page is not first.page or first.start - last.end > _LONGEST_GAP:
                runs.append([])
            runs[-1].append(group)
        own = set(map(id, main.groups))
        for run in (run for run in runs if not own.isdisjoint(map(id, run))):
            yield from (record[0] for group in run for record in group)


def title_of(node: Node) -> Node | None:
    """Its first heading, or else its longest link."""
    inside = [below for below in node.walk() if below.length]
    links = (below for below in inside if below.tag == "a" and below.link_length)
    heading = next((below for below in inside if below.tag in HEADINGS), None)
    return heading or max(links, key=lambda link: link.length, default=None)


def _is_like(title: Node | None, model: Node | None) -> bool:
    return bool(title and model and (title.tag in HEADINGS) == (model.tag in HEADINGS))


def _look(node: Node) -> Look:
    return node.tag, node.classes


def _has(node: Node, look: Look) -> bool:
    """Some of a box's class names tell its size, its place or its subject."""
    return node.tag == look[0] and len(node.classes & look[1]) >= 0.6 * len(look[1])


def _identity(node: Node) -> tuple[object, ...]:
    """Pages repeat an item for another size of screen, with the same title and link."""
    title = title_of(node)
    links = (
        below.attribute("href")
        for below in node.walk()
        if title and below.tag == "a" and below.first < title.last and title.first < below.last
    )
    link = next(links, "")
    return (node.page, title.text, link) if title and link else (node,)
