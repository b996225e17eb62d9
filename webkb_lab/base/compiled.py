"""Numba's compiler, for the inner loops. It takes most of a second to start, so it starts late."""

from collections.abc import Callable
from functools import partial, update_wrapper
from threading import RLock
from typing import Any

_LOCK = RLock()


class _Compiled:
    def __init__(self, function: Callable[..., Any], **options: Any) -> None:
        update_wrapper(self, function)
        self._function, self._options, self._real = function, options, None

    def __call__(self, *arguments: Any) -> Any:
        with _LOCK:
            real = self._started()
        return real(*arguments)

    def _started(self) -> Any:
        """Compiled code can only call numba's own objects, so its module gets those."""
        if self._real is None:
            from numba import njit

            try:
                self._real = njit(cache=True, **self._options)(self._function)
            except RuntimeError:
                # No folder can be written to keep the machine code in.
                self._real = njit(**self._options)(self._function)
            names = self._function.__globals__
            for name, value in list(names.items()):
                if isinstance(value, _Compiled):
                    names[name] = value._started()
        return self._real


def compiled(**options: Any) -> Callable[[Callable[..., Any]], Any]:
    """`numba.njit`, from the function's first call on, with its machine code kept on disk."""
    return partial(_Compiled, **options)
