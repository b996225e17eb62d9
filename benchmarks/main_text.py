"""Main text, headline, author and date beside trafilatura and resiliparse (extra `peers`).

`python -m benchmarks.main_text [accuracy] [speed]`. On maintext, each page is read with weights
learned from the other four folds of hosts. The other corpora get the shipped weights.
"""

import sys
from collections.abc import Callable
from time import perf_counter

import pandas as pd
import trafilatura
from resiliparse.extract.html2text import extract_plain_text

import webkb_lab as lab
from training.corpora import corpus_file
from training.examples import examples_of
from training.main_text import fit
from training.truth import fold_of, is_right, snippet_f1, with_truth, word_f1
from webkb_lab.corpus.table import COLUMNS
from webkb_lab.page.main.reading import FIELDS, Reading
from webkb_lab.page.table import MAIN_FIELDS, pages_of

FOLDS = 5
_PAGES_A_TURN = 50
US = "webkb-lab"


def by_trafilatura(pages: pd.DataFrame) -> pd.DataFrame:
    rows = []
    for html, url in zip(pages["html"], pages["url"].fillna(""), strict=True):
        found = trafilatura.bare_extraction(
            html, url=url or None, with_metadata=True, include_comments=False
        )
        rows.append(
            [getattr(found, name, "") or "" for name in ("text", "title", "author", "date")]
        )
    return pd.DataFrame(rows, pages.index, MAIN_FIELDS)


def by_resiliparse(pages: pd.DataFrame) -> pd.DataFrame:
    texts = [extract_plain_text(html, main_content=True, alt_texts=False) for html in pages["html"]]
    return pd.DataFrame({"main_text": texts}, pages.index)


def by_body(pages: pd.DataFrame) -> pd.DataFrame:
    return lab.extract_fields(pages).rename(columns={"body": "main_text", "title": "headline"})


READERS: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "body and title": by_body,
    "resiliparse": by_resiliparse,
    "trafilatura": by_trafilatura,
    US: lambda pages: lab.extract_main(pages[COLUMNS]),
}


def held_out(pages: pd.DataFrame) -> pd.DataFrame:
    examples, folds, parts = list(examples_of(pages)), _folds(pages), []
    for fold in range(FOLDS):
        weights = fit([one for one in examples if fold_of(one.site, FOLDS) != fold])
        test = pages[folds == fold]
        doms = ((page.dom, page.url) for page in pages_of(test))
        rows = [Reading(dom.root, dom.declared, weights).main(url) for dom, url in doms]
        parts.append(pd.DataFrame(rows, test.index))
    return pd.concat(parts).sort_index()


def _folds(pages: pd.DataFrame) -> pd.Series:
    return pages["site"].map(lambda site: fold_of(site, FOLDS))


def on_maintext(pages: pd.DataFrame, found: pd.DataFrame) -> dict[str, float]:
    f1 = found["main_text"].combine(pages["main_text"], word_f1).astype(float)
    scores = {"maintext": f1.mean(), "maintext, remainder": f1[_folds(pages) > 2].mean()}
    scores |= f1.groupby(pages["label"]).mean().add_prefix("  ").to_dict()
    for name in filter(found.__contains__, FIELDS):
        has = pages[name] != ""
        pairs = zip(found[name][has], pages[name][has], strict=True)
        scores[f"{name} right"] = sum(is_right(name, *pair) for pair in pairs) / has.sum()
        if name != "headline":
            scores[f"{name} where there is none"] = found[name][~has].ne("").mean()
    return scores


def on_othertext(news: pd.DataFrame, mixed: pd.DataFrame, name: str) -> dict[str, float]:
    """The remainders are the pages whose errors were never read in design."""
    f1 = READERS[name](news)["main_text"].combine(news["main_text"], word_f1).astype(float)
    mixed = mixed.assign(text=READERS[name](mixed)["main_text"])
    news_number, mixed_number = (
        pages["page"].str.extract(r"(\d+)")[0].astype(int) for pages in (news, mixed)
    )
    return {
        "news": f1.mean(),
        "news, remainder": f1[news_number % 2 > 0].mean(),
        "mixed": snippet_f1(mixed),
        "mixed, remainder": snippet_f1(mixed[mixed_number % 3 > 0]),
    }


def accuracy(pages: pd.DataFrame) -> pd.DataFrame:
    others = corpus_file("othertext.tar.xz")
    news, mixed = (with_truth(others, f"othertext/{name}") for name in ("news", "mixed"))
    scores = {
        name: on_maintext(pages, (held_out if name == US else reader)(pages))
        | on_othertext(news, mixed, name)
        for name, reader in READERS.items()
    }
    return pd.DataFrame(scores).loc[list(scores[US])]


def speed(pages: pd.DataFrame) -> pd.DataFrame:
    """From decoded pages, on one core. They take turns, so a slow spell slows them all."""
    seconds = dict.fromkeys(list(READERS)[1:], 0.0)
    for name in seconds:
        READERS[name](pages[:3])
    for at in range(0, len(pages), _PAGES_A_TURN):
        for name in seconds:
            start = perf_counter()
            READERS[name](pages[at : at + _PAGES_A_TURN])
            seconds[name] += perf_counter() - start
    times = pd.Series(seconds) * 1000 / len(pages)
    return pd.DataFrame({"ms a page": times, "times trafilatura": times["trafilatura"] / times})


if __name__ == "__main__":
    maintext = with_truth(corpus_file("maintext.tar.xz"), "maintext")
    print(f"trafilatura {trafilatura.__version__}")
    for part in sys.argv[1:] or ["accuracy", "speed"]:
        print({"accuracy": accuracy, "speed": speed}[part](maintext).round(3).to_string(), "\n")
