"""A timeline: its events, their periods, and what was left out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pandas as pd

from webkb_lab.base.errors import counted
from webkb_lab.base.notes import Note
from webkb_lab.mining.records.columns import distinct
from webkb_lab.page.page import Page
from webkb_lab.page.values.dates import Mention

ROW, SENTENCE, ARTICLE = "row", "sentence", "article"
_DETAILS = ["date", "heading", "kind"]


class Event(NamedTuple):
    """`cells` pairs a table row's headers with its texts. An undated row's `year` is None.

    `date` is in ISO form, as exact as the page is, or a decade such as `1920s`. `kind` is `row`,
    `sentence` or `article`.
    """

    year: int | None
    text: str
    page: str
    url: str
    cells: tuple[tuple[str, str], ...]
    values: dict[str, float]
    date: str = ""
    heading: str = ""
    kind: str = ROW


class Found(NamedTuple):
    """What one page gives to a timeline."""

    events: list[Event]
    notes: list[Note]


def event_at(date: Mention | None, text: str, page: Page, heading: str, kind: str = ROW) -> Event:
    year, iso = (date.year, date.iso) if date else (None, "")
    if date and date.is_decade and not date.month:
        iso += "s"
    return Event(year, text, page.name, page.url, (), {}, iso, heading, kind)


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
        events = sum(len(period.events) for period in self.periods)
        counts = (
            f"{counted(events, 'event')} in {counted(len(self.periods), 'period')}, from "
            f"{counted(self.pages, 'matching page' if self.keyword else 'page')}; "
            f"{counted(len(self.undated), 'row')} without a date, "
            f"{counted(self.duplicates, 'duplicate')} merged"
        )
        said = counts if self.pages else f"no page mentions “{self.keyword}”"
        return f"{said}; partial, as {self.partial}" if self.partial else said

    def __repr__(self) -> str:
        return f"<Timeline: {self.summary}>"
