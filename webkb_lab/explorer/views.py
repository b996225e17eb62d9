"""The explorer's results as HTML, and the library's messages in its words."""

import re
from collections.abc import Callable

import ipywidgets as ui
import pandas as pd

import webkb_lab as lab
from webkb_lab.base.templating import FOLDER, TEMPLATES

# Controls are named in place of flags and Python arguments.
_ON_SCREEN = {
    r"add pages, leave such classes out with --classes, or ": (
        "under Pages, raise “Pages of each class” or switch such classes off; or "
    ),
    r"name the folder that holds a subfolder for each class,": (
        "under Pages, switch another class on, or load a folder with a subfolder for each class,"
    ),
    r"by-university needs a `university` column with two values or more": (
        "“unseen universities” needs pages from two universities or more"
    ),
    r"by-site(?= needs )": "“unseen sites”",
    r"use by-site$": "set “Test on” to “unseen sites”",
    r"use cv$": "set “Test on” to “5 random folds”",
    r"use auto$": "set “Test on” to “new pages (automatic)”",
    r"use more pages or a percent nearer 50": "use more pages, or set “Train %” nearer 50",
    r"lower the minimum word length or use more of each page": (
        "under Extraction, lower “Shortest word”, raise “Page share %” or drop fewer “Stop words”"
    ),
    r"use the weighting count": "under Extraction, set “Weights” to “counts”",
    r"write \.arff for WEKA": "press “Save ARFF” for WEKA",
    r"; pass a table with an `html` column": "; paste HTML under Classify",
    r"; load\(\.\.\.\)\.attrs.*": "",
    r"the pages of a site nearly always share their class; --pool-sites.*": "",
    r"\(--host (\S+) allows that\)": r"(to crawl that, give its address in “URL or corpus”)",
    r"raise --max-pages": "raise “Pages to crawl”",
    r"; raise --max-(seconds|depth) for more|; crawl again to go on": "",
}
# Where a reason was found, by its block and perhaps its field. Other blocks' names say so.
_PLACES = {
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


def on_screen(message: object) -> str:
    """Empty if the message is about an option that no control has."""
    text = str(message)
    for pattern, words in _ON_SCREEN.items():
        text = re.sub(pattern, words, text)
    return text


def view(name: str, *values: object) -> str:
    """One macro of the explorer's template."""
    return str(getattr(TEMPLATES.get_template("explorer.html.j2").module, name)(*values))


def fields_view(page: pd.DataFrame, most: int = 700) -> str:
    """The name, class and six fields of a one-row table."""
    fields, label = lab.extract_fields(page).iloc[0].to_dict(), page["label"].fillna("no label")
    return view("fields", page["page"].iloc[0], label.iloc[0], fields, most)


def reasons_view(explain: Callable[..., pd.DataFrame], true: str | None = None) -> str:
    """The terms that decided, or why the model cannot name them."""
    try:
        table = explain(rest=True)
    except lab.InputError as error:
        return view("hint", f"No reasons are shown: {error}.")
    found = table[:-1]
    is_lost = found["block"] == "underflow"
    shown = found[(found["weight"] != 0) & ~is_lost]
    return view("reasons", shown, table.iloc[-1], true, _PLACES, is_lost.any())


def style_and_script() -> ui.VBox:
    """What a widget of the class `wk` needs in the browser."""
    style, script = ((FOLDER / f"explorer.{kind}").read_text("utf-8") for kind in ("css", "js"))
    data = {"application/javascript": script, "text/plain": ""}
    running = ui.Output(outputs=({"output_type": "display_data", "data": data, "metadata": {}},))
    return ui.VBox([ui.HTML(f"<style>{style}</style>"), running], layout={"display": "none"})
