"""The arguments that several commands share."""

import csv
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.base.errors import InputError

Command = Callable[..., None]
CORPUS_HELP = (
    "sample, webkb, webkb-600, a folder, an archive, a WARC, "
    "a manifest, a table of texts, a page or a URL."
)
Corpus = Annotated[str, Argument(help=CORPUS_HELP, show_default=False)]
Labels = Annotated[
    Path | None, Option(help="A .csv or .xlsx file that labels the pages by file or URL.")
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
Model = Annotated[
    str | None, Option(help="One that `webkb-lab models` lists, or module:name [default: best].")
]
Encoder = Annotated[
    str | None, Option(metavar="NAME", help="A sentence-transformers model's name, or its folder.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Seed = Annotated[int, Option(help="The seed of all that is drawn at random.")]


def with_flags(name: str, reader: Callable[..., Any]) -> Callable[[Command], Command]:
    """Give a command the reader's flags. What the reader makes of them is its argument `name`."""
    flags = inspect.signature(reader).parameters

    def extended(command: Command) -> Command:
        @wraps(command)
        def run(**arguments: Any) -> None:
            read = reader(**{flag: arguments.pop(flag) for flag in flags})
            command(**{name: read}, **arguments)

        own = [value for key, value in inspect.signature(command).parameters.items() if key != name]
        both = [value.replace(kind=value.KEYWORD_ONLY) for value in (*own, *flags.values())]
        run.__signature__ = inspect.Signature(both)  # type: ignore[attr-defined]
        run.__annotations__ = {value.name: value.annotation for value in both}
        return run

    return extended


def given(**options: Any) -> dict[str, Any]:
    """Those that the user set, so that the package's own defaults stand for the rest."""
    return {name: value for name, value in options.items() if value is not None}


def class_names(text: str | None) -> list[str] | None:
    """A name with a comma in it is quoted, as in CSV."""
    if text is None:
        return None
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]


@dataclass
class Selection:
    """The flags that say which pages of a corpus to use."""

    corpus: Corpus
    classes: Annotated[str | None, Option(metavar="A,B", help="Use only these classes.")] = None
    per_class: Annotated[int | None, Option(metavar="N", help="At most N of each class.")] = None
    labels: Labels = None
    seed: Seed = 1

    def of(self, pages: Any) -> Any:
        return lab.select(pages, class_names(self.classes), self.per_class, self.seed)


def recipe_flags(
    weighting: Annotated[str | None, Option(help="tfidf, binary, count or ltc.")] = None,
    thesis: Annotated[bool, Option("--thesis", help="Start from the thesis recipe.")] = False,
    page_percent: Annotated[float | None, Option(help="How much of each page to read.")] = None,
    min_length: Annotated[int | None, Option(help="Drop shorter words (2; thesis 4).")] = None,
    remove_duplicates: Annotated[
        bool | None,
        Option("--remove-duplicates/--keep-duplicates", help="Count a word once a page."),
    ] = None,
    stop_words: Annotated[Path | None, Option(help="A file of stop words to use instead.")] = None,
    keep_stop_words: Annotated[bool, Option("--keep-stop-words", help="Drop none.")] = False,
    stem: Annotated[bool | None, Option("--stem/--no-stem", help="Reduce words to stems.")] = None,
    language: Annotated[str | None, Option(help="Whose stems, such as de [default: en].")] = None,
    main: Annotated[
        bool, Option("--main", help="Read the main text alone, without menus.")
    ] = False,
) -> dict[str, Any]:
    if stop_words and keep_stop_words:
        raise InputError("--stop-words and --keep-stop-words contradict each other; give one")
    changes = given(page_percent=page_percent, min_length=min_length, stem=stem, main_text=main)
    changes |= given(remove_duplicates=remove_duplicates, language=language)
    if stop_words or keep_stop_words:
        changes["stop_words"] = lab.read_stop_words(stop_words) if stop_words else ()
    preset = lab.THESIS if thesis else lab.Extraction()
    return given(settings=preset.but(**changes), weighting=weighting or None)
