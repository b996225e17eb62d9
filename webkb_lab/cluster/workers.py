"""A connection to Dask workers, whose failures become one-line errors."""

import itertools
import logging
import os
import pickle
import re
import sys
import time
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from importlib.machinery import ModuleSpec
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from tqdm import tqdm

from webkb_lab import __version__
from webkb_lab.base.errors import InputError

CONNECT_SECONDS = 5
# How long a cluster may be without any worker, at the start or midway.
IDLE_SECONDS = 30
# Tasks may carry pages, so only a few wait for each worker.
_QUEUED_A_WORKER = 3
_MOST_LOCAL_WORKERS = 256
_LOCAL_SETTINGS = {
    # Dask's 64 kB would hand the parser's memory back to the system after every page.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
    # These sample the workers for a dashboard that is not shown.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.system-monitor.gil.enabled": False,
}


@dataclass
class Workers:
    client: Any
    address: str

    @property
    def count(self) -> int:
        return sum(self.client.nthreads().values())

    def submit(self, function: Callable[..., Any], *arguments: Any) -> Any:
        """A future. Given as an argument, it reaches a later task without passing through here."""
        return self.client.submit(function, *arguments, pure=False)

    def share(self, value: Any) -> Any:
        """A future of a large value, so that many tasks can use one copy.

        It is a task's result, which the scheduler can make again. What is scattered dies with
        its worker.
        """
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self.submit(pickle.loads, pickle.dumps(value))

    def start(
        self, doing: str, function: Callable[..., Any], tasks: Iterable[tuple[Any, ...]]
    ) -> list[Any]:
        """Run the function on each task's arguments. The results stay on the workers."""
        futures: list[Any] = []
        running: list[Any] = []
        most = _QUEUED_A_WORKER * max(1, self.count)
        for arguments in tqdm(tasks, doing, unit=" tasks", delay=2, leave=False, disable=None):
            futures.append(self.submit(function, *arguments))
            running = self._wait_for([*running, futures[-1]], but=most - 1)
        self._wait_for(running)
        return futures

    def map(
        self, doing: str, function: Callable[..., Any], tasks: Iterable[tuple[Any, ...]]
    ) -> list[Any]:
        return [self.result(future) for future in self.start(doing, function, tasks)]

    def result(self, future: Any) -> Any:
        self._wait_for([future])
        return future.result()

    def check_sees(self, *paths: Path) -> None:
        """Without this, a worker on another disk would take every page for a missing file."""
        self._wait_for_a_worker()

        def probe() -> tuple[str, list[str]]:
            # Being local, this function is sent whole: a worker without the package can run it.
            from importlib import metadata

            installed = [found.version for found in metadata.distributions(name="webkb-lab")]
            return "".join(installed[:1]), [str(p) for p in paths if not os.access(p, os.F_OK)]

        # A worker that dies meanwhile gives an error, and gets no work.
        for worker, (version, missing) in self.client.run(probe, on_error="ignore").items():
            if version != __version__:
                raise InputError(f"the worker {worker} lacks webkb-lab {__version__}; install it")
            if missing:
                raise InputError(
                    f"the worker {worker} cannot see {missing[0]}; keep the input and the output "
                    "on a disk that every machine mounts at the same path"
                )

    def _wait_for(self, futures: list[Any], but: int = 0) -> list[Any]:
        """Wait until all `but` a few are done, and give those. A task's error is raised here."""
        for turn in itertools.count(1):
            done = {future for future in futures if future.done()}
            for future in done:
                if future.status != "finished":
                    future.result()
            if len(futures := [future for future in futures if future not in done]) <= but:
                break
            time.sleep(0.01)
            if turn % 100 == 0:
                self._wait_for_a_worker()
        return futures

    def _wait_for_a_worker(self) -> None:
        deadline = time.monotonic() + IDLE_SECONDS
        while not self.count:
            if time.monotonic() > deadline:
                raise InputError(
                    f"the scheduler has had no worker for {IDLE_SECONDS} s; "
                    f"start one with: dask worker {self.address}"
                )
            time.sleep(0.2)


@contextmanager
def connect(address: str) -> Iterator[Workers]:
    """`local`, or `local:N` for N workers, starts a cluster on loopback; an address joins one."""
    local = re.fullmatch(r"local(?::([0-9]{1,9}))?", address)
    size = int(local[1] or 1) if local else 1
    is_address = re.fullmatch(r"(?:tcp://|tls://)?[^\s/]+:[0-9]{1,5}/?", address)
    if not (local or is_address) or not 0 < size <= _MOST_LOCAL_WORKERS:
        raise InputError(
            f"{address!r} is not a scheduler; give local, local:N for 1 to "
            f"{_MOST_LOCAL_WORKERS} workers, or an address such as tcp://10.0.0.5:8786"
        )
    if not find_spec("distributed"):
        raise InputError('a scheduler needs Dask: pip install "webkb-lab[cluster]"')
    import dask
    from dask.system import cpu_count
    from distributed import Client, LocalCluster

    with ExitStack() as stack:
        target: Any = address.rstrip("/")
        if local:
            stack.enter_context(_script_not_rerun())
            stack.enter_context(dask.config.set(_LOCAL_SETTINGS))
            target = LocalCluster(
                n_workers=size if local[1] else cpu_count(), threads_per_worker=1, host="127.0.0.1",
                dashboard_address="127.0.0.1:0", scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL,
            )  # fmt: skip
            stack.enter_context(target)
        try:
            client = Client(target, timeout=60 if local else CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, OverflowError) as error:
            raise InputError(
                f"no Dask scheduler answers at {address}; start one with `dask scheduler`, "
                "or use --scheduler local"
            ) from error
        stack.callback(client.close)
        yield Workers(client, address)


@contextmanager
def _script_not_rerun() -> Iterator[None]:
    """A new process imports its parent's script, unless that is a module named `__main__`.

    Workers need nothing of it, and one without a `__main__` guard would start a cluster in each.
    """
    main = sys.modules["__main__"]
    own, main.__spec__ = getattr(main, "__spec__", None), ModuleSpec("__main__", None)
    try:
        yield
    finally:
        main.__spec__ = own


@contextmanager
def failures_as_errors(workers: Workers) -> Iterator[None]:
    from concurrent.futures import CancelledError

    from distributed import KilledWorker
    from distributed.client import ClosedClientError

    try:
        yield
    except KilledWorker as error:
        raise InputError(
            "workers died again and again on one task, probably for lack of memory; give them more"
        ) from error
    except (CancelledError, ClosedClientError) as error:
        raise InputError(
            f"the scheduler at {workers.address} went away; run the command again"
        ) from error
    except OSError as error:
        raise InputError(f"the cluster's work failed: {error}; run the command again") from error
