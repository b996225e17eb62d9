"""The rest of a list that sections, adverts or a second layout cut off."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from statistics import median

from webkb_lab.mining.records.matching import Matcher
from webkb_lab.mining.records.node import Node, Record, length_of, path_in
from webkb_lab.mining.records.ranking import has_price, slides
from webkb_lab.mining.records.regions import Region, in_groups, share_of, spread, surrounds
from webkb_lab.page.tags import HEADINGS

_USUAL = 0.8
# Between two parts of one list stands a heading or an advert, and no more.
_LONGEST_GAP = 150

Look = tuple[str, frozenset[str]]


class Joiner:
    """Finds the records that were left out of the list `main`."""

    def __init__(
        self, main: Region, roots: Sequence[Node], parents: dict[Node, Node], matcher: Matcher
    ) -> None:
        self._main, self._roots, self._parents, self._matcher = main, roots, parents, matcher
        self._some = spread(main.records)
        self._needs = [has for has in (_has_link, has_price) if share_of(self._some, has) >= _USUAL]
        self._taken = bytearray(roots[-1].last)

    def whole(self, others: Sequence[Region], is_named: Callable[[Node], object]) -> Region:
        """The list with those records, in the page's order. Copies of records stay out.

        A record that a recipe names is taken even if it seems to advertise.
        """
        if any(len(record) > 1 or record[0].row for record in self._main.records):
            return self._main
        nodes = [record[0] for record in self._main.records if self._take(record[0])]
        found = [*self._alike(), *self._adjoining(others)]
        found = [n for n in found if (is_named(n) or not self._advertises(n)) and self._take(n)]
        known, copies = set(map(_identity, nodes if found else ())), []
        # Where each record has its own address, a copy may show other words.
        are_unique = len({identity[:2] for identity in known}) == len(nodes)
        parts = 2 if are_unique and not is_named(nodes[0]) else 3
        known = {identity[:parts] for identity in known}
        for node in found:
            if (identity := _identity(node)[:parts]) in known:
                copies.append(node.text)
            else:
                nodes.append(node)
                known.add(identity)
        if len(copies) == len(found):
            return self._main
        nodes.sort(key=lambda node: node.first)
        return Region(in_groups(nodes, self._parents), self._main.is_aside, copies)

    def _is_free(self, node: Node) -> bool:
        return self._taken.find(1, node.first, node.last) < 0

    def _take(self, node: Node) -> bool:
        """Mark its leaves, if they are free."""
        if is_free := self._is_free(node):
            self._taken[node.first : node.last] = b"\1" * node.leaves
        return is_free

    def _belongs(self, part: list[Record]) -> bool:
        """It has links and prices, if the list has."""
        return all(share_of(spread(part), has) > 0.5 for has in self._needs)

    def _advertises(self, node: Node) -> bool:
        """Goods in another layout do, and whatever slides beside a list that does not."""
        own = self._main.opener
        is_alike = own.classes & node.classes or self._matcher.resemblance(own, node) > 0.4
        only_it_slides = slides(node, self._parents) and not slides(own, self._parents)
        return only_it_slides or (has_price in self._needs and not is_alike)

    def _alike(self) -> Iterator[Node]:
        """Boxes with the class names of one that holds the title in each record."""
        titles = [_title_of(record[0]) for record in self._some]
        looks = self._usual_looks(titles)
        if not looks:
            return
        is_headed = next(filter(None, titles)).tag in HEADINGS
        boxes = {self._parents[record[0]] for record in self._main.records}
        longest = 2 * max(map(length_of, self._main.records)) + _LONGEST_GAP
        outside = self._free_boxes(looks)
        for look in reversed(looks):
            beside = (node for node in outside[look] if self._parents.get(node) in boxes)
            yield from (node for node in beside if _title_of(node) and self._belongs([[node]]))
            cards = [c for node in outside[look] if (c := self._card(node, is_headed, longest))]
            if len(cards) >= _USUAL * len(outside[look]):
                for part in filter(self._belongs, in_groups(cards, self._parents)):
                    yield from (record[0] for record in part)

    def _usual_looks(self, titles: list[Node | None]) -> list[Look]:
        """From a title outward, each box's tag with the class names that most records have."""
        paths = [path_in(r, t, self._parents) for r, t in zip(self._some, titles, strict=True) if t]
        counts = Counter(p for path in paths for p in {(n.tag, c) for n in path for c in n.classes})
        usual = {pair for pair, count in counts.items() if count >= _USUAL * len(titles)}
        longest: list[Node] = max(paths, key=len, default=[])
        looks = ((n.tag, frozenset(c for c in n.classes if (n.tag, c) in usual)) for n in longest)
        return [(tag, classes) for tag, classes in dict.fromkeys(looks) if classes]

    def _free_boxes(self, looks: list[Look]) -> dict[Look, list[Node]]:
        """Those of each look, outside the list and the page's menus.

        They may lack some class names, which tell a box's size, its place or its subject.
        """
        found, stack = defaultdict(list), list(reversed(self._roots))
        while stack:
            node = stack.pop()
            if not self._is_free(node):
                stack += reversed(node.kids)
            elif node.length and not surrounds(node):
                stack += reversed(node.kids)
                for tag, classes in looks:
                    if node.tag == tag and len(node.classes & classes) >= 0.6 * len(classes):
                        found[tag, classes].append(node)
        return found

    def _card(self, node: Node, is_headed: bool, longest: int) -> Node | None:
        """The largest box around it that has one title: a heading if the list `is_headed`."""
        title = _title_of(node if node.tag in HEADINGS or node.link_length else self._parents[node])

        def is_one(box: Node) -> bool:
            if not title or box.length > longest or box not in self._parents:
                return False
            if title.tag in HEADINGS:
                return sum(below.tag == title.tag for below in box.walk()) == 1
            return sum(_look(below) == _look(node) for below in box.walk()) == 1

        if not is_one(card := node):
            return None
        while is_one(above := self._parents[card]) and _title_of(above) is title:
            card = above
        own = _title_of(card)
        return card if own and (own.tag in HEADINGS) == is_headed else None

    def _adjoining(self, others: Sequence[Region]) -> Iterator[Node]:
        """The records of like lists that go on, before or after, where the list stops."""
        main = self._main

        def is_like(other: Region) -> bool:
            return (
                other.is_aside == main.is_aside
                and all(len(record) == 1 for record in other.records)
                and _look(other.opener) == _look(main.opener)
                and self._parents[other.opener].tag == self._parents[main.opener].tag
                and self._matcher.similarity(other.opener.shape, main.opener.shape) > _USUAL
                and 0.4 < _usual_length(other) / _usual_length(main) < 2.5
                and self._belongs(other.records)
            )

        own = {group[0][0] for group in main.groups}
        groups = [group for region in [*filter(is_like, others), main] for group in region.groups]
        runs: list[list[Node]] = []
        for group in sorted(groups, key=lambda group: group[0][0].first):
            last, first = runs[-1][-1] if runs else None, group[0][0]
            if not last or last.page is not first.page or first.start - last.end > _LONGEST_GAP:
                runs.append([])
            runs[-1] += (record[0] for record in group)
        return (node for run in runs if not own.isdisjoint(run) for node in run)


def _title_of(node: Node) -> Node | None:
    """Its first heading, or else its longest link."""
    inside = [below for below in node.walk() if below.length]
    links = (below for below in inside if below.tag == "a" and below.link_length)
    heading = next((below for below in inside if below.tag in HEADINGS), None)
    return heading or max(links, key=lambda link: link.length, default=None)


def _has_link(record: Record) -> bool:
    return record[0].link_length > 0


def _usual_length(region: Region) -> float:
    return 10 + median(map(length_of, spread(region.records)))


def _look(node: Node) -> Look:
    return node.tag, node.classes


def _identity(node: Node) -> tuple[object, ...]:
    """Pages repeat an item for another size of screen, with the same title and link."""
    if not (title := _title_of(node)):
        return (node,)
    around = (n for n in node.walk() if n.first < title.last and title.first < n.last)
    address = next((link.attribute("href") for link in around if link.tag == "a"), "")
    return (node.page, address, title.text) if address else (node,)
