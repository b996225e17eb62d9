"""The commands that turn pages into files."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import webkb_lab as lab
from webkb_lab.base.errors import InputError
from webkb_lab.base.files import check_extension, check_output, scratch_folder
from webkb_lab.base.outputs import Kind
from webkb_lab.cli.options import Corpus, Labels, Scheduler, Selection, recipe_flags, with_flags
from webkb_lab.cli.output import print_line


@with_flags("recipe", recipe_flags)
@with_flags("chosen", Selection)
def dataset(
    chosen: Selection,
    recipe: dict[str, Any],
    output: Annotated[Path, Option("-o", "--output", help="A .arff or .csv file.")],
    split: Annotated[
        float | None, Option(metavar="P", help="Write NAME-train and NAME-test, P% for training.")
    ] = None,
    test: Annotated[
        str | None, Option(metavar="CORPUS", help="Write that pair, with these pages as the test.")
    ] = None,
) -> None:
    """Write a data set that WEKA opens."""
    from webkb_lab.features.dataset import check_data_set_path, save_together

    check_data_set_path(output)
    if split is not None and test:
        raise InputError("--split and --test both choose the test pages; give one")
    pair = [output.with_stem(f"{output.stem}-{side}") for side in ("train", "test")]
    paths = pair if split is not None or test else [output]
    for path in paths:
        check_output(path, chosen.corpus, chosen.labels, test, kind=Kind.DATA_SET)
    pages = chosen.of(lab.load(chosen.corpus, labels=chosen.labels, links=False))
    if split is not None:
        first, rest = next(lab.PercentageSplit(split, chosen.seed).split(pages))
        sets = [*lab.make_dataset_pair(pages.iloc[first], pages.iloc[rest], corpus=pages, **recipe)]
    elif test:
        sets = [*lab.make_dataset_pair(pages, lab.load(test, links=False), **recipe)]
    else:
        sets = [lab.make_dataset(pages, **recipe)]
    files = dict(zip(paths, sets, strict=True))
    save_together(files)
    for path, data in files.items():
        print_line(str(path), f"{len(data.labels):,} pages, {len(data.terms):,} terms")


def extract(
    corpus: Corpus,
    output: Annotated[
        Path | None, Option("-o", "--output", help="A .xlsx, .parquet, .jsonl, .json or .csv file.")
    ] = None,
    labels: Labels = None,
    scheduler: Scheduler = None,
    main: Annotated[bool, Option("--main", help="Add the main text and its facts.")] = False,
    markdown: Annotated[bool, Option("--markdown", help="As --main, in Markdown.")] = False,
) -> None:
    """Give each page's six fields, as JSON Lines. Parquet output is itself a corpus."""
    import pandas as pd

    from webkb_lab.base.tables import json_lines, save_table
    from webkb_lab.corpus import extract as fields
    from webkb_lab.corpus.formats.parquet import write_parquet

    main = main or markdown
    is_parquet = output and check_extension(output, fields.EXTRACT_FORMATS) == ".parquet"
    # Workers write Parquet as a folder, which has a check of its own.
    if output and not (scheduler and is_parquet and output.is_dir()):
        check_output(output, corpus, labels, kind=Kind.FIELDS)
    if scheduler is None:
        pages = fields.with_fields(corpus, labels, fields.Wanted(main=main, markdown=markdown))
        if output and is_parquet:
            write_parquet(pages, output)
        elif output:
            save_table(fields.named_fields(pages, main), output)
        else:
            print(json_lines(fields.named_fields(pages, main)), end="")
    elif output and is_parquet:
        with lab.Cluster(scheduler) as cluster:
            count = cluster.extract(corpus, output, labels=labels, main=main, markdown=markdown)
        print_line(str(output), f"{count:,} pages")
    else:
        with lab.Cluster(scheduler) as cluster, scratch_folder(output or "fields") as folder:
            stored = folder / "pages.parquet"
            cluster.extract(corpus, stored, labels=labels, main=main, markdown=markdown)
            tables = fields.stored_fields(stored, main)
            if output:
                save_table(pd.concat(tables), output)
            else:
                sys.stdout.writelines(map(json_lines, tables))
