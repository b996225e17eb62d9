"""`crawl`: best-first from a seed, into a WARC file."""

from collections import defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

import pandas as pd
from tqdm import tqdm

from webkb_lab.base.errors import InputError, counted, listing, warn
from webkb_lab.base.files import PathLike, check_writable, make_folder
from webkb_lab.base.urls import page_key
from webkb_lab.corpus import fetch
from webkb_lab.corpus.document import to_row
from webkb_lab.mining.crawl.frontier import MAX_WAITING, Frontier, Target, page_heat, promise
from webkb_lab.mining.crawl.politeness import Closed, OutOfTime, PoliteClient, redirect_target
from webkb_lab.mining.crawl.scope import Scope, may_be_page, request_url, seed_url
from webkb_lab.mining.crawl.settings import CrawlSettings
from webkb_lab.mining.crawl.text_and_links import leads_of, shown_text
from webkb_lab.mining.crawl.warc_file import END_OF_RUN, Archive, Kept, Passed
from webkb_lab.mining.keyword import Keyword
from webkb_lab.page.page import Page

Progress = Callable[[int, int], None]
NOT_HTML = "it is not HTML"
# The gain of an address that failed in an earlier run, which is tried last.
_LAST = -1e6
_LONG_WAIT, _MOST_REASONS = 3, 10


def crawl(
    url: str,
    output: PathLike,
    keyword: str | None = None,
    *,
    restart: bool = False,
    progress: Progress | None = None,
    **options: Any,
) -> pd.DataFrame:
    """Save a site's pages in a .warc.gz file. If it holds a crawl of that URL, that is resumed.

    Parameters
    ----------
    keyword : a word or phrase to count, and to steer by.
    restart : replace the file, and do not resume.
    progress : called with the number of pages so far and the most, in place of a progress bar.
    options : the limits and other `CrawlSettings`.

    Returns
    -------
    `url` and `matches` for each page in the file, most first. `attrs["skipped"]` has each address
    that failed with the reason, `attrs["resumed"]` counts the pages from earlier runs, and
    `attrs["waiting"]` the links left. `attrs["limit"]` names the option that left pages unvisited,
    or is None.
    """
    settings, seed, path = CrawlSettings(**options), seed_url(url), Path(output).expanduser()
    crawler = Crawler(seed, None if keyword is None else Keyword(keyword), settings, path)
    if not path.name.lower().endswith(".warc.gz"):
        raise InputError(f"cannot tell the format of {output}; end its name in .warc.gz")
    check_writable(path)
    make_folder(path.parent)
    if path.exists() and not restart:
        crawler.resume()
    resumed, is_late = len(crawler.matches), False
    try:
        crawler.run(progress)
    except OutOfTime:
        is_late = True
        if crawler.matches:
            warn(f"stopped at the limit of {settings.max_seconds:g} s; crawl again to go on")
    except KeyboardInterrupt:
        if crawler.matches:
            warn(f"{output} keeps {counted(len(crawler.matches), 'page')}; crawl again to go on")
        raise
    if not crawler.matches:
        raise InputError(f"cannot crawl {seed}: {crawler.skipped.get(seed, 'the time ran out')}")
    _warn_of(crawler.skipped)
    limit = "max_seconds" if is_late else crawler.limit_met()
    if (limit or "") != crawler.earlier_limit:
        crawler.archive.add(Passed(END_OF_RUN, limit or "", may_recover=False))
    table = pd.DataFrame(crawler.matches.items(), columns=["url", "matches"])
    table = table.sort_values("matches", ascending=False, kind="stable", ignore_index=True)
    table.attrs = {
        "skipped": list(crawler.skipped.items()),
        "resumed": resumed,
        "waiting": len(crawler.frontier.waiting),
        "limit": limit,
    }
    return table


class Crawler:
    """`matches` has the pages in the order of their visits, and `skipped` why others are not."""

    def __init__(
        self, seed: str, keyword: Keyword | None, settings: CrawlSettings, path: Path
    ) -> None:
        self.seed, self.keyword, self.settings = seed, keyword, settings
        self.scope, self.archive = Scope(seed, settings.hosts), Archive(path, seed)
        self.frontier = Frontier()
        self.frontier.add(seed, 0)
        self.matches: dict[str, int] = {}
        self.skipped: dict[str, str] = {}
        self.earlier_limit = ""
        self._tried: set[str] = set()
        self._page_keys: set[str] = set()
        self._too_deep: set[str] = set()

    def resume(self) -> None:
        """Read the earlier pages again, so that the keyword and the limits may have changed."""
        failed = []
        for visit in self.archive.replay():
            url = visit.reply.url if isinstance(visit, Kept) else visit.url
            target = self.frontier.waiting.pop(url, None)
            self._tried.add(url)
            if isinstance(visit, Kept):
                self._read(visit.reply, Target(url, visit.depth, target.heat if target else 0))
            elif url == END_OF_RUN:
                self.earlier_limit = visit.reason
            elif visit.may_recover and target:
                failed.append(target)
        for target in failed:
            self._tried.discard(target.url)
            self.frontier.add(target.url, target.depth, target.heat, _LAST)

    def run(self, progress: Progress | None) -> None:
        most = self.settings.max_pages
        bar = tqdm(
            desc="crawling", unit=" pages", total=most, initial=min(len(self.matches), most),
            delay=1, leave=False, disable=progress is not None,
        )  # fmt: skip

        def show(wait: float = 0) -> None:
            facts = [f"{len(self.frontier.waiting):,} links"]
            if self.keyword:
                facts.insert(0, f"{sum(map(bool, self.matches.values())):,} matching")
            if wait > _LONG_WAIT:
                facts.append(f"waiting {wait:.0f} s")
            bar.set_postfix_str(", ".join(facts), refresh=wait > _LONG_WAIT)
            bar.update(len(self.matches) - bar.n)
            if progress:
                progress(len(self.matches), most)

        with bar, fetch.http_client(self.settings.timeout) as http:
            client = PoliteClient(http, self.scope, self.settings, show)
            while self.frontier.waiting and len(self.matches) < most:
                self._visit(self.frontier.pop(), client)

    def limit_met(self) -> str | None:
        for limit, urls in (("max_pages", self.frontier.waiting), ("max_depth", self._too_deep)):
            if any(map(self._is_new, urls)):
                return limit
        return None

    def _is_new(self, url: str) -> bool:
        return url not in self._tried and page_key(url) not in self._page_keys

    def _visit(self, target: Target, client: PoliteClient) -> None:
        chain, reply = [target.url], None
        visits: list[Kept | Passed] = []
        try:
            if reply := self._followed(chain, client):
                self._read(reply, target)
                visits.append(Kept(reply, target.depth))
            visits += [Passed(url, "it redirects", may_recover=False) for url in chain[:-1]]
        except Closed as error:
            # Not recorded: on resuming, the rules or the scope may have changed.
            self.skipped[target.url] = str(error)
        except InputError as error:
            self.skipped[target.url] = str(error)
            may_recover = reply is None or reply.status == 429 or reply.status >= 500
            visits.append(Passed(target.url, str(error), may_recover))
        self._tried.update(chain)
        for visit in visits:
            self.archive.add(visit)

    def _followed(self, chain: list[str], client: PoliteClient) -> fetch.Reply | None:
        """The reply at the end of any redirects, or None if they lead to a known page."""
        while self._is_new(chain[-1]):
            reply = client.get(chain[-1])
            if not reply.redirect:
                return reply
            chain.append(redirect_target(reply))
            # Coming back once is no loop: that is how a site sets a cookie.
            if len(chain) > fetch.MAX_REDIRECTS + 1 or chain.count(chain[-1]) > 2:
                raise InputError(fetch.TOO_MANY_REDIRECTS)
        return None

    def _read(self, reply: fetch.Reply, target: Target) -> None:
        """Count a page's matches and queue its links. If it is no page, an InputError says why."""
        fetch.check_status(reply.status)
        if not reply.is_html:
            raise InputError(NOT_HTML)
        page = Page(to_row(reply.document(reply.url))["html"] or "", reply.url)
        leads = leads_of(page, reply)
        matches = self.keyword.count(shown_text(page)) if self.keyword else 0
        self.matches[reply.url] = matches
        if reply.partial:
            warn(f"{reply.url} is partial: {reply.partial}")
        self._page_keys.add(page_key(reply.url))
        guide = self.keyword if self.settings.order == "focused" else None
        heat = page_heat(matches, target.heat) if guide else 0
        for lead in leads:
            url = request_url(lead.url)
            if not (url and url not in self._tried and url in self.scope and may_be_page(url)):
                continue
            if target.depth < self.settings.max_depth:
                self.frontier.add(url, target.depth + 1, heat, promise(lead, guide) if guide else 0)
            elif len(self._too_deep) < MAX_WAITING:
                self._too_deep.add(url)


def _warn_of(skipped: dict[str, str]) -> None:
    by_reason = defaultdict(list)
    for url, reason in skipped.items():
        by_reason[reason].append(url)
    by_reason.pop(NOT_HTML, None)
    for reason, urls in sorted(by_reason.items(), key=lambda item: -len(item[1]))[:_MOST_REASONS]:
        warn(f"skipped {listing(urls, 2)}: {reason}")
