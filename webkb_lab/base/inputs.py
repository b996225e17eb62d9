"""Reading a user's files, and noting which were read, so that no output replaces one.

A file is known by its path, and by its inode and time of change, so that its links count. What
this process wrote itself it may write again, as a cell that is run twice does.
"""
# ruff: noqa: PTH100, PTH111, PTH116 (every page passes here, and pathlib is far slower)

import os
from pathlib import Path

from w3lib.encoding import html_to_unicode

from webkb_lab.base.errors import InputError

PathLike = str | os.PathLike[str]
_Identity = tuple[int, int, int]
_read: set[_Identity | str] = set()
_written: set[_Identity | None] = set()
# The outputs of the running command. Outside a command, none is known before it is written.
_planned: dict[_Identity, PathLike] | None = None


class ReplacesInput(InputError):
    def __init__(self, target: object) -> None:
        super().__init__(f"writing {target} would replace an input; name another file")


def content_of(path: PathLike, most: int = -1) -> bytes:
    try:
        with Path(path).expanduser().open("rb") as file:
            return file.read(most)
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error


def read_text(path: PathLike) -> str:
    """A list or a table that someone saved, which is from now on an input."""
    note_read(path)
    return as_text(content_of(path))


def as_text(content: bytes) -> str:
    """A Western domain tells w3lib that Latin text is in Windows-1252, which Excel writes."""
    return html_to_unicode(None, content, url="http://example.fr/")[1]


def start_command(is_running: bool = True) -> None:
    """Forget all files. While a command runs, reading one of its outputs stops it at once."""
    global _planned
    _read.clear()
    _written.clear()
    _planned = {} if is_running else None


def note_read(path: PathLike, status: os.stat_result | None = None) -> None:
    if identity := _identity(path, status):
        if _planned and identity in _planned:
            raise ReplacesInput(_planned[identity])
        _read.update((identity, _absolute(path)))


def note_written(path: PathLike) -> None:
    _written.add(_identity(path))


def claim_output(target: PathLike, *named: PathLike) -> None:
    """Refuse a target that was read, or is one of the `named` inputs."""
    if identity := _identity(target):
        was_read = identity in _read or _absolute(target) in _read
        if (was_read and identity not in _written) or identity in map(_identity, named):
            raise ReplacesInput(target)
        if _planned is not None:
            _planned[identity] = target


def _absolute(path: PathLike) -> str:
    return os.path.abspath(os.path.expanduser(path))


def _identity(path: PathLike, status: os.stat_result | None = None) -> _Identity | None:
    try:
        status = status or os.stat(os.path.expanduser(path))
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino, status.st_mtime_ns
