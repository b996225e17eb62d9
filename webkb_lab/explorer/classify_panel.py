"""Classifying a new page."""

from functools import partial
from tempfile import TemporaryDirectory

import ipywidgets as ui
import pandas as pd

import webkb_lab as lab
from webkb_lab.explorer.panel import Panel, columns, keep, on_change, typed
from webkb_lab.explorer.session import ALL_CHOICES, Session, checked
from webkb_lab.explorer.views import fields_view, reasons_view, view
from webkb_lab.plots.style import title_of


class ClassifyPanel(Panel):
    def __init__(self, session: Session) -> None:
        self.session, self.note, self.answer, self.fields = session, ui.HTML(), ui.HTML(), ui.HTML()
        self.model: lab.Model | None = None
        self.address = ui.Text(placeholder="A URL, or the path of a saved page")
        self.pasted = ui.Textarea(placeholder="Or paste HTML or text", rows=4)
        if_large = "type its path, for “Classify address”"
        self.file = self.upload("Upload a page", self._uploaded, if_large)
        by_address = self.button("Classify address", self._named, "Reading the page…", main=True)
        by_text = self.button("Classify pasted", self._pasted, main=True)
        first = self.row(self.address.add_class("wk-long"), by_address, self.file)
        second = self.row(self.pasted.add_class("wk-long"), by_text)
        super().__init__([self.note, first, second, self.status, columns(self.answer, self.fields)])
        session.watch(ALL_CHOICES, self._forget)
        on_change(self._withdraw, self.status.text)

    def _withdraw(self) -> None:
        """Beneath an error, an earlier page's answer would pass for this one's."""
        if self.status.has_failed:
            self.answer.value = self.fields.value = ""

    def _named(self) -> None:
        self._classify(checked(typed(self.address, "a URL or a path")))

    def _pasted(self) -> None:
        typed(self.pasted, "or paste a page's HTML or text")
        self._classify(pd.DataFrame({"page": ["pasted page"], "html": [self.pasted.value]}))

    def _uploaded(self, name: str, content: bytes) -> None:
        with TemporaryDirectory() as folder:
            self._classify(checked(keep(name, content, folder)))

    def _classify(self, source: str | pd.DataFrame) -> None:
        self.answer.value = self.fields.value = ""
        page, choices = lab.load(source, links=False), self.session.choices
        if len(page) > 1:
            raise lab.InputError(f"that holds {len(page):,} pages; name one of them")
        if self.model is None:
            self.status.say("Training on the chosen pages…")
            self.model = lab.train(self.session.pages, choices.classifier, **choices.model_options)
        found = self.model.predict(page).iloc[0]
        answer = view("answer", title_of(choices.model), found["label"], found["confidence"])
        self.answer.value = answer + reasons_view(partial(self.model.explain, page))
        self.fields.value = fields_view(page)
        self.status.say()

    def _forget(self) -> None:
        self.model, self.answer.value, self.fields.value = None, "", ""
        self.status.say()
        model = f"By the model chosen under Evaluate, {title_of(self.session.choices.model)}"
        self.note.value = view("hint", f"{model}, trained on all the chosen pages.")
