"""Classifying a new page."""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import ipywidgets as ui
import pandas as pd

import webkb_lab as lab
from webkb_lab.explorer.controls import (
    Status,
    button,
    columns,
    keep,
    on_change,
    on_enter,
    row,
    upload,
)
from webkb_lab.explorer.extraction_panel import fields_view
from webkb_lab.explorer.page_files import check_pages
from webkb_lab.explorer.session import ALL_CHOICES, Session
from webkb_lab.explorer.views import reasons_view, view
from webkb_lab.plots.style import title_of


class ClassifyPanel(ui.VBox):
    def __init__(self, session: Session) -> None:
        self.session, self.status = session, Status()
        self.model: lab.Model | None = None
        wide = {"layout": {"flex": "1 1 300px"}}
        self.address = ui.Text(placeholder="A URL, or the path of a saved page", **wide)
        self.pasted = ui.Textarea(placeholder="Or paste HTML or text", rows=4, **wide)
        self.upload = upload(
            "Upload a page", self._uploaded, self.status, "type its path, for “Classify address”"
        )
        self.note, self.answer, self.fields = ui.HTML(), ui.HTML(), ui.HTML()
        super().__init__(
            [
                self.note,
                row(self.address, button("Classify address", self._named, main=True), self.upload),
                row(self.pasted, button("Classify pasted", self._pasted, main=True)),
                self.status,
                columns(self.answer, self.fields),
            ]
        )
        session.watch(ALL_CHOICES, self._forget)
        on_enter(self._named, self.address)
        self.status.follow(self.address, self.pasted)
        on_change(self._withdraw, self.status.text)

    def _withdraw(self) -> None:
        """Beneath an error, an earlier page's answer would pass for this one's."""
        if self.status.has_failed:
            self.answer.value = self.fields.value = ""

    def _named(self) -> None:
        with self.status.guard("Reading the page…"):
            if not (address := self.address.value.strip().strip("\"'")):
                raise lab.InputError("the box is empty; type a URL or a path")
            self._classify(address)

    def _pasted(self) -> None:
        with self.status.guard():
            if not self.pasted.value.strip():
                raise lab.InputError("the box is empty; paste a page's HTML or text")
            self._classify(pd.DataFrame({"page": ["pasted page"], "html": [self.pasted.value]}))

    def _uploaded(self, name: str, content: bytes) -> None:
        with self.status.guard(), TemporaryDirectory() as folder:
            self._classify(keep(name, content, Path(folder)))

    def _classify(self, source: str | Path | pd.DataFrame) -> None:
        self.answer.value = self.fields.value = ""
        if not isinstance(source, pd.DataFrame):
            check_pages(source)
        page, choices = lab.load(source, links=False), self.session.choices
        if len(page) > 1:
            raise lab.InputError(f"that holds {len(page):,} pages; name one of them")
        if self.model is None:
            self.status.say("Training on the chosen pages…")
            self.model = lab.train(
                self.session.pages, choices.model_argument, **choices.model_options
            )
        found = self.model.predict(page).iloc[0]
        title = title_of(choices.model)
        self.answer.value = view("answer", title, found["label"], found["confidence"])
        self.answer.value += reasons_view(partial(self.model.explain, page))
        self.fields.value = fields_view(page)
        self.status.say()

    def _forget(self) -> None:
        self.model, self.answer.value, self.fields.value = None, "", ""
        self.status.say()
        title = title_of(self.session.choices.model)
        self.note.value = view(
            "hint", f"By the model chosen under Evaluate, {title}, trained on all the chosen pages."
        )
