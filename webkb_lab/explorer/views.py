"""The explorer's results as HTML."""

from collections.abc import Callable

import pandas as pd

import webkb_lab as lab
from webkb_lab.export.templating import FOLDER, TEMPLATES
from webkb_lab.plots.style import colour_of

TEMPLATES.filters["colour"] = colour_of


def view(name: str, *values: object) -> str:
    """One macro of explorer.html.j2."""
    return str(getattr(TEMPLATES.get_template("explorer.html.j2").module, name)(*values))


def reasons_view(explain: Callable[[], pd.DataFrame]) -> str:
    """The terms that decided, or why the model cannot name them."""
    try:
        return view("reasons", explain())
    except lab.InputError as error:
        return view("hint", f"No reasons are shown: {error}.")


def style_sheet() -> str:
    return f"<style>{(FOLDER / 'explorer.css').read_text(encoding='utf-8')}</style>"
