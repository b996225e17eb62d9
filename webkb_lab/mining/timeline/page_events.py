"""The events of one page that a keyword asks for."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from webkb_lab.base.garbage import collector_paused
from webkb_lab.base.notes import Note
from webkb_lab.mining.keyword import Keyword
from webkb_lab.mining.records.depta import Depta
from webkb_lab.mining.records.headings import Heading, headings_above
from webkb_lab.mining.records.node import Record, length_of
from webkb_lab.mining.records.ranking import main_share
from webkb_lab.mining.records.settings import RecordSettings
from webkb_lab.mining.timeline.prose import prose_events
from webkb_lab.mining.timeline.result import Event, Found
from webkb_lab.mining.timeline.row_events import ListEvents, row_text
from webkb_lab.mining.timeline.rows import Rows
from webkb_lab.page.main.reading import Main
from webkb_lab.page.page import Page
from webkb_lab.page.values.bare_years import standing
from webkb_lab.page.values.dates import mentions

# A longer item of the main text tells of several things, and is read by the sentence.
_LONGEST_ROW_OF_PROSE = 300


@dataclass(frozen=True)
class Request:
    """What `timeline` was asked for."""

    keyword: Keyword | None
    prose: bool
    date_column: str | None
    settings: RecordSettings


def matches(page: Page, keyword: Keyword | None) -> bool:
    return keyword is None or keyword.is_in(page.text)


@collector_paused()
def page_events(page: Page, request: Request) -> Found:
    """In the page's order. A keyword in the title, or in a heading, takes all that is below."""
    depta, keyword = Depta([page], request.settings, menus=False), request.keyword
    rows, language = Rows(depta), depta.roots[0].language
    above = headings_above(rows.root, [record for group in rows.groups for record in group])
    main = page.main if request.prose else Main()
    takes_all = keyword is None or any(map(keyword.is_in, _names_of(page, rows)))

    def is_wanted(texts: Iterable[str]) -> bool:
        return not keyword or takes_all or any(map(keyword.is_in, texts))

    def is_taken(record: Record) -> bool:
        titles = (heading.text for heading in above[record[0]] if heading.is_title)
        group = record[0].row.group if record[0].row else ""
        is_prose = request.prose and _is_prose(record)
        return not is_prose and is_wanted([row_text(record), group, *titles])

    def headings_of(record: Record) -> list[Heading]:
        """An article's headline and dateline date the article, and not each list near it."""
        if not request.prose:
            return list(above[record[0]])
        inside = _is_inside(record)

        def dates_it(one: Heading) -> bool:
            if not main.published:
                return inside or one.is_date or one.text != main.headline
            is_dateline = one.date and one.date.iso == main.published
            return inside and (one.is_date or "caption" in one.tags) and not is_dateline

        return [one if dates_it(one) else one._replace(date=None) for one in above[record[0]]]

    events: dict[int, list[Event]] = {}
    notes, told = [], Counter[int]()
    for group in rows.groups:
        if wanted := {
            at: headings_of(record) for at, record in enumerate(group) if is_taken(record)
        }:
            found = ListEvents(group, depta.matcher, wanted, page, request.date_column)
            notes += found.notes
            for at, own in found.events.items():
                if main.published and not _is_inside(group[at]):
                    own = list(map(_unless_of_a_title, own))
                events[group[at][0].first] = own
                if request.prose and any(event.year for event in own):
                    for node in (node for part in group[at] for node in part.walk()):
                        told[node.block] += node.length
    lists = _shown_once(event for place in sorted(events) for event in events[place])
    prose = prose_events(page, language, is_wanted, told) if request.prose else Found([], [])
    return Found(lists.events + prose.events, notes + lists.notes + prose.notes)


def _is_inside(record: Record) -> bool:
    """Whether it is of the main text, as a table's row is always taken to be."""
    return bool(record[0].row) or main_share([record]) > 0.5


def _unless_of_a_title(event: Event) -> Event:
    """Beside an article, "Best of 2025" is a teaser. A citation sets its year off."""
    own = [date for date in mentions(event.text) if date.iso == event.date]
    is_of_a_title = own and all(date.start > 1 and standing(date, event.text) < 2 for date in own)
    return event._replace(year=None, date="") if is_of_a_title else event


def _shown_once(events: Iterable[Event]) -> Found:
    """A page may have all the rows of a heading twice, for wide screens and for narrow ones."""
    found = Found([], [])
    for _, run in groupby(events, lambda event: event.heading):
        own = list(run)
        rows, half = [(event.date, *event.text.split()) for event in own], len(own) // 2
        if rows[:half] == rows[half:] and len(set(rows)) > 1:
            texts = tuple(event.text for event in own[half:])
            found.notes.append(Note("rows of a list that the page has twice, taken once", texts))
            del own[half:]
        found.events.extend(own)
    return found


def _is_prose(record: Record) -> bool:
    is_paragraph = record[0].tag == "p" or (record[-1].tag == "p" and not mentions(record[0].text))
    is_long = length_of(record) > _LONGEST_ROW_OF_PROSE or is_paragraph
    return is_long and not record[0].row and main_share([record]) > 0.5


def _names_of(page: Page, rows: Rows) -> Iterator[str]:
    """The title, and the `h1` if there is only one."""
    yield page.dom.declared.title
    headings = [node for node in rows.root.walk() if node.tag == "h1" and node.length]
    if len(headings) == 1 and not rows.overlap(headings[0]):
        yield headings[0].text
