"""A timeline as one offline HTML file, as JSON, as CSV and as a workbook."""

import base64
import hashlib
from collections import Counter
from dataclasses import replace

from webkb_lab.base.files import PathLike, check_extension, write_text
from webkb_lab.base.notes import notes_json, notes_table
from webkb_lab.base.outputs import Kind
from webkb_lab.base.tables import csv_for_people, json_of, save_workbook
from webkb_lab.base.templating import COLOURS, FOLDER, TEMPLATES
from webkb_lab.base.urls import is_network_url
from webkb_lab.mining.timeline.result import Event, Timeline, year_name

# More events than this start folded, so that the periods are seen at a glance.
MOST_OPEN = 60
# In characters, so that a timeline of thousands of pages still opens.
_MOST_IN_ALL, _MOST_A_PAGE, _LEAST_A_PAGE = 3_000_000, 200_000, 1_000


def timeline_html(timeline: Timeline, in_boxes: bool = False) -> str:
    """It reads without scripts. The one script adds the filter and the charts.

    `in_boxes` is for the frame in a notebook, from which a browser opens no file.
    """
    texts = _shortened(timeline.texts)
    events = [event for period in timeline.periods for event in period.events]
    filled = Counter(name for event in events for name in event.values)
    script = (FOLDER / "timeline.js").read_text(encoding="utf-8")
    return TEMPLATES.get_template("timeline.html.j2").render(
        title=f"Timeline: {timeline.keyword}" if timeline.keyword else "Timeline",
        timeline=timeline,
        columns=[name for name, count in filled.most_common() if count > 1 or len(events) == 1],
        notes=timeline.notes,
        year_name=year_name,
        colours=COLOURS,
        most_open=MOST_OPEN,
        is_open=len(events) <= MOST_OPEN,
        can_open=lambda url: is_network_url(url) or (url.startswith("file:///") and not in_boxes),
        in_boxes=in_boxes,
        texts=texts,
        numbers={page: number for number, page in enumerate(texts)},
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )


def _shortened(texts: dict[tuple[str, str], str]) -> dict[tuple[str, str], str]:
    most = min(max(_MOST_IN_ALL // max(len(texts), 1), _LEAST_A_PAGE), _MOST_A_PAGE)
    return {
        page: f"{text[:most]}\n… and {len(text) - most:,} more characters" if text[most:] else text
        for page, text in texts.items()
    }


def timeline_json(timeline: Timeline) -> str:
    def entry(event: Event) -> dict[str, object]:
        return {key: value for key, value in event._asdict().items() if key != "cells"}

    periods = [
        {"start": period.start, "end": period.end, "events": list(map(entry, period.events))}
        for period in timeline.periods
    ]
    counts = {"pages": timeline.pages, "undated": len(timeline.undated)}
    whole = {"keyword": timeline.keyword, **counts, "duplicates": timeline.duplicates}
    whole["partial"] = bool(timeline.partial)
    return json_of(whole | {"periods": periods, "notes": notes_json(timeline.notes)})


_TEXTS = {
    ".html": timeline_html,
    ".json": timeline_json,
    ".csv": lambda timeline: csv_for_people(timeline.events),
}
TIMELINE_FORMATS = (".xlsx", *_TEXTS)


def save_timeline(timeline: Timeline, path: PathLike) -> None:
    """Write HTML, JSON, CSV or a workbook, as the extension says."""
    if (extension := check_extension(path, TIMELINE_FORMATS)) == ".xlsx":
        events, notes = replace(timeline, details=True).events, timeline.notes
        sheets = {"events": events} | ({"notes": notes_table(notes)} if notes else {})
        return save_workbook(sheets, path, Kind.TIMELINE)
    write_text(path, _TEXTS[extension](timeline), kind=Kind.TIMELINE)
