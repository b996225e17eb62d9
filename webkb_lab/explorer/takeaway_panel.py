"""The code and the commands that repeat the current settings, or an earlier run."""

import ipywidgets as ui

from webkb_lab.explorer.choices import Choices, commands, python_code
from webkb_lab.explorer.controls import LABELLED, hint, on_change, row
from webkb_lab.explorer.evaluation_panel import EvaluationPanel
from webkb_lab.explorer.session import ALL_CHOICES, Session
from webkb_lab.explorer.views import view

_CURRENT = "the current settings"


class TakeawayPanel(ui.VBox):
    """It follows what was touched last: a setting, or a run under Evaluate."""

    def __init__(self, session: Session, evaluation: EvaluationPanel) -> None:
        self.session, self.evaluation = session, evaluation
        self.which = ui.Dropdown(
            options=[_CURRENT], description="Repeat", layout={"width": "auto"}, **LABELLED
        )
        self.text = ui.HTML()
        about = hint("Click a text to select it, then copy. Neither replaces a file.")
        super().__init__([row(self.which, about), self.text])
        on_change(self.refresh, self.which)
        on_change(lambda: self._offer(evaluation.run.value), evaluation.run)
        session.watch(ALL_CHOICES, self._offer)

    @property
    def choices(self) -> Choices:
        number = self.which.index
        return self.evaluation.choices[number - 1] if number else self.session.choices

    def refresh(self) -> None:
        self.text.value = view("code", "In Python", python_code(self.choices)) + view(
            "code", "In a terminal, in this notebook's folder", commands(self.choices)
        )

    def _offer(self, run: str | None = None) -> None:
        self.which.index = 0
        self.which.options = [_CURRENT, *self.evaluation.run.options]
        self.which.value = run or _CURRENT
        self.refresh()
