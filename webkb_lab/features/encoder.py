"""Pages as the vectors of a pretrained sentence encoder."""

import json
from collections.abc import Callable, Iterable
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tqdm import tqdm

from webkb_lab.base.disk_cache import Store
from webkb_lab.base.errors import InputError, warn
from webkb_lab.base.memory_cache import digest
from webkb_lab.features.hashing import StatelessTransformer
from webkb_lab.page.table import Pages, as_table, pages_of
from webkb_lab.page.values.language import spoken_in

# The ONNX export of sentence-transformers/all-MiniLM-L6-v2.
MINILM = "Xenova/all-MiniLM-L6-v2"
# Its publisher may change it, and results must not change with it.
_REVISIONS = {MINILM: "751bff37182d3f1213fa05d7196b954e230abad9"}
MULTILINGUAL = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
MAX_TOKENS = 256
_FILES = ("onnx/model.onnx", "tokenizer.json")
# Far more than fills the model's window.
_MAX_CHARACTERS = 20 * MAX_TOKENS

VECTORS: Store[np.ndarray] = Store(
    len, 50_000_000, np.ndarray.tobytes, partial(np.frombuffer, dtype=np.float32)
)


class SentenceEncoder(StatelessTransformer):
    """The vector of a page's title and first words, at unit length. It learns nothing.

    Parameters
    ----------
    model : a Hugging Face name, or a folder: any model of sentence-transformers, or one with
        `onnx/model.onnx` and `tokenizer.json`. `NAME@COMMIT` pins a revision. The default model
        reads English, and its revision is pinned already.
    main_text : read the main text in place of the whole body, which may open with menus.
    """

    def __init__(self, model: str = MINILM, main_text: bool = False) -> None:
        self.model = model
        self.main_text = main_text

    def transform(self, X: Pages) -> np.ndarray:
        texts = [
            f"{page.parts.title} {page.main.main_text if self.main_text else page.parts.body}"
            for page in pages_of(as_table(X))
        ]
        return self._output(vectors_of(texts, str(self.model)), X)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        width = len(_network(str(self.model)).encode("a"))
        return np.array([f"dimension{number}" for number in range(width)], dtype=object)


def vectors_of(texts: list[str], model: str) -> np.ndarray:
    network, starts = _network(model), [text.strip()[:_MAX_CHARACTERS] for text in texts]
    if model == MINILM:
        languages = [spoken_in(text) for text in starts[:: len(starts) // 20 + 1] if text[200:]]
        if languages.count("en") < 0.75 * len(languages):
            warn(f"this encoder reads only English; for these pages give --encoder {MULTILINGUAL}")

    def encoded(new: Iterable[str]) -> list[np.ndarray]:
        # One by one, so that no text's vector depends on the others in its batch.
        shown = tqdm(list(new), "encoding", unit=" texts", delay=5, leave=False, disable=None)
        return [
            (one / np.linalg.norm(one)).astype(np.float32) for one in map(network.encode, shown)
        ]

    keys = [digest(network.identity, text) for text in starts]
    return np.array(VECTORS.get_all(keys, starts, encoded))


class _Network(NamedTuple):
    """`identity` is the vector of a fixed text, which other weights would change."""

    encode: Callable[[str], np.ndarray]
    identity: str


@cache
def _network(model: str) -> _Network:
    try:
        encode = _by_library(model) if _is_of_library(model) else _by_onnx(model)
        return _Network(encode, encode("What a page says. " * MAX_TOKENS).tobytes().hex())
    except ImportError as error:
        extra = f'pip install "webkb-lab[{"onnx" if model == MINILM else "encoder"}]"'
        raise InputError(f"the encoder {model} needs an extra: {extra}") from error
    # The hub and the libraries that run a model have no exception class in common.
    except Exception as error:
        raise InputError(
            f"the encoder {model} could not be loaded ({type(error).__name__}); check the name and "
            f"the connection, or name a folder with modules.json, or with {' and '.join(_FILES)}"
        ) from error


def _is_of_library(model: str) -> bool:
    """Such a model says how its tokens are pooled, which an ONNX export alone does not."""
    from huggingface_hub.errors import EntryNotFoundError

    try:
        return model != MINILM and _file(model, "modules.json").is_file()
    except EntryNotFoundError:
        return False


def _by_library(model: str) -> Callable[[str], np.ndarray]:
    from sentence_transformers import SentenceTransformer
    from transformers.utils.logging import disable_progress_bar

    disable_progress_bar()
    is_folder = (folder := Path(model).expanduser()).is_dir()
    name, _, revision = (str(folder), "", "") if is_folder else model.partition("@")
    network = SentenceTransformer(name, revision=revision or None)
    return partial(network.encode, show_progress_bar=False)


def _by_onnx(model: str) -> Callable[[str], np.ndarray]:
    from onnxruntime import InferenceSession
    from tokenizers import Tokenizer

    weights, vocabulary = (_file(model, name).read_bytes() for name in _FILES)
    settings = json.loads(vocabulary) | {"truncation": None, "padding": None}
    session, reader = InferenceSession(weights), Tokenizer.from_str(json.dumps(settings))
    # tokenizers 1 has this step, and transformers still asks for an earlier one.
    tokenizer: Any = reader.compile() if hasattr(reader, "compile") else reader

    def encode(text: str) -> np.ndarray:
        *tokens, end = tokenizer.encode(text).ids
        ids = np.array([[*tokens[: MAX_TOKENS - 1], end]], np.int64)
        inputs = {"input_ids": ids, "attention_mask": np.ones_like(ids), "token_type_ids": 0 * ids}
        taken = {given.name: inputs[given.name] for given in session.get_inputs()}
        return session.run(None, taken)[0][0].mean(axis=0)

    return encode


def _file(model: str, name: str) -> Path:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if (folder := Path(model).expanduser()).is_dir():
        return folder / name
    model, _, given = model.partition("@")
    revision = given or _REVISIONS.get(model)
    if isinstance(cached := try_to_load_from_cache(model, name, revision=revision), str):
        return Path(cached)
    return Path(hf_hub_download(model, name, revision=revision))
