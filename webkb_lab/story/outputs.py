"""A notebook's outputs, each marked with its role so that sweeps and reports can find it.

All text is escaped here, so a label or a title from a page stays text. Matplotlib and the readers
of pages take a second to import, so only the functions that need them do.
"""

import json
import os
import platform
import re
import shlex
import shutil
import sysconfig
from collections.abc import Iterable
from html import escape
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from IPython.display import display

import webkb_lab as lab
from webkb_lab.base.errors import counted, use_plain_warnings
from webkb_lab.base.files import NOTEBOOK_FOLDERS
from webkb_lab.base.memory_cache import digest
from webkb_lab.base.templating import TEMPLATES
from webkb_lab.corpus.label_names import code_counts
from webkb_lab.page.table import text_column

# The key of this package's entry in the metadata of an output or a notebook.
MARK = "webkb_lab"
INVENTED = (
    "The pages in this report are invented. They come from the bundled sample's generator, "
    "so its figures show how the workbench works and say nothing about real web pages."
)
_SHARES = {
    "accuracy": "Accuracy",
    "top_accuracy": "Top level right",
    "hierarchical_f1": "Hierarchical F1",
    "micro_f1": "F1 over all labels",
    "macro_f1": "Mean F1 of the classes",
    "baseline": "Always the largest class",
    "precision": "Precision",
    "recall": "Recall",
    "f1": "F1",
    "confidence": "Confidence",
}
_HEADINGS = _SHARES | {
    "protocol": "Tested on",
    "question": "Each model is scored",
    "label": "Class",
    "build_seconds": "Build time (s)",
}
_LIBRARIES = "webkb-lab numpy scipy pandas scikit-learn numba pystemmer turbohtml".split()
_MOST_BLOCKS = 2_000


def _show(html: str, text: str, /, **marks: Any) -> None:
    # Between two dollar signs of a page's text, Jupyter would typeset a formula.
    if re.search(r"[$\\]", html):
        html = f'<div class="mathjax_ignore tex2jax_ignore">{html}</div>'
    display({"text/html": html, "text/plain": text}, raw=True, metadata={MARK: marks})


def _name(pages: pd.DataFrame) -> str:
    return pages.attrs.get("corpus", "a table")


def begin(pages: pd.DataFrame) -> None:
    """Set the plotting style, and say what the corpus is and whether it is invented."""
    from webkb_lab.plots.style import use_style

    use_style()
    pd.set_option("display.html.use_mathjax", False)
    use_plain_warnings()
    if pages.attrs.get("invented"):
        _show(f'<p class="notice"><b>{INVENTED}</b></p>', INVENTED, role="notice")
    name = _name(pages)
    counts = code_counts(pages["label"])
    classes = ", ".join(f"{label} {count:,}" for label, count in counts.items()) or "no labels"
    skipped = len(pages.attrs.get("skipped", []))
    text = f"{name}: {counted(len(pages), 'page')} ({classes})."
    text += f" {skipped} more were skipped." if skipped else ""
    _show(f"<p>{escape(text)}</p>", text, role="corpus", name=name, text=text.rstrip("."))


def say(text: str, heading: str = "") -> None:
    """A computed remark, or with a heading the start of a section that not every run has."""
    title = f"<h2>{escape(heading)}</h2>" if heading else ""
    _show(f"{title}<p>{escape(text)}</p>", text)


def table(
    frame: pd.DataFrame, caption: str = "", percent: Iterable[str] = (), first: bool = False
) -> None:
    """A table for people, with the `percent` columns as percentages. `first` opens a report."""
    _show(*_table(frame, caption, percent), role="summary" if first else "table")


def _table(frame: pd.DataFrame, caption: str, percent: Iterable[str] = ()) -> tuple[str, str]:
    frame = frame.map(lambda cell: cell if _is_figure(cell) else described(cell))
    formats = dict.fromkeys(percent, "{:.1%}".format)
    options = {"index": False, "formatters": formats, "float_format": _three_digits, "na_rep": "–"}
    with pd.option_context("display.max_colwidth", None):
        html, text = frame.to_html(border=0, **options), frame.to_string(**options)
    heading = f'<p class="caption"><b>{escape(caption)}</b></p>' if caption else ""
    return f'{heading}<div class="table">{html}</div>', text


def _is_figure(cell: object) -> bool:
    return pd.api.types.is_scalar(cell) and not isinstance(cell, str)


def described(value: object) -> str:
    """Text on one line, and an estimator or a function as code, without its place in memory."""
    if steps := getattr(value, "steps", None):
        return " → ".join(described(step) for _, step in steps)
    line = " ".join(str(value).split())
    return re.sub(r"<(?:function )?([\w.<>]+)(?: object)? at 0x\w+>", r"\1", line)


def _three_digits(value: float) -> str:
    """Or more, where three would need an exponent."""
    digits = max(3, len(f"{abs(value):.0f}"))
    return np.format_float_positional(value, digits, fractional=False, trim="-")


def scores(frame: pd.DataFrame, caption: str = "", first: bool = False) -> None:
    """A table of the package's own scores, with its names and headings in words."""
    from webkb_lab.story import words

    if "question" in frame and frame["question"].nunique() == 1:
        caption = f"{caption or 'Scores'}; {words.scored(frame['question'].iloc[0])}"
        frame = frame.drop(columns="question")
    names = {"model": words.title_of, "protocol": words.protocol}
    shown = frame.assign(**{key: frame[key].map(names[key]) for key in names if key in frame})
    if "low" in frame:
        ends = zip(frame["low"], frame["high"], strict=True)
        shown["low"] = ["–" if pd.isna(low) else f"{low:.1%} to {high:.1%}" for low, high in ends]
        shown = shown.drop(columns="high").rename(columns={"low": "95% interval"})
    headings = {name: _HEADINGS.get(name, name[0].upper() + name[1:]) for name in shown}
    table(shown.rename(columns=headings), caption, _SHARES.values(), first)


def comparison(result: Any, first: bool = False) -> None:
    """What `compare` gave: its scores and its paired differences."""
    _show(result._repr_html_(), repr(result), role="summary" if first else "table")


def blocks(page: pd.DataFrame) -> None:
    """The headline, author and date of a one-row table, and its kept and dropped blocks."""
    _show(blocks_html(page), "the page's kept and dropped blocks")


def blocks_html(page: pd.DataFrame) -> str:
    """A run of dropped blocks is folded, so that the kept ones can be read."""
    found = lab.extract_main(page).iloc[0]
    blocks = lab.page_blocks(found["html"])
    shown = blocks[:_MOST_BLOCKS]
    runs = [run for _, run in shown.groupby(shown["kept"].ne(shown["kept"].shift()).cumsum())]
    template = TEMPLATES.get_template("blocks.html.j2")
    return template.render(page=found, blocks=blocks, runs=runs, unshown=len(blocks) - len(shown))


def record(frame: pd.DataFrame, name: str = "results") -> None:
    """Hand a table to `sweep` and `reproduce`, which save it as CSV."""
    cells = frame.astype(object).where(frame.notna(), None).to_dict("split", index=False)
    marks = {"role": "data", "name": name, "data": json.dumps(cells, default=described)}
    display({"text/plain": ""}, raw=True, metadata={MARK: marks})


def findings(headline: str, *details: str, question: str = "") -> None:
    """The notebook's answer. A report opens with it, and the index quotes its headline.

    `question` is that of a result, for a headline that does not yet say what its scores are of.
    """
    from webkb_lab.story.words import glossary

    headline += f" Each model is scored {question}." * bool(question)
    text = "\n".join(filter(None, [headline, *details]))
    items = "".join(f"<li>{escape(detail)}</li>" for detail in details if detail)
    html = f'<p class="headline"><b>{escape(headline)}</b></p><ul>{items}</ul>'
    if terms := glossary(text):
        html += f'<p class="glossary"><small>{escape(terms)}</small></p>'
    _show(html, text, role="findings", headline=headline)


def provenance(pages: pd.DataFrame, **settings: object) -> None:
    """What it takes to repeat the run: the corpus, the settings and seeds, and the versions."""
    checksum = digest(*text_column(pages, "html"), *text_column(pages, "label")).hex()[:12]
    libraries = ", ".join(f"{name} {version(name)}" for name in _LIBRARIES)
    facts = {
        "corpus": f"{_name(pages)}, {counted(len(pages), 'page')}, checksum {checksum}",
        **{name.replace("_", " "): described(value) for name, value in settings.items()},
        "versions": f"Python {platform.python_version()}, {libraries}",
        "machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
    }
    frame = pd.DataFrame({"What": list(facts), "Value": list(facts.values())})
    _show(*_table(frame, "How this was run"), role="provenance", facts=facts)


def command(arguments: str, notebook: str) -> None:
    """Show `webkb-lab` with these arguments and the open notebook, ready to paste into a terminal.

    `notebook` is the file's usual name, for programs that do not tell a kernel which is open.
    """
    # The notebook of a run is handed in, and a path of this machine has no place in it.
    if NOTEBOOK_FOLDERS in os.environ:
        return
    # Jupyter names the file to its kernel. Other programs only start the kernel beside it.
    named = os.environ.get("JPY_SESSION_NAME", "")
    path = Path(named if named.endswith(".ipynb") else notebook)
    path = path if path.is_absolute() else Path.cwd() / path.name
    line = _command_line(arguments, path)
    if not path.is_file():
        line = f"There is no {path}. Save the notebook, restart its kernel and run it again."
    _show(f'<pre style="user-select: all">{escape(line)}</pre>', line)


def _command_line(command: str, notebook: Path) -> str:
    """It starts in the notebook's folder, so that the notebook's relative paths hold."""
    verb, _, options = command.partition(" ")
    # A terminal need not have this environment on its PATH.
    program = shutil.which("webkb-lab", path=sysconfig.get_path("scripts")) or "webkb-lab"
    words = [str(notebook.parent), program, "./" * notebook.name.startswith("-") + notebook.name]
    if os.name == "nt":
        folder, program, name = ("'" + word.replace("'", "''") + "'" for word in words)
        return f"cd -LiteralPath {folder}; & {program} {verb} {name} {options}"
    folder, program, name = map(shlex.quote, words)
    return f"cd {folder} && {program} {verb} {name} {options}"
