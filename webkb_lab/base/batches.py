"""Work in batches, so that a corpus is never in memory twice, and on several cores."""

import math
from collections.abc import Callable, Iterable, Iterator
from time import perf_counter
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")
# Processes take two seconds to start, and some more to be sent their work.
_TRIAL_SECONDS, _SECONDS_WORTH_SHARING = 1, 10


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


def shared_out(
    function: Callable[[Item], Result], items: Iterable[Item], count: int, n_jobs: int | None
) -> Iterator[Result]:
    """`map`, which calls in other processes if the first items show that they would save time."""
    from joblib import Parallel, cpu_count, delayed, effective_n_jobs

    items, spent, processes = iter(items), 0.0, min(effective_n_jobs(n_jobs), cpu_count())
    for done, item in enumerate(items, start=1):
        start = perf_counter()
        result = function(item)
        spent += perf_counter() - start
        yield result
        is_long = spent > _TRIAL_SECONDS and spent / done * (count - done) > _SECONDS_WORTH_SHARING
        if is_long and processes > 1:
            yield from Parallel(processes, return_as="generator")(map(delayed(function), items))
