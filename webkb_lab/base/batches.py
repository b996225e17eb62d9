"""Work in batches, so that a corpus is never in memory twice."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")
_PAGES_A_STEP, _BYTES_A_STEP = 32, 2_000_000


def batches(
    items: Iterable[Item],
    most: int,
    size: Callable[[Item], int] = lambda _: 0,
    capacity: float = math.inf,
) -> Iterator[list[Item]]:
    """Runs of `most` items, or fewer once their sizes reach `capacity`."""
    batch, filled = [], 0
    for item in items:
        batch.append(item)
        filled += size(item)
        if filled >= capacity or len(batch) == most:
            yield batch
            batch, filled = [], 0
    if batch:
        yield batch


def in_steps(pages: Iterable[Item], size: Callable[[Item], int]) -> Iterator[list[Item]]:
    """A few at a time. One step for several pages, and then the next, is a tenth quicker than
    all steps for each page, because the step's code stays in the processor's cache."""
    return batches(pages, _PAGES_A_STEP, size, _BYTES_A_STEP)
