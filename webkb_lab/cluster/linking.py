"""The stages of extraction that follow reading: `with_links` as a map and two reduces.

Links are grouped by target for their anchors, and then addresses by host for their place in the
site. Each stage calls the functions that the serial path does, on rows in the same order.
"""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa

from webkb_lab.base.files import atomic_path
from webkb_lab.base.garbage import collector_paused
from webkb_lab.base.urls import is_network_url, page_key
from webkb_lab.cluster.exchange import Exchange, KeyFilter, slots_of
from webkb_lab.corpus.extract import Wanted, beside_own, fields_in
from webkb_lab.corpus.formats.parquet import write_parquet
from webkb_lab.corpus.links import (
    Reference,
    addresses_of,
    contexts,
    has_links,
    places,
    references_of,
)
from webkb_lab.corpus.table import OPTIONAL
from webkb_lab.page.page import PARTS
from webkb_lab.page.table import LINK_COLUMNS, LINK_COUNTS, PLACE_COUNTS

# The columns that depend on all the pages, and so are decided by the client.
DECIDED = ["page", "label", *OPTIONAL, "duplicate_of"]
_CONTEXT_COLUMNS = [name for name in LINK_COLUMNS if name not in PLACE_COUNTS]
_WHOLE_NUMBERS = {*LINK_COUNTS, "part", "row", "on_web", "source_links"}


def _table(rows: list[Any], names: list[str] | tuple[str, ...]) -> pa.Table:
    """Rows of values, with types that hold even when there are none."""
    columns = zip(*rows, strict=True) if rows else [[]] * len(names)
    types = [pa.int64() if name in _WHOLE_NUMBERS else pa.large_string() for name in names]
    return pa.table(list(map(pa.array, columns, types)), list(names))


def _rows(table: pa.Table) -> list[Any]:
    return list(zip(*(column.to_pylist() for column in table.columns), strict=True))


@dataclass(frozen=True)
class Linking:
    """What all tasks of one run share. Its methods are the tasks."""

    folder: Path
    parts: int
    buckets: int
    unused_columns: list[str]
    invented: bool
    wanted: Wanted

    @property
    def known_keys(self) -> Path:
        """The `KeyFilter` of the corpus. Links to other pages need not be shuffled."""
        return self.folder / "keys"

    @property
    def output(self) -> Path:
        return self.folder / "output"

    @collector_paused()
    def dissect(self, part: int, path: Path, kept: np.ndarray) -> list[bytes]:
        """Parse a part's pages, once, for their fields and links. Gives their texts' sketches."""
        pages = pd.read_feather(path)[kept]
        fields = fields_in(pages, self.wanted).reset_index(drop=True)
        sketches = fields.pop("sketch").tolist() if self.wanted.main else []
        with atomic_path(self.folder / "fields" / f"{part}.arrow") as scratch:
            fields.to_feather(scratch)
        known = KeyFilter(self.known_keys.read_bytes())
        found = [reference for _, reference in references_of(pages, known)]
        # No later task needs them, and the next part can reuse their memory.
        PARTS.clear()
        self._scatter(self._exchange("links"), part, found, Reference._fields)
        addresses = addresses_of(pages)
        rows = [(page_key(u), part, n, int(is_network_url(u))) for n, u in enumerate(addresses)]
        self._scatter(self._exchange("pages"), part, rows, ["key", "part", "row", "on_web"])
        return sketches

    @collector_paused()
    def gather(self, bucket: int) -> None:
        """Turn the links to one bucket's pages into their columns."""
        pages = _rows(self._exchange("pages").receive(bucket))
        found = map(Reference._make, _rows(self._exchange("links").receive(bucket)))
        context = contexts((key for key, *_ in pages), found)
        self._answer("context", bucket, pages, context, _CONTEXT_COLUMNS)
        ranked = [(*page, context[page[0]]["in_degree"]) for page in pages]
        hosts = slots_of((re.split("[/?]", key)[0] for key, *_ in pages), self.buckets)
        table = _table(ranked, ["key", "part", "row", "on_web", "in_degree"])
        self._exchange("hosts").send(bucket, table, hosts)

    def place(self, bucket: int) -> None:
        """Place the pages of one bucket's hosts in their sites."""
        pages = _rows(self._exchange("hosts").receive(bucket))
        place = places({key: degree for key, _, _, on_web, degree in pages if on_web and key})
        self._answer("place", bucket, pages, place, PLACE_COUNTS)

    def assemble(self, part: int, path: Path, kept: np.ndarray, decided: pd.DataFrame) -> None:
        """Write one part of the output, with the columns that were `decided` for the whole."""
        pages = pd.read_feather(path)[kept].reset_index(drop=True)
        pages = pages.drop(columns=self.unused_columns, errors="ignore")
        if not has_links(pages):
            for name in ("context", "place"):
                answers = self._exchange(name).receive(part).sort_by("row").drop_columns("row")
                pages = pages.assign(**dict(answers.to_pandas().items()))
        taken = [name for name in decided if name in DECIDED or name not in pages]
        pages = pages.assign(**dict(decided[taken].reset_index(drop=True).items()))
        pages = beside_own(pages, pd.read_feather(self.folder / "fields" / f"{part}.arrow"))
        pages.attrs["invented"] = self.invented
        write_parquet(pages, self.output / part_name(part), is_part=True)

    def _exchange(self, name: str) -> Exchange:
        senders = self.parts if name in ("links", "pages") else self.buckets
        receivers = self.parts if name in ("context", "place") else self.buckets
        return Exchange(self.folder / name, senders, receivers)

    def _scatter(self, exchange: Exchange, part: int, rows: list[Any], names: Any) -> None:
        """Send rows to the bucket of the key that each starts with."""
        exchange.send(part, _table(rows, names), slots_of((row[0] for row in rows), self.buckets))

    def _answer(
        self, name: str, bucket: int, pages: list[Any], by_key: Any, columns: list[str]
    ) -> None:
        """Send each page's columns back to the part that it came from."""
        rows = [(row, *(by_key[key][column] for column in columns)) for key, _, row, *_ in pages]
        parts = np.array([page[1] for page in pages], np.int64)
        self._exchange(name).send(bucket, _table(rows, ["row", *columns]), parts)


def part_name(part: int) -> str:
    return f"part-{part:06}.parquet"
