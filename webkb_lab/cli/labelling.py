"""The commands for pages that have no labels yet."""

from pathlib import Path
from typing import Annotated

from typer import Option

import webkb_lab as lab
from webkb_lab.base.errors import counted
from webkb_lab.base.files import atomic_path, check_extension, check_output
from webkb_lab.base.outputs import Kind
from webkb_lab.cli.options import Corpus, Encoder, Labels, Seed, TableOutput
from webkb_lab.cli.output import check_table_output, print_line, write_table


def group(
    corpus: Corpus,
    groups: Annotated[int | None, Option(metavar="N", help="By default it finds out.")] = None,
    output: TableOutput = None,
    map_file: Annotated[
        Path | None, Option("--map", help="Draw the pages as a .png, .svg or .pdf file.")
    ] = None,
    seed: Seed = 1,
    encoder: Encoder = None,
) -> None:
    """Find the kinds of page in a heap, as CSV."""
    check_table_output(output, corpus, kind=Kind.GROUPS)
    if map_file:
        kind = check_extension(map_file, [".png", ".svg", ".pdf"])
        check_output(map_file, corpus)
    table = lab.group(corpus, groups, seed, with_map=bool(map_file), encoder=encoder)
    write_table(table[["page", "group", "name", "typical"]], output)
    for (number, name), rows in table.groupby(["group", "name"]):
        typical = ", ".join(rows["page"][rows["typical"]])
        print_line(f"group {number}", f"{name} ({counted(len(rows), 'page')}, such as {typical})")
    if map_file:
        with atomic_path(map_file) as scratch:
            lab.plots.group_figure(table).savefig(scratch, format=kind[1:])


def suggest(
    corpus: Corpus,
    n: Annotated[int, Option("-n", help="How many pages.")] = 20,
    labels: Labels = None,
    output: Annotated[
        Path | None, Option("-o", "--output", help="A .csv or .xlsx file, to write or to add to.")
    ] = None,
    seed: Seed = 1,
    random: Annotated[bool, Option("--random", help="Draw a random sample, for shares.")] = False,
) -> None:
    """Choose the pages to label next, as a manifest to fill in."""
    from webkb_lab.labelling.label_file import add_round, next_round

    if output is None:
        return write_table(next_round(corpus, labels, n, seed, random), None)
    added, so_far = add_round(corpus, labels, n, seed, output, random)
    print_line(str(output), f"{counted(added, 'page')} to label, after {counted(so_far, 'label')}")
