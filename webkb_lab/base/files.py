"""Writing files safely, and finding the ones that ship with the package."""

import os
import shutil
import signal
import stat
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from pathlib import Path
from signal import SIGTERM
from threading import current_thread, main_thread

from webkb_lab.base import inputs, outputs
from webkb_lab.base.errors import InputError
from webkb_lab.base.outputs import Kind

PathLike = str | os.PathLike[str]
# How a run of `sweep` or `reproduce` learns where its notebook lies.
NOTEBOOK_FOLDERS = "WEBKB_LAB_NOTEBOOK_FOLDERS"


@contextmanager
def atomic_path(
    target: PathLike, updating: bool = False, kind: Kind | None = None
) -> Iterator[Path]:
    """A scratch path that replaces `target` only if the block ends without an error.

    Unless it is `updating` the file, it never replaces an input, a person's labels, or a file of
    another `kind` than the one given.
    """
    _check_replaceable(target)
    if not updating:
        inputs.claim_output(target)
        outputs.check_kind(target, kind)
    target = Path(target).expanduser().resolve()
    scratch = target.with_name(_scratch_name())
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        with _tidy_when_terminated():
            try:
                if target.exists():
                    # From the start, so that a private file's successor is never open to others.
                    scratch.touch(0o600)
                    shutil.copymode(target, scratch)
                yield scratch
                scratch.replace(target)
            finally:
                scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror or error}") from error
    if not updating:
        inputs.note_written(target)
        outputs.note_written(target)


@contextmanager
def scratch_folder(beside: PathLike) -> Iterator[Path]:
    """A hidden folder on the same disk as a target, removed when the block ends."""
    scratch = make_folder(Path(beside).expanduser().resolve().parent) / _scratch_name()
    with _tidy_when_terminated():
        try:
            yield make_folder(scratch)
        finally:
            shutil.rmtree(scratch, ignore_errors=True)


def _scratch_name() -> str:
    return f".{uuid.uuid4().hex}.part"


def _try_writing(folder: Path) -> None:
    """On Windows, `tempfile` takes a refusal for a clash of names, and tries billions more."""
    scratch = folder / _scratch_name()
    scratch.touch()
    scratch.unlink()


class _Terminated(BaseException):
    pass


@contextmanager
def _tidy_when_terminated() -> Iterator[None]:
    """SIGTERM would end the process on the spot. This lets the block clear up first."""
    if current_thread() is not main_thread() or signal.getsignal(SIGTERM) != signal.SIG_DFL:
        yield
        return
    received = []

    def unwind(*_: object) -> None:
        received.append(SIGTERM)
        raise _Terminated

    signal.signal(SIGTERM, unwind)
    try:
        yield
    finally:
        signal.signal(SIGTERM, signal.SIG_DFL)
        if received:
            signal.raise_signal(SIGTERM)


def write_text(
    target: PathLike, text: str, updating: bool = False, kind: Kind | None = None
) -> None:
    with atomic_path(target, updating, kind) as scratch:
        scratch.write_text(text, encoding="utf-8", newline="")


def write_together(texts: Mapping[Path, str]) -> None:
    """Write several files, replacing none until all are complete."""
    with ExitStack() as stack:
        for target, text in texts.items():
            scratch = stack.enter_context(atomic_path(target))
            scratch.write_text(text, encoding="utf-8", newline="")


def check_output(
    target: PathLike, *named_inputs: PathLike | None, kind: Kind | None = None
) -> None:
    """Refuse, before the work, a target that `atomic_path` would refuse after it.

    The files inside a named input need no naming: each is noted when it is read.
    """
    inputs.claim_output(target, *filter(None, named_inputs))
    check_writable(target, kind)


def check_writable(target: PathLike, kind: Kind | None = None) -> None:
    _check_replaceable(target)
    outputs.check_kind(target, kind)
    try:
        above = Path(target).expanduser().resolve().parents
        _try_writing(next(folder for folder in above if folder.exists()))
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror}") from error


def _check_replaceable(target: PathLike) -> None:
    try:
        mode = Path(target).expanduser().stat().st_mode
    except FileNotFoundError:
        return
    except (OSError, RuntimeError, ValueError) as error:
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"cannot write {target}: {reason}") from error
    if not stat.S_ISREG(mode):
        kind = "folder" if stat.S_ISDIR(mode) else "device"
        raise InputError(f"cannot write {target}: it is a {kind}; name a file")
    if not os.access(Path(target).expanduser(), os.W_OK):
        raise InputError(f"cannot write {target}: it is read-only; name another file")


def check_extension(path: PathLike, known: Iterable[str]) -> str:
    """The extension that picks an output's format. Ask before the work, not after it."""
    *others, last = known
    extension = Path(path).suffix.lower()
    if extension not in (*others, last):
        choices = f"{', '.join(others)} or {last}" if others else last
        raise InputError(f"cannot tell the format of {path}; end its name in {choices}")
    return extension


def make_folder(folder: PathLike) -> Path:
    """An output folder, made now so that a long run does not end in a failure to save."""
    folder = Path(folder).expanduser()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        _try_writing(folder)
    except OSError as error:
        raise InputError(f"cannot make or write the folder {folder}: {error.strerror}") from error
    return folder


def bundled(name: str) -> Path:
    """A shipped file or folder: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parents[1]
    in_wheel = package / "bundled"
    return (in_wheel if in_wheel.is_dir() else package.parent) / name


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("webkb-lab", appauthor=False)


def working_folders() -> list[Path]:
    """Where a user's modules and notebooks are looked for: beside the notebook, then here."""
    beside = filter(None, os.environ.get(NOTEBOOK_FOLDERS, "").split(os.pathsep))
    return [*map(Path, beside), Path.cwd()]
