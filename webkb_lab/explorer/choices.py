"""Everything that the explorer's controls choose, and the code and commands that repeat it."""

import csv
import io
import os
import shlex
from dataclasses import dataclass, field
from itertools import count
from typing import Any
from zlib import crc32

from IPython import get_ipython

import webkb_lab as lab

_MOST_ITEMS = 100
PRESETS = {"default": lab.Extraction(), "thesis": lab.THESIS}


@dataclass(frozen=True)
class Choices:
    """`source` is None for a table given in Python, and `table` is then its variable.

    `changes` are those made to the preset.
    `model` is a name, and `estimator` the object behind it if it was given as one.
    """

    source: str | None = "sample"
    table: str = ""
    classes: tuple[str, ...] | None = None
    per_class: int | None = None
    preset: str = "default"
    changes: dict[str, Any] = field(default_factory=dict)
    weighting: str | None = None
    model: str = "best"
    estimator: Any = None
    protocol: str = "auto"
    links: bool = True
    seed: int = 1

    @property
    def settings(self) -> lab.Extraction:
        return PRESETS[self.preset].but(**self.changes)

    @property
    def takes_recipe(self) -> bool:
        return lab.takes_recipe(self.model_argument)

    @property
    def model_argument(self) -> Any:
        return self.model if self.estimator is None else self.estimator

    @property
    def model_options(self) -> dict[str, Any]:
        """The keyword arguments of `evaluate` and `train`."""
        if self.takes_recipe:
            return {"seed": self.seed, "weighting": self.weighting, "settings": self.settings}
        main = {"settings": lab.Extraction(main_text=True)} if self.settings.main_text else {}
        return {"seed": self.seed, "links": self.links, **main}


def notebook_name(value: object, otherwise: str) -> str:
    """How the notebook's cells can name an object: by a variable, or as an item of one."""
    variables = {k: v for k, v in getattr(get_ipython(), "user_ns", {}).items() if k[0] != "_"}
    named = list(variables.items())
    for name, items in variables.items():
        if isinstance(items, dict | list) and len(items) <= _MOST_ITEMS and name != "Out":
            pairs = items.items() if isinstance(items, dict) else enumerate(items)
            named += [(f"{name}[{key!r}]", item) for key, item in pairs]
    return next((name for name, item in named if item is value), otherwise)


def python_code(choices: Choices) -> str:
    """It binds no name that a notebook is likely to have given the explorer."""
    source = choices.table if choices.source is None else repr(choices.source)
    classes = None if choices.classes is None else list(choices.classes)
    preset = "lab.THESIS" if choices.preset == "thesis" else "lab.Extraction()"
    changes = ", ".join(f"{name}={value!r}" for name, value in choices.changes.items())
    options = ", ".join(
        _argument(name, value, choices)
        for name, value in choices.model_options.items()
        if value is not None
    )
    model = (
        repr(choices.model)
        if choices.estimator is None
        else notebook_name(choices.estimator, "my_model")
    )
    weighting = choices.weighting or "tfidf"
    lines = [
        "import webkb_lab as lab",
        "",
        f"loaded_pages = lab.load({source})",
        f"chosen_pages = lab.select(loaded_pages, {classes=}, per_class={choices.per_class}, "
        f"seed={choices.seed})",
        f"chosen_settings = {preset}" + (f".but({changes})" if changes else ""),
        f"data_set = lab.make_dataset(chosen_pages, {weighting!r}, chosen_settings)",
        f"result = lab.evaluate(chosen_pages, {model}, {choices.protocol!r}, {options})",
        "print(result)",
    ]
    return "\n".join(lines)


def _argument(name: str, value: Any, choices: Choices) -> str:
    if name != "settings":
        return f"{name}={value!r}"
    return "settings=chosen_settings" if value == choices.settings else f"settings=lab.{value!r}"


def commands(choices: Choices) -> str:
    """For a POSIX shell, in the notebook's folder."""
    if choices.source is None:
        return "# Commands need pages in files: save the table with to_parquet, and load that."
    if choices.estimator is not None:
        return "# Commands need the model in a file: put it in mine.py, and name it as mine:model."
    pages = [f"./{choices.source}" if choices.source.startswith("-") else choices.source]
    if choices.classes is not None:
        names = io.StringIO()
        csv.writer(names, lineterminator="").writerow(choices.classes)
        pages += ["--classes", names.getvalue()]
    pages += ["--per-class", str(choices.per_class)] if choices.per_class else []
    pages += ["--seed", str(choices.seed)] if choices.seed != 1 else []
    before, recipe = _recipe_flags(choices)
    model = ["--model", choices.model]
    of_all_fields = ["--no-links"] * (not choices.links) + ["--main"] * choices.settings.main_text
    model += recipe if choices.takes_recipe else of_all_fields
    lines = before
    for command, flags, suffix in (("dataset", recipe, ".arff"), ("train", model, ".model")):
        file = _unused("pages", suffix)
        # The test holds even if the commands are run much later, or twice.
        lines += [
            f"[ -e {file} ] ||",
            shlex.join(["webkb-lab", command, *pages, *flags, "-o", file]),
        ]
    lines.append(
        shlex.join(["webkb-lab", "evaluate", *pages, *model, "--protocol", choices.protocol])
    )
    return "\n".join(lines)


def _unused(stem: str, suffix: str) -> str:
    names = (f"{stem}{f'-{number}' * (number > 1)}{suffix}" for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _recipe_flags(choices: Choices) -> tuple[list[str], list[str]]:
    """The commands that must come first, and the flags."""
    before, flags = [], ["--thesis"] if choices.preset == "thesis" else []
    flags += ["--weighting", choices.weighting] if choices.weighting else []
    for name, value in choices.changes.items():
        if name == "stop_words" and value:
            words = " ".join(value)
            file = _unused(f"stop-words-{crc32(words.encode()):08x}", ".txt")
            before.append(f"[ -e {file} ] || echo {shlex.quote(words)} > {file}")
            flags += ["--stop-words", file]
        elif name == "stop_words":
            flags.append("--keep-stop-words")
        elif name == "main_text":
            flags.append("--main")
        elif name == "stem":
            flags.append("--stem" if value else "--no-stem")
        elif name == "remove_duplicates":
            flags.append("--remove-duplicates" if value else "--keep-duplicates")
        else:
            flags += [f"--{name.replace('_', '-')}", str(value)]
    return before, flags
