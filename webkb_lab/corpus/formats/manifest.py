"""The one reader of manifests: the lists of pages and labels that people keep."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from webkb_lab.base.errors import InputError, counted, listing, warn
from webkb_lab.base.sheets import HEADINGS, Sheet, cell_text, heading, lists_pages, sheets_in
from webkb_lab.base.urls import is_web_url
from webkb_lab.corpus.formats.file_names import clean_name, is_warc
from webkb_lab.corpus.formats.pieces import File, read_list
from webkb_lab.corpus.label_names import codes_of, doubtful_among, tidy_label, usual_spellings

# The columns that `suggest` and the Label tab fill in.
OWN_COLUMNS = "file url inside fetched headline text round drawn check skipped".split()
_NAMING = ("file", "url", "label", "fetched")
# What keeps a spreadsheet from running a cell as a formula.
_GUARD = re.compile(r"^'(?=[-=+@])")
_CAPTURE_NAME = re.compile(r"(\S+) \((\d{4}-[^\s,]+)(?:, \d+)?\)")
# As spreadsheets write it, in the languages of most of their users.
_NO = ("", "0", "no", "n", "false", "falsch", "faux", "falso", "onwaar")
_YES = ("1", "yes", "true", "wahr", "vrai", "verdadero", "verdadeiro", "vero", "waar")


@dataclass(frozen=True)
class Listed:
    """One row of a manifest. It has a file, a URL or both.

    `fetched` picks one capture of the URL, and `inside` names the corpus that holds the page.
    `page` is its cell under that heading, which names one page exactly, even if it is a URL.
    `others` are its cells in the user's own columns.
    """

    file: str | None
    url: str | None
    label: str | None
    fetched: str | None = None
    drawn: str | None = None
    inside: str | None = None
    page: str = field(default="", compare=False)
    place: str = field(default="", compare=False)
    others: dict[str, str] = field(default_factory=dict, compare=False)

    @property
    def said(self) -> dict[str, Any]:
        """What its pages get from it."""
        return {"label": self.label, "drawn": self.drawn, "others": self.others}


def unguarded(cell: str) -> str:
    return _GUARD.sub("", cell.strip())


def listed(file: str, url: str, label: str, fetched: str = "") -> Listed:
    file, url, label = map(unguarded, (file, url, label))
    if (capture := _CAPTURE_NAME.fullmatch(file)) and is_web_url(capture[1]):
        file, fetched = capture.groups()
    if is_web_url(file):
        file, url = "", url or file
    if url and "://" not in url and not url.startswith("/"):
        url = f"http://{url}"
    name = clean_name(file.replace("\\", "/")) if file else None
    return Listed(name, url or None, tidy_label(label) or None, fetched.strip() or None)


def read_manifest(name: str, file: File) -> list[Listed]:
    return listed_pages(manifest_sheet(read_list(name, file), name), name)


def listed_in(table: pd.DataFrame) -> list[Listed]:
    rows = (
        [("" if pd.isna(c) is True else cell_text(c)) for c in row]
        for row in table.to_numpy(object)
    )
    header = list(map(str, table))
    # Without this column, a user's own one might be taken for labels under a wrong heading.
    header += ["label"] * ("label" not in header)
    return listed_pages(Sheet([header, *rows], title="table"), "the table")


def listed_pages(sheet: Sheet, name: str) -> list[Listed]:
    """One row for each page, with all that the sheet's rows say of it."""
    same = defaultdict(list)
    for row in rows_in(sheet, name).values():
        is_one_page = row.file and not is_warc(row.file)
        same[row.file if is_one_page else (row.file, row.url, row.fetched)].append(row)
    if not same:
        raise InputError(f"{name} lists no pages; add a row for each under its header")
    merged = []
    for rows in same.values():
        url = next((row.url for row in rows if row.url), None)
        drawn = next((row.drawn for row in rows if row.drawn), None)
        merged.append(replace(agreed(rows, name), url=url, drawn=drawn))
    return merged


def manifest_sheet(content: bytes, name: str) -> Sheet:
    sheets = [sheet for sheet in sheets_in(content, name) if lists_pages(sheet.header)]
    if not sheets:
        raise InputError(
            f"{name} has no `file` or `url` column; add a header such as file,url,label"
        )
    filled = [sheet for sheet in sheets if any(sheet.column("label"))]
    if len(filled) > 1:
        titles = listing([repr(sheet.title) for sheet in filled])
        raise InputError(f"{name} has labels in the sheets {titles}; keep them in one sheet")
    return (filled or sheets)[0]


def rows_in(sheet: Sheet, name: str) -> dict[int, Listed]:
    """The pages that it lists, each by its place among the sheet's rows."""
    rows, read = {}, {sheet.position(name) for name in (*OWN_COLUMNS, "label")}
    predicted = is_predicted(sheet)
    marks = zip(sheet.column("label"), sheet.column("check"), strict=True)
    are_spot_checks = any(label and not check for label, check in marks)
    own = {at: name.strip() for at, name in enumerate(sheet.header) if at not in read and name}
    for at, cells in sheet.cells(*_NAMING, "page", "inside", "drawn", "check", "round").items():
        line, place = sheet.rows[at], f"{'row' if sheet.title else 'line'} {at + 1}"
        is_comment = "".join(line[:1]).startswith("# ") and not any(line[1:])
        if line == sheet.header or is_comment:
            continue
        # In a file without `drawn`, a suggested row has a `round`, and a random one a `check`.
        is_check = are_spot_checks and cells["check"]
        implied = "random" if is_check else "suggested" if cells["round"] else None
        drawn = cells["drawn"].strip().lower() or implied
        row = listed(*(cells[column] for column in _NAMING))
        fault = ""
        if not sheet.title and "".join(line[len(sheet.header) :]).strip():
            fault = f"more cells than the header; quote any {sheet.separator!r}"
        elif not sheet.title and any("\n" in cells[column].lstrip() for column in _NAMING):
            fault = "a cell of several lines; close its quotation mark"
        elif drawn not in (None, "random", "suggested"):
            fault = f"{drawn!r} in `drawn`; write random or suggested"
        elif row.label and not (row.file or row.url):
            fault = "neither a file nor a URL; fill it in or delete it"
        if fault:
            raise InputError(f"{name}, {place} has {fault}")
        if row.file or row.url:
            inside = unguarded(cells["inside"]) or None
            others = {name: unguarded(line[n]) for n, name in own.items() if n < len(line)}
            others = {} if predicted else others
            row = replace(row, page=cells["page"].strip() if is_web_url(cells["page"]) else "")
            rows[at] = replace(row, drawn=drawn, inside=inside, place=place, others=others)
    if predicted:
        rows = _without_guesses(rows, sheet, name)
    _check_label_column(sheet, rows, name)
    return _with_sound_labels(rows, name)


def is_predicted(sheet: Sheet) -> bool:
    """Whether `predict` wrote it, so that its `label` column holds a model's answers."""
    names = set(map(heading, sheet.header))
    has_chances = any(re.match(r"0[.,]\d|1[.,]0$", cell) for cell in sheet.column("confidence"))
    is_judged = has_chances or {"predicted", "review"} <= names
    return "trained on" in names or ("page" in names and is_judged and "fold" not in names)


def _without_guesses(rows: dict[int, Listed], sheet: Sheet, name: str) -> dict[int, Listed]:
    """A label is a person's if they changed or confirmed it, or if the model learned from it."""
    verdicts = sheet.cells("predicted", "trained_on", "confirmed")
    has_answers, kept = sheet.position("predicted") is not None, {}
    for at, row in rows.items():
        answer, trained, confirmed = (cell.strip() for cell in verdicts[at].values())
        if trained.lower() not in (*_YES, *_NO):
            raise InputError(
                f"{name}, {row.place} has {trained!r} in `trained_on`; write true or "
                "false there, or save the table as .xlsx"
            )
        is_changed = (row.label or "").casefold() != tidy_label(unguarded(answer)).casefold()
        is_own = has_answers and (is_changed or trained.lower() in _YES)
        if is_own or confirmed.lower() not in _NO:
            # People label and review the doubtful pages, so these are no fair test.
            kept[at] = replace(row, drawn=row.drawn or "suggested")
    guesses = sum(bool(row.label) for at, row in rows.items() if at not in kept)
    remedy = "write yes in a column `confirmed` for each that you gave or checked"
    if lacking := [key for key in ("predicted", "trained_on") if sheet.position(key) is None]:
        remedy = f"it has no column {' or '.join(lacking)} to tell by, so {remedy}"
    if guesses and not kept:
        raise InputError(f"the labels in {name} cannot be told from a model's guesses; {remedy}")
    if guesses:
        warn(
            f"{name}: not using {counted(guesses, 'label')} that a model may have guessed; {remedy}"
        )
    return {at: kept.get(at, replace(row, label=None)) for at, row in rows.items()}


def check_one_label_column(sheet: Sheet, name: str) -> None:
    if (at := sheet.position("label")) is None:
        return
    first, classes = heading(sheet.header[at]), set(sheet.column_at(at)) - {""}
    for other, own in enumerate(map(heading, sheet.header)):
        is_numbered = own.rstrip(" .0123456789") == first and classes & set(sheet.column_at(other))
        if other != at and (own == first or is_numbered):
            raise InputError(
                f"{name} has two columns headed {sheet.header[at]!r}; keep one, "
                "and part a page's several labels by ;"
            )


def _check_label_column(sheet: Sheet, rows: dict[int, Listed], name: str) -> None:
    """Labels under a heading that is not read must not pass for no labels."""
    at, names = sheet.position("label"), list(map(heading, sheet.header))
    check_one_label_column(sheet, name)
    classes = {row.label for row in rows.values() if row.label}
    blank = {number - sheet.start - 1: row for number, row in rows.items() if not row.label}
    for position, own in enumerate(names if blank else ()):
        is_known = own in (*OWN_COLUMNS, "site", "predicted", "coder") or own.startswith("by ")
        if position in (at, sheet.position("file")) or is_known:
            continue
        cells = list(map(tidy_label, sheet.column_at(position)))
        # A first column with no heading is the row numbers that pandas and R write.
        if own in HEADINGS["label"] or (position and not own):
            has_labels = any(cells[n] in classes if classes else cells[n] for n in blank)
            # A second such column that is filled only where the first is empty goes on with it.
            filled = {n for n, cell in enumerate(cells) if cell}
            has_labels |= bool(own and filled and filled <= set(blank))
        else:
            asked = [cells[n] for n, row in blank.items() if cells[n] and (at is None or row.drawn)]
            has_labels = not classes and _look_like_classes(asked)
        if has_labels:
            column = repr(sheet.header[position]) if own else position + 1
            remedy = (
                "head it `label`, or else add an empty column `label`"
                if at is None
                else f"move them to the column {sheet.header[at]!r}"
            )
            raise InputError(f"{name} seems to have labels in its column {column}; {remedy}")


def _look_like_classes(cells: list[str]) -> bool:
    """Words that repeat, unlike titles, notes and dates."""
    return 1 < len(set(cells)) <= 2 * len(cells) / 3 and any(map(str.isalpha, "".join(cells)))


def _with_sound_labels(rows: dict[int, Listed], name: str) -> dict[int, Listed]:
    given, places = [row.label or "" for row in rows.values()], [row.place for row in rows.values()]
    sound = zip(rows.items(), sound_labels(given, places, name), strict=True)
    return {at: replace(row, label=label or None) for (at, row), label in sound}


def sound_labels(labels: list[str], places: list[str], name: str) -> list[str]:
    """In their usual spellings. One that shows doubt is an error."""
    codes = {label: codes_of(label) or [label] for label in set(labels) - {""}}
    unsure = doubtful_among({code for own in codes.values() for code in own})
    doubtful = {label for label in codes if unsure.intersection(codes[label])}
    if doubtful:
        pairs = zip(labels, places, strict=True)
        found = [f"{label!r} in {place}" for label, place in pairs if label in doubtful]
        raise InputError(
            f"{name} has labels that name no class for sure: {listing(found, 10)}; "
            "write the class's name alone, part several by ;, or leave the cell empty"
        )
    usual = usual_spellings(filter(None, labels))
    return [usual.get(label, label) for label in labels]


def agreed(rows: list[Listed], name: object) -> Listed:
    """The one that counts of several rows for one page. A label beats a blank."""
    first = next((row for row in rows if row.label), rows[0])
    for row in rows:
        if row.label and row.label != first.label:
            raise InputError(
                f"{name} labels {row.file or row.url} both {first.label!r} and {row.label!r}, "
                f"in {first.place} and {row.place}; keep one"
            )
    return first
