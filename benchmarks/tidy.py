"""How many labelled titles, prices, dates and authors `--tidy` puts in the column of that name."""

import json
import re
import warnings
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

import webkb_lab as lab
from benchmarks.records import gold_pages
from training.truth import word_f1

ROLES = ("title", "price", "date", "author")


def is_right(role: str, value: object, label: str) -> bool:
    """A date must have the label's year and day, and a price its digits."""
    numbers = re.findall(r"\d+", label)
    if role == "price":
        return isinstance(value, float | int) and f"{value:.2f}".replace(".", "") == "".join(
            numbers
        )
    if role == "date":
        year, *rest = str(value).split("-")
        days = {int(number) for number in numbers if len(number) < 3}
        return year in numbers and (not days or (len(rest) == 2 and int(rest[1]) in days))
    return word_f1(str(value), label) >= 0.8


def _judged(page: Path) -> Iterator[tuple[str, str, bool, bool, bool]]:
    plain, tidy = (lab.find_records(page, top=1, tidy=flag)[0] for flag in (False, True))
    words = plain[[name for name, kind in plain.attrs["types"].items() if kind != "link"]]
    texts, rows = words.agg(" ".join, axis=1).tolist(), tidy.astype(object).to_dict("records")
    is_table = bool(tidy.attrs["recipe"].headers)
    for record in json.loads(page.with_suffix(".json").read_bytes())["records"]:
        row = rows[max(range(len(rows)), key=lambda at: word_f1(texts[at], record["text"]))]
        for role in filter(record["fields"].get, ROLES):
            label = record["fields"][role]
            is_named = is_right(role, row.get(role), label)
            is_headed = is_table and any(is_right(role, value, label) for value in row.values())
            yield page.stem, role, is_table, is_named, is_named or is_headed


def role_scores(pages: list[Path]) -> pd.DataFrame:
    """A row for each labelled value. A real table keeps its headers, so it is judged apart."""
    with warnings.catch_warnings(action="ignore", category=lab.LabWarning):
        rows = [row for page in pages for row in _judged(page)]
    return pd.DataFrame(rows, columns=["page", "role", "real table", "by name", "or by header"])


def main() -> None:
    with gold_pages() as pages:
        scores = role_scores(pages)
    measures = ["by name", "or by header"]
    for group in (["page", "role"], ["role"], ["real table"]):
        print(scores.groupby(group)[measures].agg(["mean", "size"]).round(3).to_string())
    print(scores[measures].mean().round(3).to_string())


if __name__ == "__main__":
    main()
