"""`explore_timeline`: boxes for a URL and a keyword, and the timeline below them."""

import os
from pathlib import Path

import ipywidgets as ui

import webkb_lab as lab
from webkb_lab.base.urls import is_web_url
from webkb_lab.explorer.controls import LABELLED, Status, button, hint, on_enter, row
from webkb_lab.explorer.page_files import check_pages
from webkb_lab.explorer.views import style_and_script, view
from webkb_lab.mining.records.find import named_source
from webkb_lab.mining.timeline.export import timeline_html


class TimelineExplorer(ui.VBox):
    """`timeline` is the last one drawn. Nothing is fetched before the button is pressed."""

    def __init__(self, source: str, keyword: str) -> None:
        self.timeline: lab.Timeline | None = None
        self.source = ui.Text(source, description="URL or corpus", **LABELLED)
        self.source.layout.width = "32rem"
        self.keyword = ui.Text(keyword, description="Keyword", placeholder="all rows", **LABELLED)
        self.periods = ui.Dropdown(
            options=[("from the data", 0), *((str(n), n) for n in range(1, 13))],
            description="Periods", layout={"width": "auto"}, **LABELLED,
        )  # fmt: skip
        self.max_pages = ui.BoundedIntText(
            30, min=1, max=10_000, description="Pages to crawl", layout={"width": "12rem"},
            **LABELLED,
        )  # fmt: skip
        self.prose = ui.Checkbox(description="Articles and sentences too", indent=False)
        self.file = ui.Text("timeline.html", description="File", **LABELLED)
        self.draw_button = button("Draw the timeline", self.draw, main=True)
        self.save_button = button("Save", self.save)
        self.status, self.frame = Status(), ui.HTML()
        super().__init__(
            [
                style_and_script(),
                row(self.source, self.keyword, self.prose),
                row(self.periods, self.max_pages, self.draw_button, self.file, self.save_button),
                hint("A URL is crawled at one page a second, as its robots.txt allows."),
                self.status,
                self.frame,
            ]
        )
        self.add_class("wk")
        on_enter(self.draw, self.source, self.keyword, self.max_pages)
        on_enter(self.save, self.file)
        self.status.follow(
            self.source, self.keyword, self.prose, self.periods, self.max_pages, self.file
        )

    def draw(self) -> None:
        self.timeline, self.frame.value = None, ""
        with self.status.guard("Reading the pages…"):
            source = self.source.value.strip().strip('"')
            check_pages(source)
            crawling = {
                "max_pages": self.max_pages.value,
                "progress": lambda done, most: self.status.progress(done / most),
            }
            self.timeline = lab.timeline(
                named_source(source),
                self.keyword.value.strip() or None,
                self.periods.value or None,
                prose=self.prose.value,
                **(crawling if is_web_url(source) else {}),
            )
            html = timeline_html(self.timeline, in_boxes=True)
            self.frame.value = view("framed", "The timeline", html)

    def save(self) -> None:
        with self.status.guard():
            if self.timeline is None:
                raise lab.InputError("there is no timeline to save; press “Draw the timeline”")
            if not (name := self.file.value.strip()):
                raise lab.InputError("the file has no name; type one in “File”")
            path = Path(name).expanduser()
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
