"""The commands that score, train and apply models."""

import json
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.cli.options import (
    Classes,
    Corpus,
    Hierarchy,
    Labels,
    Model,
    NoLinks,
    PerClass,
    Scheduler,
    Seed,
    TableOutput,
    chosen_pages,
    class_names,
    with_recipe_flags,
)
from webkb_lab.cli.output import check_table_output, print_line, write_table
from webkb_lab.errors import listing
from webkb_lab.files import check_output


def _checked_model(model: str | None, hierarchy: bool, recipe: dict[str, Any]) -> str:
    """Refuse a wrong model or option before any page is read."""
    from webkb_lab.models.catalogue import default_model

    name = default_model(hierarchy) if model is None else model
    lab.make_model(name, **recipe)
    return name


@with_recipe_flags
def evaluate(
    corpus: Corpus,
    recipe: dict[str, Any],
    model: Model = None,
    protocol: Annotated[str, Option(help="split:70, cv, by-site or by-university.")] = "cv",
    classes: Classes = None,
    per_class: PerClass = None,
    labels: Labels = None,
    seed: Seed = 1,
    no_links: NoLinks = False,
    hierarchy: Hierarchy = False,
    predictions: Annotated[
        Path | None, Option(help="Write each test page's result as CSV.")
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print JSON.")] = False,
) -> None:
    """Score a model on pages that it was not trained on."""
    check_table_output(predictions, corpus, labels)
    model = _checked_model(model, hierarchy, recipe)
    links = not no_links and lab.MODELS[model].weighting is None
    pages = chosen_pages(corpus, labels, classes, per_class, seed, links, hierarchy)
    result = lab.evaluate(
        pages, model, protocol, links=links, seed=seed, hierarchy=hierarchy, **recipe
    )
    print(json.dumps(result.to_dict(), ensure_ascii=False, indent=2) if as_json else result)
    if predictions:
        write_table(result.predictions, predictions)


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
    """Train a model on all labelled pages, and save it."""
    check_output(output, corpus, labels)
    model = _checked_model(model, hierarchy, recipe)
    links = not no_links and lab.MODELS[model].weighting is None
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
    print_line(str(output), about)


def predict(
    model: Annotated[Path, Argument(help="A file that train wrote.", show_default=False)],
    corpus: Corpus,
    output: TableOutput = None,
    explain: Annotated[
        bool, Option("--explain", help="Add the fields and terms that decided each page.")
    ] = False,
    no_links: NoLinks = False,
    scheduler: Scheduler = None,
) -> None:
    """Give each page a label and a confidence, as CSV."""
    check_table_output(output, corpus, model)
    loaded = lab.load_model(model)
    if scheduler is None:
        table = loaded.predict(corpus, links=not no_links, explain=explain)
    else:
        with lab.Cluster(scheduler) as cluster:
            table = cluster.predict(loaded, corpus, links=not no_links, explain=explain)
    write_table(table.round(4), output)


def models() -> None:
    """List the names that --model takes."""
    for name, entry in lab.MODELS.items():
        print(f"{name:26}{entry.title}")
