"""How the package tells a user that something is wrong."""

import difflib
import warnings
from collections.abc import Iterable, Sequence
from numbers import Integral

MAX_SEED = 2**32 - 1
WARNING_MARK = "warning: "


class InputError(ValueError):
    """A mistake that the user can mend. The message is one line: the cause, then the remedy."""

    def _render_traceback_(self) -> list[str]:
        """What a notebook shows in place of the traceback."""
        return [f"error: {self}"]


class LabWarning(UserWarning):
    """Something about the input or the result that the user should know."""


def warn(message: str) -> None:
    warnings.warn(message, LabWarning, stacklevel=3)


def use_plain_warnings() -> None:
    """The usual format names a file on the author's machine, which a shared notebook should not."""
    warnings.formatwarning = lambda message, *_, **__: f"{WARNING_MARK}{message}\n"


def listing(names: Sequence[object], most: int = 5) -> str:
    """The first few names, for use in a message."""
    shown = ", ".join(str(name) for name in names[:most])
    return shown if len(names) <= most else f"{shown} and {len(names) - most} more"


def counted(number: int, noun: str) -> str:
    """`1 page`, `2,000 pages`."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def check_choice(kind: str, name: object, choices: Iterable[object]) -> None:
    """Refuse a name that is not among the choices, and suggest the nearest."""
    known = list(choices)
    if name in known:
        return
    nearest = difflib.get_close_matches(str(name), list(map(str, known)), n=1)
    hint = f" (did you mean {nearest[0]!r}?)" if nearest else ""
    raise InputError(f"unknown {kind} {name!r}{hint}; choose from {listing(known, 20)}")


def check_seed(seed: int) -> None:
    if not isinstance(seed, Integral) or not 0 <= int(seed) <= MAX_SEED:
        raise InputError(f"the seed must be a whole number from 0 to {MAX_SEED}, not {seed!r}")


def in_one_line(error: BaseException, most: int = 400) -> str:
    """Someone else's exception, for use in a message."""
    text = " ".join(str(error).split())
    text = text if len(text) <= most else f"{text[:most]}…"
    return text if isinstance(error, InputError) else f"{type(error).__name__}: {text}".rstrip(": ")
