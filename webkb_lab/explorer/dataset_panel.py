"""Building the data set, and saving it for WEKA."""

import re
from pathlib import Path

import ipywidgets as ui

import webkb_lab as lab
from webkb_lab.explorer.extraction_panel import WEIGHTINGS
from webkb_lab.explorer.panel import Panel, hint, on_enter, typed
from webkb_lab.explorer.session import TERM_CHOICES, Session
from webkb_lab.explorer.views import view


class DataSetPanel(Panel):
    def __init__(self, session: Session) -> None:
        self.session, self.summary = session, ui.HTML()
        self.data: lab.DataSet | None = None
        self.name = ui.Text("pages", description="File name")
        self.replace = ui.Checkbox(description="Replace it if it exists", indent=False)
        build = self.button("Build the data set", self._built, "Building…", main=True)
        about = hint("One row a page and one column a term, by the options under Extraction.")
        arff = self.button("Save ARFF", lambda: self._save(".arff"), "Saving…")
        csv = self.button("Save CSV", lambda: self._save(".csv"), "Saving…")
        saving = self.row(self.name, arff, csv, self.replace, enter=False)
        by_name = {".csv": csv}
        on_enter(self.name, lambda: by_name.get(self.name.value.strip()[-4:].lower(), arff).click())
        super().__init__([self.row(build, about), self.summary, saving, self.status])
        session.watch(TERM_CHOICES, self._forget)

    def _save(self, extension: str) -> None:
        path = Path(re.sub(r"(?i)\.(arff|csv)$", "", typed(self.name, "a file name")) + extension)
        if path.expanduser().exists() and not self.replace.value:
            remedy = "give another name, or tick “Replace it if it exists”"
            raise lab.InputError(f"{path} exists; {remedy}")
        self._built().save(path)
        self.status.say(f"Saved {path}.")

    def _built(self) -> lab.DataSet:
        if self.data is None:
            pages, choices = self.session.pages, self.session.choices
            weighting = choices.weighting or "tfidf"
            self.data = lab.make_dataset(pages, weighting, choices.settings, self.status.progress)
            title = next(title for title, name in WEIGHTINGS.items() if name == weighting)
            self.summary.value = view("data_set", self.data, f"“{title}”", self.data.top_terms(12))
        return self.data

    def _forget(self) -> None:
        self.data, self.summary.value = None, ""
        self.status.say()
