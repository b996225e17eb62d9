"""An executed notebook as one HTML file that is complete offline."""

import copy
from pathlib import Path
from typing import Any

from nbconvert import HTMLExporter
from nbformat import NotebookNode
from pygments.formatters import HtmlFormatter

from webkb_lab.errors import warn
from webkb_lab.export.templating import FOLDER, TEMPLATES
from webkb_lab.story.marks import MARK, marked, recorded, role_of

_SHOWN_FIRST = ("notice", "findings", "summary")
_INDEX_TITLES = {"sweep": b"<title>Sweep: ", "study": b"<title>webkb-lab studies<"}
# Widgets and scripts need a kernel or the network, so their static forms stand in for them.
_STATIC_TYPES = (
    "text/html",
    "text/markdown",
    "image/png",
    "image/jpeg",
    "image/svg+xml",
    "text/plain",
)


def report_html(notebook: NotebookNode) -> str:
    """The notice and findings first, then the notebook with its code folded."""
    body = copy.deepcopy(notebook)
    body.metadata.pop("widgets", None)
    title = _take_title(body)
    for cell in body.cells:
        if cell.cell_type == "code":
            cell.outputs = [_static(output) for output in cell.outputs if _is_in_body(output)]
    body.cells = [cell for cell in body.cells if "findings" not in cell.metadata.get("tags", [])]
    exporter = HTMLExporter(
        template_name="basic",
        raw_template=(FOLDER / "cells.html.j2").read_text(encoding="utf-8"),
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
    )
    return TEMPLATES.get_template("page.html.j2").render(
        title=title,
        notices=html_of(notebook, "notice"),
        findings=html_of(notebook, "findings") + html_of(notebook, "summary"),
        body=exporter.from_notebook_node(body)[0],
        code_style=HtmlFormatter().get_style_defs(".highlight"),
    )


def index_html(studies: dict[str, NotebookNode]) -> str:
    """A page that links each study, with its one-line finding."""
    notices = dict.fromkeys(html for study in studies.values() for html in html_of(study, "notice"))
    entries = [
        {
            "name": name,
            "title": title_of(notebook),
            "headline": _mark(notebook, "findings", "headline"),
            "corpus": _mark(notebook, "corpus", "name"),
            "files": [*(csv_name(name, table) for table in recorded(notebook)), f"{name}.ipynb"],
        }
        for name, notebook in studies.items()
    ]
    template = TEMPLATES.get_template("index.html.j2")
    return template.render(title="webkb-lab studies", notices=notices, studies=entries)


def check_index(folder: Path, kind: str) -> bool:
    """Whether `index.html` may be written there: someone else's, or another kind's, stays."""
    index = folder / "index.html"
    if not index.is_file() or _INDEX_TITLES[kind] in index.read_bytes()[:1000]:
        return True
    warn(f"{index} is not a {kind}'s report, so it is left as it is; name another folder")
    return False


def title_of(notebook: NotebookNode) -> str:
    return _take_title(copy.deepcopy(notebook))


def csv_name(study: str, table: str) -> str:
    return f"{study if table == 'results' else table}.csv"


def html_of(notebook: NotebookNode, role: str) -> list[str]:
    return [output.data["text/html"] for output in marked(notebook, role)]


def _mark(notebook: NotebookNode, role: str, key: str) -> Any:
    return next((output.metadata[MARK][key] for output in marked(notebook, role)), "")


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
        output.data = {kind: output.data[kind] for kind in _STATIC_TYPES if kind in output.data}
    return output
