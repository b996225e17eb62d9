"""The options of the thesis's tool, and what extraction makes of each page under them."""

from tempfile import TemporaryDirectory

import ipywidgets as ui

import webkb_lab as lab
from webkb_lab.explorer.panel import Panel, columns, keep, on_change, show
from webkb_lab.explorer.session import PAGE_CHOICES, PRESETS, TERM_CHOICES, Session
from webkb_lab.explorer.views import fields_view, view
from webkb_lab.story.outputs import blocks_html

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
    def __init__(self, session: Session, panel: Panel) -> None:
        self.session = session
        self.preset = ui.Dropdown(description="Preset", options=list(PRESETS))
        self.main_text = ui.Checkbox(description="Main text alone")
        self.page_percent = ui.IntSlider(100, min=1, max=100, description="Page share %")
        self.min_length = ui.IntSlider(2, min=1, max=12, description="Shortest word")
        self.duplicates = ui.Dropdown(description="Duplicates", options=list(_DUPLICATES))
        self.stop_list = ui.Dropdown(description="Stop words", options=[_BUILT_IN, _NONE, _OWN])
        self.own_words = ui.Textarea(placeholder="Your stop words")
        self.own_file = panel.upload("Upload a list", self._read_list, "choose a shorter list")
        self.stem = ui.Checkbox(True, description="Stem words")
        self.weighting = ui.Dropdown(description="Weights", options=list(WEIGHTINGS))
        self._own = ui.VBox([self.own_words, self.own_file], layout={"display": "none"})
        taken = [self.main_text, self.page_percent, self.min_length, self.duplicates]
        words = [self.stop_list, self._own, self.stem]
        super().__init__([self.preset, *taken, *words, self.weighting])
        self.add_class("wk-side").add_class("wk-options")
        on_change(self._chosen, *self.children[1:], self.own_words)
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
        changes = {key: value for key, value in values.items() if value != getattr(preset, key)}
        weighting = WEIGHTINGS[self.weighting.value]
        self.session.choose(preset=self.preset.value, changes=changes, weighting=weighting)

    def _read_list(self, name: str, content: bytes) -> None:
        with TemporaryDirectory() as folder:
            words = lab.read_stop_words(keep(name, content, folder))
        self.own_words.value = " ".join(sorted(words))


class ExtractionPanel(Panel):
    def __init__(self, session: Session) -> None:
        self.session, self.options = session, Options(session, self)
        self.number = ui.BoundedIntText(1, min=1, max=1, description="Page")
        self.search = ui.Text(placeholder="Find pages by part of their name")
        self.search.continuous_update, self.search.layout.width = False, "230px"
        self.total, self.matches = ui.Label(), ui.Dropdown(layout={"display": "none"})
        self.steps, self.fields, self.source, self.blocks = (ui.HTML() for _ in range(4))
        back = self.button("Previous", lambda: self._step(-1))
        on = self.button("Next", lambda: self._step(1))
        stepper = self.row(back, on, self.number, self.total, self.search)
        top = columns(self.options, ui.VBox([stepper, self.matches, self.steps]))
        super().__init__([self.status, top, columns(self.fields, self.source), self.blocks])
        on_change(self._show, self.number)
        on_change(self._find, self.search)
        on_change(self._go_to_match, self.matches)
        session.watch(PAGE_CHOICES, lambda: setattr(self.search, "value", ""))
        session.watch(TERM_CHOICES, self._show)

    def _step(self, by: int) -> None:
        """During a search, from match to match."""
        now = self.number.value
        numbers = [number for _, number in self.matches.options] or range(1, self.number.max + 1)
        ordered = numbers[::by]
        self.number.value = next((n for n in ordered if (n - now) * by > 0), ordered[0])

    def _find(self) -> None:
        self.matches.options, part = (), self.search.value.strip().casefold()
        with self.status.guard():
            names = enumerate(self.session.pages["page"] if part else [], start=1)
            found = [(name, number) for number, name in names if part in name.casefold()]
            if part and not found:
                raise lab.InputError(f"no chosen page has {self.search.value!r} in its name")
            self.matches.description = f"{len(found):,} found"
            self.matches.options, self.matches.index = found, 0 if found else None
        show(self.matches, bool(self.matches.options))

    def _go_to_match(self) -> None:
        self.number.value = self.matches.value or self.number.value

    def _show(self) -> None:
        shown, self.total.value = ["", "", "", ""], ""
        is_match = any(number == self.number.value for _, number in self.matches.options)
        self.matches.value = self.number.value if is_match else None
        with self.status.guard():
            pages, choices = self.session.pages, self.session.choices
            self.number.max, self.total.value = len(pages), f"of {len(pages):,}"
            page = pages.iloc[[self.number.value - 1]]
            html, headers = page.iloc[0][["html", "headers"]]
            settings = choices.settings.for_weighting(choices.weighting or "tfidf")
            steps = view("steps", lab.trace_terms(html, settings, headers))
            shown = [steps, fields_view(page), view("source", headers + html), blocks_html(page)]
        self.steps.value, self.fields.value, self.source.value, self.blocks.value = shown
