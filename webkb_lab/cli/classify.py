"""The commands that score, train and apply models."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.base.errors import listing
from webkb_lab.base.files import check_extension, check_output
from webkb_lab.base.outputs import Kind
from webkb_lab.cli.options import (
    AsJson,
    Classes,
    Corpus,
    Hierarchy,
    Labels,
    Model,
    NoLinks,
    PerClass,
    PoolSites,
    Protocol,
    Scheduler,
    Seed,
    TableOutput,
    chosen_pages,
    class_names,
    with_recipe_flags,
)
from webkb_lab.cli.output import check_table_output, print_line, write_table


def _to_divide(
    corpus: str, labels: Path | None, classes: str | None, per_class: int | None, *how: Any
) -> Any:
    """Folds that are given as rows count the whole corpus, so its classes are chosen later."""
    return chosen_pages(corpus, labels, None if per_class is None else classes, per_class, *how)


@with_recipe_flags
def evaluate(
    corpus: Corpus,
    recipe: dict[str, Any],
    model: Model = None,
    protocol: Protocol = "auto",
    classes: Classes = None,
    per_class: PerClass = None,
    labels: Labels = None,
    seed: Seed = 1,
    no_links: NoLinks = False,
    hierarchy: Hierarchy = False,
    predictions: Annotated[
        Path | None, Option(help="Write each test page's result as CSV.")
    ] = None,
    as_json: AsJson = False,
    pool_sites: PoolSites = False,
) -> None:
    """Score a model on pages that it was not trained on."""
    from webkb_lab.models.as_pipeline import candidate

    check_table_output(predictions, corpus, labels, kind=Kind.PREDICTIONS)
    links = candidate(model, hierarchy=hierarchy, **recipe).uses_links and not no_links
    pages = _to_divide(corpus, labels, classes, per_class, seed, links, hierarchy)
    result = lab.evaluate(
        pages,
        model,
        protocol,
        classes=class_names(classes),
        links=links,
        seed=seed,
        hierarchy=hierarchy,
        pool_sites=pool_sites,
        **recipe,
    )
    print(json.dumps(result.to_dict(), ensure_ascii=False, indent=2) if as_json else result)
    if predictions:
        own = {"page_label": result.unpooled.predictions["predicted"]} if result.unpooled else {}
        write_table(result.predictions.assign(**own, question=result.question), predictions)


@with_recipe_flags
def compare(
    corpus: Corpus,
    recipe: dict[str, Any],
    models: Annotated[list[str], Option(metavar="A,B", help="Names of models, or module:name.")],
    protocol: Protocol = "auto",
    classes: Classes = None,
    per_class: PerClass = None,
    labels: Labels = None,
    seed: Seed = 1,
    no_links: NoLinks = False,
    hierarchy: Hierarchy = False,
    outputs: Annotated[
        list[Path] | None,
        Option("-o", "--output", help="A .tex, .csv, .json, .png, .svg or .pdf file. Repeatable."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Score several models on the same folds, and test their differences."""
    from webkb_lab.evaluation.compare import FORMATS
    from webkb_lab.models.as_pipeline import candidates

    for output in outputs or []:
        check_extension(output, FORMATS)
        check_output(output, corpus, labels, kind=Kind.SCORES)
    names = class_names("\n".join(models)) or []
    links = any(one.uses_links for one in candidates(names, **recipe)) and not no_links
    pages = _to_divide(corpus, labels, classes, per_class, seed, links, hierarchy)
    result = lab.compare(
        pages,
        names,
        protocol,
        classes=class_names(classes),
        links=links,
        seed=seed,
        hierarchy=hierarchy,
        **recipe,
    )
    print(json.dumps(result.to_dict(), ensure_ascii=False, indent=2) if as_json else result)
    for output in outputs or []:
        result.save(output)


@with_recipe_flags
def train(
    corpus: Corpus,
    recipe: dict[str, Any],
    output: Annotated[Path, Option("-o", "--output", help="The model file to write.")],
    model: Model = None,
    classes: Classes = None,
    per_class: PerClass = None,
    labels: Labels = None,
    seed: Annotated[int, Option(help="Chooses the pages that calibrate the confidence.")] = 1,
    no_links: NoLinks = False,
    hierarchy: Hierarchy = False,
    scheduler: Scheduler = None,
) -> None:
    """Train a model and save it. The default one also learns from pages without a label."""
    from webkb_lab.models.as_pipeline import candidate
    from webkb_lab.models.model_json import check_saveable

    check_output(output, corpus, labels, kind=Kind.MODEL)
    found = candidate(model, hierarchy=hierarchy, **recipe)
    check_saveable(found.name, found.forms[0])
    links = found.uses_links and not no_links
    how = {"links": links, "seed": seed, "hierarchy": hierarchy, **recipe}
    if scheduler is None:
        pages = chosen_pages(corpus, labels, classes, per_class, seed, links, hierarchy)
        trained = lab.train(pages, model, **how)
    else:
        with lab.Cluster(scheduler) as cluster:
            trained = cluster.train(
                corpus,
                model,
                classes=class_names(classes),
                per_class=per_class,
                labels=labels,
                **how,
            )
    trained.save(output)
    about = f"{trained.name}, from {trained.pages:,} pages of {listing(trained.classes, 8)}"
    about += f", and {trained.unlabelled:,} without a label" * bool(trained.unlabelled)
    print_line(str(output), about)


def predict(
    model: Annotated[
        Path, Argument(help="A file that train wrote, page-types or names.", show_default=False)
    ],
    corpus: Corpus,
    output: TableOutput = None,
    explain: Annotated[
        bool, Option("--explain", help="Add the fields and terms that decided each page.")
    ] = False,
    no_links: NoLinks = False,
    scheduler: Scheduler = None,
    classes: Annotated[
        str | None, Option(metavar="A,B", help="For names: each class, or class: description.")
    ] = None,
    pool_sites: PoolSites = False,
    accept: Annotated[
        float | None,
        Option(
            metavar="0.95", help="Mark pages for review, so that this share of the rest is right."
        ),
    ] = None,
    details: Annotated[
        bool, Option("--details", help="Add address, headline, date and more, as a workbook has.")
    ] = False,
) -> None:
    """Give each page a label and a confidence, as CSV."""
    from webkb_lab.models.predictions import Asked

    check_table_output(output, corpus, model, kind=Kind.PREDICTIONS)
    details |= bool(output and output.suffix.lower() == ".xlsx")
    asked = vars(Asked(explain, pool_sites, accept, details))
    how = {"links": not no_links, "classes": class_names(classes), **asked}
    if scheduler is None:
        table = lab.predict(model, corpus, **how)
    else:
        with lab.Cluster(scheduler) as cluster:
            table = cluster.predict(model, corpus, **how)
    write_table(table.round(4), output)
    if "review" in table:
        print_line("review", f"{table['review'].sum():,} of {len(table):,} pages")


def models() -> None:
    """List the names that --model takes."""
    for name, entry in lab.MODELS.items():
        print(f"{name:26}{entry.title}")
