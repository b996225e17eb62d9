"""The explorer's results as HTML."""

from collections.abc import Callable

import ipywidgets as ui
import pandas as pd

import webkb_lab as lab
from webkb_lab.base.templating import FOLDER, TEMPLATES
from webkb_lab.plots.style import colour_of

TEMPLATES.filters["colour"] = colour_of


# Where a reason was found, by its block and perhaps its field. Other blocks' names say so.
PLACES = {
    "term": "Text",
    "body": "Text",
    "absent": "Not on the page",
    "too rare text": "Text, but too seldom",
    "too rare headers": "HTTP headers, but too seldom",
    "too rare markup": "HTML source, but too seldom",
    "unread": "On the page, but dropped by the recipe",
    "headers": "HTTP headers",
    "source": "HTML source, not shown",
    "all text": "Whole text",
    "opening": "First words",
    "link text": "Its own links",
    "url": "Address",
    "url path": "Address",
    "url shape": "Shape of the address",
    "url host": "Site's name",
    "anchors": "Other pages' links to it",
    "linking titles": "Titles of pages that link to it",
    "linking headings": "Headings of pages that link to it",
    "linking openings": "Openings of pages that link to it",
    "style names": "Class names in the HTML",
    "tags": "HTML",
    "declarations": "HTML",
}


def view(name: str, *values: object, template: str = "explorer") -> str:
    """One macro of a template."""
    return str(getattr(TEMPLATES.get_template(f"{template}.html.j2").module, name)(*values))


def reasons_view(explain: Callable[..., pd.DataFrame], true: str | None = None) -> str:
    """The terms that decided, or why the model cannot name them."""
    try:
        table = explain(rest=True)
    except lab.InputError as error:
        return view("hint", f"No reasons are shown: {error}.")
    found = table[:-1]
    is_lost = found["block"] == "underflow"
    shown = found[(found["weight"] != 0) & ~is_lost]
    return view("reasons", shown, table.iloc[-1], true, PLACES, is_lost.any())


def style_and_script() -> ui.VBox:
    """What a widget of the class `wk` needs in the browser."""
    style, script = ((FOLDER / f"explorer.{kind}").read_text("utf-8") for kind in ("css", "js"))
    data = {"application/javascript": script, "text/plain": ""}
    running = ui.Output(outputs=({"output_type": "display_data", "data": data, "metadata": {}},))
    return ui.VBox([ui.HTML(f"<style>{style}</style>"), running], layout={"display": "none"})
