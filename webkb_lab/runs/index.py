"""The pages that list reports: one in a corpus's folder, and one in `reports` above it."""

from pathlib import Path
from typing import Any

from nbformat import NotebookNode

from webkb_lab.base.errors import warn
from webkb_lab.base.files import write_text
from webkb_lab.base.inputs import read_text
from webkb_lab.base.templating import TEMPLATES
from webkb_lab.runs.notebooks import bundled_studies, read_notebook
from webkb_lab.runs.report import Link, csv_name, html_of, mark_of, title_of
from webkb_lab.story.marks import recorded
from webkb_lab.story.words import glossary

INDEX = "index.html"
# What the user has written about a folder's corpus.
ABOUT = "about.txt"
_TITLES = {"sweep": "Sweep: ", "study": "webkb-lab studies<", "top": "webkb-lab reports<"}


def check_index(folder: Path, kind: str) -> bool:
    """Whether `index.html` may be written there: someone else's, or another kind's, stays."""
    if not (folder / INDEX).is_file() or _has_index(folder, kind):
        return True
    warn(f"{folder / INDEX} is not a {kind}'s report, so it is left as it is; name another folder")
    return False


def _has_index(folder: Path, kind: str) -> bool:
    index = folder / INDEX
    return index.is_file() and f"<title>{_TITLES[kind]}".encode() in index.read_bytes()[:1000]


def finished(folder: Path) -> list[str]:
    """The studies that have a report in the folder, the bundled ones first."""
    names = [*bundled_studies(), *sorted(path.stem for path in folder.glob("*.ipynb"))]
    return [
        name
        for name in dict.fromkeys(names)
        if all((folder / f"{name}.{end}").is_file() for end in ("html", "ipynb"))
    ]


def data_links(name: str, notebook: NotebookNode) -> list[Link]:
    files = [*(csv_name(name, table) for table in recorded(notebook)), f"{name}.ipynb"]
    return [Link(file, file) for file in files]


def index_links(folder: Path, notebook: NotebookNode, has_index: bool) -> list[Link]:
    is_listed = has_index and _has_top(folder) and not html_of(notebook, "notice")
    own = [Link("This corpus's reports", INDEX)] * has_index
    return [Link("All reports", f"../{INDEX}")] * is_listed + own


def write_indexes(folder: Path) -> None:
    """The folder's own, and the one above it. That one leaves out reports on invented pages."""
    own = _section(folder, prefix="")
    is_listed = _has_top(folder) and not own["notices"]
    links = [Link("All reports", f"../{INDEX}")] * is_listed
    write_text(folder / INDEX, _index_html("webkb-lab studies", [own], links, own["notices"]))
    if is_listed:
        write_text(folder.resolve().parent / INDEX, top_index_html(folder.resolve().parent))


def top_index_html(top: Path) -> str:
    """The corpus with the most reports comes first."""
    folders = [path for path in sorted(top.iterdir()) if _has_index(path, "study")]
    sections = [_section(path, prefix=f"{path.name}/") for path in folders]
    real = [section for section in sections if section["studies"] and not section["notices"]]
    return _index_html("webkb-lab reports", sorted(real, key=lambda s: -len(s["studies"])), [], [])


def _has_top(folder: Path) -> bool:
    top = folder.resolve().parent
    return _has_index(top, "top") or (top.name == "reports" and not (top / INDEX).exists())


def _section(folder: Path, prefix: str) -> dict[str, Any]:
    notebooks = {name: read_notebook(folder / f"{name}.ipynb") for name in finished(folder)}
    notices = (html for notebook in notebooks.values() for html in html_of(notebook, "notice"))
    return {
        "prefix": prefix,
        "about": read_text(folder / ABOUT).strip() if (folder / ABOUT).is_file() else "",
        "notices": list(dict.fromkeys(notices)),
        "studies": [
            {
                "name": name,
                "title": title_of(notebook),
                "headline": mark_of(notebook, "findings", "headline"),
                "corpus": mark_of(notebook, "corpus", "name"),
                "files": data_links(name, notebook),
            }
            for name, notebook in notebooks.items()
        ],
    }


def _index_html(
    title: str, sections: list[dict[str, Any]], links: list[Link], notices: list[str]
) -> str:
    headlines = " ".join(study["headline"] for own in sections for study in own["studies"])
    return TEMPLATES.get_template("index.html.j2").render(
        title=title, sections=sections, links=links, notices=notices, glossary=glossary(headlines)
    )
