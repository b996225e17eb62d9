"""Everything that the explorer's controls choose, and the code and commands that repeat it."""

import csv
import io
import shlex
from dataclasses import dataclass, field
from typing import Any
from zlib import crc32

import webkb_lab as lab

PRESETS = {"default": lab.Extraction(), "thesis": lab.THESIS}


@dataclass(frozen=True)
class Choices:
    """`source` is None for a table given in Python. `changes` are those made to the preset.

    `model` is a name, and `estimator` the object behind it if it was given as one.
    """

    source: str | None = "sample"
    classes: tuple[str, ...] | None = None
    per_class: int | None = None
    preset: str = "default"
    changes: dict[str, Any] = field(default_factory=dict)
    weighting: str | None = None
    model: str = "best"
    estimator: Any = None
    protocol: str = "cv"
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


def python_code(choices: Choices) -> str:
    source = "my_table" if choices.source is None else repr(choices.source)
    classes = None if choices.classes is None else list(choices.classes)
    preset = "lab.THESIS" if choices.preset == "thesis" else "lab.Extraction()"
    changes = ", ".join(f"{name}={value!r}" for name, value in choices.changes.items())
    options = ", ".join(
        _argument(name, value, choices)
        for name, value in choices.model_options.items()
        if value is not None
    )
    model = repr(choices.model) if choices.estimator is None else "my_model"
    lines = [
        "import webkb_lab as lab",
        "",
        f"corpus = lab.load({source})",
        f"pages = lab.select(corpus, {classes=}, per_class={choices.per_class}, "
        f"seed={choices.seed})",
        f"settings = {preset}" + (f".but({changes})" if changes else ""),
        f"data = lab.make_dataset(pages, {choices.weighting or 'tfidf'!r}, settings)",
        f"result = lab.evaluate(pages, {model}, {choices.protocol!r}, {options})",
        "print(result)",
    ]
    return "\n".join(lines)


def _argument(name: str, value: Any, choices: Choices) -> str:
    if name != "settings":
        return f"{name}={value!r}"
    return "settings=settings" if value == choices.settings else f"settings=lab.{value!r}"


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
    lines = [
        ["dataset", *pages, *recipe, "-o", "pages.arff"],
        ["train", *pages, *model, "-o", "pages.model"],
        ["evaluate", *pages, *model, "--protocol", choices.protocol],
    ]
    return "\n".join([*before, *(shlex.join(["webkb-lab", *line]) for line in lines)])


def _recipe_flags(choices: Choices) -> tuple[list[str], list[str]]:
    """The commands that must come first, and the flags."""
    before, flags = [], ["--thesis"] if choices.preset == "thesis" else []
    flags += ["--weighting", choices.weighting] if choices.weighting else []
    for name, value in choices.changes.items():
        if name == "stop_words" and value:
            words = " ".join(value)
            file = f"stop-words-{crc32(words.encode()):08x}.txt"
            before.append(f"echo {shlex.quote(words)} > {file}")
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
