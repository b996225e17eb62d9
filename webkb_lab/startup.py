"""Settings for a process that is the package's own: a command, or the kernel of a run."""

import atexit
import gc

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def collect_garbage_rarely() -> None:
    """Searching the imported libraries for garbage, also at exit, takes a fifth of a short run."""
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
