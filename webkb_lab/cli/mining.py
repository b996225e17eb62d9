"""The commands that search and mine pages."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.cli.options import Corpus, Labels, TableOutput, given
from webkb_lab.cli.output import check_table_output, print_line, write_table
from webkb_lab.errors import InputError
from webkb_lab.files import check_extension, check_output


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
    check_table_output(output, corpus, ranker, labels)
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
    check_output(output, corpus, qrels, queries)
    judgments = lab.read_judgments(qrels, queries)
    learned = lab.SearchIndex(corpus).learn(judgments)
    learned.save(output)
    print_line(str(output), ", ".join(f"{name} {w:.2f}" for name, w in learned.weights.items()))


def records(
    pages: Annotated[
        list[str], Argument(help="Paths, file:/// URIs or URLs. Several merge into one table.")
    ],
    output: Annotated[
        Path | None,
        Option("-o", "--output", help="A .html, .xlsx, .json or .csv file [default: CSV]."),
    ] = None,
    table: Annotated[int | None, Option(min=1, metavar="N", help="Give only table N.")] = None,
    url: Annotated[str | None, Option(help="Where a saved page came from, for its links.")] = None,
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
) -> None:
    """Turn the lists of a page into tables, the main list first."""
    from webkb_lab.corpus.load import path_of
    from webkb_lab.export.records import RECORD_FORMATS, records_csv
    from webkb_lab.mining.records.find import named_source

    is_csv = not output or check_extension(output, RECORD_FORMATS) == ".csv"
    if output:
        check_output(output, *map(path_of, pages))
    options = given(
        threshold=threshold,
        max_nodes=max_nodes,
        content_similarity=content_similarity,
        ignore_formatting=ignore_formatting,
    )
    tables = lab.find_records(map(named_source, pages), url=url, **options)
    if not tables:
        print_line("note", "no list was found; one that scripts build is not in the HTML")
    elif table and table > len(tables):
        raise InputError(f"there is no table {table}; choose from 1 to {len(tables)}")
    elif table:
        tables = [tables[table - 1]]
    elif is_csv and len(tables) > 1:
        print_line("note", f"this is the first of {len(tables)} tables; see --table, or -o F.html")
    if output:
        lab.save_records(tables, output)
    else:
        print(records_csv(tables), end="")
