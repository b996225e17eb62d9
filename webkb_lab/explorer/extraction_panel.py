"""Stepping through the pages, to see what extraction makes of each."""

import ipywidgets as ui
import pandas as pd

import webkb_lab as lab
from webkb_lab.explorer.controls import LABELLED, Status, button, columns, on_change, row, show
from webkb_lab.explorer.recipe_controls import Options
from webkb_lab.explorer.session import PAGE_CHOICES, RECIPE_CHOICES, Session
from webkb_lab.explorer.views import view
from webkb_lab.story.blocks import blocks_view


def fields_view(page: pd.DataFrame, most: int = 700) -> str:
    """The name, class and six fields of a one-row table."""
    fields = lab.extract_fields(page).iloc[0].to_dict()
    return view(
        "fields", page["page"].iloc[0], page["label"].fillna("no label").iloc[0], fields, most
    )


class ExtractionPanel(ui.VBox):
    def __init__(self, session: Session) -> None:
        self.session, self.status = session, Status()
        self.options = Options(session, self.status)
        self.number = ui.BoundedIntText(
            1, min=1, max=1, description="Page", layout={"width": "120px"}, **LABELLED
        )
        self.total = ui.Label()
        self.search = ui.Text(
            placeholder="Find pages by part of their name", continuous_update=False,
            layout={"width": "230px"},
        )  # fmt: skip
        self.matches = ui.Dropdown(layout={"width": "auto", "display": "none"}, **LABELLED)
        self.steps, self.fields, self.source, self.blocks = (ui.HTML() for _ in range(4))
        stepper = row(
            button("Previous", lambda: self._step(-1)), button("Next", lambda: self._step(1)),
            self.number, self.total, self.search,
        )  # fmt: skip
        top = columns(self.options, ui.VBox([stepper, self.matches, self.steps]))
        super().__init__([self.status, top, columns(self.fields, self.source), self.blocks])
        on_change(self._show, self.number)
        on_change(self._find, self.search)
        on_change(self._go_to_match, self.matches)
        session.watch(PAGE_CHOICES, lambda: setattr(self.search, "value", ""))
        session.watch(PAGE_CHOICES | RECIPE_CHOICES, self._show)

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
        if self.matches.options:
            is_match = any(number == self.number.value for _, number in self.matches.options)
            self.matches.value = self.number.value if is_match else None
        with self.status.guard():
            pages, choices = self.session.pages, self.session.choices
            self.number.max, self.total.value = len(pages), f"of {len(pages):,}"
            page = pages.iloc[self.number.value - 1 : self.number.value]
            html, headers = page.iloc[0][["html", "headers"]]
            settings = choices.settings.for_weighting(choices.weighting or "tfidf")
            trace = lab.trace_terms(html, settings, headers)
            shown = [view("steps", trace), fields_view(page), view("source", headers + html)]
            shown.append(blocks_view(page))
        self.steps.value, self.fields.value, self.source.value, self.blocks.value = shown
