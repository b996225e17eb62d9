"""An executed notebook: what it told through `story`, and its report as one offline HTML file."""

import copy
import json
from collections.abc import Collection, Mapping
from html import escape
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

import nbformat
import pandas as pd
from bs4 import BeautifulSoup
from nbconvert import HTMLExporter
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from webkb_lab.base.errors import WARNING_MARK
from webkb_lab.base.templating import FOLDER, TEMPLATES
from webkb_lab.runs.notebooks import short_name
from webkb_lab.story.outputs import MARK

MOST_WARNINGS = 10
_TAGS_LEFT_OUT = {"findings", "instructions"}
# The first three open the report instead.
_ROLES_LEFT_OUT = ("notice", "findings", "summary", "data")
# Widgets and scripts need a kernel or the network, so their static forms stand in for them.
_STATIC = ("text/html", "text/markdown", "image/png", "image/jpeg", "image/svg+xml", "text/plain")


class Run:
    """`story` marks each output with a role, such as `findings`, and with facts about it."""

    def __init__(self, notebook: NotebookNode) -> None:
        self.notebook = notebook
        self._outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
        self.title = _take_title(copy.deepcopy(notebook))
        self.headline = self.mark("findings", "headline")

    def _marked(self, role: str) -> list[NotebookNode]:
        return [output for output in self._outputs if _role_of(output) == role]

    def html(self, role: str) -> list[str]:
        return [output.data["text/html"] for output in self._marked(role)]

    def mark(self, role: str, key: str) -> Any:
        """A fact about the first output in that role, or empty text."""
        return next((output.metadata[MARK].get(key, "") for output in self._marked(role)), "")

    def tables(self) -> dict[str, pd.DataFrame]:
        """What was passed to `story.record`, by name."""
        tables: dict[str, list[pd.DataFrame]] = {}
        for marks in (output.metadata[MARK] for output in self._marked("data")):
            tables.setdefault(marks["name"], []).append(pd.DataFrame(**json.loads(marks["data"])))
        return {name: pd.concat(parts, ignore_index=True) for name, parts in tables.items()}

    def csv_files(self, study: str) -> dict[str, pd.DataFrame]:
        """Those tables by the name of their file. The main one is named after the study."""
        tables = self.tables().items()
        return {f"{study if name == 'results' else name}.csv": table for name, table in tables}

    def warnings(self) -> list[str]:
        printed = "".join(output.text for output in self._outputs if output.get("name") == "stderr")
        lines = dict.fromkeys(printed.split("\n"))
        return [line.removeprefix(WARNING_MARK) for line in lines if line.startswith(WARNING_MARK)]

    def notices(self) -> list[str]:
        """As HTML: that the pages are invented, and each warning that the findings lack."""
        said = "".join(self.html("findings"))
        unsaid = [text for text in map(escape, self.warnings()) if text not in said]
        cautions = [f'<p class="notice"><b>Take care:</b> {text}.</p>' for text in unsaid]
        return self.html("notice") + cautions[:MOST_WARNINGS]

    def files(
        self, saved: Path, links: Mapping[str, str], neighbours: Collection[str] = ()
    ) -> dict[Path, str]:
        """The notebook and its report: the notices and findings, then the cells with code folded.

        `links` maps a text to a file. `neighbours` are the studies with a report in that folder.
        """
        html = TEMPLATES.get_template("page.html.j2").render(
            title=self.title,
            links=links,
            notices=self.notices(),
            findings=self.html("findings") + self.html("summary"),
            body=_body(copy.deepcopy(self.notebook), neighbours),
            code_style=HtmlFormatter().get_style_defs(".highlight"),
        )
        return {saved.with_suffix(".html"): html, saved: nbformat.writes(self.notebook) + "\n"}


def _body(notebook: NotebookNode, neighbours: Collection[str]) -> str:
    notebook.metadata.pop("widgets", None)
    _take_title(notebook)
    cells = notebook.cells
    notebook.cells = [one for one in cells if _TAGS_LEFT_OUT.isdisjoint(one.metadata.tags)]
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [_static(output) for output in cell.outputs if _is_in_body(output)]
    exporter = HTMLExporter(
        template_name="basic",
        raw_template=(FOLDER / "cells.html.j2").read_text(encoding="utf-8"),
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    page = BeautifulSoup(exporter.from_notebook_node(notebook)[0], "html.parser")
    # A link to a notebook leads to its report, or without one becomes plain text.
    for link in page.select(".text_cell a[href$='.ipynb']:not([href*='/'])"):
        if (name := short_name(Path(unquote(str(link["href"]))))) in neighbours:
            link["href"] = f"{quote(name)}.html"
        else:
            link.unwrap()
    # A ticked box shows a plot at full size, which needs no script.
    for image in page.select(".output_png > img, .output_jpeg > img"):
        frame = image.wrap(page.new_tag("label", attrs={"class": "plot"}))
        frame.insert(0, page.new_tag("input", type="checkbox", title="Enlarge the plot"))
    return str(page)


def _take_title(notebook: NotebookNode) -> str:
    """Remove the notebook's first heading, and return its text."""
    for cell in notebook.cells:
        if cell.cell_type == "markdown" and cell.source.startswith("# "):
            heading, _, cell.source = cell.source.partition("\n")
            return heading.removeprefix("# ")
    return "Notebook report"


def _role_of(output: NotebookNode) -> str | None:
    return output.get("metadata", {}).get(MARK, {}).get("role")


def _is_in_body(output: NotebookNode) -> bool:
    is_widget = "application/vnd.jupyter.widget-view+json" in output.get("data", {})
    return not is_widget and _role_of(output) not in _ROLES_LEFT_OUT


def _static(output: NotebookNode) -> NotebookNode:
    if "data" in output:
        for kind in {"image/png", "image/jpeg"} & set(output.data):
            picture = output.metadata.setdefault(kind, {})
            picture.setdefault("alt", output.data.get("text/plain", ""))
        output.data = {kind: output.data[kind] for kind in _STATIC if kind in output.data}
    return output
