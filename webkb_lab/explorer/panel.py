"""What every panel is built from. The sizes of its controls are in explorer.css."""

import hashlib
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import Any

import ipywidgets as ui

import webkb_lab as lab
from webkb_lab.explorer.views import on_screen, view

Action = Callable[[], object]
# The type of what explorer.js sends in place of a file that is too large: its size.
_TOO_LARGE = "webkb-lab/too-large"


class Status(ui.VBox):
    """Where a panel says what it is doing, and what went wrong."""

    def __init__(self) -> None:
        self.text, self.has_failed = ui.HTML(), False
        self.bar = ui.FloatProgress(max=1, layout={"width": "auto", "display": "none"})
        super().__init__([self.bar, self.text])

    def say(self, *lines: str, kind: str = "note") -> None:
        self.has_failed, self.text.value = kind == "error", view("message", kind, lines)

    def progress(self, share: float) -> None:
        self.bar.layout.display, self.bar.value = "flex", share

    @contextmanager
    def guard(self, *doing: str) -> Iterator[None]:
        """Show the block's warnings, and its failure, as sentences."""
        self.say(*doing)
        waiting = self.text.value
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", lab.LabWarning)
            try:
                yield
            except lab.InputError as error:
                self.say(f"{on_screen(error)}.", kind="error")
            except KeyboardInterrupt:
                self.say("Stopped.")
            # In a widget's callback, a traceback would go to a log that the user never sees.
            except Exception as error:
                self.say(f"{type(error).__name__}: {error}.", kind="error")
        warned = (on_screen(w.message) for w in caught if w.category is lab.LabWarning)
        notes = dict.fromkeys(f"{note}." for note in warned if note)
        said = "" if self.text.value == waiting else self.text.value
        self.text.value = said + view("message", "warning", list(notes)[:5])
        self.bar.layout.display = "none"


class Panel(ui.VBox):
    """Its buttons report to its `status`, so an action has only to raise or warn."""

    @cached_property
    def status(self) -> Status:
        return Status()

    def button(self, text: str, action: Action, *doing: str, main: bool = False) -> ui.Button:
        made = ui.Button(description=text, button_style="primary" if main else "")
        made.on_click(self.status.guard(*doing)(lambda _: action()))
        return made

    def upload(self, text: str, action: Callable[[str, bytes], None], instead: str) -> ui.Widget:
        """A button that hands over a file's name and content. `instead` is for a large one."""
        made = ui.FileUpload(description=text)

        @self.status.guard("Reading the file…")
        def received(file: dict[str, Any]) -> None:
            made.value, content = (), bytes(file["content"])
            name = Path(file["name"].replace("\\", "/")).name or "page"
            if file["type"] == _TOO_LARGE:
                size = f"{name} has {int(content) / 10**6:,.1f} MB"
                raise lab.InputError(f"{size}, and an upload takes up to 10 MB; {instead}")
            action(name, content)

        on_change(lambda: made.value and received(made.value[0]), made)
        return made

    def row(self, *widgets: ui.Widget, enter: bool = True) -> ui.HBox:
        """Controls in a line. With `enter`, Enter in a box presses the next button.

        An error is about what the controls held then, so it goes when one of them changes.
        """
        for at, widget in enumerate(widgets):
            buttons = [one for one in widgets[at:] if isinstance(one, ui.Button)]
            if enter and buttons and isinstance(widget, ui.Text | ui.BoundedIntText):
                on_enter(widget, buttons[0].click)
            if not isinstance(widget, ui.FileUpload | ui.HTML | ui.Label):
                on_change(lambda: self.status.say() if self.status.has_failed else None, widget)
        return ui.HBox(widgets).add_class("wk-row")


def on_enter(box: ui.Widget, action: Action) -> None:
    """A box for a number sends no Enter, so explorer.js presses the main button of its row."""
    box.add_class("wk-enter")
    box.on_msg(lambda _, content, buffers: content.get("event") == "submit" and action())


def columns(*children: ui.Widget) -> ui.HBox:
    return ui.HBox(children).add_class("wk-columns")


def hint(text: str) -> ui.HTML:
    return ui.HTML(view("hint", text))


def on_change(action: Action, *controls: ui.Widget) -> None:
    for control in controls:
        control.observe(lambda _: action(), "value")


def show(control: ui.Widget, visible: bool) -> None:
    control.layout.display = None if visible else "none"


def typed(box: ui.Widget, wanted: str) -> str:
    """A box's text, without the quotes that a file manager puts around a path."""
    if text := box.value.strip().strip("\"'"):
        return text
    raise lab.InputError(f"the box is empty; type {wanted}")


def keep(name: str, content: bytes, folder: str = "uploads") -> str:
    """Save an upload where code can name it. Different files of one name never meet."""
    path = Path(folder, hashlib.sha256(content).hexdigest()[:10], name)
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise lab.InputError(f"cannot save the upload as {path}: {error.strerror}") from error
    return path.as_posix()
