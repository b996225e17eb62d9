"""An executed notebook as one HTML file that is complete offline."""

import copy
from collections.abc import Collection, Sequence
from html import escape
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, unquote

from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from webkb_lab.base.templating import FOLDER, TEMPLATES
from webkb_lab.runs.notebooks import short_name
from webkb_lab.story.marks import MARK, marked, role_of, warnings_of

_MOST_CAUTIONS = 10
_LEFT_OUT = {"findings", "instructions"}
_SHOWN_FIRST = ("notice", "findings", "summary")
# Widgets and scripts need a kernel or the network, so their static forms stand in for them.
_STATIC_TYPES = (
    "text/html",
    "text/markdown",
    "image/png",
    "image/jpeg",
    "image/svg+xml",
    "text/plain",
)


class Link(NamedTuple):
    text: str
    file: str


def report_html(
    notebook: NotebookNode, links: Sequence[Link] = (), neighbours: Collection[str] = ()
) -> str:
    """The notices and findings first, then the notebook with its code folded.

    `neighbours` are the studies that have a report in the same folder.
    """
    body = copy.deepcopy(notebook)
    body.metadata.pop("widgets", None)
    title = _take_title(body)
    for cell in body.cells:
        if cell.cell_type == "code":
            cell.outputs = [_static(output) for output in cell.outputs if _is_in_body(output)]
    body.cells = [
        cell for cell in body.cells if _LEFT_OUT.isdisjoint(cell.metadata.get("tags", []))
    ]
    exporter = HTMLExporter(
        template_name="basic",
        raw_template=(FOLDER / "cells.html.j2").read_text(encoding="utf-8"),
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    page = BeautifulSoup(exporter.from_notebook_node(body)[0], "html.parser")
    _link_reports(page, neighbours)
    for image in page.select(".output_png > img, .output_jpeg > img"):
        # A ticked box shows the plot at full size, which needs no script.
        frame = image.wrap(page.new_tag("label", attrs={"class": "plot"}))
        frame.insert(0, page.new_tag("input", type="checkbox", title="Enlarge the plot"))
    return TEMPLATES.get_template("page.html.j2").render(
        title=title,
        links=links,
        notices=notices_of(notebook),
        findings=html_of(notebook, "findings") + html_of(notebook, "summary"),
        body=str(page),
        code_style=HtmlFormatter().get_style_defs(".highlight"),
    )


def notices_of(notebook: NotebookNode) -> list[str]:
    """As HTML: that the pages are invented, and each warning that the findings do not repeat."""
    said = "".join(html_of(notebook, "findings"))
    cautions = [text for text in map(escape, warnings_of(notebook)) if text not in said]
    return [
        *html_of(notebook, "notice"),
        *(f'<p class="notice"><b>Take care:</b> {text}.</p>' for text in cautions[:_MOST_CAUTIONS]),
    ]


def _link_reports(page: BeautifulSoup, neighbours: Collection[str]) -> None:
    """A link to a notebook leads to its report, or without one becomes plain text."""
    for link in page.select(".text_cell a[href$='.ipynb']:not([href*='/'])"):
        if (name := short_name(Path(unquote(str(link["href"]))))) in neighbours:
            link["href"] = f"{quote(name)}.html"
        else:
            link.unwrap()


def title_of(notebook: NotebookNode) -> str:
    return _take_title(copy.deepcopy(notebook))


def csv_name(study: str, table: str) -> str:
    return f"{study if table == 'results' else table}.csv"


def html_of(notebook: NotebookNode, role: str) -> list[str]:
    return [output.data["text/html"] for output in marked(notebook, role)]


def mark_of(notebook: NotebookNode, role: str, key: str) -> Any:
    return next((output.metadata[MARK].get(key, "") for output in marked(notebook, role)), "")


def _take_title(notebook: NotebookNode) -> str:
    """Remove the notebook's first heading, and return its text."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("# "):
            heading, _, cell.source = cell.source.partition("\n")
            return heading.removeprefix("# ")
    return "Notebook report"


def _is_in_body(output: NotebookNode) -> bool:
    is_widget = "application/vnd.jupyter.widget-view+json" in output.get("data", {})
    return not is_widget and role_of(output) not in (*_SHOWN_FIRST, "data")


def _static(output: NotebookNode) -> NotebookNode:
    if "data" in output:
        for kind in {"image/png", "image/jpeg"} & set(output.data):
            output.metadata.setdefault(kind, {}).setdefault(
                "alt", output.data.get("text/plain", "")
            )
        output.data = {kind: output.data[kind] for kind in _STATIC_TYPES if kind in output.data}
    return output
