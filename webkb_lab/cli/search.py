"""The commands that search pages."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.base.files import check_extension, check_output
from webkb_lab.base.outputs import Kind
from webkb_lab.cli.options import Corpus, Labels, TableOutput
from webkb_lab.cli.output import check_table_output, print_line, write_table


def search(
    corpus: Corpus,
    query: Annotated[str, Argument(help="The words to search for.", show_default=False)],
    category: Annotated[str | None, Option(help="A class, or any node of the topic tree.")] = None,
    top: Annotated[int | None, Option(metavar="N", help="Give only the best N pages.")] = None,
    ranker: Annotated[Path | None, Option(help="Weights that the command ranker learned.")] = None,
    labels: Labels = None,
    output: TableOutput = None,
) -> None:
    """Rank the pages that have any of a query's words, as CSV."""
    check_table_output(output, corpus, ranker, labels, kind=Kind.MATCHES)
    pages = lab.load(corpus, labels=labels, links=False) if labels else corpus
    found = lab.search(pages, query, category, ranker=ranker, top=top)
    if found.empty:
        print_line("note", "no page has any of those words")
    write_table(found.round(4), output)


def ranker(
    corpus: Corpus,
    qrels: Annotated[Path, Option(help="TREC judgments: lines of QUERY-ID 0 PAGE RELEVANCE.")],
    queries: Annotated[Path, Option(help="Lines of QUERY-ID and its words, or TREC topics.")],
    output: Annotated[Path, Option("-o", "--output", help="The .json file to write.")],
) -> None:
    """Learn the weights that search uses from your own judgments."""
    check_extension(output, [".json"])
    check_output(output, corpus, qrels, queries, kind=Kind.RANKER)
    judgments = lab.read_judgments(qrels, queries)
    learned = lab.SearchIndex(corpus).learn(judgments)
    learned.save(output)
    print_line(str(output), ", ".join(f"{name} {w:.2f}" for name, w in learned.weights.items()))
