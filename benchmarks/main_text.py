"""Main text and its facts beside trafilatura and resiliparse (extra `peers`).

`python -m benchmarks.main_text [accuracy] [walls] [speed]`. Each page is read with weights that
were learned from the other four folds of hosts, of all the corpora.
"""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

import pandas as pd
import trafilatura
from resiliparse.extract.html2text import extract_plain_text

import webkb_lab as lab
from training.examples import examples_of
from training.main_text import fit
from training.truth import all_with_truth, fold_of, is_right, snippet_f1, word_f1
from webkb_lab.corpus.table import COLUMNS
from webkb_lab.page.main.reading import FIELDS, Reading
from webkb_lab.page.page import Dom

FOLDS = 5
# The design looked at the errors of the folds before this one.
_FIRST_UNSEEN_FOLD = 3
_PAGES_A_TURN = 50
_LANGUAGE_TAG = re.compile(r"""(<html[^<>]*?)\s(?:xml:)?lang=["']?([a-zA-Z]+)[\w-]*["']?""")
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
    return pd.DataFrame(rows, pages.index, ["main_text", *FIELDS])


def by_resiliparse(pages: pd.DataFrame) -> pd.DataFrame:
    texts = [extract_plain_text(html, main_content=True, alt_texts=False) for html in pages["html"]]
    return pd.DataFrame({"main_text": texts}, pages.index)


def by_body(pages: pd.DataFrame) -> pd.DataFrame:
    fields = lab.extract_fields(pages[COLUMNS])
    return fields.rename(columns={"body": "main_text", "title": "headline"})


READERS: dict[str, Callable[[pd.DataFrame], pd.DataFrame]] = {
    "body and title": by_body,
    "resiliparse": by_resiliparse,
    "trafilatura": by_trafilatura,
    US: lambda pages: lab.extract_main(pages[COLUMNS]),
}


def held_out(pages: pd.DataFrame) -> pd.DataFrame:
    """The language of a page's text never depends on its tag, which is scored against it."""
    examples, parts = list(examples_of(pages)), []
    for fold, test in pages.groupby("fold"):
        weights = fit([one for one in examples if fold_of(one.site, FOLDS) != fold])
        doms = (Dom(html.encode()) for html in test["html"])
        readings = (Reading(dom.root, dom.declared, weights) for dom in doms)
        parts.append(pd.DataFrame(map(Reading.main, readings, test["url"].fillna("")), test.index))
    return pd.concat(parts).sort_index()


def scores_on(pages: pd.DataFrame, found: pd.DataFrame) -> dict[str, float]:
    if pages["main_text"].isna().all():
        pages = pages.assign(text=found["main_text"])
        unseen = pages[pages["fold"] >= _FIRST_UNSEEN_FOLD]
        return {"text": snippet_f1(pages), "text, remainder": snippet_f1(unseen)}
    f1 = found["main_text"].combine(pages["main_text"], word_f1).astype(float)
    scores = {"text": f1.mean(), "text, remainder": f1[pages["fold"] >= _FIRST_UNSEEN_FOLD].mean()}
    if pages["label"].nunique() > 1:
        scores |= f1.groupby(pages["label"]).mean().add_prefix("  ").to_dict()
    for name in (name for name in FIELDS if name in found and pages[name].count()):
        has = pages[name] != ""
        pairs = zip(found[name][has], pages[name][has], strict=True)
        scores[f"{name} right"] = sum(is_right(name, *pair) for pair in pairs) / has.sum()
        scores[f"{name} where there is none"] = found[name][~has].ne("").mean()
    return scores


def accuracy(pages: pd.DataFrame) -> pd.DataFrame:
    found = {name: (held_out if name == US else read)(pages) for name, read in READERS.items()}
    _print_status_and_language(pages, found[US])
    scores = {
        name: {
            (corpus, measure): score
            for corpus, own in pages.groupby("corpus", sort=False)
            for measure, score in scores_on(own, table.loc[own.index]).items()
        }
        for name, table in found.items()
    }
    return pd.DataFrame(scores).loc[list(scores[US])]


def _print_status_and_language(pages: pd.DataFrame, found: pd.DataFrame) -> None:
    """Pages whose tag and language differ are listed, since either may be the wrong one."""
    has_content = pages["main_text"] != ""
    print("Pages with content:", found["status"][has_content].value_counts().to_dict())
    print(found[has_content & (found["status"] != "ok")][["status", "headline"]].to_string())
    tagged = pages[pages["corpus"].isin(["worldnews", "mixed"])]
    tags = tagged["html"].astype(object).str.extract(_LANGUAGE_TAG)[1].dropna().str.lower()
    own = found.loc[tags.index].assign(tag=tags.replace({"nb": "no"}))
    differing = own[own["language"] != own["tag"]]
    print(f"The language differs from the tag on {len(differing)} of {len(own)} pages:")
    print(differing.assign(text=differing["main_text"].str[:60])[["tag", "language", "text"]])


def walls(_: pd.DataFrame) -> pd.DataFrame:
    """Invented, model-labelled pages. Those `held_out` were not looked at in design."""
    pages = pd.read_json(Path(__file__).with_name("walls.jsonl"), lines=True)
    found = lab.extract_main(pages[["html"]])["status"]
    return pd.crosstab([pages["held_out"], pages["status"]], found.rename("called"))


def speed(pages: pd.DataFrame) -> pd.DataFrame:
    """From decoded pages, on one core. They take turns, so a slow spell slows them all."""
    pages, seconds = pages.query("corpus == 'maintext'"), dict.fromkeys(list(READERS)[1:], 0.0)
    for name in seconds:
        READERS[name](pages[-3:])
    for at in range(0, len(pages), _PAGES_A_TURN):
        for name in seconds:
            start = perf_counter()
            READERS[name](pages[at : at + _PAGES_A_TURN])
            seconds[name] += perf_counter() - start
    times = pd.Series(seconds) * 1000 / len(pages)
    return pd.DataFrame({"ms a page": times, "times trafilatura": times["trafilatura"] / times})


if __name__ == "__main__":
    corpora = all_with_truth()
    corpora["fold"] = [fold_of(site, FOLDS) for site in corpora["site"]]
    print(f"trafilatura {trafilatura.__version__}")
    parts = {"accuracy": accuracy, "walls": walls, "speed": speed}
    for part in sys.argv[1:] or parts:
        print(parts[part](corpora).round(3).to_string(), "\n")
