"""Small pages for the tests of records and timelines."""

import warnings

import webkb_lab as lab


def table(*rows, head="th"):
    """Each row is its cells with bars between. A cell may open its own tag."""

    def cell(text, tag):
        return text if text.startswith(("<td", "<th")) else f"<{tag}>{text}"

    lines = (
        "".join(cell(c, "td" if n else head) for c in r.split("|")) for n, r in enumerate(rows)
    )
    return "<table>" + "".join(f"<tr>{line}" for line in lines) + "</table>"


def items(*texts):
    return "<ul>" + "".join(f"<li>{text}" for text in texts) + "</ul>"


def quietly(function, *arguments, **options):
    with warnings.catch_warnings(action="ignore", category=lab.LabWarning):
        return function(*arguments, **options)


def tidy(html, **options):
    return quietly(lab.find_records, html, tidy=True, **options)[0]


def columns(frame):
    return frame.astype(object).where(frame.notna(), None).to_dict("list")


def events(html, *arguments, **options):
    found = quietly(lab.timeline, html, *arguments, **options)
    return [event for period in found.periods for event in period.events]
