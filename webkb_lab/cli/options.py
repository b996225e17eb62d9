"""The arguments that several commands share."""

import csv
import inspect
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.base.errors import InputError

Command = Callable[..., None]
CORPUS_HELP = "sample, webkb, webkb-600, a folder, an archive, a WARC, a manifest, a page or a URL."
Corpus = Annotated[str, Argument(help=CORPUS_HELP, show_default=False)]
Classes = Annotated[str | None, Option(metavar="A,B", help="Use only these classes.")]
Labels = Annotated[
    Path | None, Option(help="A .csv or .xlsx file that labels the pages by file or URL.")
]
Model = Annotated[
    str | None, Option(help="One that `webkb-lab models` lists, or module:name [default: best].")
]
Protocol = Annotated[
    str, Option(help="auto, cv, cv:10, cv:5x3, split:70, by-site, by-university or module:name.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Hierarchy = Annotated[
    bool,
    Option("--hierarchy", help="Take nested folders for a topic tree, and use hierarchical-svm."),
]
Scheduler = Annotated[
    str | None, Option(metavar="ADDRESS", help="Work on Dask: local, local:N or tcp://HOST:PORT.")
]
Language = Annotated[
    str | None,
    Option(help="Such as de or en-GB, to read 1.200 and 3/4/2021 [default: the page's]."),
]
TableOutput = Annotated[
    Path | None, Option("-o", "--output", help="A .xlsx, .csv, .json or .jsonl file.")
]
NoLinks = Annotated[
    bool, Option("--no-links", help="Use nothing that other pages' links say about a page.")
]
PoolSites = Annotated[
    bool, Option("--pool-sites", help="Make one decision from all the pages of each host.")
]
PerClass = Annotated[int | None, Option(metavar="N", help="Draw at most N pages of each class.")]
Seed = Annotated[int, Option(help="The seed of the random split.")]


def given(**options: Any) -> dict[str, Any]:
    """Those that the user set, so that the package's own defaults stand for the rest."""
    return {name: value for name, value in options.items() if value is not None}


def _recipe(
    weighting: Annotated[str | None, Option(help="tfidf, binary, count or ltc.")] = None,
    thesis: Annotated[bool, Option("--thesis", help="Start from the thesis recipe.")] = False,
    page_percent: Annotated[
        float | None, Option(help="Share of each page's source to use.")
    ] = None,
    min_length: Annotated[int | None, Option(help="Drop shorter words (2; thesis 4).")] = None,
    remove_duplicates: Annotated[
        bool | None,
        Option("--remove-duplicates/--keep-duplicates", help="Count a word once a page."),
    ] = None,
    stop_words: Annotated[Path | None, Option(help="A file of stop words to use instead.")] = None,
    keep_stop_words: Annotated[bool, Option("--keep-stop-words", help="Drop none.")] = False,
    stem: Annotated[bool | None, Option("--stem/--no-stem", help="Use Porter stems.")] = None,
    main: Annotated[
        bool, Option("--main", help="Read the main text alone, without menus and footers.")
    ] = False,
) -> dict[str, Any]:
    if stop_words and keep_stop_words:
        raise InputError("--stop-words and --keep-stop-words contradict each other; give one")
    changes = {
        "page_percent": page_percent,
        "min_length": min_length,
        "remove_duplicates": remove_duplicates,
        "stop_words": lab.read_stop_words(stop_words)
        if stop_words
        else ()
        if keep_stop_words
        else None,
        "stem": stem,
        "main_text": main,
    }
    preset = lab.THESIS if thesis else lab.Extraction()
    settings = preset.but(**given(**changes))
    return {"settings": settings} | ({"weighting": weighting} if weighting else {})


def with_flags(name: str, reader: Callable[..., Any]) -> Callable[[Command], Command]:
    """Give a command the reader's flags. What the reader makes of them is its argument `name`."""
    flags = inspect.signature(reader).parameters

    def extended(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            read = reader(**{flag: arguments.pop(flag) for flag in flags})
            command(**{name: read}, **arguments)

        own = [value for key, value in inspect.signature(command).parameters.items() if key != name]
        run.__signature__ = inspect.Signature([*own, *flags.values()])  # type: ignore[attr-defined]
        run.__annotations__ = {value.name: value.annotation for value in (*own, *flags.values())}
        return run

    return extended


with_recipe_flags = with_flags("recipe", _recipe)


def class_names(text: str | None) -> list[str] | None:
    """A name with a comma in it is quoted, as in CSV."""
    if text is None:
        return None
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]


def chosen_pages(
    corpus: str,
    labels: Path | None,
    classes: str | None,
    per_class: int | None,
    seed: int,
    links: bool = False,
    hierarchy: bool = False,
) -> Any:
    pages = lab.load(corpus, labels=labels, links=links, hierarchy=hierarchy)
    return lab.select(pages, class_names(classes), per_class, seed)
