import numpy as np
import pytest

import webkb_lab as lab
from webkb_lab.features import encoder


@pytest.mark.encoder
def test_the_real_model_puts_paraphrases_together():
    pages = ["<p>A man is eating food.", "Someone has <b>a meal</b>", "Tax law", "", "word " * 9999]
    vectors = lab.SentenceEncoder().fit_transform(pages)
    assert vectors.shape == (5, 384)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > 0.5 > 0.2 > vectors[0] @ vectors[2]


@pytest.mark.encoder
def test_a_folder_without_the_model_gets_one_line(tmp_path):
    with pytest.raises(lab.InputError, match=r"onnx/model\.onnx"):
        lab.SentenceEncoder(str(tmp_path)).transform(["x"])


@pytest.mark.encoder
@pytest.mark.parametrize("name", [encoder.MINILM, f"someone/model@{'a' * 40}"])
def test_a_pinned_model_is_not_that_of_the_main_branch(tmp_path, monkeypatch, name):
    model, _, pinned = name.partition("@")
    folder = tmp_path / f"models--{model.replace('/', '--')}"
    for revision, text in {pinned or encoder._REVISIONS[model]: "pinned", "b" * 40: "new"}.items():
        (folder / "snapshots" / revision).mkdir(parents=True)
        (folder / "snapshots" / revision / "tokenizer.json").write_text(text, encoding="utf-8")
    (folder / "refs").mkdir()
    (folder / "refs/main").write_text("b" * 40, encoding="utf-8")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(tmp_path))
    assert encoder._file(name, "tokenizer.json").read_text(encoding="utf-8") == "pinned"


def test_word_ngrams():
    counter = lab.PageVectorizer("count", ngrams=3).fit(["the red fox and red fox"])
    assert list(counter.vocabulary_) == [
        "red", "fox", "red fox", "fox red", "red fox red", "fox red fox",
    ]  # fmt: skip
    assert counter.transform(["red fox, red fox"]).toarray().tolist() == [[2, 2, 2, 1, 1, 1]]
