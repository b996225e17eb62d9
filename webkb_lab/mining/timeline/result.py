"""A timeline: its periods, their events, and what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from webkb_lab.base.errors import counted
from webkb_lab.base.notes import Note
from webkb_lab.mining.records.columns import distinct
from webkb_lab.mining.timeline.event import Event

_DETAILS = ["date", "heading", "kind"]


def year_name(year: int) -> str:
    return f"{-year} BC" if year < 0 else str(year)


class Period(NamedTuple):
    start: int
    end: int
    events: list[Event]

    @property
    def name(self) -> str:
        era = "AD " * (self.start < 0 < self.end)
        rest = "" if self.start == self.end else f"–{era}{year_name(self.end)}"
        return year_name(self.start) + rest


@dataclass(frozen=True, repr=False)
class Timeline:
    """`pages` counts those that match, and `duplicates` the rows that an earlier page has.

    `notes` name whatever was dropped, merged, guessed or unreadable. `partial` says why a crawl did
    not see the whole site, and is empty if it did. `texts` has the text of each page that gave
    events, by its name and URL.
    """

    keyword: str | None
    periods: list[Period]
    undated: list[Event]
    pages: int
    duplicates: int
    notes: Sequence[Note] = ()
    details: bool = False
    partial: str = ""
    texts: dict[tuple[str, str], str] = field(default_factory=dict)

    @property
    def events(self) -> pd.DataFrame:
        """One row an event, with a column for each numeric column of the pages."""
        pairs = [(period, event) for period in self.periods for event in period.events]
        names = ["year", "text", "page", "url", *_DETAILS * self.details]
        table = pd.DataFrame(
            [(period.name, *(getattr(e, name) for name in names)) for period, e in pairs],
            columns=["period", *names],
        )
        table = pd.concat([table, pd.DataFrame([event.values for _, event in pairs])], axis=1)
        return table.set_axis(distinct(list(table.columns)), axis=1)

    @property
    def summary(self) -> str:
        return self._counts + f"; partial, as {self.partial}" * bool(self.partial)

    @property
    def _counts(self) -> str:
        if not self.pages:
            return f"no page mentions “{self.keyword}”"
        events = sum(len(period.events) for period in self.periods)
        return (
            f"{counted(events, 'event')} in {counted(len(self.periods), 'period')}, from "
            f"{counted(self.pages, 'matching page' if self.keyword else 'page')}; "
            f"{counted(len(self.undated), 'row')} without a date, "
            f"{counted(self.duplicates, 'duplicate')} merged"
        )

    def __repr__(self) -> str:
        return f"<Timeline: {self.summary}>"
