"""`explore`: the panels, as tabs."""

import os
from typing import Any

import ipywidgets as ui
import pandas as pd

from webkb_lab.explorer.classify_panel import ClassifyPanel
from webkb_lab.explorer.dataset_panel import DataSetPanel
from webkb_lab.explorer.evaluation_panel import EvaluationPanel
from webkb_lab.explorer.extraction_panel import ExtractionPanel
from webkb_lab.explorer.label_panel import LabelPanel
from webkb_lab.explorer.pages_panel import PagesPanel
from webkb_lab.explorer.session import Session
from webkb_lab.explorer.takeaway_panel import TakeawayPanel, commands, python_code
from webkb_lab.explorer.views import style_and_script


class Explorer(ui.VBox):
    """`code` and `commands` are those of its last tab, and `results` holds its runs."""

    def __init__(self) -> None:
        self.session = Session()
        self.pages = PagesPanel(self.session)
        self.extraction = ExtractionPanel(self.session)
        self.dataset = DataSetPanel(self.session)
        self.evaluation = EvaluationPanel(self.session)
        self.classify = ClassifyPanel(self.session)
        self.label = LabelPanel(self.session)
        self.takeaway = TakeawayPanel(self.session, self.evaluation.run)
        panels = [self.pages, self.extraction, self.dataset, self.evaluation]
        panels += [self.classify, self.label, self.takeaway]
        names = ("Pages", "Extraction", "Data set", "Evaluate", "Classify", "Label", "Take it away")
        self.tabs = ui.Tab(panels, titles=[f"{n} {name}" for n, name in enumerate(names, start=1)])
        # The commands name files that do not exist yet, and another tab may have made one.
        self.tabs.observe(lambda _: self.takeaway.refresh(), "selected_index")
        super().__init__([style_and_script(), self.tabs])
        self.add_class("wk")

    @property
    def code(self) -> str:
        return python_code(self.takeaway.choices)

    @property
    def commands(self) -> str:
        return commands(self.takeaway.choices)

    @property
    def results(self) -> pd.DataFrame:
        rows = [run.result.summary.assign(settings=run.about) for run in self.evaluation.runs]
        return pd.concat(rows, ignore_index=True) if rows else pd.DataFrame()

    def __repr__(self) -> str:
        return "The explorer. Run this cell in JupyterLab to use it."


def explore(
    corpus: str | os.PathLike[str] | pd.DataFrame = "sample", models: Any = None
) -> Explorer:
    """The explorer, opened on anything that `load` takes. End a cell with it to show it.

    `models` are your own, as `compare` takes them. They join the list under Evaluate.
    """
    explorer = Explorer()
    if models is not None:
        explorer.evaluation.add_models(models)
    explorer.pages.load(corpus if isinstance(corpus, pd.DataFrame) else os.fspath(corpus))
    return explorer
