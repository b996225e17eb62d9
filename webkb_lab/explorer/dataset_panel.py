"""Building the data set, and saving it for WEKA."""

from pathlib import Path

import ipywidgets as ui

import webkb_lab as lab
from webkb_lab.explorer.controls import LABELLED, Status, button, hint, on_enter, row
from webkb_lab.explorer.recipe_controls import WEIGHTINGS
from webkb_lab.explorer.session import PAGE_CHOICES, RECIPE_CHOICES, Session
from webkb_lab.explorer.views import view


class DataSetPanel(ui.VBox):
    def __init__(self, session: Session) -> None:
        self.session, self.status = session, Status()
        self.data: lab.DataSet | None = None
        self.summary = ui.HTML()
        self.name = ui.Text("pages", description="File name", **LABELLED)
        self.replace = ui.Checkbox(description="Replace it if it exists", indent=False)
        arff = button("Save ARFF", lambda: self.save(".arff"))
        csv = button("Save CSV", lambda: self.save(".csv"))
        super().__init__(
            [
                row(
                    button("Build the data set", self.build, main=True),
                    hint("One row a page and one column a term, by the options under Extraction."),
                ),
                self.summary,
                row(self.name, arff, csv, self.replace),
                self.status,
            ]
        )
        session.watch(PAGE_CHOICES | RECIPE_CHOICES, self._forget)
        on_enter(self._save_as_named, self.name)
        self.status.follow(self.name, self.replace)

    def build(self) -> None:
        with self.status.guard("Building…"):
            self._built()

    def save(self, extension: str) -> None:
        with self.status.guard("Saving…"):
            if not (name := self.name.value.strip()):
                raise lab.InputError("the file has no name; type one")
            stem = name.rpartition(".")[0] if name.lower().endswith((".arff", ".csv")) else name
            path = Path(stem + extension)
            if path.expanduser().exists() and not self.replace.value:
                raise lab.InputError(
                    f"{path} exists; give another name, or tick “Replace it if it exists”"
                )
            self._built().save(path)
            self.status.say(f"Saved {path}.")

    def _save_as_named(self) -> None:
        self.save(".csv" if self.name.value.strip().lower().endswith(".csv") else ".arff")

    def _built(self) -> lab.DataSet:
        if self.data is None:
            choices = self.session.choices
            weighting = choices.weighting or "tfidf"
            self.data = lab.make_dataset(
                self.session.pages, weighting, choices.settings, self.status.progress
            )
            title = next(title for title, name in WEIGHTINGS.items() if name == weighting)
            self.summary.value = view("data_set", self.data, f"“{title}”", self.data.top_terms(12))
        return self.data

    def _forget(self) -> None:
        self.data, self.summary.value = None, ""
        self.status.say()
