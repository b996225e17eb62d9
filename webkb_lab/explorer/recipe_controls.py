"""The options of the thesis's tool, as controls."""

from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import ipywidgets as ui

import webkb_lab as lab
from webkb_lab.explorer.choices import PRESETS
from webkb_lab.explorer.controls import Status, keep, on_change, show, upload
from webkb_lab.explorer.session import Session

WEIGHTINGS = {
    "automatic": None,
    "tf-idf": "tfidf",
    "binary": "binary",
    "counts": "count",
    "log tf-idf, unit length": "ltc",
}
_DUPLICATES = {"remove if binary": None, "remove": True, "keep": False}
_BUILT_IN, _NONE, _OWN = "built-in list", "none", "my own list"


class Options(ui.VBox):
    def __init__(self, session: Session, status: Status) -> None:
        self.session, self.status = session, status

        def control(kind: type, name: str, **options: Any) -> Any:
            sizes = {"layout": {"width": "275px"}, "style": {"description_width": "100px"}}
            return kind(description=name, **options, **sizes)

        self.preset = control(ui.Dropdown, "Preset", options=list(PRESETS))
        self.main_text = control(ui.Checkbox, "Main text alone")
        self.page_percent = control(ui.IntSlider, "Page share %", value=100, min=1, max=100)
        self.min_length = control(ui.IntSlider, "Shortest word", value=2, min=1, max=12)
        self.duplicates = control(ui.Dropdown, "Duplicates", options=list(_DUPLICATES))
        self.stop_list = control(ui.Dropdown, "Stop words", options=[_BUILT_IN, _NONE, _OWN])
        self.own_words = ui.Textarea(placeholder="Your stop words", layout={"width": "275px"})
        self.own_file = upload("Upload a list", self._read_list, status, "choose a shorter list")
        self.stem = control(ui.Checkbox, "Stem words", value=True)
        self.weighting = control(ui.Dropdown, "Weights", options=list(WEIGHTINGS))
        self._own = ui.VBox([self.own_words, self.own_file], layout={"display": "none"})
        plain = [
            self.main_text,
            self.page_percent,
            self.min_length,
            self.duplicates,
            self.stop_list,
        ]
        super().__init__([self.preset, *plain, self._own, self.stem, self.weighting])
        self.add_class("wk-side")
        on_change(self._chosen, *plain, self.own_words, self.stem, self.weighting)
        on_change(self._reset, self.preset)

    def _reset(self) -> None:
        preset = PRESETS[self.preset.value]
        self.page_percent.value, self.min_length.value = preset.page_percent, preset.min_length
        self.duplicates.index, self.stop_list.value, self.stem.value = 0, _BUILT_IN, preset.stem
        self._chosen()

    def _chosen(self) -> None:
        show(self._own, self.stop_list.value == _OWN)
        preset = PRESETS[self.preset.value]
        own = sorted(lab.parse_stop_words(self.own_words.value))
        values = {
            "main_text": self.main_text.value,
            "page_percent": self.page_percent.value,
            "min_length": self.min_length.value,
            "remove_duplicates": _DUPLICATES[self.duplicates.value],
            "stop_words": {_NONE: [], _OWN: own}.get(self.stop_list.value, preset.stop_words),
            "stem": self.stem.value,
        }
        self.session.choose(
            preset=self.preset.value,
            changes={key: value for key, value in values.items() if value != getattr(preset, key)},
            weighting=WEIGHTINGS[self.weighting.value],
        )

    def _read_list(self, name: str, content: bytes) -> None:
        with self.status.guard(), TemporaryDirectory() as folder:
            words = lab.read_stop_words(keep(name, content, Path(folder)))
            self.own_words.value = " ".join(sorted(words))
