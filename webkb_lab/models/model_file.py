"""Model files: a zip of versioned JSON and NumPy arrays. Opening one runs none of its content."""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from webkb_lab import __version__
from webkb_lab.base.errors import InputError
from webkb_lab.base.files import PathLike, atomic_path
from webkb_lab.base.outputs import Kind
from webkb_lab.models.model_json import decoded, encoded

FORMAT = "webkb-lab model"
FORMAT_VERSION = 3
MAX_UNPACKED_BYTES = 4_000_000_000
_HEADER, _STATE = "model.json", "state.json"
# A fixed date makes the same model the same bytes.
_DATE = (1980, 1, 1, 0, 0, 0)
# Most such members are weights, which shrink by only a third. Unpacking them slows `predict`.
_LARGE_BYTES = 5_000_000


def write_model(state: Mapping[str, Any], path: PathLike) -> None:
    arrays: list[np.ndarray] = []
    members = {_STATE: json.dumps(encoded(dict(state), arrays)).encode()}
    for number, array in enumerate(arrays):
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        members[f"arrays/{number}.npy"] = buffer.getvalue()
    if sum(map(len, members.values())) > MAX_UNPACKED_BYTES:
        raise InputError(f"the model is {_too_large()}; train on fewer pages or classes")
    header = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "written_by": __version__,
        "arrays": len(arrays),
        "sha256": _checksum(list(members.values())),
    }
    with atomic_path(path, kind=Kind.MODEL) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in {_HEADER: json.dumps(header, indent=2).encode(), **members}.items():
            packing = zipfile.ZIP_DEFLATED if len(content) < _LARGE_BYTES else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name, _DATE), content, packing, 1)


def read_model(path: PathLike) -> dict[str, Any]:
    path = Path(path).expanduser()
    foreign = InputError(f"{path} is not a webkb-lab model; make one with webkb-lab train")
    if not path.exists():
        raise InputError(f"the model {path} does not exist; make one with webkb-lab train")
    if not path.is_file():
        raise foreign
    try:
        with path.open("rb") as file:
            # The header is the first member, so even a truncated file shows its name.
            if not zipfile.is_zipfile(file) and _HEADER.encode() not in _start(file):
                raise foreign
            with zipfile.ZipFile(file) as archive:
                if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                    raise InputError(f"{path} unpacks to {_too_large()}")
                header = json.loads(archive.read(_HEADER)) if _HEADER in archive.namelist() else {}
                if not isinstance(header, dict) or header.get("format") != FORMAT:
                    raise foreign
                if header["version"] > FORMAT_VERSION:
                    raise InputError(f"{path} was written by a newer webkb-lab; upgrade to use it")
                return _state_in(archive, header)
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except (
        zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError,
        ValueError, LookupError, TypeError,
    ) as error:  # fmt: skip
        raise InputError(f"the model {path} is damaged; copy it again, or train anew") from error


def _state_in(archive: zipfile.ZipFile, header: Mapping[str, Any]) -> dict[str, Any]:
    state = archive.read(_STATE)
    stored = [archive.read(f"arrays/{number}.npy") for number in range(header["arrays"])]
    if header["version"] < 1 or _checksum([state, *stored]) != header["sha256"]:
        raise ValueError("the contents do not match the header")
    arrays = [np.load(io.BytesIO(content), allow_pickle=False) for content in stored]
    return decoded(json.loads(state), arrays)


def _start(file: io.BufferedReader) -> bytes:
    file.seek(0)
    return file.read(64)


def _checksum(contents: list[bytes]) -> str:
    state = hashlib.sha256()
    for content in contents:
        state.update(content)
    return state.hexdigest()


def _too_large() -> str:
    return f"more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB"
