"""The commands that lead from labels to a finding."""

import json
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.base.errors import InputError, counted
from webkb_lab.base.outputs import Kind
from webkb_lab.cli.options import AsJson, Corpus, Encoder, Labels, Model, Seed, TableOutput
from webkb_lab.cli.output import check_table_output, print_line, write_table


def agreement(
    files: Annotated[list[Path], Argument(help="Files of labels, with `coder` or one a coder.")],
    output: Annotated[
        Path | None, Option("-o", "--output", help="Write the pages on which they differ here.")
    ] = None,
    settled: Annotated[Path | None, Option(help="That file, with `label` filled in.")] = None,
    merged: Annotated[Path | None, Option(help="Write one label for each page here.")] = None,
    as_json: AsJson = False,
    seed: Seed = 1,
) -> None:
    """Measure how far coders agree, by Krippendorff's alpha."""
    if settled and not merged:
        raise InputError("--settled needs --merged, the file to write all the labels to")
    check_table_output(output, *files, settled)
    check_table_output(merged, *files, settled, output)
    result = lab.agreement(files, seed)
    labels = result.labels(settled) if merged else None
    print(json.dumps(result.to_dict(), ensure_ascii=False, indent=2) if as_json else result)
    for table, path in ((result.disagreements, output), (labels, merged)):
        if path:
            write_table(table, path)


def check_labels(
    corpus: Corpus,
    labels: Labels = None,
    output: TableOutput = None,
    model: Model = None,
    encoder: Encoder = None,
    seed: Seed = 1,
) -> None:
    """List the labels, those most likely to be wrong first, as CSV."""
    check_table_output(output, corpus, labels, kind=Kind.DOUBTS)
    table = lab.check_labels(lab.load(corpus, labels=labels), model, seed, encoder=encoder)
    write_table(table.round(4), output)


def shares(
    corpus: Corpus,
    labels: Labels = None,
    by: Annotated[str | None, Option(metavar="COLUMN", help="Such as year or site.")] = None,
    output: TableOutput = None,
    model: Model = None,
    encoder: Encoder = None,
    seed: Seed = 1,
) -> None:
    """Estimate each class's share of all the pages, with a 95% interval, as CSV."""
    check_table_output(output, corpus, labels, kind=Kind.SHARES)
    table = lab.shares(lab.load(corpus, labels=labels), None, by, model, seed, encoder=encoder)
    write_table(table.round(dict.fromkeys(["share", "low", "high"], 6)), output)
    said = table.attrs
    print_line(
        "shares",
        f"of {counted(said['pages'], 'page')} ({said['not_ok']:,} not ok, "
        f"{counted(said['duplicates'], 'duplicate')}), by {counted(said['labelled'], 'label')}, "
        f"of which {said['sample']:,} were drawn at random",
    )
