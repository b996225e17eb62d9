"""The pages that list reports: one in a corpus's folder, and one in `reports` above it."""

from pathlib import Path

from webkb_lab.base.errors import warn
from webkb_lab.base.files import write_text
from webkb_lab.base.inputs import read_text
from webkb_lab.base.templating import TEMPLATES
from webkb_lab.runs.notebooks import bundled_studies, read_notebook
from webkb_lab.runs.report import Run
from webkb_lab.story.words import glossary

INDEX = "index.html"
# How each kind of index is recognised.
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
    saved = [path.stem for path in folder.glob("*.ipynb") if path.with_suffix(".html").is_file()]
    return [name for name in dict.fromkeys([*bundled_studies(), *sorted(saved)]) if name in saved]


def link_to_top(folder: Path, is_invented: bool) -> dict[str, str]:
    """Empty unless an index above the folder lists it. That one leaves out invented pages."""
    top = folder.resolve().parent
    has_top = _has_index(top, "top") or (top.name == "reports" and not (top / INDEX).exists())
    return {"All reports": f"../{INDEX}"} if has_top and not is_invented else {}


class _Section:
    """One folder's reports. `about.txt` is what the user has written about their corpus."""

    def __init__(self, folder: Path, prefix: str = "") -> None:
        self.prefix, about = prefix, folder / "about.txt"
        self.about = read_text(about).strip() if about.is_file() else ""
        self.runs = {one: Run(read_notebook(folder / f"{one}.ipynb")) for one in finished(folder)}
        notices = [html for run in self.runs.values() for html in run.html("notice")]
        self.notices = list(dict.fromkeys(notices))


def write_indexes(folder: Path) -> None:
    own, top = _Section(folder), folder.resolve().parent
    links = link_to_top(folder, bool(own.notices))
    write_text(folder / INDEX, _html("webkb-lab studies", [own], links=links, notices=own.notices))
    if links:
        write_text(top / INDEX, top_index_html(top))


def top_index_html(top: Path) -> str:
    """The corpus with the most reports comes first."""
    folders = [path for path in sorted(top.iterdir()) if _has_index(path, "study")]
    sections = [_Section(path, prefix=f"{path.name}/") for path in folders]
    real = [section for section in sections if section.runs and not section.notices]
    return _html("webkb-lab reports", sorted(real, key=lambda section: -len(section.runs)))


def _html(title: str, sections: list[_Section], **others: object) -> str:
    terms = glossary(" ".join(run.headline for one in sections for run in one.runs.values()))
    template = TEMPLATES.get_template("index.html.j2")
    return template.render(title=title, sections=sections, glossary=terms, **others)
