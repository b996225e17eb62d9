"""`explore_timeline`: boxes for a URL and a keyword, and the timeline below them."""

import os
from pathlib import Path

import ipywidgets as ui

import webkb_lab as lab
from webkb_lab.base.urls import is_web_url
from webkb_lab.explorer.panel import Panel, hint, typed
from webkb_lab.explorer.session import checked
from webkb_lab.explorer.views import style_and_script, view
from webkb_lab.mining.records.find import named_source
from webkb_lab.mining.timeline.export import timeline_html


class TimelineExplorer(Panel):
    """`timeline` is the last one drawn. Nothing is fetched before the button is pressed."""

    def __init__(self, source: str, keyword: str) -> None:
        self.timeline: lab.Timeline | None = None
        self.source = ui.Text(source, description="URL or corpus").add_class("wk-long")
        self.keyword = ui.Text(keyword, description="Keyword", placeholder="all rows")
        counts = {"from the data": 0} | {str(number): number for number in range(1, 13)}
        self.periods = ui.Dropdown(options=counts, description="Periods")
        self.max_pages = ui.BoundedIntText(30, min=1, max=10_000, description="Pages to crawl")
        self.prose = ui.Checkbox(description="Articles and sentences too", indent=False)
        self.file, self.frame = ui.Text("timeline.html", description="File"), ui.HTML()
        self.draw_button = self.button("Draw the timeline", self._draw, "Reading…", main=True)
        self.save_button = self.button("Save", self._save)
        options = (self.keyword, self.prose, self.periods, self.max_pages)
        asked = self.row(self.source, *options, self.draw_button)
        saving = self.row(self.file, self.save_button)
        about = hint("A URL is crawled at one page a second, as its robots.txt allows.")
        super().__init__([style_and_script(), asked, about, saving, self.status, self.frame])
        self.add_class("wk")

    def _draw(self) -> None:
        self.timeline, self.frame.value = None, ""
        source = checked(typed(self.source, "a URL, a path or a name"))
        options = {"periods": self.periods.value or None, "prose": self.prose.value}
        if is_web_url(source):
            options["max_pages"] = self.max_pages.value
            options["progress"] = lambda done, most: self.status.progress(done / most)
        keyword = self.keyword.value.strip() or None
        self.timeline = lab.timeline(named_source(source), keyword, **options)
        html = timeline_html(self.timeline, in_boxes=True)
        self.frame.value = view("framed", "The timeline", html)

    def _save(self) -> None:
        if self.timeline is None:
            raise lab.InputError("there is no timeline to save; press “Draw the timeline”")
        path = Path(typed(self.file, "a name in “File”")).expanduser()
        if path.exists():
            raise lab.InputError(f"{path} exists; give another name")
        lab.save_timeline(self.timeline, path)
        self.status.say(f"Saved {path}.")

    def __repr__(self) -> str:
        return "Boxes for a URL and a keyword. Run this cell in JupyterLab to use them."


def explore_timeline(
    source: str | os.PathLike[str] = "sample", keyword: str | None = None
) -> TimelineExplorer:
    """End a cell with it to show it. `source` and `keyword` fill the boxes."""
    return TimelineExplorer(os.fspath(source), keyword or "")
