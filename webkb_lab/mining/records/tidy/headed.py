"""The columns of a real table, which keeps its headers."""

import re
from collections.abc import Iterator

from webkb_lab.mining.records.columns import text_fields
from webkb_lab.mining.records.tidy.reading import Reader, Wanted, share_of
from webkb_lab.mining.records.tidy.sources import HEADER
from webkb_lab.page.values.amounts import prices_in, read_amounts, written
from webkb_lab.page.values.dates import is_date, mentions
from webkb_lab.page.values.kinds import DATE, MONEY, NUMBER, TEXT
from webkb_lab.page.values.ratings import rating_in, states_a_rating


def under_headers(reader: Reader) -> Iterator[Wanted]:
    sources = reader.sources
    columns = {s: c for s, c in sources.fields.items() if c.header or c.texts}
    fields = text_fields([*columns.values()], len(sources.records), sources.language)
    priced = [f for f in fields if f.kind in (MONEY, NUMBER) and any(map(_has_currency, f.values))]
    for source, field in zip(columns, fields, strict=True):
        name, texts = source.removeprefix(HEADER), [text for text in field.values if text]
        kind = type_for(field.kind, texts, sources.language)
        is_rated = re.search("(?i)rating|stars", name) or any(map(states_a_rating, texts[:3]))
        if (
            field.kind == TEXT
            and texts
            and (is_rated or "★" in texts[0])
            and all(rating_in(t) is not None for t in texts[:20])
        ):
            kind = "rating"
        is_priced = any(field is other for other in priced)
        says_more = kind == "date" and any(
            re.search(r"\d:\d\d|\bca?\.|circa", text)
            or (mentions(text) and not is_date(text, sources.language) and not written(text))
            for text in texts
        )
        yield Wanted(
            name,
            "price" if is_priced else kind,
            (
                source,
                *["declared date"] * (kind == "date" and sum(f.kind == DATE for f in fields) == 1),
            ),
        )
        extras = [Wanted(f"{name} text", "text", (source,))] * says_more
        if is_priced or kind == "number":
            extras += [
                Wanted(f"old {name}", "old price", (source,)),
                Wanted(f"highest {name}", "highest price", (source,)),
            ]
            extras += [
                Wanted(f"{name} currency" if priced[1:] else "currency", "currency", (source,))
            ] * is_priced
        yield from (one for one in extras if share_of(reader.values(one)))
    for kind, name in (("link", "url"), ("image", "image")):
        found = [(s, reader.values(Wanted("", kind, (s,)))) for s in sources.fields]
        own = [
            s
            for s, values in found
            if share_of(values) > 0.1
            and (len(set(values) - {None}) > 2 or len(set(values)) == len(values))
        ]
        yield from (
            Wanted(f"{s.removeprefix(HEADER)} {name}" if at else name, kind, (s,))
            for at, s in enumerate(own)
        )


def _has_currency(text: str) -> bool:
    return bool(one.currency if (one := written(text)) else prices_in(text))


def type_for(kind: str, texts: list[str], language: str) -> str:
    """Text, where a value would lose something: a code's zeros, a version, or the end of a span."""
    if kind == DATE:
        found = [(mentions(text, language), text) for text in texts]
        are_spans = any(
            len(m) > 1
            or (
                m
                and re.search(
                    r"\d{4} ?[-–—/] ?(?:\d{4}|\D|$)|\d{4}s|\w ?[–—] ?\d",
                    text[m[0].start : m[0].end],
                )
            )
            for m, text in found
        )
        are_seasons = all(
            re.fullmatch(r"\d{3}(\d)[-/]\d(\d)", t) and (int(t[3]) + 1) % 10 == int(t[-1])
            for t in texts
        )
        is_yearless = not any(m for m, _ in found) and not all(
            t.lstrip("-").isdecimal() for t in texts
        )
        return "text" if are_spans or are_seasons or is_yearless else "date"
    if kind not in (NUMBER, MONEY):
        return "text"
    are_codes = any(re.match(r"0\d|\d{16}|\+\d+ \d", text) for text in texts)
    are_codes = are_codes or all(re.fullmatch(r"\d{11,}", text) for text in texts[:20])
    are_versions = any(
        re.fullmatch(r"\d+\.\d0", text) and text[:-1] in texts for text in set(texts[:500])
    )
    amounts = read_amounts(texts, language)
    is_unread = 2 * sum(
        amount.value is None and "mark" not in amount.doubt for amount in amounts
    ) > len(texts)
    return "text" if are_codes or are_versions or is_unread else "number"
