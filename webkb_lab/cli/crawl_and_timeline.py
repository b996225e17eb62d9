"""The commands that crawl a site and draw a timeline."""

from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import webkb_lab as lab
from webkb_lab.base.errors import counted
from webkb_lab.base.files import check_extension, check_output
from webkb_lab.base.outputs import Kind
from webkb_lab.cli.options import CORPUS_HELP, Language, given, with_flags
from webkb_lab.cli.output import print_line, print_notes, write_table

Keyword = Annotated[str | None, Option(help="A word or a phrase, in any case.")]


def _limits(
    max_pages: Annotated[int | None, Option(help="The most pages [default: 100].")] = None,
    delay: Annotated[float | None, Option(help="Seconds between requests [default: 1].")] = None,
    max_depth: Annotated[int | None, Option(help="Links from the seed [default: 20].")] = None,
    max_seconds: Annotated[float | None, Option(help="For the crawl [default: 3600].")] = None,
    max_megabytes: Annotated[float | None, Option(help="For one page [default: 10].")] = None,
    timeout: Annotated[float | None, Option(help="Seconds for one page [default: 30].")] = None,
    hosts: Annotated[
        list[str] | None,
        Option("--host", help="Another host to visit, with its subdomains. May repeat."),
    ] = None,
    order: Annotated[str | None, Option(help="focused [default] or breadth-first.")] = None,
    restart: Annotated[bool | None, Option("--restart", help="Replace the archive.")] = None,
) -> dict[str, Any]:
    return given(**locals())


@with_flags("limits", _limits)
def crawl(
    url: Annotated[str, Argument(help="The page to start at.", show_default=False)],
    output: Annotated[Path, Option("-o", "--output", help="The .warc.gz file to write or resume.")],
    limits: dict[str, Any],
    keyword: Keyword = None,
) -> None:
    """Save a site's pages politely, and rank them by a keyword's matches."""
    found = lab.crawl(url, output, keyword, **limits)
    facts = [counted(len(found), "page")]
    if resumed := found.attrs["resumed"]:
        facts.append(f"{resumed:,} of them from an earlier run (--restart fetches them anew)")
    if waiting := found.attrs["waiting"]:
        facts.append(f"{counted(waiting, 'link')} left (crawl again with more --max-pages)")
    print_line(str(output), "; ".join(facts))
    write_table(found, None)


@with_flags("limits", _limits)
def timeline(
    pages: Annotated[
        list[str], Argument(help=f"{CORPUS_HELP} One URL alone is crawled.", show_default=False)
    ],
    limits: dict[str, Any],
    keyword: Keyword = None,
    periods: Annotated[int | None, Option(help="How many [default: the years decide].")] = None,
    output: Annotated[
        Path | None,
        Option("-o", "--output", help="A .html, .xlsx, .json or .csv file [default: CSV]."),
    ] = None,
    prose: Annotated[bool, Option("--prose", help="Also articles and dated sentences.")] = False,
    details: Annotated[bool, Option("--details", help="Add date, heading and kind.")] = False,
    date_column: Annotated[str | None, Option(help="The header of the column of dates.")] = None,
    language: Language = None,
    warc: Annotated[Path | None, Option(help="Keep a URL's crawl in this .warc.gz file.")] = None,
) -> None:
    """Put the dated rows of tables and lists on a timeline, in periods."""
    from webkb_lab.corpus.load import path_of
    from webkb_lab.mining.records.find import named_source
    from webkb_lab.mining.timeline.export import TIMELINE_FORMATS

    if output:
        check_extension(output, TIMELINE_FORMATS)
        check_output(output, *map(path_of, pages), kind=Kind.TIMELINE)
    sources = list(map(named_source, pages))
    found = lab.timeline(
        sources if sources[1:] else sources[0], keyword, periods, prose=prose, details=details,
        date_column=date_column, language=language, warc=warc, **limits,
    )  # fmt: skip
    if output:
        lab.save_timeline(found, output)
    else:
        write_table(found.events, None)
    print_notes(found.notes)
    print_line(str(output or "note"), found.summary)
