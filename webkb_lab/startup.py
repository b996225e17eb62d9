"""Settings for a process that is the package's own: a command, or the kernel of a run."""

import atexit
import gc
import sys

_ALLOCATIONS_BETWEEN_COLLECTIONS = 50_000


def start_quickly() -> None:
    # Searching the imported libraries for garbage, also at exit, takes a fifth of a short run.
    gc.set_threshold(_ALLOCATIONS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    # nbformat would spend two seconds importing this optional checker of IRIs, and never use it.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
