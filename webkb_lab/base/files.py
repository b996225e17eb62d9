"""Writing files safely, and finding the ones that ship with the package."""

import os
import shutil
import signal
import stat
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from signal import SIGTERM
from threading import current_thread, main_thread

from webkb_lab.base import inputs, outputs
from webkb_lab.base.errors import InputError
from webkb_lab.base.outputs import Kind

PathLike = inputs.PathLike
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
    with _cannot(f"write {target}"):
        path = _replaceable(target)
        if not updating:
            inputs.claim_output(target)
            outputs.check_kind(target, kind)
        path.parent.mkdir(parents=True, exist_ok=True)
        with _scratch_in(path.parent) as scratch:
            if path.exists():
                # From the start, so that a private file's successor is never open to others.
                scratch.touch(0o600)
                shutil.copymode(path, scratch)
            yield scratch
            scratch.replace(path)
    if not updating:
        inputs.note_written(path)
        outputs.note_written(path)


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
    with _cannot(f"write {target}"):
        path = _replaceable(target)
        outputs.check_kind(target, kind)
        _try_writing(next(folder for folder in path.parents if folder.exists()))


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
    with _cannot(f"make or write the folder {folder}"):
        folder.mkdir(parents=True, exist_ok=True)
        _try_writing(folder)
    return folder


@contextmanager
def scratch_folder(beside: PathLike) -> Iterator[Path]:
    """A hidden folder on the same disk as a target, removed when the block ends."""
    with _scratch_in(make_folder(Path(beside).expanduser().resolve().parent)) as scratch:
        yield make_folder(scratch)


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


@contextmanager
def _cannot(doing: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"cannot {doing}: {error.strerror or error}") from error


def _replaceable(target: PathLike) -> Path:
    """Where the target really is. An OSError says why it cannot be replaced."""
    try:
        path = Path(target).expanduser()
        is_file = stat.S_ISREG(path.stat().st_mode)
    except FileNotFoundError:
        return path.resolve()
    except (RuntimeError, ValueError) as error:
        raise OSError(error) from error
    if not is_file:
        raise OSError(f"it is a {'folder' if path.is_dir() else 'device'}; name a file")
    if not os.access(path, os.W_OK):
        raise OSError("it is read-only; name another file")
    return path.resolve()


def _try_writing(folder: Path) -> None:
    """On Windows, `tempfile` takes a refusal for a clash of names, and tries billions more."""
    with _scratch_in(folder) as scratch:
        scratch.touch()


@contextmanager
def _scratch_in(folder: Path) -> Iterator[Path]:
    """A hidden name. The file or folder that has it is removed, even after SIGTERM."""
    scratch = folder / f".{uuid.uuid4().hex}.part"
    is_fatal = current_thread() is main_thread() and signal.getsignal(SIGTERM) == signal.SIG_DFL
    received = []

    def unwind(*_: object) -> None:
        received.append(SIGTERM)
        raise SystemExit

    if is_fatal:
        signal.signal(SIGTERM, unwind)
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        with suppress(OSError):
            scratch.unlink()
        if is_fatal:
            signal.signal(SIGTERM, signal.SIG_DFL)
        if received:
            signal.raise_signal(SIGTERM)
