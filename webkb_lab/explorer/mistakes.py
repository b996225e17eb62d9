"""A run's confusion matrix, and the pages behind each of its cells."""

from functools import partial

import ipywidgets as ui
import pandas as pd

import webkb_lab as lab
from webkb_lab.explorer.controls import LABELLED, Status, button, columns, hint, on_change
from webkb_lab.explorer.extraction_panel import fields_view
from webkb_lab.explorer.views import reasons_view, view

# With more classes than this, cells are picked from the list alone.
MOST_CLASSES = 15


class Mistakes(ui.VBox):
    def __init__(self) -> None:
        self.status = Status()
        self.result: lab.Evaluation | None = None
        self._tests = pd.DataFrame()
        self.buttons: dict[tuple[str, str], ui.Button] = {}
        self.matrix = ui.GridBox().add_class("wk-matrix")
        wide = {"layout": {"width": "auto"}, **LABELLED}
        self.cell = ui.Dropdown(description="Cell", **wide)
        self.page = ui.Dropdown(description="Page", **wide)
        self.fields, self.reasons = ui.HTML(), ui.HTML()
        about = hint("Rows are true classes, columns predictions. Pick a cell.")
        left = ui.VBox([about, self.matrix]).add_class("wk-side")
        right = ui.VBox([self.cell, self.page, self.status, self.reasons])
        super().__init__([columns(left, right), self.fields])
        on_change(self._list_pages, self.cell)
        self.page.observe(lambda _: self._show_page(), "index")

    def show_run(self, result: lab.Evaluation) -> None:
        """Show a run, starting at its commonest mistake."""
        self.cell.options = ()
        self.result = result
        self._draw(result.confusion)
        counts = result.predictions.value_counts(["label", "predicted"])
        cells = sorted(counts.index, key=lambda cell: cell[0] == cell[1])
        self.cell.options = [(f"{a} classed as {b} ({counts[a, b]})", (a, b)) for a, b in cells]
        self.cell.index = 0

    def _draw(self, confusion: pd.DataFrame) -> None:
        for old in self.matrix.children:
            old.close()
        names = list(confusion.index) if len(confusion) <= MOST_CLASSES else []
        self.buttons = {(a, b): self._button(confusion, a, b) for a in names for b in names}
        children = [ui.HTML(), *(ui.HTML(view("axis_label", name, True)) for name in names)]
        for true in names:
            children.append(ui.HTML(view("axis_label", true, False)))
            children += [self.buttons[true, predicted] for predicted in names]
        self.matrix.layout.grid_template_columns = f"fit-content(110px) repeat({len(names)}, 44px)"
        self.matrix.children = children

    def _button(self, confusion: pd.DataFrame, true: str, predicted: str) -> ui.Button:
        count = int(confusion.loc[true, predicted])
        made = button(str(count), lambda: setattr(self.cell, "value", (true, predicted)))
        made.tooltip, made.disabled = f"{true} classed as {predicted}", count == 0
        strength = 0.7 * (count / max(confusion.loc[true].sum(), 1)) ** 0.5
        tint = "43, 143, 208" if true == predicted else "217, 112, 30"
        made.style.button_color = f"rgba({tint}, {strength:.2f})"
        return made

    def _list_pages(self) -> None:
        for cell, made in self.buttons.items():
            (made.add_class if cell == self.cell.value else made.remove_class)("wk-picked")
        self.page.options = ()
        if self.result and self.cell.value:
            cells = self.result.predictions.groupby(["label", "predicted"])
            self._tests = cells.get_group(self.cell.value)
            # Under repeated folds, one page may be in a cell several times.
            names, folds = self._tests["page"], self._tests["fold"]
            titles = names.mask(names.duplicated(keep=False), names + ", fold " + folds.astype(str))
            self.page.options = list(zip(titles, names, strict=True))
            self.page.index = 0

    def _show_page(self) -> None:
        self.fields.value = self.reasons.value = ""
        if self.result and self.page.index is not None:
            name, fold, true = self._tests.iloc[self.page.index][["page", "fold", "label"]]
            with self.status.guard():
                self.fields.value = fields_view(self.result.page(name), most=5000)
                self.reasons.value = reasons_view(
                    partial(self.result.explain, name, fold=fold), true
                )
