"""Which names in a folder or archive are pages, and which class each belongs to."""

import posixpath
import re
from collections.abc import Collection, Iterable
from pathlib import PurePosixPath
from typing import TypeVar

from webkb_lab.corpus.document import is_webkb_name

Entry = TypeVar("Entry")

MANIFEST_NAMES = ("labels.csv", "labels.xlsx")

_PAGE_SUFFIXES = {".html", ".htm", ".xhtml", ".shtml", ".mhtml", ".mht"}
_ASSET_SUFFIXES = frozenset(
    ".png .jpg .jpeg .gif .svg .webp .avif .ico .bmp .tif .tiff .heic .css .js .mjs .map "
    ".download .woff .woff2 .ttf .otf .eot .mp3 .mp4 .webm .ogg .wav .mov .json .jsonl .csv "
    ".tsv .arff .parquet .model .ipynb .py .pyc .md .cdx .cdxj .log .lnk .url .webloc .bak "
    ".tmp .part .xlsx .tex".split()
)
_SYSTEM_NAMES = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r", "$recycle.bin")
# A browser names a saved page by its title, which may start with a dot, and .NET is a topic.
_DOT = rf"\.(?!net\b|(?![_#])[^/]*\.(?:{'|'.join(end[1:] for end in _PAGE_SUFFIXES)})$)"
_HIDDEN = re.compile(rf"/(?:{_DOT}|~\$|(?:{'|'.join(map(re.escape, _SYSTEM_NAMES))})(?![^/]))")
_STYLES_AND_SCRIPTS = (".css", ".js", ".download")
_MONTH_NAME = re.compile(
    r"(?i)(?<![a-z])(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|q[1-4])(?![a-z])"
)
_MONTH = re.compile(
    r"(?<!\d)(?:(?:19|20)\d\d[-_. ]?(?:0[1-9]|1[0-2])|\d\d[-_.](?:19|20)\d\d(?!\d))"
)
# So few pages beside the folders are an index or notes.
_FEW_LOOSE_PAGES = 4
_NOTES = re.compile(r"(?:readme|licen[cs]e|robots)(?:\.txt|\.rst)?", re.IGNORECASE)
# What browsers in several languages add to a saved page's name for its folder of assets.
_ASSET_FOLDER = re.compile(
    r"(.+)[_.-](?:files|dateien|fichiers|archivos|arquivos|ficheiros|bestanden|file|filer|pliki)",
    re.IGNORECASE,
)


def is_warc(name: str) -> bool:
    return name.lower().endswith((".warc", ".warc.gz", ".warc.zst", ".wacz"))


def is_hidden(name: str) -> bool:
    return _HIDDEN.search(f"/{name.lower()}") is not None


def _suffix(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def is_clutter(name: str) -> bool:
    """Whether a file is, by its name alone, certainly not a page."""
    own = name.rpartition("/")[2]
    if is_hidden(name):
        return True
    if is_webkb_name(own):
        return False
    return _suffix(own) in _ASSET_SUFFIXES or own.endswith("~") or bool(_NOTES.fullmatch(own))


def without_wrapper(files: dict[str, Entry]) -> dict[str, Entry]:
    """An archive's files, without the one folder that holds them all."""
    names = [name for name in files if not is_clutter(name) or is_manifest(name)]
    tops = {name.partition("/")[0] for name in names}
    if len(tops) != 1 or "/" not in names[0]:
        return files
    prefix = f"{tops.pop()}/"
    return {name.removeprefix(prefix): files[name] for name in files if name.startswith(prefix)}


def is_manifest(name: str) -> bool:
    return PurePosixPath(name).name.lower() in MANIFEST_NAMES and not is_hidden(name)


def page_names(names: Iterable[str]) -> tuple[list[str], list[str]]:
    """The names that may be pages or WARC files, in path order, and those that are left in doubt.

    A `NAME_files` folder holds a browser's assets if the page `NAME` lies beside it. Without that
    page it is a class like any other, unless it is full of styles and scripts.
    """
    shown = [name for name in names if not is_hidden(name)]
    folders = {name.rpartition("/")[0] for name in shown}
    folders = {folder[:end] for folder in folders for end in _ends(f"{folder}/")}
    matches = [named for folder in folders if (named := _ASSET_FOLDER.fullmatch(folder))]
    saved = {posixpath.splitext(n)[0] for n in shown if matches and _suffix(n) in _PAGE_SUFFIXES}
    assets = tuple(f"{named[0]}/" for named in matches if named[1] in saved)
    alone: dict[str, list[str]] = {named[0]: [] for named in matches if named[1] not in saved}
    for name in shown if alone else ():
        alone.get(name.rpartition("/")[0], []).append(name)
    orphans = tuple(f"{folder}/" for folder, inside in alone.items() if _are_assets(inside))
    kept = [name for name in shown if not is_clutter(name) and not name.startswith(assets)]
    kept.sort(key=lambda name: name.split("/"))
    return [n for n in kept if not n.startswith(orphans)], [
        n for n in kept if n.startswith(orphans)
    ]


def _ends(path: str) -> list[int]:
    return [at for at, letter in enumerate(path) if letter == "/"]


def _are_assets(names: list[str]) -> bool:
    has_code = any(name.lower().endswith(_STYLES_AND_SCRIPTS) for name in names)
    return has_code and sum(map(is_clutter, names)) > len(names) / 2


def are_classes(names: list[str]) -> bool:
    """Whether the top folders of these pages are their classes, and not just where they were put.

    They are not if only a date tells them apart, or if many of the pages lie in none of them.
    """
    folders = {name.partition("/")[0] for name in names if "/" in name}
    loose = sum("/" not in name for name in names)
    return not are_dates(folders) and loose <= max(len(names) / 3, _FEW_LOOSE_PAGES)


def are_dates(folders: Collection[str]) -> bool:
    folders = [_MONTH_NAME.sub("01", folder).replace(" ", "-") for folder in folders]
    patterns = {re.sub(r"\d+", "0", folder) for folder in folders}
    return len(patterns) == 1 and all(map(_MONTH.search, folders))


def label_of(name: str) -> str | None:
    """A page's class is its top folder, however deep it lies in it."""
    top, slash, _ = name.partition("/")
    return top if slash else None
