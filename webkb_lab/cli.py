"""The command line: read arguments, call the package, print.

Commands import what they use when they run, so that `--help` answers at once.
"""

import csv
import inspect
import json
import os
import sys
import warnings
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.errors import InputError, listing
from webkb_lab.files import check_extension, check_output

app = typer.Typer(
    help="Classify web pages, and reproduce the experiments as reports.",
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)

CORPUS_HELP = (
    "sample, webkb, webkb-600, a folder, an archive, a WARC, a CSV manifest, a page or a URL."
)
Corpus = Annotated[str, Argument(help=CORPUS_HELP, show_default=False)]
Classes = Annotated[str | None, Option(metavar="A,B", help="Use only these classes.")]
Labels = Annotated[Path | None, Option(help="A CSV manifest that labels the pages by file or URL.")]
Model = Annotated[str, Option(help="A model's name; `webkb-lab models` lists them.")]
NoLinks = Annotated[
    bool, Option("--no-links", help="Use nothing that other pages' links say about a page.")
]
PerClass = Annotated[int | None, Option(metavar="N", help="Draw at most N pages of each class.")]
Seed = Annotated[int, Option(help="The seed of the random split.")]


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
    }
    preset = lab.THESIS if thesis else lab.Extraction()
    settings = preset.but(**{name: value for name, value in changes.items() if value is not None})
    return {"settings": settings} | ({"weighting": weighting} if weighting else {})


def with_recipe_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the extraction flags, which reach it as one `recipe` argument."""
    flags = inspect.signature(_recipe).parameters

    @wraps(command)
    def run(**arguments: Any) -> None:
        recipe = _recipe(**{name: arguments.pop(name) for name in flags})
        command(recipe=recipe, **arguments)

    own = [
        value for name, value in inspect.signature(command).parameters.items() if name != "recipe"
    ]
    run.__signature__ = inspect.Signature([*own, *flags.values()])  # type: ignore[attr-defined]
    run.__annotations__ = {value.name: value.annotation for value in (*own, *flags.values())}
    return run


def _names(text: str | None) -> list[str] | None:
    """A name with a comma in it is quoted, as in CSV."""
    if text is None:
        return None
    rows = csv.reader(text.splitlines(), skipinitialspace=True)
    return [name.strip() for row in rows for name in row if name.strip()]


def _pages(
    corpus: str,
    labels: Path | None,
    classes: str | None,
    per_class: int | None,
    seed: int,
    links: bool = False,
) -> Any:
    pages = lab.load(corpus, labels=labels, links=links)
    return lab.select(pages, _names(classes), per_class, seed)


def _reads_links(model: str, no_links: bool, recipe: dict[str, Any]) -> bool:
    """It also refuses a wrong model or option before any page is read."""
    lab.make_model(model, **recipe)
    return not no_links and lab.MODELS[model].weighting is None


@app.command()
def reproduce(
    studies: Annotated[
        list[str] | None, Argument(help="Studies to run, or all [default: thesis].")
    ] = None,
    corpus: Annotated[str, Option(help=CORPUS_HELP)] = "sample",
    out: Annotated[
        Path | None, Option(help="The folder to write [default: reports/CORPUS].")
    ] = None,
    seed: Seed = 1,
) -> None:
    """Run studies, and write their HTML reports, tables and notebooks."""
    print(lab.reproduce(studies or "thesis", corpus, out, seed))


@app.command()
def sweep(
    notebook: Annotated[str, Argument(help="A notebook's path, or a bundled one such as `table`.")],
    out: Annotated[Path, Option(help="The folder for the runs and results.csv.")],
    parameter: Annotated[
        list[str] | None, Option("-p", "--parameter", metavar="NAME=A,B", help="Values to try.")
    ] = None,
    jobs: Annotated[int, Option(help="How many runs go at a time.")] = 1,
) -> None:
    """Run a notebook once for each combination of parameters, and gather the results."""
    from webkb_lab.show.parameters import defaults_of, find_notebook, parse_grid, read_notebook
    from webkb_lab.text.export import csv_text

    grid = parse_grid(parameter or [], defaults_of(read_notebook(find_notebook(notebook))))
    print(csv_text(lab.sweep(notebook, grid, out, jobs)), end="")


@app.command()
def init(folder: Annotated[Path, Argument(help="Where to put them.")]) -> None:
    """Copy the notebooks into a folder to work in."""
    from webkb_lab.show.reproduce import copy_notebooks

    print(*copy_notebooks(folder), sep="\n")


@app.command()
@with_recipe_flags
def dataset(
    corpus: Corpus,
    recipe: dict[str, Any],
    output: Annotated[Path, Option("-o", "--output", help="A .arff or .csv file.")],
    split: Annotated[
        float | None, Option(metavar="P", help="Write NAME-train and NAME-test, P% for training.")
    ] = None,
    test: Annotated[
        str | None, Option(metavar="CORPUS", help="Write that pair, with these pages as the test.")
    ] = None,
    seed: Seed = 1,
    classes: Classes = None,
    per_class: PerClass = None,
    labels: Labels = None,
) -> None:
    """Write a data set that WEKA opens."""
    from webkb_lab.text.export import check_data_set_path, save_together

    check_data_set_path(output)
    check_output(output, corpus, labels, test)
    if split is not None and test:
        raise InputError("--split and --test both choose the test pages; give one")
    pages = _pages(corpus, labels, classes, per_class, seed)
    pair = (output.with_stem(f"{output.stem}-train"), output.with_stem(f"{output.stem}-test"))
    if split is not None:
        sides = [pages.iloc[rows] for rows in next(lab.PercentageSplit(split, seed).split(pages))]
        data = dict(
            zip(
                pair, lab.make_dataset_pair(sides[0], sides[1], corpus=pages, **recipe), strict=True
            )
        )
    elif test:
        others = lab.load(test, links=False)
        data = dict(zip(pair, lab.make_dataset_pair(pages, others, **recipe), strict=True))
    else:
        data = {output: lab.make_dataset(pages, **recipe)}
    save_together(data)
    for path, written in data.items():
        print(
            f"{path}: {len(written.labels):,} pages, {len(written.terms):,} terms", file=sys.stderr
        )


@app.command()
@with_recipe_flags
def evaluate(
    corpus: Corpus,
    recipe: dict[str, Any],
    model: Model = "best",
    protocol: Annotated[str, Option(help="split:70, cv, by-site or by-university.")] = "cv",
    classes: Classes = None,
    per_class: PerClass = None,
    labels: Labels = None,
    seed: Seed = 1,
    no_links: NoLinks = False,
    predictions: Annotated[
        Path | None, Option(help="Write each test page's result as CSV.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score a model on pages that it was not trained on."""
    from webkb_lab.text.export import TABLE_FORMATS, save_table

    if predictions:
        check_extension(predictions, TABLE_FORMATS)
        check_output(predictions, corpus, labels)
    links = _reads_links(model, no_links, recipe)
    pages = _pages(corpus, labels, classes, per_class, seed, links)
    result = lab.evaluate(pages, model, protocol, links=links, seed=seed, **recipe)
    print(json.dumps(result.to_dict(), ensure_ascii=False, indent=2) if as_json else result)
    if predictions:
        save_table(result.predictions, predictions)


@app.command()
@with_recipe_flags
def train(
    corpus: Corpus,
    recipe: dict[str, Any],
    output: Annotated[Path, Option("-o", "--output", help="The model file to write.")],
    model: Model = "best",
    classes: Classes = None,
    per_class: PerClass = None,
    labels: Labels = None,
    seed: Annotated[int, Option(help="Chooses the pages that calibrate the confidence.")] = 1,
    no_links: NoLinks = False,
) -> None:
    """Train a model on all labelled pages, and save it."""
    check_output(output, corpus, labels)
    links = _reads_links(model, no_links, recipe)
    pages = _pages(corpus, labels, classes, per_class, seed, links)
    trained = lab.train(pages, model, links=links, seed=seed, **recipe)
    trained.save(output)
    about = f"{trained.name}, from {trained.pages:,} pages of {listing(trained.classes, 8)}"
    _print_line(str(output), about)


@app.command()
def predict(
    model: Annotated[Path, Argument(help="A file that train wrote.", show_default=False)],
    corpus: Corpus,
    output: Annotated[
        Path | None, Option("-o", "--output", help="A .csv, .json or .jsonl file.")
    ] = None,
    explain: Annotated[
        bool, Option("--explain", help="Add the fields and terms that decided each page.")
    ] = False,
    no_links: NoLinks = False,
) -> None:
    """Give each page a label and a confidence, as CSV."""
    from webkb_lab.text.export import TABLE_FORMATS, csv_text, save_table

    if output:
        check_extension(output, TABLE_FORMATS)
        check_output(output, corpus, model)
    table = lab.predict(model, corpus, links=not no_links, explain=explain).round(4)
    if output:
        save_table(table, output)
    else:
        print(csv_text(table), end="")


@app.command()
def extract(
    corpus: Corpus,
    output: Annotated[
        Path | None, Option("-o", "--output", help="A .parquet, .jsonl, .json or .csv file.")
    ] = None,
    labels: Labels = None,
) -> None:
    """Give each page's six fields, as JSON Lines. Parquet output is itself a corpus."""
    from webkb_lab.corpus.extract import EXTRACT_FORMATS, named_fields, save_extracted
    from webkb_lab.text.export import json_lines

    if output:
        check_extension(output, EXTRACT_FORMATS)
        check_output(output, corpus, labels)
        save_extracted(lab.load(corpus, labels=labels), output)
    else:
        print(json_lines(named_fields(lab.load(corpus, labels=labels))), end="")


@app.command()
def models() -> None:
    """List the names that --model takes."""
    for name, entry in lab.MODELS.items():
        print(f"{name:26}{entry.title}")


@app.callback(invoke_without_command=True)
def _options(
    context: typer.Context,
    version: Annotated[bool, Option("--version", help="Print the version.")] = False,
) -> None:
    if version or context.invoked_subcommand is None:
        print(lab.__version__ if version else context.get_help())
        raise typer.Exit


def _print_line(kind: str, message: object) -> None:
    """One line, whatever line breaks or terminal codes a file name brought into it."""
    line = "".join(letter if letter.isprintable() else " " for letter in str(message))
    print(f"{kind}: {line}", file=sys.stderr)


def main(arguments: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("once", lab.LabWarning)
            warnings.showwarning = lambda message, *_, **__: _print_line("warning", message)
            status = app(arguments, prog_name="webkb-lab", standalone_mode=False)
        sys.stdout.flush()
    except InputError as error:
        _print_line("error", error)
        status = 2
    except typer.TyperException as error:
        _print_line("error", f"{error.format_message()} See webkb-lab --help.")
        status = 2
    except BrokenPipeError:
        # Whoever read the output has gone; Python must not try to flush to them again.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    sys.exit(status or 0)
