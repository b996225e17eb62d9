"""Whether the first table of a listing or collection page is its content.

`python -m benchmarks.listings`. Each half of the hosts is read with a model of main text that
learned from none of its hosts. The ranking was designed on the first half.
"""

import pandas as pd

from training.corpora import corpus_file
from training.examples import examples_of
from training.main_text import fit
from training.truth import fold_of, with_truth, words_of
from webkb_lab.base.urls import bare_host
from webkb_lab.mining.records.depta import Depta
from webkb_lab.mining.records.node import text_of
from webkb_lab.mining.records.ranking import has_price, is_content
from webkb_lab.page.main.reading import Reading
from webkb_lab.page.main.weights import Weights
from webkb_lab.page.page import Page

# Pages of these hosts are cases of the tests, so they count as seen.
_SEEN = ("rei.com", "aljazeera.com")


def is_in(rows: list[str], main_text: str) -> bool:
    """Whether most rows have most of their words in the main text."""
    known = set(words_of(main_text))
    inside = (2 * sum(map(known.__contains__, words)) > len(words) for words in map(words_of, rows))
    return 2 * sum(inside) > len(rows)


def judged(html: str, main_text: str, weights: Weights) -> dict[str, bool]:
    dom = (page := Page(html)).dom
    dom.blocks = Reading(dom.root, dom.declared, weights)
    regions = Depta([page]).regions
    hits = [is_in(list(map(text_of, region.records)), main_text) for region in regions]
    is_missed = not any(hits[:1])
    records = regions[0].records if regions else []
    is_warned = bool(regions) and not is_content(regions[0])
    return {
        "pages": True,
        "misses": is_missed,
        "misses where no table is right": not any(hits),
        "misses that are a list with prices": is_missed
        and 2 * sum(map(has_price, records)) > len(records),
        "misses with a warning": is_missed and is_warned,
        "needless warnings": is_warned and not is_missed,
    }


def main() -> None:
    pages = with_truth(corpus_file("maintext.tar.xz"), "maintext")
    examples, lists = (
        list(examples_of(pages)),
        pages[pages["label"].isin(["listing", "collection"])],
    )
    is_seen = lists["site"].map(lambda site: fold_of(site, 2) == 1 or bare_host(site) in _SEEN)
    counts = {}
    for name, half in (("design half", lists[is_seen]), ("other half", lists[~is_seen])):
        hosts = set(map(bare_host, half["site"]))
        weights = fit([one for one in examples if bare_host(one.site) not in hosts])
        rows = [judged(page.html, page.main_text, weights) for page in half.itertuples()]
        counts[name] = pd.DataFrame(rows).sum()
    print(pd.DataFrame(counts).to_string())


if __name__ == "__main__":
    main()
