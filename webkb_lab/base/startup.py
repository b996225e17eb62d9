"""Settings of the Python process that save time."""

import atexit
import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def start_quickly() -> None:
    """For a process that is the package's own: a command, or the kernel of a run."""
    # Searching the imported libraries for garbage, also at exit, takes a fifth of a short run.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # Arrow's own allocator keeps what it frees from NumPy: 100 MB more in training on WebKB.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    # nbformat would spend two seconds importing this optional checker of IRIs, and never use it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]


def on_roomy_stack(work: Callable[[], Any]) -> Any:
    """CPython asks the system for memory at every call that crosses the end of a 16 kB stack.

    Imports inside a command do so 20,000 times. This frame is so large that it gets 1 MB instead.
    """
    return work()


on_roomy_stack.__code__ = on_roomy_stack.__code__.replace(co_stacksize=2**16)


@contextmanager
def collector_paused() -> Iterator[None]:
    """For work that makes many objects and no cycles. Collections would add a tenth to it."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()
