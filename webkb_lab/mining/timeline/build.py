"""`timeline`: pages or a seed URL to dated events in periods."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tqdm import tqdm

from webkb_lab.base.errors import InputError, counted, warn
from webkb_lab.base.files import PathLike
from webkb_lab.base.notes import Note, gathered
from webkb_lab.base.urls import is_web_url
from webkb_lab.corpus.formats.file_names import is_warc
from webkb_lab.corpus.load import path_of
from webkb_lab.mining.crawl.crawler import crawl
from webkb_lab.mining.crawl.warc_file import limit_in
from webkb_lab.mining.keyword import Keyword, folded
from webkb_lab.mining.records.find import Given, list_pages
from webkb_lab.mining.records.settings import RecordSettings
from webkb_lab.mining.timeline.page_events import Request, matches, page_events
from webkb_lab.mining.timeline.periods import check_period_count, find_periods
from webkb_lab.mining.timeline.result import Event, Period, Timeline
from webkb_lab.page.page import Page

_TOKEN = re.compile(r"(?<!\w)-?\d+(?:[.,]\d+)*|\w+[+#]*")
_MOST_WARNINGS, _FEW_WORDS = 5, 5
_LIMITS = {"max_pages": "page limit", "max_depth": "depth limit", "max_seconds": "time limit"}
_Key = tuple[str, ...]


def timeline(
    corpus: Given | Iterable[Given],
    keyword: str | None = None,
    periods: int | None = None,
    *,
    prose: bool = False,
    details: bool = False,
    date_column: str | None = None,
    language: str | None = None,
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
    prose : also place each article at its date of publication, and take its dated sentences.
    details : give `events` the columns `date`, `heading` and `kind`, as `prose` does.
    date_column : the header of the column that dates the rows of tables that have it.
    language : a tag such as `de` or `en-GB`, in place of the pages' own.
    warc : keep the crawl in this .warc.gz file, or resume the one that is there.
    options : as `crawl` takes them.
    """
    wanted = None if keyword is None else Keyword(keyword)
    request = Request(wanted, prose, date_column, RecordSettings(language=language))
    check_period_count(periods)
    limit = None
    if isinstance(corpus, str) and is_web_url(corpus.strip()):
        with TemporaryDirectory() as folder:
            archive = Path(warc or Path(folder, "crawl.warc.gz"))
            alone: dict[str, Any] = {} if wanted or "max_pages" in options else {"max_pages": 1}
            crawled = crawl(corpus, archive, keyword, **options | alone)
            limit = None if alone else crawled.attrs["limit"]
            pages = list(list_pages(archive))
    elif warc or options:
        name = next(iter(options), "warc").replace("_", "-")
        raise InputError(f"{name} is an option of a crawl; leave it out, or give a URL to start at")
    else:
        given = corpus if isinstance(corpus, list | tuple) else [corpus]
        files = (path_of(one) for one in given if isinstance(one, str | Path) and is_warc(str(one)))
        limit = next(filter(None, map(limit_in, filter(None, files))), None)
        pages = list(list_pages(corpus))
    found = replace(_from_pages(pages, request, periods), details=details or prose)
    doubts = [note for note in found.notes if note.is_warning]
    if limit:
        reason = f"the crawl stopped at its {_LIMITS[limit]} after {counted(len(pages), 'page')}"
        note = Note(f"the timeline is partial: {reason}", is_warning=True)
        found = replace(found, partial=reason, notes=[note, *found.notes])
        warn(f"{note}; raise --{limit.replace('_', '-')} for more")
    for note in doubts[:_MOST_WARNINGS]:
        warn(str(note))
    if len(doubts) > _MOST_WARNINGS:
        warn(f"{len(doubts) - _MOST_WARNINGS:,} more such notes are in the HTML, JSON or workbook")
    return found


def _from_pages(pages: list[Page], request: Request, count: int | None) -> Timeline:
    by_page: list[list[Event]] = []
    notes: list[Note] = []
    lines = defaultdict[tuple[str, str], list[str]](list)
    for page in tqdm(pages, desc="finding rows", unit=" pages", delay=3, leave=False, disable=None):
        try:
            if matches(page, request.keyword):
                found = page_events(page, request)
                by_page.append(found.events)
                notes += found.notes
                lines[page.name, page.url] += (block.text for block in page.dom.blocks.shown)
        except InputError as error:
            notes.append(Note(f"pages skipped, as {error}", (page.name,), is_warning=True))
    events, repeats = _merged(by_page)
    if repeats:
        texts = tuple(f"{event.text} (on {event.page})" for event in repeats)
        notes.append(Note("rows merged with the same row of another page", texts))
    headers = {folded(name) for event in events for name, _ in event.cells}
    if request.date_column and folded(request.date_column) not in headers:
        about = "no table has this column to date its rows"
        notes.append(Note(about, is_warning=True, column=request.date_column))
    dated = sorted((event for event in events if event.year), key=lambda e: (e.year, e.date))
    periods = [
        Period(start, end, [event for event in dated if start <= (event.year or 0) <= end])
        for start, end in find_periods((event.year or 0 for event in dated), count)
    ]
    if undated := [event for event in events if not event.year]:
        notes.append(Note("rows without a date", tuple(event.text for event in undated)))
    text = request.keyword.text if request.keyword else None
    cited = {(event.page, event.url) for event in dated}
    return Timeline(
        text, periods, undated, len(by_page), len(repeats), gathered(notes),
        texts={page: "\n".join(own) for page, own in lines.items() if page in cited},
    )  # fmt: skip


def _merged(by_page: list[list[Event]]) -> tuple[list[Event], list[Event]]:
    """The events, and those that an earlier page has with the same date and words."""
    kept, repeats, names = [], [], dict[str, str]()
    times, headings = Counter[_Key](), defaultdict[_Key, set[str]](set)
    for events in by_page:
        new, matched = [], Counter[_Key]()
        for event in events:
            key = (event.date, *_TOKEN.findall(folded(event.text)))
            # "2001 Champions" under a heading that no earlier page has is another team's.
            is_apart = event.heading and headings[key].isdisjoint((event.heading, ""))
            if matched[key] < times[key] and not (is_apart and len(key) < _FEW_WORDS):
                matched[key] += 1
                repeats.append(event)
            else:
                new.append((key, event))
        for key, event in new:
            times[key] += 1
            headings[key].add(event.heading)
            # Columns that differ only in case are one.
            values = {names.setdefault(folded(name), name): v for name, v in event.values.items()}
            kept.append(event._replace(values=values))
    return kept, repeats
