"""One event, and what a page gives to a timeline."""

from typing import NamedTuple

from webkb_lab.base.notes import Note
from webkb_lab.page.page import Page
from webkb_lab.page.values.dates import Mention

ROW, SENTENCE, ARTICLE = "row", "sentence", "article"


class Event(NamedTuple):
    """`cells` pairs a table row's headers with its texts. An undated row's `year` is None.

    `date` is in ISO form, as exact as the page is. `kind` is `row`, `sentence` or `article`.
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
    events: list[Event]
    notes: list[Note]


def event_at(date: Mention | None, text: str, page: Page, heading: str, kind: str = ROW) -> Event:
    year, iso = (date.year, date.iso) if date else (None, "")
    return Event(year, text, page.name, page.url, (), {}, iso, heading, kind)
