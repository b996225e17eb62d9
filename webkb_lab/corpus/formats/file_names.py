"""Which names in a folder or archive are pages, and which class each belongs to."""

import posixpath
import re
from collections.abc import Iterable
from pathlib import PurePosixPath
from typing import TypeVar

from webkb_lab.corpus.document import is_webkb_name

Entry = TypeVar("Entry")

MANIFEST_NAME = "labels.csv"

_PAGE_SUFFIXES = {".html", ".htm", ".xhtml", ".shtml", ".mhtml", ".mht"}
_ASSET_SUFFIXES = frozenset(
    ".png .jpg .jpeg .gif .svg .webp .avif .ico .bmp .tif .tiff .heic .css .js .mjs .map "
    ".download .woff .woff2 .ttf .otf .eot .mp3 .mp4 .webm .ogg .wav .mov .json .jsonl .csv "
    ".tsv .arff .parquet .model .ipynb .py .pyc .md .cdx .cdxj .log .lnk .url .webloc .bak "
    ".tmp .part .xlsx .tex".split()
)
_SYSTEM_NAMES = ("__macosx", "__pycache__", "thumbs.db", "desktop.ini", "icon\r", "$recycle.bin")
_HIDDEN = re.compile(rf"/(?:\.|~\$|(?:{'|'.join(map(re.escape, _SYSTEM_NAMES))})(?![^/]))")
_NOTES = re.compile(r"(?:readme|licen[cs]e|robots)(?:\.txt|\.rst)?", re.IGNORECASE)
# What browsers in several languages add to a saved page's name for its folder of assets.
_ASSET_FOLDER = re.compile(
    r"(.+)[_.-](?:files|dateien|fichiers|archivos|arquivos|ficheiros|bestanden|file|filer|pliki)",
    re.IGNORECASE,
)


def is_warc(name: str) -> bool:
    return name.lower().endswith((".warc", ".warc.gz", ".warc.zst", ".wacz"))


def _is_hidden(name: str) -> bool:
    return _HIDDEN.search(f"/{name.lower()}") is not None


def _suffix(name: str) -> str:
    return posixpath.splitext(name)[1].lower()


def is_clutter(name: str) -> bool:
    """Whether a file is, by its name alone, certainly not a page."""
    own = name.rpartition("/")[2]
    if _is_hidden(name):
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
    return PurePosixPath(name).name.lower() == MANIFEST_NAME and not _is_hidden(name)


def page_names(names: Iterable[str]) -> list[str]:
    """The names that may be pages or WARC files, in path order."""
    shown = [name for name in names if not _is_hidden(name)]
    folders = {part for name in shown for part in name.split("/")[:-1]}
    has_assets = any(map(_ASSET_FOLDER.fullmatch, folders))
    assets = _asset_folders(list(map(PurePosixPath, shown))) if has_assets else ()
    starts = tuple(f"{folder}/" for folder in assets)
    kept = [name for name in shown if not is_clutter(name) and not name.startswith(starts)]
    return sorted(kept, key=lambda name: name.split("/"))


def _asset_folders(paths: list[PurePosixPath]) -> set[PurePosixPath]:
    """The `NAME_files` folders that a browser made, as opposed to a class called `case_files`."""
    saved = {path.with_suffix("") for path in paths if _suffix(path.name) in _PAGE_SUFFIXES}
    with_assets = {path.parent for path in paths if is_clutter(str(path))}
    folders = {
        folder for parent in {p.parent for p in paths} for folder in (parent, *parent.parents)
    }
    return {
        folder
        for folder in folders
        if (named := _ASSET_FOLDER.fullmatch(folder.name))
        and (
            folder.parent / named[1] in saved
            or (folder.name.endswith("_files") and (len(folder.parts) > 1 or folder in with_assets))
        )
    }


def label_of(name: str) -> str | None:
    """A page's class is its top folder, however deep it lies in it."""
    top, slash, _ = name.partition("/")
    return top if slash else None
