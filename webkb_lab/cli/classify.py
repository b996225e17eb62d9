"""The commands that score, train and apply models."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.base.errors import listing
from webkb_lab.base.files import check_extension, check_output
from webkb_lab.base.outputs import Kind
from webkb_lab.cli.options import (
    AsJson,
    Corpus,
    Encoder,
    Model,
    Scheduler,
    Selection,
    TableOutput,
    class_names,
    recipe_flags,
    with_flags,
)
from webkb_lab.cli.output import check_table_output, print_line, write_table

Protocol = Annotated[
    str, Option(help="auto, cv, cv:10, cv:5x3, split:70, by-site, by-university or module:name.")
]
NoLinks = Annotated[bool, Option("--no-links", help="Ignore what links say about a page.")]
PoolSites = Annotated[bool, Option("--pool-sites", help="Give all the pages of a host one label.")]


@dataclass
class Task(Selection):
    """The flags that say what a model is to learn, and from which pages."""

    no_links: NoLinks = False
    hierarchy: Annotated[
        bool,
        Option("--hierarchy", help="Read nested folders as a topic tree, for hierarchical-svm."),
    ] = False
    encoder: Encoder = None

    def pages(self, uses_links: bool) -> Any:
        """Folds that are given as rows count the whole corpus, so `options` chooses the classes."""
        links = uses_links and not self.no_links
        pages = lab.load(self.corpus, labels=self.labels, links=links, hierarchy=self.hierarchy)
        return pages if self.per_class is None else self.of(pages)

    @property
    def options(self) -> dict[str, Any]:
        chosen = {"classes": class_names(self.classes), "links": not self.no_links}
        return chosen | {"seed": self.seed, "hierarchy": self.hierarchy, "encoder": self.encoder}


@with_flags("recipe", recipe_flags)
@with_flags("task", Task)
def evaluate(
    task: Task,
    recipe: dict[str, Any],
    model: Model = None,
    protocol: Protocol = "auto",
    predictions: Annotated[Path | None, Option(help="Write each test page's result here.")] = None,
    as_json: AsJson = False,
    pool_sites: PoolSites = False,
) -> None:
    """Score a model on pages that it was not trained on."""
    from webkb_lab.models.as_pipeline import candidate

    check_table_output(predictions, task.corpus, task.labels, kind=Kind.PREDICTIONS)
    found = candidate(model, hierarchy=task.hierarchy, encoder=task.encoder, **recipe)
    pages = task.pages(found.uses_links)
    result = lab.evaluate(pages, model, protocol, pool_sites=pool_sites, **task.options, **recipe)
    print(json.dumps(result.to_dict(), ensure_ascii=False, indent=2) if as_json else result)
    if predictions:
        own = {"page_label": result.unpooled.predictions["predicted"]} if result.unpooled else {}
        write_table(result.predictions.assign(**own, question=result.question), predictions)


@with_flags("recipe", recipe_flags)
@with_flags("task", Task)
def compare(
    task: Task,
    recipe: dict[str, Any],
    models: Annotated[list[str], Option(metavar="A,B", help="Names of models, or module:name.")],
    protocol: Protocol = "auto",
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
        check_output(output, task.corpus, task.labels, kind=Kind.SCORES)
    names = class_names("\n".join(models)) or []
    pages = task.pages(any(one.uses_links for one in candidates(names, **recipe)))
    result = lab.compare(pages, names, protocol, **task.options, **recipe)
    print(json.dumps(result.to_dict(), ensure_ascii=False, indent=2) if as_json else result)
    for output in outputs or []:
        result.save(output)


@with_flags("recipe", recipe_flags)
@with_flags("task", Task)
def train(
    task: Task,
    recipe: dict[str, Any],
    output: Annotated[Path, Option("-o", "--output", help="The model file to write.")],
    model: Model = None,
    scheduler: Scheduler = None,
) -> None:
    """Train a model and save it. The default one also learns from pages without a label."""
    from webkb_lab.models.as_pipeline import candidate
    from webkb_lab.models.model_file import check_saveable

    check_output(output, task.corpus, task.labels, kind=Kind.MODEL)
    found = candidate(model, hierarchy=task.hierarchy, encoder=task.encoder, **recipe)
    check_saveable(found.name, found.pipeline)
    if scheduler is None:
        trained = lab.train(task.pages(found.uses_links), model, **task.options, **recipe)
    else:
        how: dict[str, Any] = {"per_class": task.per_class, "labels": task.labels, **task.options}
        with lab.Cluster(scheduler) as cluster:
            trained = cluster.train(task.corpus, model, **how, **recipe)
    trained.save(output)
    about = f"{trained.name}, from {trained.pages:,} pages of {listing(trained.classes, 8)}"
    others = f", and {trained.unlabelled:,} without a label" if trained.unlabelled else ""
    print_line(str(output), about + others)


def predict(
    model: Annotated[Path, Argument(help="A file that train wrote, page-types or names.")],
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
        Option(metavar="0.95", help="Mark pages for review, so this share of the rest is right."),
    ] = None,
    details: Annotated[
        bool, Option("--details", help="Add address, headline, date and more, as a workbook has.")
    ] = False,
    encoder: Encoder = None,
) -> None:
    """Give each page a label and a confidence, as CSV."""
    check_table_output(output, corpus, model, kind=Kind.PREDICTIONS)
    details |= bool(output and output.suffix.lower() == ".xlsx")
    how: dict[str, Any] = {
        "links": not no_links,
        "classes": class_names(classes),
        "encoder": encoder,
    }
    how |= {"explain": explain, "pool_sites": pool_sites, "accept": accept, "details": details}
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
