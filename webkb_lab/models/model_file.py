"""Model files: a zip of versioned JSON and NumPy arrays. Opening one runs none of its content.

Only the package's own classes are stored, so a file does not depend on scikit-learn's version.
The names of these classes and of their attributes are part of the model format.
"""

import hashlib
import io
import json
import zipfile
import zlib
from collections.abc import Iterable
from copy import copy
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator
from sklearn.pipeline import Pipeline

from webkb_lab import __version__
from webkb_lab.base.errors import InputError
from webkb_lab.base.files import PathLike, atomic_path
from webkb_lab.base.outputs import Kind
from webkb_lab.features.discretizer import Discretizer
from webkb_lab.features.vectorizer import PageVectorizer
from webkb_lab.models.best.block_weights import BlockWeights
from webkb_lab.models.best.ratio_svm import RatioSVM
from webkb_lab.models.calibration import Calibration, Tests
from webkb_lab.models.catalogue import MODELS
from webkb_lab.models.hierarchy.hierarchical_svm import Node
from webkb_lab.models.hierarchy.topic_weights import TopicWeights
from webkb_lab.models.label_sets import LabelSets
from webkb_lab.models.linear_weights import LinearWeights, is_linear, is_selector, linear_weights
from webkb_lab.models.weka.decision_tree import Tree
from webkb_lab.page.terms.settings import Extraction

FORMAT = "webkb-lab model"
FORMAT_VERSION = 3
MAX_UNPACKED_BYTES = 4_000_000_000
_TOO_LARGE = f"more than the limit of {MAX_UNPACKED_BYTES // 10**9} GB"
_HEADER, _STATE = "model.json", "state.json"
# A fixed date makes the same model the same bytes.
_DATE = (1980, 1, 1, 0, 0, 0)
# Most such members are weights, which shrink by only a third. Unpacking them slows `predict`.
_LARGE_BYTES = 5_000_000
# What a model is made of, beside the classifiers and features of the catalogue.
_PARTS = (
    BlockWeights, Calibration, Discretizer, Extraction, LabelSets, LinearWeights, Node,
    PageVectorizer, RatioSVM, Tests, TopicWeights, Tree,
)  # fmt: skip
_STEPS = (BlockWeights, Discretizer)
# What `set_output` leaves behind. A saved model passes matrices between its steps.
_OF_TABLES = ("_sklearn_output_config", "feature_names_in_")
_SIGNS_OF_DAMAGE = (
    zipfile.BadZipFile, zlib.error, OSError, EOFError, RuntimeError, ValueError, LookupError,
    TypeError,
)  # fmt: skip


def check_saveable(name: str, pipeline: Pipeline) -> None:
    """Refuse a pipeline, fitted or not, that a model file could hold only as code."""
    *before, last = (step for _, step in pipeline.steps)
    stored = _stored_classes().values()
    last = last.estimator if isinstance(last, LabelSets) else last
    while is_linear(last) and before and is_selector(before[-1]):
        before.pop()
    obstacles = [] if last is None or type(last) in stored or is_linear(last) else [last]
    obstacles += [step for step in before[:1] if type(step) not in stored]
    obstacles += [step for step in before[:0:-1] if type(step) not in _STEPS]
    if obstacles or not before:
        raise InputError(
            f"the model {name} cannot be saved: a model file holds no code, so no "
            f"{type((obstacles or [last])[0]).__name__}; use a linear classifier over the "
            "package's vectorizers, or evaluate this one without saving it"
        )


def stored_steps(name: str, fitted: Pipeline) -> list[tuple[str, Any]]:
    """The steps, with someone else's linear classifier, and any selection before it, as weights."""
    check_saveable(name, fitted)
    *steps, (last_name, last) = fitted.steps
    selectors = []
    while is_selector(steps[-1][1]):
        selectors.append(steps.pop()[1])

    def stored(classifier: Any) -> Any:
        if classifier is None or (type(classifier) in _stored_classes().values() and not selectors):
            return classifier
        weights = linear_weights(classifier)
        for selector in selectors:
            weights.coef_ = selector.inverse_transform(weights.coef_)
        return weights

    if not isinstance(last, LabelSets):
        return [*steps, (last_name, stored(last))]
    last = copy(last)
    last.estimator, last.members_ = None, list(map(stored, last.members_))
    return [*steps, (last_name, last)]


def write_model(state: dict[str, Any], path: PathLike) -> None:
    arrays: list[np.ndarray] = []
    members = {_STATE: json.dumps(_encoded(state, arrays)).encode()}
    for number, array in enumerate(arrays):
        np.save(buffer := io.BytesIO(), array, allow_pickle=False)
        members[f"arrays/{number}.npy"] = buffer.getvalue()
    if sum(map(len, members.values())) > MAX_UNPACKED_BYTES:
        raise InputError(f"the model is {_TOO_LARGE}; train on fewer pages or classes")
    header = {
        "format": FORMAT,
        "version": FORMAT_VERSION,
        "written_by": __version__,
        "arrays": len(arrays),
        "sha256": _checksum(members.values()),
    }
    with atomic_path(path, kind=Kind.MODEL) as scratch, zipfile.ZipFile(scratch, "w") as archive:
        for name, content in {_HEADER: json.dumps(header, indent=2).encode(), **members}.items():
            packing = zipfile.ZIP_DEFLATED if len(content) < _LARGE_BYTES else zipfile.ZIP_STORED
            archive.writestr(zipfile.ZipInfo(name, _DATE), content, packing, 1)


def read_model(path: PathLike) -> dict[str, Any]:
    path = Path(path).expanduser()
    if not path.exists():
        raise InputError(f"the model {path} does not exist; make one with webkb-lab train")
    try:
        header = _header(path)
        if not isinstance(header, dict) or header.get("format") != FORMAT:
            raise InputError(f"{path} is not a webkb-lab model; make one with webkb-lab train")
        if header["version"] > FORMAT_VERSION:
            raise InputError(f"{path} was written by a newer webkb-lab; upgrade to use it")
        with zipfile.ZipFile(path) as archive:
            state = archive.read(_STATE)
            stored = [archive.read(f"arrays/{number}.npy") for number in range(header["arrays"])]
        if header["version"] < 1 or _checksum([state, *stored]) != header["sha256"]:
            raise ValueError("the contents do not match the header")
        arrays = [np.load(io.BytesIO(content), allow_pickle=False) for content in stored]
        return _decoded(json.loads(state), arrays)
    except InputError:
        raise
    except PermissionError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from error
    except _SIGNS_OF_DAMAGE as error:
        raise InputError(f"the model {path} is damaged; copy it again, or train anew") from error


def _header(path: Path) -> Any:
    """None for a file of another kind."""
    if not path.is_file():
        return None
    with path.open("rb") as file:
        # The header is the first member, so even a truncated file shows its name.
        if _HEADER.encode() not in file.read(64) and not zipfile.is_zipfile(file):
            return None
    with zipfile.ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise InputError(f"{path} unpacks to {_TOO_LARGE}")
        return json.loads(archive.read(_HEADER)) if _HEADER in archive.namelist() else None


def _checksum(contents: Iterable[bytes]) -> str:
    state = hashlib.sha256()
    for content in contents:
        state.update(content)
    return state.hexdigest()


def _stored_classes() -> dict[str, type]:
    made = [make() for entry in MODELS.values() for make in (entry.classifier, entry.features)]
    ours = [type(one) for one in made if type(one).__module__.startswith("webkb_lab.")]
    return {kind.__name__: kind for kind in (*_PARTS, *ours)}


def _encoded(value: Any, arrays: list[np.ndarray]) -> Any:
    """A value that JSON can hold. Numeric arrays go to `arrays`, and leave their number."""
    if isinstance(value, np.generic):
        return value.item()
    if value is None or isinstance(value, str | int | float):
        return value
    if (
        type(value).__module__.startswith("webkb_lab.")
        and type(value) in _stored_classes().values()
    ):
        state = value._asdict() if hasattr(value, "_asdict") else vars(value)
        kept = {key: item for key, item in state.items() if key not in _OF_TABLES}
        return {"object": [type(value).__name__, _encoded(kept, arrays)]}
    if isinstance(value, list | tuple):
        return [_encoded(item, arrays) for item in value]
    if isinstance(value, dict):
        return {"dict": {key: _encoded(item, arrays) for key, item in value.items()}}
    if isinstance(value, frozenset):
        return {"set": sorted(value)}
    if isinstance(value, sparse.csr_matrix):
        return {"sparse": _encoded([value.data, value.indices, value.indptr, value.shape], arrays)}
    if isinstance(value, np.ndarray):
        if value.dtype.kind in "OU":
            return {"strings": value.tolist()}
        arrays.append(value)
        return {"array": len(arrays) - 1}
    raise InputError(f"a model file cannot hold a {type(value).__name__}; use a name in MODELS")


def _decoded(value: Any, arrays: list[np.ndarray]) -> Any:
    match value:
        case {"object": [name, state]}:
            return _rebuilt(name, _decoded(state, arrays))
        case {"dict": dict(items)}:
            return {key: _decoded(item, arrays) for key, item in items.items()}
        case {"set": items}:
            return frozenset(items)
        case {"sparse": parts}:
            *stored, shape = _decoded(parts, arrays)
            return sparse.csr_matrix(tuple(stored), tuple(shape))
        case {"strings": items}:
            return np.array(items, dtype=object)
        case {"array": number}:
            return arrays[number]
        case list():
            return [_decoded(item, arrays) for item in value]
    return value


def _rebuilt(name: str, state: dict[str, Any]) -> Any:
    if (kind := _stored_classes().get(name)) is None:
        raise InputError(f"the model uses {name!r}, from a newer webkb-lab; upgrade to use it")
    if not issubclass(kind, BaseEstimator):
        return kind(**state)
    # A parameter that is newer than the file gets its class's value for it, or else its default.
    estimator = kind()
    newer = {key: getattr(kind, key) for key in vars(estimator) if hasattr(kind, key)}
    vars(estimator).update(newer | state)
    return estimator
