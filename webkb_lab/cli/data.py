"""The commands that turn pages into files."""

import sys
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import webkb_lab as lab
from webkb_lab.base.errors import InputError
from webkb_lab.base.files import check_extension, check_output
from webkb_lab.base.outputs import Kind
from webkb_lab.cli.options import (
    Classes,
    Corpus,
    Labels,
    PerClass,
    Scheduler,
    Seed,
    chosen_pages,
    with_recipe_flags,
)
from webkb_lab.cli.output import print_line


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
    from webkb_lab.features.weka_files import check_data_set_path, save_together

    check_data_set_path(output)
    pair = (output.with_stem(f"{output.stem}-train"), output.with_stem(f"{output.stem}-test"))
    for path in pair if split is not None or test else [output]:
        check_output(path, corpus, labels, test, kind=Kind.DATA_SET)
    if split is not None and test:
        raise InputError("--split and --test both choose the test pages; give one")
    pages = chosen_pages(corpus, labels, classes, per_class, seed)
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


def extract(
    corpus: Corpus,
    output: Annotated[
        Path | None, Option("-o", "--output", help="A .xlsx, .parquet, .jsonl, .json or .csv file.")
    ] = None,
    labels: Labels = None,
    scheduler: Scheduler = None,
    main: Annotated[
        bool, Option("--main", help="Add the main text, headline, author and date.")
    ] = False,
) -> None:
    """Give each page's six fields, as JSON Lines. Parquet output is itself a corpus."""
    from webkb_lab.base.tables import json_lines
    from webkb_lab.corpus.extract import EXTRACT_FORMATS, named_fields, save_extracted

    if output:
        check_extension(output, EXTRACT_FORMATS)
    # Workers write Parquet as a folder, which has a check of its own.
    if output and not (scheduler and output.is_dir() and output.suffix.lower() == ".parquet"):
        check_output(output, corpus, labels, kind=Kind.FIELDS)
    if scheduler is not None:
        _extract_on(scheduler, corpus, output, labels, main)
        return
    pages = lab.load(corpus, labels=labels, allow_empty=main)
    if output:
        save_extracted(pages, output, main)
    else:
        print(json_lines(named_fields(pages, main)), end="")


def _extract_on(
    scheduler: str, corpus: str, output: Path | None, labels: Path | None, main: bool
) -> None:
    import pandas as pd

    from webkb_lab.base.files import scratch_folder
    from webkb_lab.base.tables import json_lines, save_table
    from webkb_lab.cluster.extraction import check_target, extract
    from webkb_lab.cluster.workers import connect, failures_as_errors
    from webkb_lab.corpus.extract import stored_fields

    if output and output.suffix.lower() == ".parquet":
        check_target(output, corpus)
        # A `Cluster` would import scikit-learn, which takes a second.
        with connect(scheduler) as workers, failures_as_errors(workers):
            count = extract(workers, corpus, output, labels, main)
        print_line(str(output), f"{count:,} pages")
        return
    with lab.Cluster(scheduler) as cluster, scratch_folder(output or "fields") as folder:
        cluster.extract(corpus, folder / "pages.parquet", labels=labels, main=main)
        tables = stored_fields(folder / "pages.parquet", main)
        if output:
            save_table(pd.concat(tables), output)
        else:
            sys.stdout.writelines(map(json_lines, tables))
