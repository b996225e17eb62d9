"""The first tidy table of today's listing and collection pages, against their labelled lists.

`python -m benchmarks.listings`. Each half of the hosts is read with a model of main text that
learned from none of its hosts. The design looked at the first half alone.

`listings.jsonl` is model-labelled. For each page it has a CSS selector of the main list's records,
and one for each role within a record. `a || b` tries two, `@name` takes an attribute, `span` is
the number of siblings in a record, and the roles in `unsure` are not scored.
"""

import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd
import turbohtml
from turbohtml import Element

import webkb_lab as lab
from training.corpora import corpus_file
from training.examples import examples_of
from training.main_text import fit
from training.truth import all_with_truth, fold_of, with_truth, word_f1
from webkb_lab.base.urls import absolute, bare_host, page_key
from webkb_lab.mining.records.depta import Depta
from webkb_lab.page.main.reading import Reading
from webkb_lab.page.main.weights import Weights
from webkb_lab.page.page import Page
from webkb_lab.page.tags import attributes_of, is_hidden

LABELS = Path(__file__).with_suffix(".jsonl")
ROLES = ("url", "price", "date", "author", "rating")
# Pages of these hosts are cases of the tests, so they count as seen.
_SEEN = ("rei.com", "aljazeera.com")
_SEEN_PAGES = ("0649", "2899", "2908", "2916", "2918", "2920")
_FIGURE = re.compile(r"\d+(?: ?[.,] ?\d+| \d{2,3}\b)*")

Row = dict[str, Any]


def labelled_pages(pages: pd.DataFrame) -> pd.DataFrame:
    """Those with a list, each with its true `records`, and whether the design saw its host."""
    labels = {one["file"]: one for one in map(json.loads, LABELS.read_bytes().splitlines())}
    cases = pages["site"][pages["page"].str.contains("|".join(_SEEN_PAGES))]
    seen = {*_SEEN, *map(bare_host, cases)}
    pages = pages[[bool(labels.get(name, {}).get("records")) for name in pages["page"]]]
    return pages.assign(
        records=[list(_records(page.html, labels[page.page])) for page in pages.itertuples()],
        unsure=[labels[name].get("unsure", []) for name in pages["page"]],
        is_seen=[fold_of(site, 2) == 1 or bare_host(site) in seen for site in pages["site"]],
    )


def _records(html: str, label: dict[str, Any]) -> Iterator[Row]:
    document = turbohtml.parse(html, allow_declarative_shadow_roots=False)
    for first in document.remove("script, style, template, noscript, svg > *").select(
        label["records"]
    ):
        boxes = (box for box in (first, *first.ancestors) if isinstance(box, Element))
        if not any(is_hidden(attributes_of(box)) for box in boxes):
            siblings = (one for one in first.next_siblings if isinstance(one, Element))
            parts = [first, *siblings][: label.get("span", 1)]
            roles = (role for role in ("title", *ROLES) if label.get(role) is not None)
            yield {role: _selected(parts, label[role]) for role in roles}


def _selected(parts: list[Element], wanted: str) -> str:
    selectors, attribute = re.fullmatch(r"(.*?)(?:@([\w:-]+))?", wanted).groups()  # type: ignore[union-attr]
    for selector in map(str.strip, selectors.split("||")):
        for part in parts:
            found = part if not selector or part.matches(selector) else part.select_one(selector)
            text = found and (found.attr(attribute) if attribute else " ".join(found.strings))
            if text and text.strip():
                return " ".join(text.split())
    return ""


def is_right(role: str, value: Any, true: str, base: str) -> bool:
    """Figures are compared by their digits, so that the package's own readers take no part."""
    if role == "url":
        return page_key(value) == page_key(absolute(base, true))
    if role == "author":
        return word_f1(str(value), re.sub(r"(?i)^\W*(?:posted |written )?by\b", "", true)) >= 0.8
    if role == "date":
        year, *rest = map(int, re.findall(r"\d+", str(value))[:3])
        numbers = set(map(int, re.findall(r"\d+", true)))
        has_day = any(number < 32 for number in numbers)
        return bool({year, year % 100} & numbers) and (
            rest[1] in numbers if rest[1:] else not has_day
        )
    digits = re.sub(r"\D", "", figure[0]) if (figure := _FIGURE.search(true)) else ""
    spellings = (f"{value:.{places}f}" for places in range(6) if round(value, places) == value)
    return not isinstance(value, str) and digits in (text.replace(".", "") for text in spellings)


def first_table(page: Page, weights: Weights) -> pd.DataFrame:
    page.dom.blocks = Reading(page.dom.root, page.dom.declared, weights)
    depta = Depta([page])
    return depta.table(depta.regions[0], tidy=True) if depta.regions else pd.DataFrame()


def matched(table: pd.DataFrame, records: list[Row]) -> list[tuple[Row, Row]]:
    """Pairs of a row and a record. In a real table, any one column may hold the titles."""
    rows = table.astype(object).where(table.notna(), "").to_dict("records")
    is_headed = bool(table.attrs.get("recipe") and table.attrs["recipe"].headers)

    def by(column: str) -> list[tuple[Row, Row]]:
        pairs, left = [], list(rows)
        for record in records:
            likeness = [word_f1(str(row.get(column, "")), record["title"]) for row in left]
            if max(likeness, default=0) >= 0.8:
                pairs.append((left.pop(likeness.index(max(likeness))), record))
        return pairs

    return max(map(by, table.columns if is_headed else ["title"]), key=len)


def verdicts(page: Any, table: pd.DataFrame) -> Iterator[Row]:
    """The page's F1 of rows, and for each of its roles the shares of right and of wrong values."""
    pairs, base = matched(table, page.records), Page(page.html, page.url).base
    yield {"rows' F1": 2 * len(pairs) / (len(table) + len(page.records))}
    for role in (role for role in ROLES if role not in page.unsure):
        cells = [(row.get(role, ""), record.get(role, "")) for row, record in pairs]
        if role in ("price", "rating", "date"):
            cells = [(value, true if re.search(r"\d", true) else "") for value, true in cells]
        if known := [(value, true) for value, true in cells if true]:
            filled = [is_right(role, value, true, base) for value, true in known if value != ""]
            right = sum(filled) / len(known)
            yield {"role": role, "right": right, "wrong": len(filled) / len(known) - right}
        elif pairs and role in table:
            yield {"role": role, "not labelled": 1}


def scores(pages: pd.DataFrame, weights: Weights) -> pd.DataFrame:
    with warnings.catch_warnings(action="ignore", category=lab.LabWarning):
        return pd.DataFrame(
            {"page": page.page} | verdict
            for page in pages.itertuples()
            for verdict in verdicts(page, first_table(Page(page.html, page.url), weights))
        )


def main() -> None:
    pages = with_truth(corpus_file("maintext.tar.xz"), "maintext")
    examples = list(examples_of(all_with_truth()))
    for is_seen, half in labelled_pages(pages).groupby("is_seen"):
        hosts = set(map(bare_host, half["site"]))
        found = scores(half, fit([one for one in examples if bare_host(one.site) not in hosts]))
        print("The half used in design" if is_seen else "The other half", f"({len(half)} pages)")
        print(found[["rows' F1", "right", "wrong"]].mean().round(3).to_string())
        by_role = found.groupby("role").agg(
            columns=("right", "count"),
            right=("right", "mean"),
            wrong=("wrong", "mean"),
            not_labelled=("not labelled", "sum"),
        )
        print(by_role.round(3).to_string(), end="\n\n")


if __name__ == "__main__":
    main()
