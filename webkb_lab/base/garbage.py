"""Fewer collections of garbage. Each searches all imported libraries, and finds next to nothing."""

import atexit
import gc
from collections.abc import Iterator
from contextlib import contextmanager


def collect_seldom() -> None:
    """For a process that is the package's own, and at its exit. It saves a fifth of a short run."""
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)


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
