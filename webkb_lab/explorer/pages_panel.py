"""Choosing a corpus, its classes, and how many pages of each."""

from functools import partial

import ipywidgets as ui
import pandas as pd

from webkb_lab.explorer.controls import (
    LABELLED,
    Status,
    button,
    hint,
    keep,
    on_change,
    on_enter,
    row,
    upload,
)
from webkb_lab.explorer.session import PAGE_CHOICES, Session
from webkb_lab.explorer.views import view

NAMED = ("sample", "webkb-600", "webkb")
_NO_LABEL = "(no label)"


class PagesPanel(ui.VBox):
    def __init__(self, session: Session) -> None:
        self.session, self.status = session, Status()
        self.source = ui.Combobox(
            options=NAMED, placeholder="A name, a path or a URL", description="Pages",
            layout={"flex": "1 1 300px"}, **LABELLED,
        )  # fmt: skip
        self.upload = upload(
            "Upload an archive", self._uploaded, self.status,
            "drag it into the file browser, type its name in “Pages” and press “Load”",
        )  # fmt: skip
        self.classes = row()
        self.per_class = ui.BoundedIntText(
            max=10**9, description="Pages of each class (0 for all)", layout={"width": "280px"},
            **LABELLED,
        )  # fmt: skip
        self.counts = ui.HTML()
        named = [button(name, partial(self.load, name)) for name in NAMED]
        typed = button("Load", self._typed, main=True)
        super().__init__(
            [
                row(self.source, typed, self.upload),
                row(hint("Or a named corpus (WebKB is downloaded once):"), *named),
                hint(
                    "A folder or archive needs a subfolder for each class, or a labels.csv. "
                    "Uploads take up to 10 MB; drag a larger file into the file browser and "
                    "give its name."
                ),
                self.status,
                self.classes,
                self.per_class,
                self.counts,
            ]
        )
        on_change(self._chosen, self.per_class)
        on_enter(self._typed, self.source)
        self.status.follow(self.source, self.per_class)
        session.watch(PAGE_CHOICES, self._show_counts)

    def load(self, source: str | pd.DataFrame) -> None:
        with self.status.guard("Reading the pages and their links…"):
            self.session.load(source)
            assert self.session.corpus is not None
            self.source.value = self.session.choices.source or ""
            toggles = [
                ui.ToggleButton(True, description=name, tooltip=name, icon="check")
                for name in sorted(self.session.corpus["label"].dropna().unique())
            ]
            on_change(self._chosen, *toggles)
            self.status.follow(*toggles)
            self.classes.children, self.per_class.value = toggles, 0

    def _typed(self) -> None:
        self.load(self.source.value.strip().strip("\"'"))

    def _uploaded(self, name: str, content: bytes) -> None:
        path = None
        with self.status.guard():
            path = keep(name, content)
        if path:
            self.load(path.as_posix())

    def _chosen(self) -> None:
        toggles = self.classes.children
        for toggle in toggles:
            toggle.icon = "check" if toggle.value else ""
        names = tuple(toggle.description for toggle in toggles if toggle.value)
        classes = None if len(names) == len(toggles) else names
        self.session.choose(classes=classes, per_class=self.per_class.value or None)

    def _show_counts(self) -> None:
        corpus = self.session.corpus
        if corpus is None:
            return
        pages = corpus[:0] if self.session.choices.classes == () else self.session.pages
        chosen, total = (p["label"].fillna(_NO_LABEL).value_counts() for p in (pages, corpus))
        rows = [(name, chosen.get(name, 0), count) for name, count in total.sort_index().items()]
        name, invented = corpus.attrs.get("corpus", "Your table"), corpus.attrs.get("invented")
        self.counts.value = view("counts", name, invented, rows, len(pages))
