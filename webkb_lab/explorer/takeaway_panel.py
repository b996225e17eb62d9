"""The code and the commands that repeat the current settings, or an earlier run."""

import csv
import io
import os
import shlex
from itertools import count
from zlib import crc32

import ipywidgets as ui

import webkb_lab as lab
from webkb_lab.explorer.panel import Panel, hint, on_change
from webkb_lab.explorer.session import ALL_CHOICES, Choices, Session, notebook_name
from webkb_lab.explorer.views import view

_CURRENT = ("the current settings", "")
# For False and for True.
_SWITCHES = {
    "stem": ("--no-stem", "--stem"),
    "remove_duplicates": ("--keep-duplicates", "--remove-duplicates"),
    "main_text": ("", "--main"),
}


class TakeawayPanel(Panel):
    """It follows what was touched last: a setting, or the list of `runs` under Evaluate."""

    def __init__(self, session: Session, runs: ui.Dropdown) -> None:
        self.session, self.runs, self.text = session, runs, ui.HTML()
        self.which = ui.Dropdown(options=[_CURRENT], description="Repeat")
        about = hint("Click a text to select it, then copy. Neither replaces a file.")
        super().__init__([self.row(self.which, about), self.text])
        on_change(self.refresh, self.which)
        on_change(lambda: self._offer(runs.value), runs)
        session.watch(ALL_CHOICES, self._offer)

    @property
    def choices(self) -> Choices:
        return (self.which.value or self.session).choices

    def refresh(self) -> None:
        self.text.value = view("takeaway", python_code(self.choices), commands(self.choices))

    def _offer(self, run: object = None) -> None:
        self.which.options = [_CURRENT, *self.runs.options]
        self.which.value = run or ""
        self.refresh()


def python_code(choices: Choices) -> str:
    """It binds no name that a notebook is likely to have given the explorer."""
    source = choices.table if choices.source is None else repr(choices.source)
    classes = None if choices.classes is None else list(choices.classes)
    preset = "lab.THESIS" if choices.preset == "thesis" else "lab.Extraction()"
    changes = ", ".join(f"{name}={value!r}" for name, value in choices.changes.items())
    given = {name: value for name, value in choices.model_options.items() if value is not None}
    own = given.pop("settings", None)
    options = ", ".join(f"{name}={value!r}" for name, value in given.items())
    if own:
        options += f", settings={'chosen_settings' if own == choices.settings else f'lab.{own!r}'}"
    is_named = isinstance(choices.classifier, str)
    model = repr(choices.model) if is_named else notebook_name(choices.classifier, "my_model")
    return (
        "import webkb_lab as lab\n\n"
        f"loaded_pages = lab.load({source})\n"
        f"chosen_pages = lab.select(loaded_pages, {classes=}, per_class={choices.per_class}, "
        f"seed={choices.seed})\n"
        f"chosen_settings = {f'{preset}.but({changes})' if changes else preset}\n"
        f"data_set = lab.make_dataset(chosen_pages, {choices.weighting or 'tfidf'!r}, "
        "chosen_settings)\n"
        f"result = lab.evaluate(chosen_pages, {model}, {choices.protocol!r}, {options})\n"
        "print(result)"
    )


def commands(choices: Choices) -> str:
    """For a POSIX shell, in the notebook's folder."""
    if choices.source is None:
        return "# Commands need pages in files: save the table with to_parquet, and load that."
    if not isinstance(choices.classifier, str):
        return "# Commands need the model in a file: put it in mine.py, and name it as mine:model."
    pages = [f"./{choices.source}" if choices.source.startswith("-") else choices.source]
    if choices.classes is not None:
        csv.writer(names := io.StringIO(), lineterminator="").writerow(choices.classes)
        pages += ["--classes", names.getvalue()]
    pages += ["--per-class", str(choices.per_class)] if choices.per_class else []
    pages += ["--seed", str(choices.seed)] if choices.seed != 1 else []
    lines, recipe = _recipe_flags(choices)
    own_recipe = ["--no-links"] * (not choices.links) + ["--main"] * choices.settings.main_text
    model = ["--model", choices.model, *(recipe if lab.takes_recipe(choices.model) else own_recipe)]
    for command, flags, suffix in (("dataset", recipe, ".arff"), ("train", model, ".model")):
        file = _unused("pages", suffix)
        # The test holds even if the commands are run much later, or twice.
        lines.append(f"[ -e {file} ] ||")
        lines.append(shlex.join(["webkb-lab", command, *pages, *flags, "-o", file]))
    last = shlex.join(["webkb-lab", "evaluate", *pages, *model, "--protocol", choices.protocol])
    return "\n".join([*lines, last])


def _unused(stem: str, suffix: str) -> str:
    names = (f"{stem}-{number}{suffix}" if number > 1 else stem + suffix for number in count(1))
    return next(name for name in names if not os.path.lexists(name))


def _recipe_flags(choices: Choices) -> tuple[list[str], list[str]]:
    """The commands that must come first, and the flags."""
    before, flags = [], ["--thesis"] if choices.preset == "thesis" else []
    flags += ["--weighting", choices.weighting] if choices.weighting else []
    for name, value in choices.changes.items():
        if name in _SWITCHES:
            flags.append(_SWITCHES[name][value])
        elif name != "stop_words":
            flags += [f"--{name.replace('_', '-')}", str(value)]
        elif words := " ".join(value):
            file = _unused(f"stop-words-{crc32(words.encode()):08x}", ".txt")
            before.append(f"[ -e {file} ] || echo {shlex.quote(words)} > {file}")
            flags += ["--stop-words", file]
        else:
            flags.append("--keep-stop-words")
    return before, flags
