"""Scoring models, comparing the runs, and looking into a run's mistakes."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import ipywidgets as ui
import pandas as pd

import webkb_lab as lab
from webkb_lab.explorer.panel import Panel, columns, hint, on_change, show, typed
from webkb_lab.explorer.session import TERM_CHOICES, Choices, Session
from webkb_lab.explorer.views import fields_view, reasons_view, view
from webkb_lab.plots.style import colours_of, title_of

_PROTOCOLS = {
    "new pages (automatic)": "auto",
    "5 random folds": "cv",
    "10 random folds": "cv:10",
    "5 random folds, 3 times": "cv:5x3",
    "one random split": "split",
    "unseen sites": "by-site",
    "unseen universities": "by-university",
}
_BY_OPTIONS = "This model reads the page's text, by the options under Extraction."
_BY_OWN_RECIPE = "This model has its own recipe. Under Extraction, only Main text changes it."
# With more classes than this, cells are picked from the list alone.
_MOST_CLASSES = 15


@dataclass(eq=False)
class Trial:
    """One press of Evaluate. `about` names the pages, and what sets it apart from the defaults."""

    choices: Choices
    title: str
    about: str
    result: lab.Evaluation


class EvaluationPanel(Panel):
    def __init__(self, session: Session) -> None:
        self.session, self.note, self.table = session, ui.HTML(), ui.HTML()
        self.runs: list[Trial] = []
        self._estimators: dict[str, Any] = {}
        models = {entry.title: name for name, entry in lab.MODELS.items()}
        self.model = ui.Dropdown(options=models, description="Model")
        self.own = ui.Text(placeholder="module:name", description="Your own classifier")
        self.protocol = ui.Dropdown(options=_PROTOCOLS, description="Test on")
        self.percent = ui.BoundedIntText(70, min=1, max=99, description="Train %")
        self.seed = ui.BoundedIntText(1, max=2**31, description="Seed")
        self.links = ui.Checkbox(True, description="Use links", indent=False)
        self.run, self.mistakes = ui.Dropdown(description="Look into"), Mistakes()
        start = self.button("Evaluate", self.evaluate, "Training and testing…", main=True)
        add = self.button("Add it", lambda: self.add_models(typed(self.own, "module:name")))
        clear = self.button("Clear the runs", lambda: self._list([]))
        controls = self.row(self.model, self.protocol, self.percent, self.seed, self.links, start)
        self.results = ui.VBox([self.table, self.row(self.run, clear), self.mistakes])
        super().__init__([controls, self.row(self.own, add), self.note, self.status, self.results])
        on_change(self._chosen, self.model, self.protocol, self.percent, self.links)
        on_change(lambda: session.choose(seed=self.seed.value), self.seed)
        on_change(self._open, self.run)
        session.watch(TERM_CHOICES, self.status.say)
        self._chosen()
        self._list([])

    def add_models(self, models: Any) -> None:
        """Offer more models, given as `compare` takes them, and choose the last."""
        with self.status.guard():
            for name, estimator in lab.named_models(models).items():
                if name in lab.MODELS and isinstance(models, Mapping):
                    raise lab.InputError(f"{name} is a built-in model's name; choose another")
                is_named = not isinstance(models, Mapping) and (":" in name or name in lab.MODELS)
                self._estimators[name] = name if is_named else estimator
                self.model.options = dict(self.model.options) | {title_of(name): name}
                self.model.value = name
                self._chosen()

    def evaluate(self) -> None:
        pages, choices = self.session.pages, self.session.choices
        # Nothing was touched, as within a double click. A user's classifier may have been edited.
        if self.runs and choices is self.runs[-1].choices and choices.model in lab.MODELS:
            self.run.value = self.runs[-1]
            self.status.say(f"That is run {len(self.runs)}: nothing has changed since.")
            return
        options = choices.model_options
        options.update(keep_models=True, progress=self.status.progress)
        result = lab.evaluate(pages, choices.classifier, choices.protocol, **options)
        about = [pages.attrs.get("corpus", "table"), f"{len(pages):,} pages", *_recipe(choices)]
        title, result = title_of(choices.model), replace(result, model=choices.model)
        self._list([*self.runs, Trial(choices, title, ", ".join(about), result)])

    def _list(self, runs: list[Trial]) -> None:
        """Show these runs, and look into the last."""
        # Emptied first, since new options would open the first run on the way to the last.
        self.runs, self.run.options = runs, ()
        self.run.options = [(f"run {n}: {run.title}", run) for n, run in enumerate(runs, start=1)]
        show(self.results, bool(runs))
        if runs:
            start = min(math.floor(5 * min(run.result.interval[0] for run in runs)) / 5, 0.8)
            colours = colours_of(run.choices.model for run in runs)
            self.table.value = view("runs", runs, colours, start)
            self.run.value = runs[-1]

    def _open(self) -> None:
        if self.run.value:
            self.mistakes.show_run(self.run.value.result)

    def _chosen(self) -> None:
        name, protocol = self.model.value, self.protocol.value
        show(self.percent, protocol == "split")
        protocol += f":{self.percent.value}" if protocol == "split" else ""
        classifier, links = self._estimators.get(name, name), self.links.value
        with self.status.guard():
            self.session.choose(model=name, classifier=classifier, protocol=protocol, links=links)
            takes_recipe = lab.takes_recipe(classifier)
            show(self.links, not takes_recipe)
            self.note.value = view("hint", _BY_OPTIONS if takes_recipe else _BY_OWN_RECIPE)


def _recipe(choices: Choices) -> list[str]:
    parts = [f"seed {choices.seed}"] if choices.seed != 1 else []
    if not lab.takes_recipe(choices.classifier):
        own = {"no links": not choices.links, "main text": choices.settings.main_text}
        return parts + [text for text, holds in own.items() if holds]
    parts += [f"{choices.preset} recipe", *filter(None, [choices.weighting])]
    for name, value in choices.changes.items():
        shown = len(value) if name == "stop_words" else value
        parts.append(f"{name.replace('_', ' ')} {str(shown).lower()}")
    return parts


class Mistakes(Panel):
    """A run's confusion matrix, and the pages behind each of its cells."""

    result: lab.Evaluation

    def __init__(self) -> None:
        self.buttons: dict[tuple[str, str], ui.Button] = {}
        self.matrix = ui.GridBox().add_class("wk-matrix")
        self.cell, self.page = ui.Dropdown(description="Cell"), ui.Dropdown(description="Page")
        self.fields, self.reasons = ui.HTML(), ui.HTML()
        about = hint("Rows are true classes, columns predictions. Pick a cell.")
        left = ui.VBox([about, self.matrix]).add_class("wk-side")
        right = ui.VBox([self.cell, self.page, self.status, self.reasons])
        super().__init__([columns(left, right), self.fields])
        on_change(self._list_pages, self.cell)
        on_change(self._show_page, self.page)

    def show_run(self, result: lab.Evaluation) -> None:
        """Show a run, starting at its commonest mistake."""
        self.cell.options, self.result = (), result
        self._draw(result.confusion)
        counts = result.predictions.value_counts(["label", "predicted"])
        cells = sorted(counts.index, key=lambda cell: cell[0] == cell[1])
        self.cell.options = [(f"{a} classed as {b} ({counts[a, b]})", (a, b)) for a, b in cells]
        self.cell.index = 0

    def _draw(self, confusion: pd.DataFrame) -> None:
        for old in self.matrix.children:
            old.close()
        names = list(confusion.index) if len(confusion) <= _MOST_CLASSES else []
        self.buttons = {(a, b): self._button(confusion, a, b) for a in names for b in names}
        children = [ui.HTML(), *(ui.HTML(view("axis_label", name, True)) for name in names)]
        for true in names:
            children.append(ui.HTML(view("axis_label", true, False)))
            children += [self.buttons[true, predicted] for predicted in names]
        self.matrix.layout.grid_template_columns = f"fit-content(110px) repeat({len(names)}, 44px)"
        self.matrix.children = children

    def _button(self, confusion: pd.DataFrame, true: str, predicted: str) -> ui.Button:
        count = int(confusion.loc[true, predicted])
        made = self.button(str(count), lambda: setattr(self.cell, "value", (true, predicted)))
        made.tooltip, made.disabled = f"{true} classed as {predicted}", count == 0
        strength = 0.7 * (count / max(confusion.loc[true].sum(), 1)) ** 0.5
        tint = "43, 143, 208" if true == predicted else "217, 112, 30"
        made.style.button_color = f"rgba({tint}, {strength:.2f})"
        return made

    def _list_pages(self) -> None:
        for cell, made in self.buttons.items():
            (made.add_class if cell == self.cell.value else made.remove_class)("wk-picked")
        self.page.options = ()
        if self.cell.value:
            cells = self.result.predictions.groupby(["label", "predicted"])
            rows = cells.get_group(self.cell.value)
            # Under repeated folds, one page may be in a cell several times.
            names, folds = rows["page"], rows["fold"]
            titles = names.mask(names.duplicated(keep=False), names + ", fold " + folds.astype(str))
            self.page.options = list(zip(titles, zip(names, folds, strict=True), strict=True))
            self.page.index = 0

    def _show_page(self) -> None:
        self.fields.value = self.reasons.value = ""
        if self.page.value:
            (name, fold), (true, _) = self.page.value, self.cell.value
            with self.status.guard():
                self.fields.value = fields_view(self.result.page(name), most=5000)
                explain = partial(self.result.explain, name, fold=fold)
                self.reasons.value = reasons_view(explain, true)
