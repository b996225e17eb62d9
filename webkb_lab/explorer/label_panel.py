"""Labelling pages one by one, and ending in a spreadsheet."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

import ipywidgets as ui

import webkb_lab as lab
from webkb_lab.corpus.label_names import are_several, code_counts, codes_of, joined
from webkb_lab.explorer.panel import Panel, hint, show, typed
from webkb_lab.explorer.session import Session
from webkb_lab.explorer.views import view
from webkb_lab.labelling.label_file import check_label_file
from webkb_lab.labelling.one_by_one import Labelling


class LabelPanel(Panel):
    work: Labelling

    def __init__(self, session: Session) -> None:
        self.session, self.page, self.progress = session, ui.HTML(), ui.HTML()
        self.classes = self.row()
        self._buttons: dict[str, ui.Button] = {}
        self.file = ui.Text(description="Keep the labels in", layout={"width": "360px"})
        self.afresh = ui.Checkbox(description="Ignore the pages' own labels", indent=False)
        self.several = ui.Checkbox(description="Several labels a page", indent=False)
        self.several.observe(lambda _: self._chosen.clear(), "value")
        self._chosen: set[str] = set()
        self.new = ui.Text(placeholder="A new class", layout={"width": "150px"})
        self.sheet = ui.Text(description="Spreadsheet", layout={"width": "320px"})
        actions = self.row(
            self.new,
            self._step("", "Add the class and label", self._add_class),
            self._step("space", "Agree", self._agree),
            self._step("s", "Skip", lambda: self.work.skip()),
            self._step("u", "Undo", lambda: self.work.undo()),
            self.several,
            ui.Text(placeholder="Click here to use keys").add_class("wk-key-box"),
        )
        doing = "Training, and labelling the rest…"
        save = self.button("Label the rest and save", self._finish, doing, main=True)
        finish = self.row(self.sheet, save)
        self.desk = ui.VBox([self.classes, actions, self.page, self.progress, finish])
        start = self.button("Start or resume", self._start, "Reading the pages…", main=True)
        about = hint("It picks the pages that teach the model most. Each label is saved at once.")
        super().__init__([self.row(self.file, self.afresh, start), about, self.status, self.desk])
        self.add_class("wk-keys")
        show(self.desk, False)
        session.watch({"source"}, self._reset)

    def _reset(self) -> None:
        name = Path(self.session.corpus.attrs.get("corpus") or "pages").name
        stem = re.sub(r"[\W_]", "-", name.split(".")[0])
        self.file.value, self.sheet.value = f"{stem}-labels.csv", f"{stem}-labelled.xlsx"
        self.status.say()
        show(self.desk, False)

    def _start(self) -> None:
        show(self.desk, False)
        corpus, choices = self.session.corpus, self.session.choices
        if self.afresh.value:
            corpus = corpus.assign(label=corpus["label"].mask(corpus["label"].notna()))
        elif corpus["label"].notna().all():
            raise lab.InputError("every page has a label; tick “Ignore the pages' own labels”")
        file = typed(self.file, "a name for the file")
        check_label_file(file, choices.source or corpus)
        self.work, self._buttons = Labelling(corpus, file, choices.seed), {}
        self.several.value, self._chosen = are_several(self.work.labels), set()
        self._show()

    def _add_class(self) -> None:
        name, self.new.value = self.new.value, ""
        self.work.label(joined([*self._chosen, name]) if name.strip() else name)

    def _choose(self, name: str) -> None:
        """With several labels a page, a class waits for the others until the page is agreed."""
        if not self.several.value:
            self.work.label(name)
        else:
            self._chosen ^= {name}

    def _agree(self) -> None:
        if self._chosen:
            self.work.label(joined(self._chosen))
        else:
            self.work.agree()

    def _step(self, key: str, text: str, action: Callable[[], None]) -> ui.Button:
        """A button that leads to another page. explorer.js presses it for that key."""

        def step() -> None:
            # A key may still be on its way when the desk closes.
            if self.desk.layout.display != "none":
                row = self.work.row
                action()
                self._chosen = self._chosen if self.work.row == row else set()
                self._show()

        return self.button(f"[{key}] {text}" if key else text, step).add_class(f"wk-key-{key}")

    def _show(self) -> None:
        work = self.work
        if work.classes != list(self._buttons) or not work.classes:
            self._buttons = {
                name: self._step(str(n) if n < 10 else "", name, partial(self._choose, name))
                for n, name in enumerate(work.classes, start=1)
            }
            self.classes.children = list(self._buttons.values())
        for name, own in self._buttons.items():
            is_guessed = not self._chosen and name in codes_of(work.guess or "")
            own.button_style = "success" if name in self._chosen else "primary" * is_guessed
        self.page.value = view("to_label", work.page(), work.guess, joined(self._chosen))
        counts = code_counts(work.labels)[work.classes].to_dict()
        self.progress.value = view(
            "labelling", counts, work.labels.count(), len(work.corpus), work.estimate()
        )
        show(self.desk, True)

    def _finish(self) -> None:
        path = typed(self.sheet, "a name for the spreadsheet")
        table = self.work.save_spreadsheet(path, self.session.choices.source)
        self.status.say(f"Saved {path}: {len(table):,} pages, {table['review'].sum():,} to review.")
