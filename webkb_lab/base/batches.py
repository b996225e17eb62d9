"""Work in batches, so that a corpus is never in memory twice."""

import math
from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

Item = TypeVar("Item")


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
