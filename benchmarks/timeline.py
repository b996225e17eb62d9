"""The timeline's years against labelled records, and the focused crawl against breadth-first.

With the argument `prose`, it prints a sample of the events in articles, for a reader to judge.
"""

import json
import re
import sys
import threading
import warnings
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import webkb_lab as lab
from benchmarks.records import gold_pages
from training.corpora import corpus_file
from training.truth import with_truth
from webkb_lab.base.urls import page_key

REQUESTS = 100
KEYWORDS = ["database", "operating system", "parallel", "machine learning", "graphics"]
SITES = {
    "cornell": "www.cs.cornell.edu",
    "texas": "www.cs.utexas.edu",
    "washington": "www.cs.washington.edu",
    "wisconsin": "www.cs.wisc.edu",
}


def _words(text: str) -> Counter[str]:
    return Counter(re.findall(r"\w+", text.casefold()))


def _overlap(one: Counter[str], other: Counter[str]) -> float:
    return 2 * (one & other).total() / (one.total() + other.total())


def year_scores(pages: list[Path]) -> pd.DataFrame:
    """A record is right if the event most like it shares half its words, and has its year."""
    rows = []
    for page in pages:
        records = json.loads(page.with_suffix(".json").read_text("utf-8"))["records"]
        if labelled := [record for record in records if record.get("year")]:
            events = lab.timeline(page).events
            found = list(zip(map(_words, events["text"]), events["year"], strict=True))
            right = 0
            for record in labelled:
                own = _words(record["text"])
                scored = ((_overlap(own, words), year) for words, year in found)
                share, year = max(scored, key=lambda pair: pair[0], default=(0, 0))
                right += share >= 0.5 and year == record["year"]
            rows.append((page.stem, len(labelled), right, len(events)))
    return pd.DataFrame(rows, columns=["page", "labelled", "right", "events"])


@contextmanager
def served(pages: pd.DataFrame, host: str) -> Iterator[tuple[str, list[tuple[str, bool]]]]:
    """One host of WebKB on loopback. Gives its URL, and each request's path with its success."""
    own = pages[pages["site"] == host]
    elsewhere = re.compile(rf"http://{re.escape(host)}(?::80)?/?", re.IGNORECASE)
    by_key = {
        page_key(u): elsewhere.sub("/", h) for u, h in zip(own["url"], own["html"], strict=True)
    }
    requests: list[tuple[str, bool]] = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            html = by_key.get(page_key(f"http://{host}{self.path}"))
            requests.append((self.path, html is not None))
            self.send_response(404 if html is None else 200)
            self.send_header("Content-Type", "text/html; charset=utf-8")
            self.end_headers()
            self.wfile.write((html or "").encode())

        def log_message(self, *_: object) -> None:
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}", requests
        server.shutdown()


def harvest(pages: pd.DataFrame, host: str, keyword: str, order: str) -> int:
    """The matching pages among the first 100 requests. Those that fail count as requests."""
    with served(pages, host) as (url, requests), TemporaryDirectory() as folder:
        with warnings.catch_warnings(action="ignore", category=lab.LabWarning):
            found = lab.crawl(
                url, Path(folder, "a.warc.gz"), keyword, delay=0, max_pages=REQUESTS, order=order,
                progress=lambda *_: None,
            )  # fmt: skip
        early = {url + path for path, _ in requests[:REQUESTS]}
    return int(found.loc[found["matches"] > 0, "url"].isin(early).sum())


def prose() -> None:
    pages = with_truth(corpus_file("maintext.tar.xz"), "maintext").query("label == 'article'")
    events = lab.timeline(pages[["page", "html", "url"]], prose=True).events
    print(f"{len(pages)} articles, {len(events):,} events")
    # The design has seen the draws of seeds 1 to 3.
    drawn = events.sample(100, random_state=4)
    print(drawn[["page", "date", "kind", "heading", "text"]].to_csv(index=False))


def main() -> None:
    with gold_pages() as pages:
        scores = year_scores(pages)
    print(scores.to_string(index=False))
    print(f"right years: {scores['right'].sum()} of {scores['labelled'].sum()}")
    webkb = lab.load("webkb", links=False)
    rows = [
        (name, keyword, *(harvest(webkb, host, keyword, o) for o in ("focused", "breadth-first")))
        for name, host in SITES.items()
        for keyword in KEYWORDS
    ]
    table = pd.DataFrame(rows, columns=["university", "keyword", "focused", "breadth-first"])
    print(table.to_string(index=False))
    print(table.groupby("university").sum(numeric_only=True).to_string())


if __name__ == "__main__":
    prose() if sys.argv[1:] == ["prose"] else main()
