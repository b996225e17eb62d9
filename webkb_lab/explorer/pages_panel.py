"""Choosing a corpus, its classes, and how many pages of each."""

from functools import partial

import ipywidgets as ui
import pandas as pd

from webkb_lab.corpus.label_names import code_counts
from webkb_lab.explorer.panel import Panel, hint, keep, on_change, typed
from webkb_lab.explorer.session import PAGE_CHOICES, Session
from webkb_lab.explorer.views import view

_NAMED = ("sample", "webkb-600", "webkb")
_WANTED = "a name, a path or a URL"
_IF_LARGE = "drag it into the file browser, type its name in “Pages” and press “Load”"
_ABOUT = (
    "A folder or archive needs a subfolder for each class, or a labels.csv. "
    "Uploads take up to 10 MB; drag a larger file into the file browser and give its name."
)


class PagesPanel(Panel):
    def __init__(self, session: Session) -> None:
        self.session, self.classes, self.counts = session, self.row(), ui.HTML()
        self.source = ui.Combobox(description="Pages", options=_NAMED).add_class("wk-long")
        self.source.placeholder = "A name, a path or a URL"
        self.file = self.upload("Upload an archive", self._uploaded, _IF_LARGE)
        self.per_class = ui.BoundedIntText(max=10**9, description="Pages of each class (0 for all)")
        load = self.button("Load", lambda: self.load(typed(self.source, _WANTED)), main=True)
        named = [self.button(name, partial(self.load, name)) for name in _NAMED]
        own = self.row(self.source, load, self.file)
        ours = self.row(hint("Or a named corpus (WebKB is downloaded once):"), *named)
        choosing = [self.classes, self.row(self.per_class), self.counts]
        super().__init__([own, ours, hint(_ABOUT), self.status, *choosing])
        on_change(self._chosen, self.per_class)
        session.watch(PAGE_CHOICES, self._show_counts)

    def load(self, source: str | pd.DataFrame) -> None:
        with self.status.guard("Reading the pages and their links…"):
            self.session.load(source)
            self.source.value = self.session.choices.source or ""
            names = code_counts(self.session.corpus["label"]).index
            toggles = [ui.ToggleButton(True, description=n, tooltip=n, icon="check") for n in names]
            self.classes.children, self.per_class.value = self.row(*toggles).children, 0
            on_change(self._chosen, *toggles)

    def _uploaded(self, name: str, content: bytes) -> None:
        self.load(keep(name, content))

    def _chosen(self) -> None:
        toggles = self.classes.children
        for toggle in toggles:
            toggle.icon = "check" if toggle.value else ""
        names = tuple(toggle.description for toggle in toggles if toggle.value)
        classes = None if len(names) == len(toggles) else names
        self.session.choose(classes=classes, per_class=self.per_class.value or None)

    def _show_counts(self) -> None:
        if not self.session.is_loaded:
            return
        corpus = self.session.corpus
        pages = corpus[:0] if self.session.choices.classes == () else self.session.pages
        chosen, total = (code_counts(p["label"].fillna("(no label)")) for p in (pages, corpus))
        rows = [(name, chosen.get(name, 0), count) for name, count in total.items()]
        name, invented = corpus.attrs.get("corpus", "Your table"), corpus.attrs.get("invented")
        self.counts.value = view("counts", name, invented, rows, len(pages))
