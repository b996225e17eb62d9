"""Which files were read as inputs, so that no output replaces one.

A file is known by its path, and by its inode and time of change, so that its links count. What
this process wrote itself it may write again, as a cell that is run twice does.
"""

import os

from webkb_lab.base.errors import InputError

_Identity = tuple[int, int, int]
_read: set[_Identity | str] = set()
_written: set[_Identity] = set()
# The outputs of the running command. Outside a command, none is known before it is written.
_planned: dict[_Identity, str] | None = None


class ReplacesInput(InputError):
    def __init__(self, target: object) -> None:
        super().__init__(f"writing {target} would replace an input; name another file")


def start_command(is_running: bool = True) -> None:
    """Forget all files. While a command runs, reading one of its outputs stops it at once."""
    global _planned
    _read.clear()
    _written.clear()
    _planned = {} if is_running else None


def note_read(path: str | os.PathLike[str], status: os.stat_result | None = None) -> None:
    if identity := _identity(path, status):
        if _planned and identity in _planned:
            raise ReplacesInput(_planned[identity])
        _read.update((identity, _absolute(path)))


def note_written(path: str | os.PathLike[str]) -> None:
    if identity := _identity(path):
        _written.add(identity)


def claim_output(target: str | os.PathLike[str], *named: str | os.PathLike[str]) -> None:
    """Refuse a target that was read, or is one of the `named` inputs."""
    if identity := _identity(target):
        was_read = identity in _read or _absolute(target) in _read
        if (was_read and identity not in _written) or identity in map(_identity, named):
            raise ReplacesInput(target)
        if _planned is not None:
            _planned[identity] = os.fspath(target)


def _absolute(path: str | os.PathLike[str]) -> str:
    return os.path.abspath(os.path.expanduser(path))  # noqa: PTH100, PTH111 (Path's are far slower)


def _identity(
    path: str | os.PathLike[str], status: os.stat_result | None = None
) -> _Identity | None:
    try:
        status = status or os.stat(_absolute(path))  # noqa: PTH116
    except (OSError, ValueError):
        return None
    return status.st_dev, status.st_ino, status.st_mtime_ns
