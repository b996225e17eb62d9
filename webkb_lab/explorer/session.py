"""What the panels share: the corpus, the choices, and word of their changes."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

import webkb_lab as lab
from webkb_lab.explorer.choices import Choices, notebook_name
from webkb_lab.explorer.page_files import check_pages


class Session:
    def __init__(self) -> None:
        self.choices = Choices()
        self.corpus: pd.DataFrame | None = None
        self._pages: pd.DataFrame | None = None
        self._listeners: list[tuple[set[str], Callable[[], None]]] = []

    @property
    def pages(self) -> pd.DataFrame:
        """The chosen pages of the corpus."""
        if self.corpus is None:
            raise lab.InputError("no pages are loaded yet; choose some in the first tab")
        if self.choices.classes == ():
            raise lab.InputError("no class is chosen; choose one or more in the first tab")
        if self._pages is None:
            chosen = self.choices
            self._pages = lab.select(self.corpus, chosen.classes, chosen.per_class, chosen.seed)
        return self._pages

    def load(self, source: str | pd.DataFrame) -> None:
        """If it fails, the earlier corpus stays."""
        name = None if isinstance(source, pd.DataFrame) else source
        if name:
            check_pages(name)
        self.corpus = lab.load(source)
        table = "" if name else notebook_name(source, "my_table")
        self.choose(source=name, table=table, classes=None, per_class=None)

    def choose(self, **changes: Any) -> None:
        self.choices = replace(self.choices, **changes)
        if changes.keys() & PAGE_CHOICES:
            self._pages = None
        for names, listener in self._listeners:
            if names & changes.keys():
                listener()

    def watch(self, names: set[str], listener: Callable[[], None]) -> None:
        self._listeners.append((names, listener))


PAGE_CHOICES = {"source", "classes", "per_class", "seed"}
RECIPE_CHOICES = {"preset", "changes", "weighting"}
ALL_CHOICES = set(vars(Choices()))
