"""Scoring models, and comparing the runs."""

import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import ipywidgets as ui

import webkb_lab as lab
from webkb_lab.explorer.choices import Choices
from webkb_lab.explorer.controls import LABELLED, Status, button, on_change, on_enter, row, show
from webkb_lab.explorer.mistakes import Mistakes
from webkb_lab.explorer.session import PAGE_CHOICES, RECIPE_CHOICES, Session
from webkb_lab.explorer.views import view
from webkb_lab.plots.style import title_of

PROTOCOLS = {
    "new pages (automatic)": "auto",
    "5 random folds": "cv",
    "10 random folds": "cv:10",
    "5 random folds, 3 times": "cv:5x3",
    "one random split": "split",
    "unseen sites": "by-site",
    "unseen universities": "by-university",
}


class EvaluationPanel(ui.VBox):
    def __init__(self, session: Session) -> None:
        self.session, self.status = session, Status()
        self.runs: list[tuple[str, str, lab.Evaluation]] = []
        self.choices: list[Choices] = []
        models = {entry.title: name for name, entry in lab.MODELS.items()}
        snug = {"layout": {"width": "auto"}, **LABELLED}
        self.model = ui.Dropdown(options=models, description="Model", **snug)
        self.estimators: dict[str, Any] = {}
        self.own = ui.Text(placeholder="module:name", description="Your own classifier", **LABELLED)
        self.protocol = ui.Dropdown(options=PROTOCOLS, description="Test on", **snug)
        self.percent = ui.BoundedIntText(70, min=1, max=99, description="Train %", **LABELLED)
        self.seed = ui.BoundedIntText(1, max=2**31, description="Seed", **LABELLED)
        self.percent.layout.width = self.seed.layout.width = "115px"
        self.links = ui.Checkbox(True, description="Use links", indent=False, **snug)
        self.note, self.table, self.mistakes = ui.HTML(), ui.HTML(), Mistakes()
        self.run = ui.Dropdown(description="Look into", **snug)
        self.results = ui.VBox(
            [self.table, row(self.run, button("Clear the runs", self.clear)), self.mistakes]
        )
        controls = [self.model, self.protocol, self.percent, self.seed, self.links]
        start = button("Evaluate", self.evaluate, main=True)
        own = row(self.own, button("Add it", self._add_typed))
        super().__init__([row(*controls, start), own, self.note, self.status, self.results])
        on_change(self._chosen, self.model, self.protocol, self.percent, self.links)
        on_change(lambda: session.choose(seed=self.seed.value), self.seed)
        on_change(self._open, self.run)
        on_enter(self._add_typed, self.own)
        on_enter(self.evaluate, self.percent, self.seed)
        self.status.follow(self.own)
        session.watch(PAGE_CHOICES | RECIPE_CHOICES, self.status.say)
        self._chosen()
        self.clear()

    def _add_typed(self) -> None:
        self.add_models(self.own.value.strip())

    def add_models(self, models: Any) -> None:
        """Offer more models, given as `compare` takes them, and choose the last."""
        with self.status.guard():
            for name, estimator in lab.named_models(models).items():
                if name in lab.MODELS and isinstance(models, Mapping):
                    raise lab.InputError(f"{name} is a built-in model's name; choose another")
                is_named = not isinstance(models, Mapping) and (":" in name or name in lab.MODELS)
                self.estimators[name] = None if is_named else estimator
                self.model.options = dict(self.model.options) | {title_of(name): name}
                self.model.value = name
                self._chosen()

    def evaluate(self) -> None:
        with self.status.guard("Training and testing…"):
            pages, choices = self.session.pages, self.session.choices
            if self._is_last_run(choices):
                self.run.index = len(self.runs) - 1
                self.status.say(f"That is run {len(self.runs)}: nothing has changed since.")
                return
            result = lab.evaluate(
                pages, choices.model_argument, choices.protocol, **choices.model_options,
                keep_models=True, progress=self.status.progress,
            )  # fmt: skip
            result = replace(result, model=choices.model)
            about = f"{pages.attrs.get('corpus', 'table')}, {len(pages):,} pages{_recipe(choices)}"
            self.runs.append((title_of(choices.model), about, result))
            self.choices.append(choices)
            lowest = min(run.interval[0] for *_, run in self.runs)
            self.table.value = view("runs", self.runs, min(math.floor(lowest * 5) / 5, 0.8))
            self.run.options = [f"run {n}: {run[0]}" for n, run in enumerate(self.runs, start=1)]
            self.run.index = len(self.runs) - 1
            show(self.results, True)

    def _is_last_run(self, choices: Choices) -> bool:
        """Whether nothing was touched since, as between the two halves of a double click."""
        # A classifier of the user's own may have been edited.
        return choices.model in lab.MODELS and any(choices is last for last in self.choices[-1:])

    def clear(self) -> None:
        self.run.options, self.table.value = (), ""
        self.runs, self.choices = [], []
        show(self.results, False)

    def _open(self) -> None:
        if self.run.index is not None:
            self.mistakes.show_run(self.runs[self.run.index][2])

    def _chosen(self) -> None:
        is_split = self.protocol.value == "split"
        protocol = f"split:{self.percent.value}" if is_split else self.protocol.value
        name, takes_recipe = self.model.value, False
        with self.status.guard():
            self.session.choose(
                model=name, estimator=self.estimators.get(name), protocol=protocol,
                links=self.links.value,
            )  # fmt: skip
            takes_recipe = self.session.choices.takes_recipe
        show(self.percent, is_split)
        show(self.links, not takes_recipe)
        self.note.value = view(
            "hint",
            "This model reads the page's text, by the options under Extraction."
            if takes_recipe
            else "This model has its own recipe. Under Extraction, only Main text changes it.",
        )


def _recipe(choices: Choices) -> str:
    """What sets a run apart from the defaults."""
    parts = [f"seed {choices.seed}"] * (choices.seed != 1)
    if not choices.takes_recipe:
        parts += ["no links"] * (not choices.links) + ["main text"] * choices.settings.main_text
    else:
        parts += [f"{choices.preset} recipe", *filter(None, [choices.weighting])]
        for name, value in choices.changes.items():
            shown = len(value) if name == "stop_words" else value
            parts.append(f"{name.replace('_', ' ')} {str(shown).lower()}")
    return "".join(f", {part}" for part in parts)
