"""Pages as the vectors of a pretrained sentence encoder, run by ONNX Runtime."""

import hashlib
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from webkb_lab.base.disk_cache import Store
from webkb_lab.base.errors import InputError
from webkb_lab.base.memory_cache import digest
from webkb_lab.features.hashing import StatelessTransformer
from webkb_lab.page.table import Pages, as_table, pages_of

# The ONNX export of sentence-transformers/all-MiniLM-L6-v2.
MINILM = "Xenova/all-MiniLM-L6-v2"
# Its publisher may change it, and results must not change with it.
_REVISIONS = {MINILM: "751bff37182d3f1213fa05d7196b954e230abad9"}
MAX_TOKENS = 256
_FILES = ("onnx/model.onnx", "tokenizer.json")
# Far more than fills the model's window.
_MAX_CHARACTERS = 20 * MAX_TOKENS

VECTORS: Store[np.ndarray] = Store(
    len, 50_000_000, np.ndarray.tobytes, partial(np.frombuffer, dtype=np.float32)
)


class SentenceEncoder(StatelessTransformer):
    """The mean token vector of a page's title and first words, at unit length. It learns nothing.

    Parameters
    ----------
    model : a Hugging Face name, or a folder, with `onnx/model.onnx` and `tokenizer.json`.
        `NAME@COMMIT` pins a revision. The default model's is pinned already.
    """

    def __init__(self, model: str = MINILM) -> None:
        self.model = model

    def transform(self, X: Pages) -> np.ndarray:
        parts = (page.parts for page in pages_of(as_table(X)))
        texts = [f"{page.title} {page.body}" for page in parts]
        return self._output(vectors_of(texts, str(self.model)), X)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        width = len(_vector(_network(str(self.model)), ""))
        return np.array([f"dimension{number}" for number in range(width)], dtype=object)


def vectors_of(texts: list[str], model: str) -> np.ndarray:
    network, starts = _network(model), [text.strip()[:_MAX_CHARACTERS] for text in texts]
    keys = [digest(network.identity, text) for text in starts]
    return np.array(VECTORS.get_all(keys, starts, lambda new: [_vector(network, t) for t in new]))


class _Network(NamedTuple):
    session: Any
    tokenizer: Any
    identity: str


@cache
def _network(model: str) -> _Network:
    if not all(map(find_spec, ("onnxruntime", "tokenizers", "huggingface_hub"))):
        raise InputError('the sentence encoder needs an extra: pip install "webkb-lab[encoder]"')
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer, Truncation

    try:
        weights, vocabulary = (_file(model, name).read_bytes() for name in _FILES)
        session, tokenizer = InferenceSession(weights), Tokenizer.from_str(vocabulary.decode())
    # The hub, ONNX Runtime and the tokenizer have no exception class in common.
    except Exception as error:
        raise InputError(
            f"the encoder {model} could not be loaded ({type(error).__name__}); check the "
            f"connection, or name a folder with {' and '.join(_FILES)}"
        ) from error
    tokenizer.truncation, tokenizer.padding = Truncation(max_length=MAX_TOKENS), None
    return _Network(session, tokenizer.compile(), hashlib.sha256(weights + vocabulary).hexdigest())


def _file(model: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if (folder := Path(model).expanduser()).is_dir():
        return folder / name
    model, _, given = model.partition("@")
    revision = given or _REVISIONS.get(model)
    if isinstance(cached := try_to_load_from_cache(model, name, revision=revision), str):
        return Path(cached)
    return Path(hf_hub_download(model, name, revision=revision))


def _vector(network: _Network, text: str) -> np.ndarray:
    ids = np.array([network.tokenizer.encode(text).ids], np.int64)
    inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
    taken = {given.name: inputs[given.name] for given in network.session.get_inputs()}
    mean = network.session.run(None, taken)[0][0].mean(axis=0)
    return (mean / np.linalg.norm(mean)).astype(np.float32)
