"""The command that turns lists into tables."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.base.errors import InputError
from webkb_lab.base.files import check_extension, check_output, write_text
from webkb_lab.base.garbage import collector_paused
from webkb_lab.base.outputs import Kind
from webkb_lab.cli.options import Language, given, with_flags
from webkb_lab.cli.output import print_line, print_notes


def _settings(
    threshold: Annotated[
        float | None, Option(help="The similarity at which nodes are alike [default: 0.6].")
    ] = None,
    max_nodes: Annotated[
        int | None, Option(help="The most siblings that one record spans [default: 9].")
    ] = None,
    content_similarity: Annotated[
        bool | None, Option(help="Let like text count toward a match [default: yes].")
    ] = None,
    ignore_formatting: Annotated[
        bool | None, Option(help="Treat tags such as b and i as text [default: no].")
    ] = None,
    language: Language = None,
) -> dict[str, Any]:
    return given(
        threshold=threshold, max_nodes=max_nodes, content_similarity=content_similarity,
        ignore_formatting=ignore_formatting, language=language,
    )  # fmt: skip


@with_flags("settings", _settings)
@collector_paused()
def records(
    pages: Annotated[
        list[str], Argument(help="Paths, file:/// URIs or URLs. Several merge into one table.")
    ],
    settings: dict[str, Any],
    output: Annotated[
        Path | None,
        Option("-o", "--output", help="A .html, .xlsx, .json or .csv file [default: CSV]."),
    ] = None,
    table: Annotated[int | None, Option(min=1, metavar="N", help="Give only table N.")] = None,
    url: Annotated[str | None, Option(help="Where a saved page came from, for its links.")] = None,
    tidy: Annotated[
        bool, Option("--tidy", help="Name columns by their role; give numbers and ISO dates.")
    ] = False,
    save_recipe: Annotated[
        Path | None, Option(help="Write the list and its tidy columns to this .json file.")
    ] = None,
    recipe: Annotated[
        Path | None, Option(help="Take the list and columns that this file names.")
    ] = None,
) -> None:
    """Turn the lists of a page into tables, the main list first."""
    from webkb_lab.base.tables import csv_text
    from webkb_lab.corpus.load import path_of
    from webkb_lab.mining.records.depta import Depta
    from webkb_lab.mining.records.export import RECORD_FORMATS, records_html
    from webkb_lab.mining.records.find import list_pages, named_source, warn_of
    from webkb_lab.mining.records.tidy.recipe import load_recipe

    extension = check_extension(output, RECORD_FORMATS) if output else ".csv"
    if save_recipe:
        check_extension(save_recipe, [".json"])
        check_output(save_recipe, *map(path_of, pages), kind=Kind.RECIPE)
        if output and output.resolve() == save_recipe.resolve():
            raise InputError("-o and --save-recipe name the same file; give two names")
    if output:
        check_output(output, recipe, *map(path_of, pages), kind=Kind.TABLE)
    if recipe and table:
        raise InputError("a recipe says which list to take; leave out --table")
    saved = load_recipe(recipe) if recipe else None
    depta = Depta([*list_pages(map(named_source, pages), url)], lab.RecordSettings(**settings))
    regions = [] if saved else _chosen(depta.regions, table, is_one=extension == ".csv")
    tidy = tidy or bool(save_recipe) or extension == ".html"
    tables = [depta.table_by(saved)] if saved else [depta.table(r, tidy) for r in regions]
    if save_recipe and not tables:
        raise InputError("no list was found, so there is no recipe to save")
    warn_of(tables)
    print_notes(tables[0].attrs["notes"] if tables else ())
    if save_recipe:
        lab.save_recipe(tables[0], save_recipe)
    if not output:
        print(csv_text(tables[0]) if tables else "", end="")
    elif extension == ".html":
        html = records_html(tables, [depta.table(region) for region in regions])
        write_text(output, html, kind=Kind.TABLE)
    else:
        lab.save_records(tables, output)


def _chosen(regions: list[Any], number: int | None, is_one: bool) -> list[Any]:
    if not regions:
        print_line("note", "no list was found; one that scripts build is not in the HTML")
    elif number and number > len(regions):
        raise InputError(f"there is no table {number}; choose from 1 to {len(regions)}")
    elif not number and is_one and len(regions) > 1:
        print_line("note", f"this is the first of {len(regions)} tables; see --table, or -o F.html")
    return regions[(number or 1) - 1 :][: 1 if number or is_one else None]
