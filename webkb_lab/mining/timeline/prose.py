"""An article at its date of publication, and the dated sentences of its main text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Iterator

from webkb_lab.base.notes import Note
from webkb_lab.mining.timeline.result import ARTICLE, SENTENCE, Found, event_at
from webkb_lab.page.page import Page
from webkb_lab.page.tags import HEADINGS
from webkb_lab.page.values.bare_years import LIKELY_YEARS, dates_in, is_announced
from webkb_lab.page.values.date_columns import notes_on_dates
from webkb_lab.page.values.dates import Mention, day_and_month, mentions, order_of

# A dot after a capital and at most three letters ends an initial, a title or a month.
_SENTENCE_END = re.compile(
    r"(?:(?<=[.!?])|(?<=[.!?][\"”)\]]))(?<!\b\w\.)(?<!\b\d\d\.)(?<!\b[A-Z][a-z]\.)(?<!\bMrs\.)"
    r"(?<!\b(?:Jan|Feb|Aug|Oct|Nov|Dec|Chr|Inc|Sen|Rep|Gov)\.)(?<!\b(?:vs|al|ca|pp)\.)"
    r" (?=[\"“„(]?[^\W\da-zß-ÿ]|\d{4}\b(?<!t\. \d{4}))|(?<=[。！？])|\n"
)
_LEAST_WORDS, _MOSTLY = 4, 0.8
# Except in German, a year after a word with a capital is part of a name, as in Windows 2000.
_OF_A_NAME = re.compile(r"(?<![.!?:] )(?<=\s)[A-Z]\w+ $")


def prose_events(
    page: Page, language: str, is_wanted: Callable[[Iterable[str]], bool], told: Counter[int]
) -> Found:
    """`told` has how many characters of each block are in rows that are events already."""
    main = page.main
    found = Found([], [])
    if is_wanted([main.headline, main.main_text]):
        if main.published:
            day = mentions(main.published)[0]
            found.events.append(event_at(day, main.headline or page.name, page, "", ARTICLE))
        else:
            found.notes.append(Note("pages without a date of publication", (page.name,)))
    sentences = [
        (text, titles)
        for text, titles in _sentences(page, told)
        if any(map(str.isdecimal, text)) and text != main.headline and is_wanted([text, *titles])
    ]
    order = order_of([main.main_text], language)
    for text, titles in sentences:
        if date := _date_told(text, language, order):
            found.events.append(event_at(date, text, page, "".join(titles[-1:]), SENTENCE))
            found.notes.extend(notes_on_dates([(date, text)]))
        elif any(not m.is_certain and m.year in LIKELY_YEARS for m in mentions(text, language)):
            about = "sentences left out, as their four digits seem to be a count or part of a name"
            found.notes.append(Note(about, (text,)))
        elif day_and_month(text, language) and not mentions(text, language):
            found.notes.append(Note("sentences left out, as their day has no year", (text,)))
    return found


def _sentences(page: Page, told: Counter[int]) -> Iterator[tuple[str, list[str]]]:
    """Each with the headings above it."""
    reading, titles = page.dom.blocks, dict[str, str]()
    (elements, blocks), kept = reading.kept
    for at, block in enumerate(blocks):
        tag, text = elements.tags[block.holder], block.text
        if not kept[at] and (tag not in HEADINGS or text != page.main.headline):
            continue
        is_told = blocks is reading.shown and told[at] > _MOSTLY * len(text)
        if tag in HEADINGS:
            titles = {level: title for level, title in titles.items() if level < tag} | {tag: text}
        elif tag not in ("tr", "pre") and not is_told and any(map(str.isdecimal, text)):
            yield from ((part.strip(), [*titles.values()]) for part in _SENTENCE_END.split(text))


def _date_told(text: str, language: str, order: str) -> Mention | None:
    """The first full date, or else the first year. A dateline, with few other words, has none."""
    dates = [
        date
        for date in dates_in([text], language, order)[0]
        if date.is_certain or is_announced(date, text) or language.startswith("de")
        or not _OF_A_NAME.search(text[max(date.start - 25, 0) : date.start])
    ]  # fmt: skip
    if not (date := max(dates, key=lambda date: (date.day > 0, date.is_certain), default=None)):
        return None
    rest = f"{text[: date.start]} {text[date.end :]}"
    is_a_sentence = text.rstrip("\"”')]0123456789[").endswith((".", "!", "?", "。", ":"))
    words = len(re.findall(r"[\u0e00-\u0e7f\u3040-\u9fff]{1,2}|[^\W\d]+", rest))
    return (
        date
        if words >= _LEAST_WORDS * (1 if is_a_sentence else 2)
        or (is_a_sentence and is_announced(date, text))
        else None
    )
