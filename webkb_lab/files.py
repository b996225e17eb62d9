"""Writing files safely, and finding the ones that ship with the package."""

import os
import shutil
import uuid
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from webkb_lab.errors import InputError

PathLike = str | os.PathLike[str]
# How a run of `sweep` or `reproduce` learns where its notebook lies.
NOTEBOOK_FOLDERS = "WEBKB_LAB_NOTEBOOK_FOLDERS"


@contextmanager
def atomic_path(target: PathLike) -> Iterator[Path]:
    """A scratch path that replaces `target` only if the block ends without an error."""
    target = Path(target).expanduser().resolve()
    if target.exists() and not target.is_file():
        raise InputError(f"cannot write {target}: it is a folder or a device; name a file")
    scratch = target.with_name(f".{uuid.uuid4().hex}.part")
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            yield scratch
            scratch.replace(target)
        finally:
            scratch.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror or error}") from error


@contextmanager
def scratch_folder(beside: PathLike) -> Iterator[Path]:
    """A hidden folder on the same disk as a target, removed when the block ends."""
    parent = make_folder(Path(beside).expanduser().resolve().parent)
    scratch = make_folder(parent / f".{uuid.uuid4().hex}.part")
    try:
        yield scratch
    finally:
        shutil.rmtree(scratch, ignore_errors=True)


def write_text(target: PathLike, text: str) -> None:
    write_together({Path(target): text})


def write_together(texts: Mapping[Path, str]) -> None:
    """Write several files, replacing none until all are complete."""
    with ExitStack() as stack:
        for target, text in texts.items():
            stack.enter_context(atomic_path(target)).write_text(text, encoding="utf-8", newline="")


def check_output(target: PathLike, *inputs: PathLike | None) -> None:
    """Refuse, before the work, a target that is a folder or would replace one of the inputs."""
    path = Path(target).expanduser()
    if os.path.isdir(path):  # noqa: PTH112 (Path's raises on a name that is too long)
        raise InputError(f"cannot write {target}: it is a folder; name a file")
    for source in filter(None, inputs):
        with suppress(OSError):
            if path.samefile(source):
                raise InputError(f"writing {target} would replace an input; name another file")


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
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from error
    return folder


def bundled(name: str) -> Path:
    """A shipped file or folder: inside the package in a wheel, beside it in a checkout."""
    package = Path(__file__).parent
    in_wheel = package / "bundled"
    return (in_wheel if in_wheel.is_dir() else package.parent) / name


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("webkb-lab", appauthor=False)


def working_folders() -> list[Path]:
    """Where a user's modules and notebooks are looked for: beside the notebook, then here."""
    beside = filter(None, os.environ.get(NOTEBOOK_FOLDERS, "").split(os.pathsep))
    return [*map(Path, beside), Path.cwd()]
