"""What the panels share: the corpus, the choices made of it, and word of their changes."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import pandas as pd
from IPython import get_ipython

import webkb_lab as lab

PRESETS = {"default": lab.Extraction(), "thesis": lab.THESIS}
_MOST_ITEMS = 100
_READ_AS_NAMED = frozenset(
    ".html .htm .xhtml .shtml .mhtml .mht .csv .tsv .txt .urls .warc .wacz .zip .tar .gz .tgz "
    ".bz2 .xz .parquet .jsonl".split()
)
# Saved headers, or markup that is no drawing or feed. A notebook has its tags inside of JSON.
_STARTS_AS_A_PAGE = re.compile(
    rb"HTTP/\d|(?:[\w-]+:.*\n)*?(?:content-type|mime-version):"
    rb"|(?:\xef\xbb\xbf)?\s*(?=<)(?s:.*?)<(?:!doctype html|html|head|body|div|p|h\d|table|[uo]l)\b",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Choices:
    """`source` is None for a table given in Python, and `table` is then its variable.

    `changes` are those made to the preset. `model` is a name, and `classifier` is that name or,
    if the model was given as an object, that object.
    """

    source: str | None = "sample"
    table: str = ""
    classes: tuple[str, ...] | None = None
    per_class: int | None = None
    preset: str = "default"
    changes: dict[str, Any] = field(default_factory=dict)
    weighting: str | None = None
    model: str = "best"
    classifier: Any = "best"
    protocol: str = "auto"
    links: bool = True
    seed: int = 1

    @property
    def settings(self) -> lab.Extraction:
        return PRESETS[self.preset].but(**self.changes)

    @property
    def model_options(self) -> dict[str, Any]:
        """The keyword arguments of `evaluate` and `train`."""
        if lab.takes_recipe(self.classifier):
            return {"seed": self.seed, "weighting": self.weighting, "settings": self.settings}
        main = {"settings": lab.Extraction(main_text=True)} if self.settings.main_text else {}
        return {"seed": self.seed, "links": self.links, **main}


PAGE_CHOICES = {"source", "classes", "per_class", "seed"}
TERM_CHOICES = {*PAGE_CHOICES, "preset", "changes", "weighting"}
ALL_CHOICES = set(vars(Choices()))


class Session:
    def __init__(self) -> None:
        self.choices = Choices()
        self._corpus: pd.DataFrame | None = None
        self._pages: pd.DataFrame | None = None
        self._listeners: list[tuple[set[str], Callable[[], None]]] = []

    @property
    def is_loaded(self) -> bool:
        return self._corpus is not None

    @property
    def corpus(self) -> pd.DataFrame:
        if self._corpus is None:
            raise lab.InputError("no pages are loaded yet; choose some in the first tab")
        return self._corpus

    @property
    def pages(self) -> pd.DataFrame:
        """The chosen pages of the corpus."""
        chosen = self.choices
        if chosen.classes == ():
            raise lab.InputError("no class is chosen; choose one or more in the first tab")
        if self._pages is None:
            self._pages = lab.select(self.corpus, chosen.classes, chosen.per_class, chosen.seed)
        return self._pages

    def load(self, source: str | pd.DataFrame) -> None:
        """If it fails, the earlier corpus stays."""
        name = source if isinstance(source, str) else None
        self._corpus = lab.load(checked(name) if name else source)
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


def checked(source: str) -> str:
    """`load` takes any text file as one page, so a wrong choice would pass unnoticed."""
    try:
        path = Path(source).expanduser()
        if not path.is_file() or path.suffix.lower() in _READ_AS_NAMED or "^^" in path.name:
            return source
        with path.open("rb") as file:
            start = file.read(4096)
    except (OSError, RuntimeError):
        return source
    # `load` judges binary files itself.
    if b"\0" in start or _STARTS_AS_A_PAGE.match(start):
        return source
    raise lab.InputError(
        f"{path.name} is neither a web page nor a collection of pages; "
        "choose an .html file, a folder, an archive or a labels.csv"
    )


def notebook_name(value: object, otherwise: str) -> str:
    """How the notebook's cells can name an object: by a variable, or as an item of one."""
    variables = {k: v for k, v in getattr(get_ipython(), "user_ns", {}).items() if k[0] != "_"}
    named = list(variables.items())
    for name, items in variables.items():
        if isinstance(items, dict | list) and len(items) <= _MOST_ITEMS and name != "Out":
            pairs = items.items() if isinstance(items, dict) else enumerate(items)
            named += [(f"{name}[{key!r}]", item) for key, item in pairs]
    return next((name for name, item in named if item is value), otherwise)
