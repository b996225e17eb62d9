"""A shuffle through files: each sender writes one, with a slot for each receiver.

Files appear whole or not at all, so a task can run again after its worker died.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple, Self
from zlib import crc32

import numpy as np
import pyarrow as pa

from webkb_lab.base.files import atomic_path

_COMPRESSED = pa.ipc.IpcWriteOptions(compression="lz4", use_threads=False)
_ONE_THREAD = pa.ipc.IpcReadOptions(use_threads=False)
_SLOTS_A_KEY = 8


def slots_of(keys: Iterable[str], count: int) -> np.ndarray:
    return key_hashes(keys) % count


def key_hashes(keys: Iterable[str]) -> np.ndarray:
    return np.fromiter(map(_hash, keys), np.int64)


def _hash(key: str) -> int:
    """The same on every machine, which Python's own hash is not."""
    return crc32(key.encode("utf-8", "replace"))


@dataclass(frozen=True)
class KeyFilter:
    """A set of keys as flags, one a slot. It also seems to hold a few keys that it does not."""

    flags: bytes

    @classmethod
    def of(cls, hashes: np.ndarray) -> Self:
        flags = np.zeros(_SLOTS_A_KEY * len(hashes) + 1, np.uint8)
        flags[hashes % len(flags)] = 1
        return cls(flags.tobytes())

    def __contains__(self, key: Any) -> bool:
        return self.flags[_hash(key) % len(self.flags)] == 1


class Exchange(NamedTuple):
    folder: Path
    senders: int
    receivers: int

    def send(self, sender: int, table: pa.Table, slots: Sequence[int] | np.ndarray) -> None:
        """Send each row to the receiver that `slots` names for it."""
        order = np.argsort(slots, kind="stable")
        bounds = np.searchsorted(np.asarray(slots)[order], np.arange(self.receivers + 1))
        rows = pa.record_batch(
            [c.combine_chunks() for c in table.take(order).columns], table.schema
        )
        with (
            atomic_path(self._path(sender)) as scratch,
            pa.ipc.new_file(str(scratch), table.schema, options=_COMPRESSED) as file,
        ):
            for receiver in range(self.receivers):
                file.write_batch(rows[bounds[receiver] : bounds[receiver + 1]])

    def receive(self, receiver: int) -> pa.Table:
        """Its rows, sender by sender, each in the order in which they were sent."""
        batches = []
        for sender in range(self.senders):
            with pa.OSFile(str(self._path(sender))) as file:
                batches.append(pa.ipc.open_file(file, options=_ONE_THREAD).get_batch(receiver))
        return pa.Table.from_batches(batches)

    def _path(self, sender: int) -> Path:
        return self.folder / f"{sender}.arrow"
