"""DEPTA's four steps in turn, and the tables that come of them."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import pandas as pd

from webkb_lab.base.notes import Note, gathered
from webkb_lab.corpus.table import each_that_can
from webkb_lab.mining.records.alignment import Aligner
from webkb_lab.mining.records.columns import as_table, notes_on_rows
from webkb_lab.mining.records.joining import Joiner
from webkb_lab.mining.records.matching import Matcher
from webkb_lab.mining.records.node import ListPage, Node
from webkb_lab.mining.records.ranking import is_content, ranked, without_overlaps
from webkb_lab.mining.records.regions import Region, RegionFinder, spread
from webkb_lab.mining.records.settings import RecordSettings
from webkb_lab.mining.records.splitting import at_one_level, is_list, non_contiguous
from webkb_lab.mining.records.tables.grid import lay_out
from webkb_lab.mining.records.tag_tree import tag_tree
from webkb_lab.mining.records.tidy.plan import plan_of
from webkb_lab.mining.records.tidy.recipe import Recipe
from webkb_lab.mining.records.tidy.sources import Sources
from webkb_lab.mining.records.tidy.table import tidy_table
from webkb_lab.page.main.weights import Weights

NOT_CONTENT = (
    "the best table is probably a menu or a margin, and not content; a list that scripts build "
    "or uncover is not in the saved page"
)


class Depta:
    """The steps on some pages, with each one's result.

    Attributes
    ----------
    roots : the tag tree of each page.
    candidates : all data regions, which overlap.
    regions : those whose generalized nodes are records, the main list first.
    """

    def __init__(
        self,
        pages: Sequence[ListPage],
        settings: RecordSettings | None = None,
        weights: Weights | None = None,
    ) -> None:
        settings = settings or RecordSettings()
        self.matcher = Matcher(settings.content_similarity)
        self.roots: list[Node] = []

        def add(page: ListPage) -> None:
            root = tag_tree(page, settings, self.roots[-1].last if self.roots else 0, weights)
            for node in reversed(list(root.walk())):
                if node.tag == "table":
                    lay_out(node)
                self.matcher.give_shape(node)
            self.roots.append(root)

        each_that_can(add, ((page.name, page) for page in pages))
        found = RegionFinder(self.matcher, settings).regions(self.roots)
        self.candidates = list(filter(is_list, found))
        joined = non_contiguous(self.roots, self.candidates, self.matcher, settings)
        self.parents = {k: node for root in self.roots for node in root.walk() for k in node.kids}
        self._ranked = ranked(at_one_level(joined, self.parents, self.matcher), self.matcher)
        self.regions = self._with_whole(without_overlaps(self._ranked))

    def _with_whole(self, regions: list[Region]) -> list[Region]:
        if not regions:
            return []
        whole = Joiner(self.roots, self.parents, self.matcher).whole(regions[0], regions[1:])
        return regions if whole is regions[0] else without_overlaps([whole, *regions[1:]])

    def region_for(self, recipe: Recipe) -> Region | None:
        """The recipe's list. One record alone is no region, so it is looked for by its tags."""
        fits = {
            r: fmean(recipe.fit(record[0], self.parents) for record in spread(r.records))
            for r in self._ranked
        }
        best = max(
            fits,
            key=lambda region: round(fits[region], 1) if recipe.headers else fits[region] > 0.3,
            default=None,
        )
        if best and fits[best] > (0.5 if recipe.headers else 0.3):
            return self._with_whole(
                without_overlaps([best, *(r for r in self._ranked if r is not best)])
            )[0]
        found, stack = [], self.roots[::-1]
        while stack:
            if (node := stack.pop()).length and recipe.fit(node, self.parents) > 0.5:
                found.append([node])
            else:
                stack += node.kids[::-1]
        return Region([list(found)], False) if found else None

    def table(
        self, region: Region, tidy: bool = False, recipe: Recipe | None = None
    ) -> pd.DataFrame:
        """`attrs` has its `types`, `notes` and `pages`, and if it is tidy its `recipe`."""
        records, is_merged = region.records, len(self.roots) > 1
        aligner, notes = Aligner(self.matcher), notes_on_rows(records)
        if tidy or recipe:
            sources = Sources(records, aligner, self.parents)
            plan, left_out = (recipe.columns, []) if recipe else plan_of(sources)
            table, style = tidy_table(sources, plan, is_merged, recipe.style if recipe else None)
            table.attrs["recipe"] = recipe or Recipe.of(records, plan, self.parents, style)
            notes += table.attrs["notes"] + left_out
        else:
            table = as_table(aligner.columns(records), records, is_merged)
        is_main = not recipe and region is self.regions[0]
        notes += self._left_out(region, is_main)
        if region.copies:
            notes.append(
                Note("copies of its records elsewhere on the page, left out", tuple(region.copies))
            )
        if is_main and not is_content(region):
            notes.append(Note(NOT_CONTENT, is_warning=True))
        pages = dict.fromkeys(record[0].page for record in records)
        table.attrs |= {"notes": gathered(notes), "pages": {page.name: page.url for page in pages}}
        return table

    def _left_out(self, region: Region, is_main: bool) -> Iterator[Note]:
        taken = {node for record in region.records for node in record}
        headed = (record[0] for record in region.records if record[0].row and record[0].row.names)
        rows = (
            row
            for part in dict.fromkeys(map(self.parents.__getitem__, headed))
            for row in part.kids
        )
        if odd := tuple(
            r.text for r in rows if r.row and r.row.is_data and r.length and r not in taken
        ):
            yield Note("rows left out, as they do not fit the table's columns", odd, True)
        pages = {node.page for node in taken}
        if is_main and (idle := tuple(r.page.name for r in self.roots if r.page not in pages)):
            yield Note("pages that have no row in this table", idle, True)
