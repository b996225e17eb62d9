"""`timeline`: pages or a seed URL to dated events in periods."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, NamedTuple

import pandas as pd
from tqdm import tqdm

from webkb_lab.errors import InputError, counted, warn
from webkb_lab.files import PathLike
from webkb_lab.mining.crawl.crawler import crawl
from webkb_lab.mining.keyword import Keyword, folded
from webkb_lab.mining.records.find import Given, ListPage, list_pages
from webkb_lab.mining.records.names import distinct
from webkb_lab.mining.timeline.events import Event, matches, page_events
from webkb_lab.mining.timeline.periods import check_period_count, find_periods
from webkb_lab.urls import is_web_url

_TOKEN = re.compile(r"(?<!\w)-?\d+(?:[.,]\d+)*|\w+[+#]*")


class Period(NamedTuple):
    start: int
    end: int
    events: list[Event]

    @property
    def name(self) -> str:
        return str(self.start) if self.start == self.end else f"{self.start}–{self.end}"


@dataclass(frozen=True, repr=False)
class Timeline:
    """`pages` counts those that match, and `duplicates` the rows merged into an earlier one."""

    keyword: str | None
    periods: list[Period]
    undated: list[Event]
    pages: int
    duplicates: int

    @property
    def events(self) -> pd.DataFrame:
        """One row an event, with a column for each numeric column of the pages."""
        pairs = [(period, event) for period in self.periods for event in period.events]
        table = pd.DataFrame(
            [(period.name, e.year, e.text, e.page, e.url) for period, e in pairs],
            columns=["period", "year", "text", "page", "url"],
        )
        table = pd.concat([table, pd.DataFrame([event.values for _, event in pairs])], axis=1)
        return table.set_axis(distinct(list(table.columns)), axis=1)

    @property
    def summary(self) -> str:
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


def timeline(
    corpus: Given | Iterable[Given],
    keyword: str | None = None,
    periods: int | None = None,
    *,
    warc: PathLike | None = None,
    **options: Any,
) -> Timeline:
    """The dated rows of tables and lists, in periods.

    Parameters
    ----------
    corpus : HTML, anything that `load` takes, or a list of those. One URL is the seed of a crawl,
        which without a keyword takes that page alone unless `max_pages` says more.
    keyword : keep the rows that mention it, or stand under a title or heading that does.
    periods : how many; by default the years decide.
    warc : keep the crawl in this .warc.gz file, or resume the one that is there.
    options : as `crawl` takes them.
    """
    wanted = None if keyword is None else Keyword(keyword)
    check_period_count(periods)
    if isinstance(corpus, str) and is_web_url(corpus.strip()):
        with TemporaryDirectory() as folder:
            archive = Path(warc or Path(folder, "crawl.warc.gz"))
            options = options if wanted else {"max_pages": 1} | options
            crawl(corpus, archive, keyword, **options)
            return _from_pages(list(list_pages(archive)), wanted, periods)
    if warc or options:
        name = next(iter(options), "warc").replace("_", "-")
        raise InputError(f"{name} is an option of a crawl; leave it out, or give a URL to start at")
    return _from_pages(list(list_pages(corpus)), wanted, periods)


def _from_pages(pages: list[ListPage], keyword: Keyword | None, count: int | None) -> Timeline:
    rows: list[Event] = []
    matching = 0
    for page in tqdm(pages, desc="finding rows", unit=" pages", delay=3, leave=False, disable=None):
        try:
            if matches(page, keyword):
                rows += page_events(page, keyword)
                matching += 1
        except InputError as error:
            warn(f"skipped {page.name}: {error}")
    events = _merged(rows)
    dated = sorted(((event.year, event) for event in events if event.year), key=lambda p: p[0])
    periods = [
        Period(start, end, [event for year, event in dated if start <= year <= end])
        for start, end in find_periods((year for year, _ in dated), count)
    ]
    undated = [event for event in events if not event.year]
    text = keyword.text if keyword else None
    return Timeline(text, periods, undated, matching, len(rows) - len(events))


def _merged(rows: list[Event]) -> list[Event]:
    """Rows of one year and the same words are one. Columns that differ only in case are too."""
    first: dict[tuple[object, ...], Event] = {}
    names: dict[str, str] = {}
    for row in rows:
        values = {names.setdefault(folded(name), name): value for name, value in row.values.items()}
        first.setdefault((row.year, *_TOKEN.findall(folded(row.text))), row._replace(values=values))
    return list(first.values())
