"""Labelling pages one by one, and ending in a spreadsheet."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import ipywidgets as ui

import webkb_lab as lab
from webkb_lab.explorer.controls import (
    LABELLED,
    Status,
    button,
    hint,
    on_enter,
    row,
    show,
)
from webkb_lab.explorer.session import Session
from webkb_lab.explorer.views import view
from webkb_lab.labelling.label_file import check_label_file
from webkb_lab.labelling.one_by_one import Labelling

_DIGITS = "123456789"
_view = partial(view, template="label_tab")


class LabelPanel(ui.VBox):
    def __init__(self, session: Session) -> None:
        self.session, self.status = session, Status()
        self.work: Labelling | None = None
        self._buttons: dict[str, ui.Button] = {}
        self.file = ui.Text(description="Keep the labels in", layout={"width": "360px"}, **LABELLED)
        self.afresh = ui.Checkbox(description="Ignore the pages' own labels", indent=False)
        self.classes, self.page, self.progress = row(), ui.HTML(), ui.HTML()
        self.new = ui.Text(placeholder="A new class", layout={"width": "150px"})
        key_box = ui.Text(placeholder="Click here to use keys", layout={"width": "170px"})
        self.sheet = ui.Text(description="Spreadsheet", layout={"width": "320px"}, **LABELLED)
        actions = row(
            self.new, button("Add the class and label", self.add_class_and_label),
            self._keyed("space", "Agree", Labelling.agree),
            self._keyed("s", "Skip", Labelling.skip), self._keyed("u", "Undo", Labelling.undo),
            key_box.add_class("wk-key-box"),
        )  # fmt: skip
        finish = row(self.sheet, button("Label the rest and save", self._finish, main=True))
        self.desk = ui.VBox([self.classes, actions, self.page, self.progress, finish])
        start = row(self.file, self.afresh, button("Start or resume", self.start, main=True))
        about = hint("It picks the pages that teach the model most. Each label is saved at once.")
        super().__init__([start, about, self.status, self.desk])
        self.add_class("wk-keys")
        on_enter(self.start, self.file)
        on_enter(self.add_class_and_label, self.new)
        on_enter(self._finish, self.sheet)
        self.status.follow(self.file, self.afresh, self.new, self.sheet)
        session.watch({"source"}, self._reset)
        self._reset()

    def start(self) -> None:
        self._close()
        with self.status.guard("Reading the pages…"):
            corpus, source = self.session.corpus, self.session.choices.source
            if corpus is None:
                raise lab.InputError("no pages are loaded yet; choose some in the first tab")
            if self.afresh.value:
                corpus = corpus.assign(label=corpus["label"].mask(corpus["label"].notna()))
            elif corpus["label"].notna().all():
                raise lab.InputError("every page has a label; tick “Ignore the pages' own labels”")
            check_label_file(self.file.value.strip(), source or corpus)
            self.work = Labelling(corpus, self.file.value.strip(), self.session.choices.seed)
            self._show(self.work)

    def _reset(self) -> None:
        name = "pages" if self.session.corpus is None else self.session.corpus.attrs.get("corpus")
        stem = "".join(c if c.isalnum() else "-" for c in Path(name or "pages").name.split(".")[0])
        self.file.value, self.sheet.value = f"{stem}-labels.csv", f"{stem}-labelled.xlsx"
        self._close()

    def _close(self) -> None:
        self.work = None
        self.status.say()
        show(self.desk, False)

    def _do(self, action: Callable[..., None], *arguments: str) -> None:
        with self.status.guard():
            if self.work:
                action(self.work, *arguments)
                self._show(self.work)

    def add_class_and_label(self) -> None:
        name, self.new.value = self.new.value, ""
        self._do(Labelling.label, name)

    def _keyed(self, key: str, text: str, *action: Any) -> ui.Button:
        """A button that explorer.js presses for that key."""
        made = button(f"[{key}] {text}" if key else text, partial(self._do, *action))
        return made.add_class(f"wk-key-{key}")

    def _show(self, work: Labelling) -> None:
        if work.classes != list(self._buttons):
            self._buttons = {
                name: self._keyed(_DIGITS[at : at + 1], name, Labelling.label, name)
                for at, name in enumerate(work.classes)
            }
            self.classes.children = list(self._buttons.values())
        for name, own in self._buttons.items():
            own.button_style = "primary" if name == work.guess else ""
        self.page.value = _view("to_label", work.page(), work.guess)
        counts = work.labels.value_counts()[work.classes].to_dict()
        self.progress.value = _view("labelling", counts, len(work.corpus), work.estimate())
        show(self.desk, True)

    def _finish(self) -> None:
        with self.status.guard("Training, and labelling the rest…"):
            assert self.work is not None
            path = self.sheet.value.strip()
            table = self.work.save_spreadsheet(path, self.session.choices.source)
            self.status.say(
                f"Saved {path}: {len(table):,} pages, {table['review'].sum():,} to review."
            )
