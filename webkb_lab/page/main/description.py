"""Numbers that describe each block: by itself, and by the elements that hold it."""

import numpy as np

from webkb_lab.page.declared import Declared
from webkb_lab.page.main.nesting import Columns, Nesting, mean_by, neighbours, numbered
from webkb_lab.page.main.outline import Outline
from webkb_lab.page.main.own_columns import (
    declared_columns,
    name_tokens,
    own_columns,
    page_tokens,
    text_tokens,
)

_LEVELS = 4
# A block with this many bytes outside links is prose.
_PROSE = 80
_LANDMARKS = (
    "main article nav header footer aside form figure blockquote table li noscript button "
    "details".split()
)
_LANDMARK_BITS = {tag: 1 << bit for bit, tag in enumerate(_LANDMARKS)}
_OF_THE_PAGE = ("size", "linked", "prose")


class Description:
    """What can be said of a page's blocks without any learned weight.

    `name` gives each element's place in `name_bags`, and `style` is the same for blocks whose
    holders, and their parents, have the same names.
    """

    def __init__(self, outline: Outline, declared: Declared) -> None:
        self.outline, self.declared = outline, declared
        elements, blocks = outline
        self.nesting = nesting = Nesting(outline)
        self.levels = nesting.levels(_LEVELS)
        numbers: dict[str, int] = {}
        self.name = np.array([numbers.setdefault(name, len(numbers)) for name in elements.names])
        self.style = numbered(self.name[nesting.holder], self.name[nesting.parent[nesting.holder]])
        self.first_owner = np.array([block.owners[0] for block in blocks])

        texts = [block.text for block in blocks]
        self.name_bags = [(), *map(name_tokens, list(numbers)[1:])]
        self.text_bags = list(map(text_tokens, texts))
        self.page_bag = page_tokens(self.name_bags, declared)

        self.own = own_columns(outline) | declared_columns(texts, self.text_bags, declared)
        self.size = self.own["size"]
        bits = np.array([_LANDMARK_BITS.get(tag, 0) for tag in elements.tags])
        around = nesting.along_paths(bits, np.bitwise_or)[self.first_owner]
        inside = {tag: around & bit > 0 for tag, bit in _LANDMARK_BITS.items()}
        self.columns = self.own | inside | self._surroundings()

    def _surroundings(self) -> Columns:
        nesting, own, size = self.nesting, self.own, self.size
        linked = size * own["linked"]
        prose = (size - linked) * (size - linked >= _PROSE)
        is_title = (own["heading"] == 1) | (own["like title"] > 0.6) & (own["heading"] > 0)
        each = np.column_stack([size, linked, prose, is_title, own["pictures"], own["controls"]])
        totals = nesting.totals(each)
        sizes, all_prose = totals[:, 0] + 1e-9, prose.sum() + 1
        direct = np.bincount(self.levels[0], prose, len(sizes))
        alike = numbered(nesting.up, self.name[nesting.outer])
        siblings = np.bincount(alike, nesting.outer == np.arange(len(sizes)))[alike]
        of_elements = {
            "size": sizes,
            "share": sizes / sizes[0],
            "linked": totals[:, 1] / sizes,
            "prose": totals[:, 2] / sizes,
            "prose share": totals[:, 2] / all_prose,
            "direct prose": direct / (direct.max() + 1),
            "block size": sizes / np.maximum(nesting.count, 1),
            "titles": totals[:, 3],
            "pictures": totals[:, 4] / sizes,
            "controls": totals[:, 5] / sizes,
            "siblings": siblings,
        }
        columns = self.at_levels(of_elements)
        columns |= {f"page {name}": of_elements[name][[0] * len(size)] for name in _OF_THE_PAGE}
        blocks = np.arange(len(size))
        title = int(np.argmax(is_title * (1 + own["like title"])))
        before = np.cumsum(size) - size
        columns |= {
            "place": before / sizes[0],
            "prose before": (np.cumsum(prose) - prose) / all_prose,
            "place in level": (blocks - nesting.start[self.levels[0]]),
            "left in level": (nesting.stop[self.levels[0]] - blocks),
            "blocks from title": blocks - title,
            "size from title": before - before[title],
            "style count": np.bincount(self.style)[self.style],
            "style share": np.bincount(self.style, size)[self.style] / sizes[0],
            "style linked": mean_by(self.style, own["linked"], size),
            "most direct prose": nesting.along_paths(
                np.append(0, of_elements["direct prose"][1:]), np.maximum
            )[nesting.holder],
        }
        for name, element in (("title", nesting.holder[title]), ("prose", direct.argmax())):
            shared, steps = nesting.shared_with(int(element))
            columns[f"steps from {name}"] = steps
            columns[f"share with {name}"] = of_elements["share"][shared]
            columns[f"prose with {name}"] = of_elements["prose share"][shared]
        for name in ("size", "linked", "heading", "pictures"):
            columns |= neighbours(name, own[name], (-1, 1))
        return columns

    def at_levels(self, of_elements: Columns) -> Columns:
        return {
            f"{name} {up} up": values[level]
            for up, level in enumerate(self.levels, 1)
            for name, values in of_elements.items()
        }
