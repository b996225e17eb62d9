"""What the panels are built from."""

import hashlib
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import ipywidgets as ui

import webkb_lab as lab
from webkb_lab.explorer.advice import on_screen
from webkb_lab.explorer.views import view

UPLOADS = Path("uploads")
# The type of what explorer.js sends in place of a file that is too large: its size.
_TOO_LARGE = "webkb-lab/too-large"
LABELLED: dict[str, Any] = {"style": {"description_width": "initial"}}


class Status(ui.VBox):
    """Where a panel says what it is doing, and what went wrong."""

    def __init__(self) -> None:
        self.text, self.has_failed = ui.HTML(), False
        self.bar = ui.FloatProgress(max=1, layout={"width": "auto", "display": "none"})
        super().__init__([self.bar, self.text])

    def say(self, *lines: str, kind: str = "note") -> None:
        self.has_failed, self.text.value = kind == "error", view("message", kind, lines)

    def follow(self, *controls: ui.Widget) -> None:
        """An error is about what the controls held then, so it goes when one of them changes."""
        on_change(lambda: self.say() if self.has_failed else None, *controls)

    def progress(self, share: float) -> None:
        self.bar.layout.display, self.bar.value = "flex", share

    @contextmanager
    def guard(self, doing: str = "") -> Iterator[None]:
        """Show the block's warnings, and its failure, as sentences."""
        self.say(*filter(None, [doing]))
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


def row(*children: ui.Widget) -> ui.HBox:
    return ui.HBox(children).add_class("wk-row")


def columns(*children: ui.Widget) -> ui.HBox:
    return ui.HBox(children).add_class("wk-columns")


def hint(text: str) -> ui.HTML:
    return ui.HTML(view("hint", text))


def button(text: str, action: Callable[[], None], main: bool = False) -> ui.Button:
    made = ui.Button(description=text, button_style="primary" if main else "")
    made.layout.width = "auto"
    made.on_click(lambda _: action())
    return made


def on_change(action: Callable[[], None], *controls: ui.Widget) -> None:
    for control in controls:
        control.observe(lambda _: action(), "value")


def on_enter(action: Callable[[], None], *boxes: ui.Widget) -> None:
    """A box for a number sends no Enter, so explorer.js presses the main button of its row."""

    def received(_: ui.Widget, content: dict[str, Any], buffers: object) -> None:
        if content.get("event") == "submit":
            action()

    for box in boxes:
        box.add_class("wk-enter").on_msg(received)


def show(control: ui.Widget, visible: bool) -> None:
    control.layout.display = None if visible else "none"


def upload(
    text: str, action: Callable[[str, bytes], None], status: Status, instead: str
) -> ui.FileUpload:
    """A button that hands over a file's name and content. `instead` is the way for a large one."""
    made = ui.FileUpload(description=text, layout={"width": "auto"})

    def received() -> None:
        if not made.value:
            return
        file, made.value = made.value[0], ()
        name, content = Path(file["name"].replace("\\", "/")).name or "page", bytes(file["content"])
        if file["type"] == _TOO_LARGE:
            size = f"{name} has {int(content) / 10**6:,.1f} MB, and an upload takes up to 10 MB"
            status.say(f"{size}; {instead}.", kind="error")
        else:
            action(name, content)

    on_change(received, made)
    return made


def keep(name: str, content: bytes, folder: Path = UPLOADS) -> Path:
    """Save an upload where code can name it. Different files of one name never meet."""
    path = folder / hashlib.sha256(content).hexdigest()[:10] / name
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    except OSError as error:
        raise lab.InputError(f"cannot save the upload as {path}: {error.strerror}") from error
    return path
