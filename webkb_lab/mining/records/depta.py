"""DEPTA's four steps in turn, and the tables that come of them."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from statistics import fmean

import pandas as pd

from webkb_lab.base.errors import listing
from webkb_lab.base.notes import Note, gathered
from webkb_lab.corpus.table import each_that_can
from webkb_lab.mining.records.alignment import Aligner
from webkb_lab.mining.records.columns import as_table, notes_on_rows
from webkb_lab.mining.records.grid import join_halves, lay_out
from webkb_lab.mining.records.joining import Joiner
from webkb_lab.mining.records.matching import Matcher
from webkb_lab.mining.records.node import Node, Record
from webkb_lab.mining.records.ranking import is_content, ranked, without_overlaps
from webkb_lab.mining.records.regions import Region, RegionFinder, spread
from webkb_lab.mining.records.settings import RecordSettings
from webkb_lab.mining.records.splitting import at_one_level, is_list, non_contiguous
from webkb_lab.mining.records.tag_tree import tag_tree
from webkb_lab.mining.records.tidy.recipe import Recipe
from webkb_lab.mining.records.tidy.sources import Sources
from webkb_lab.mining.records.tidy.table import tidy_table
from webkb_lab.page.page import Page
from webkb_lab.page.values.kinds import LINK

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
        pages: Sequence[Page],
        settings: RecordSettings | None = None,
        menus: bool = True,
    ) -> None:
        """Menus are half of a modern page's tags, so leaving them out saves much time."""
        settings = settings or RecordSettings()
        self.matcher = Matcher(settings.content_similarity)
        self.roots: list[Node] = []

        def add(page: Page) -> None:
            root = tag_tree(page, settings, self.roots[-1].last if self.roots else 0, menus)
            tables = []
            for node in reversed(list(root.walk())):
                if node.tag == "table":
                    lay_out(node)
                    tables.append(node)
                self.matcher.give_shape(node)
            for right, left in pairwise(tables):
                join_halves(left, right)
            self.roots.append(root)

        each_that_can(add, ((page.name, page) for page in pages))
        finder = RegionFinder(self.matcher, settings)
        self.candidates = list(filter(is_list, finder.regions(self.roots)))
        self.parents = {k: node for root in self.roots for node in root.walk() for k in node.kids}
        found = non_contiguous(self.roots, self.matcher, settings) + self.candidates
        self._ranked = ranked(
            at_one_level(found, self.parents, self.matcher), self.matcher, self.parents
        )
        self.regions = self._tables_among(self._ranked)

    def _tables_among(self, regions: list[Region], recipe: Recipe | None = None) -> list[Region]:
        """Those that do not overlap an earlier one, with the first made whole."""
        if not regions:
            return []
        main, *others = without_overlaps(regions)
        whole = Joiner(main, self.roots, self.parents, self.matcher).whole(
            others, lambda node: recipe and recipe.fit(node, self.parents)
        )
        return [main, *others] if whole is main else without_overlaps([whole, *others])

    def table(self, region: Region, tidy: bool = False) -> pd.DataFrame:
        """`attrs` has its `types`, `notes` and `pages`, and if it is tidy its `recipe`."""
        notes = []
        if region is self.regions[0]:
            notes += self._idle_pages(region, "pages that have no row in this table")
            if not is_content(region):
                notes.append(Note(NOT_CONTENT, is_warning=True))
        return self._table(region, tidy, None, notes)

    def table_by(self, recipe: Recipe) -> pd.DataFrame:
        """The recipe's list, with its columns."""
        region = self._region_for(recipe)
        notes = self._idle_pages(region, "pages that the recipe does not fit")
        return self._table(region, True, recipe, notes)

    def _region_for(self, recipe: Recipe) -> Region:
        fits = {
            region: fmean(recipe.fit(record[0], self.parents) for record in spread(region.records))
            for region in [*self._ranked, *self.candidates]
        }
        fitting = [region for region in fits if fits[region] > (0.5 if recipe.headers else 0.3)]
        if recipe.headers:
            fitting.sort(key=lambda region: -round(fits[region], 1))
        if fitting:
            return self._tables_among([*dict.fromkeys([fitting[0], *self._ranked])], recipe)[0]
        # One record alone is no region, so it is looked for by its tags.
        found: list[Record] = []
        stack = self.roots[::-1]
        while stack:
            if (node := stack.pop()).length and recipe.fit(node, self.parents) > 0.5:
                found.append([node])
            else:
                stack += node.kids[::-1]
        if not found:
            wanted = listing(recipe.selectors or sorted(recipe.headers))
            raise recipe.misfit(f"no page has its list ({wanted})")
        return Region([found], False)

    def _table(
        self, region: Region, tidy: bool, recipe: Recipe | None, notes: list[Note]
    ) -> pd.DataFrame:
        records, aligner, is_merged = region.records, Aligner(self.matcher), len(self.roots) > 1
        if tidy:
            table = tidy_table(Sources(records, aligner, self.parents), recipe, is_merged)
        else:
            table = as_table(aligner.columns(records), records, is_merged)
        read = notes_on_rows(records) + table.attrs.get("notes", [])
        links = table[[name for name, kind in table.attrs["types"].items() if kind == LINK]]
        if any(links[name].str.startswith("/").any() for name in links):
            read.append(
                Note("links lack their site, as the page has no address; give it with --url")
            )
        table.attrs["notes"] = gathered([*read, *self._left_out(region), *notes])
        table.attrs["pages"] = {record[0].page.name: record[0].page.url for record in records}
        return table

    def _left_out(self, region: Region) -> Iterator[Note]:
        taken = {node for record in region.records for node in record}
        headed = (record[0] for record in region.records if record[0].row and record[0].row.names)
        sections = dict.fromkeys(self.parents[row] for row in headed)
        rows = (row for section in sections for row in section.kids if row not in taken)
        if odd := tuple(row.text for row in rows if row.row and row.row.is_data and row.length):
            yield Note("rows left out, as they do not fit the table's columns", odd, True)
        if copies := tuple(region.copies):
            yield Note("copies of its records elsewhere on the page, left out", copies)

    def _idle_pages(self, region: Region, about: str) -> list[Note]:
        used = {record[0].page for record in region.records}
        idle = tuple(root.page.name for root in self.roots if root.page not in used)
        return [Note(about, idle, True)] if idle else []
