"""Which names in a folder or archive are pages, and whether its folders are classes."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterable
from itertools import filterfalse

from webkb_lab.corpus.document import is_webkb_name
from webkb_lab.corpus.label_names import lineage

MANIFEST_NAMES = ("labels.csv", "labels.xlsx")

_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".mhtml", ".mht")
_ASSET_ENDINGS = tuple(
    ".png .jpg .jpeg .gif .svg .webp .avif .ico .bmp .tif .tiff .heic .css .js .mjs .map "
    ".download .woff .woff2 .ttf .otf .eot .mp3 .mp4 .webm .ogg .wav .mov .json .jsonl .csv "
    ".tsv .arff .parquet .model .ipynb .py .pyc .md .cdx .cdxj .log .lnk .url .webloc .bak "
    ".tmp .part .xlsx .tex ~".split()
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


def clean_name(name: str) -> str:
    """One spelling of a relative path, whichever system wrote it."""
    name = name.encode("utf-8", "surrogateescape").decode("utf-8", "backslashreplace")
    return posixpath.normpath(unicodedata.normalize("NFC", name))


def is_warc(name: str) -> bool:
    return name.lower().endswith((".warc", ".warc.gz", ".warc.zst", ".wacz"))


def is_hidden(name: str) -> bool:
    return _HIDDEN.search(f"/{name.lower()}") is not None


def is_clutter(name: str) -> bool:
    """Whether a file is, by its name alone, certainly not a page."""
    own = name.rpartition("/")[2]
    is_other = own.lower().endswith(_ASSET_ENDINGS) or _NOTES.fullmatch(own) is not None
    return is_hidden(name) or (is_other and not is_webkb_name(own))


def wrapper_of(names: Iterable[str]) -> str:
    """The one folder that holds all of an archive's pages and labels, as `folder/`, or nothing."""
    shown = (name for name in names if not is_hidden(name))
    used = (
        n for n in shown if not is_clutter(n) or posixpath.basename(n).lower() in MANIFEST_NAMES
    )
    tops = {name[: name.find("/") + 1] for name in used}
    return tops.pop() if len(tops) == 1 else ""


def page_names(names: Collection[str]) -> tuple[list[str], list[str]]:
    """The names that may be pages or WARC files, in path order, and those that are left in doubt.

    A `NAME_files` folder holds a browser's assets if the page `NAME` lies beside it. Without that
    page it is a class like any other, unless it is full of styles and scripts.
    """
    saved = {name.rpartition(".")[0] for name in names if name.lower().endswith(_PAGE_SUFFIXES)}
    folders = defaultdict(list)
    for name in names:
        folders[name.rpartition("/")[0]].append(name)
    pages: list[str] = []
    in_doubt: list[str] = []
    for folder, inside in folders.items():
        suspects = list(filter(None, map(_ASSET_FOLDER.fullmatch, lineage(folder))))
        if not any(suspect[1] in saved for suspect in suspects):
            is_orphan = any(_are_assets(folders.get(suspect[0], [])) for suspect in suspects)
            (in_doubt if is_orphan else pages).extend(filterfalse(is_clutter, inside))
    return sorted(pages, key=lambda name: name.split("/")), sorted(in_doubt)


def _are_assets(names: list[str]) -> bool:
    shown = list(filterfalse(is_hidden, names))
    has_code = any(name.lower().endswith(_STYLES_AND_SCRIPTS) for name in shown)
    return has_code and sum(map(is_clutter, shown)) > len(shown) / 2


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
