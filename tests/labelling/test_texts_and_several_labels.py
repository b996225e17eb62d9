"""A table of texts as a corpus, with several labels a text."""

import io
import json
import shutil
from pathlib import Path

import pandas as pd
import pytest

import webkb_lab as lab
from tests.labelling.texts import invented_texts
from webkb_lab.explorer.label_panel import LabelPanel
from webkb_lab.explorer.session import Session

pytestmark = pytest.mark.filterwarnings("ignore::webkb_lab.LabWarning")
TEXTS = invented_texts(120)
ODD = 'a < b & <script>c</script>, "d";\ne,f,g,h'
WRITERS = {
    "t.csv": lambda table, path: table.to_csv(path, index=False),
    "excel.csv": lambda table, path: table.to_csv(path, index=False, sep=";", encoding="utf-8-sig"),
    "t.txt": lambda table, path: table.to_csv(path, index=False, sep="\t", encoding="utf-16"),
    "t.xlsx": lambda table, path: table.rename(columns=str.title).to_excel(path, index=False),
    "t.jsonl": lambda table, path: table.to_json(path, orient="records", lines=True),
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_table_of_texts_loads_however_it_was_saved(tmp_path, name):
    table = TEXTS[:3].assign(label=["NA", "OP ; HI", None], text=["Grüße", ODD, "x"])
    WRITERS[name](table, tmp_path / name)
    pages = lab.extract_main(tmp_path / name).rename(columns=str.lower)
    assert pages["page"].tolist() == ["000", "001", "002"]
    assert pages["label"].fillna("").tolist() == ["NA", "HI;OP", ""]
    assert pages["year"].tolist() == [2020, 2021, 2020]
    assert pages["main_text"].tolist() == ["Grüße", ODD.replace("\n", "\n\n"), "x"]


def test_spaces_around_a_text_do_not_make_it_new_to_a_model():
    padded = TEXTS.assign(text=" " + TEXTS["text"] + " \n").drop(columns="label")
    assert lab.train(TEXTS, "svm").predict(padded, details=True)["trained_on"].all()


def test_a_manifests_columns_are_kept(write):
    rows = "file,label,country\na.html,x,NA\nb.html,y,FI"
    folder = write({"a.html": "<p>one", "b.html": "<p>two", "labels.csv": rows})
    archives = (shutil.make_archive(f"{folder}-all", kind, folder) for kind in ("zip", "tar"))
    for source in (folder, folder / "labels.csv", *archives):
        assert lab.load(source)["country"].tolist() == ["NA", "FI"]


def test_a_label_by_url_does_not_go_to_the_text_named_0():
    urls = ["http://example.org/a", "http://example.org/b"]
    texts = pd.DataFrame({"id": [0, 7], "url": urls, "text": ["one", "two"]})
    pages = lab.load(texts, labels=pd.DataFrame({"url": urls[1:], "label": ["x"]}))
    assert pages["label"].fillna("").tolist() == ["", "x"]


def test_the_explorer_opens_a_table_in_json_lines(tmp_path):
    WRITERS["t.jsonl"](TEXTS, tmp_path / "t.jsonl")
    (session := Session()).load(str(tmp_path / "t.jsonl"))
    assert len(session.corpus) == len(TEXTS)


def test_a_manifest_may_be_excels_unicode_text(write):
    folder = write({"a.html": "<p>one", "b.html": "<p>two"})
    (folder / "list.txt").write_text("file\tlabel\r\na.html\tдом\r\nb.html\tсад\r\n", "utf-16")
    assert lab.load(folder / "list.txt")["label"].tolist() == ["дом", "сад"]


def test_other_columns_never_become_features():
    telling = TEXTS.assign(title=TEXTS["label"], topic=TEXTS["label"], anchors=TEXTS["label"])
    one, other = (lab.PageFeatures().transform(lab.load(table)) for table in (TEXTS, telling))
    assert (one != other).nnz == 0


def test_texts_under_another_heading_are_no_files(tmp_path):
    TEXTS.rename(columns={"text": "body"}).to_csv(tmp_path / "t.csv", index=False)
    with pytest.raises(lab.InputError, match="no `text`, `file` or `url` column"):
        lab.load(tmp_path / "t.csv")


def test_a_stored_model_of_several_labels_gives_its_predictions():
    texts = ["first stir then fold gently, police said yesterday morning."]
    texts += ["believe honestly awful worst."]
    path = Path(__file__).parents[1] / "fixtures/models-3/several.model"
    found = lab.predict(path, pd.DataFrame({"text": texts}))
    assert found["label"].tolist() == ["HI;NA", "OP"]
    assert found["confidence"].tolist() == pytest.approx([0.798, 0.767], abs=1e-3)


def test_labels_find_their_texts_without_an_id(cli, tmp_path):
    bare = TEXTS.drop(columns=["id", "label"]).assign(page=7, type="news")
    bare.to_csv(tmp_path / "t.csv", index=False)
    cli("suggest", tmp_path / "t.csv", "--random", "-o", path := tmp_path / "l.csv")
    asked = pd.read_csv(path)
    asked.assign(label=asked["text"].map(TEXTS.set_index("text")["label"])).to_csv(
        path, index=False
    )
    labels = lab.load(bare[::-1].reset_index(drop=True), labels=path)["label"][::-1]
    assert (labels.fillna("").to_numpy(object) == TEXTS["label"].to_numpy(object)).sum() == 20


@pytest.mark.parametrize("name", ["out.parquet", "out.csv"])
def test_extract_loses_no_column(cli, tmp_path, name):
    TEXTS[:2].assign(title="Mine", language="Elvish", children=2).to_csv(tmp_path / "t.csv")
    path = tmp_path / name
    assert cli("extract", tmp_path / "t.csv", "--main", "-o", path).status == 0
    row = (lab.load if "parquet" in name else pd.read_csv)(path).iloc[0]
    own = row[["own title", "own language", "own children", "year"]]
    assert own.tolist() == ["Mine", "Elvish", 2, 2020]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        ('label,text\nHI,a\nNA,b\n"HI, NA",c', "part several by ;"),
        ("label,text\nHI,a\nNA,b\nHI NA,c", "part several by ;"),
        ("label,label2,text\nHI,NA,a\nNA,,b", "several labels by ;"),
        ('id,text\n1,"He said\n2,second\n3,third "x" one\n4,fourth', "close its quotation mark"),
    ],
)
def test_a_table_that_would_be_misread_is_refused(tmp_path, rows, cause):
    (tmp_path / "t.csv").write_text(rows, encoding="utf-8")
    with pytest.raises(lab.InputError, match=cause):
        lab.load(tmp_path / "t.csv")


def test_ids_must_differ():
    with pytest.raises(lab.InputError, match="an id of its own"):
        lab.load(TEXTS.assign(id="same"))


@pytest.mark.parametrize("model", ["best", "svm", "sklearn.linear_model:LogisticRegression"])
def test_several_labels_are_learned_saved_and_predicted(tmp_path, model):
    lab.train(TEXTS[:90], model).save(tmp_path / "m")
    assert lab.load_model(tmp_path / "m").classes == ["HI", "NA", "OP"]
    found = lab.predict(tmp_path / "m", TEXTS[90:], accept=0.8)
    assert (found["label"] == TEXTS["label"][90:].to_numpy()).mean() > 0.8
    assert found["label"].str.contains(";").any() and not found["review"].all()


def test_the_commands_report_each_label(cli, tmp_path):
    TEXTS.to_csv(path := tmp_path / "t.csv", index=False)
    found = json.loads(cli("evaluate", path, "--json").out)
    assert found["micro_f1"] > 0.9 and found["macro_f1"] > 0.9 and len(found["per_class"]) == 3
    assert "micro_f1" in cli("compare", path, "--models", "svm,knn", "--json").out
    refused = cli("dataset", path, "-o", tmp_path / "t.arff")
    assert (
        refused.status == 2 and refused.err.count("\n") == 1 and "one class a page" in refused.err
    )


def test_suggestions_go_on_from_several_labels(cli, tmp_path):
    TEXTS.assign(label=TEXTS["label"][:30]).to_csv(tmp_path / "t.csv", index=False)
    asked = pd.read_csv(io.StringIO(cli("suggest", tmp_path / "t.csv", "-n", 5).out), dtype=str)
    assert asked["text"].tolist() == TEXTS.set_index("id")["text"][asked["file"]].tolist()
    assert len(asked) == 5 and asked["file"].min() >= "030"


def test_the_label_tab_takes_several_labels(tmp_path):
    TEXTS.assign(label=TEXTS["label"][:30]).to_csv(tmp_path / "t.csv", index=False)
    panel = LabelPanel(session := Session())
    session.load(str(tmp_path / "t.csv"))
    panel.file.value = str(tmp_path / "mine.csv")
    panel._start()
    for name in ("OP", "NA", "HI", "NA"):
        panel._buttons[name].click()
    panel.desk.children[1].children[2].click()
    assert pd.read_csv(tmp_path / "mine.csv")["label"].tolist() == ["HI;OP"]
    assert "31 of 120" in panel.progress.value


@pytest.mark.encoder
def test_the_encoder_is_a_model_by_name(cli, tmp_path):
    TEXTS[:50].to_csv(path := tmp_path / "t.csv", index=False)
    assert cli("train", path, "--model", "encoder", "-o", tmp_path / "m").status == 0
    found = lab.predict(tmp_path / "m", TEXTS[50:80])
    assert (found["label"] == TEXTS["label"][50:80].to_numpy()).mean() > 0.6
    assert "add --model encoder" in cli("evaluate", path, "--model", "svm", "--encoder", "x").err


def test_a_code_that_never_stands_alone_may_be_predicted_alone():
    texts = invented_texts(90, several=False)
    texts["label"] = texts["label"].mask(texts["label"] == "OP", "OP;rare" + texts["id"].str[-1])
    assert "OP" in set(lab.evaluate(texts, "naive-bayes").predictions["predicted"])


def test_a_search_within_a_class_has_the_pages_that_also_have_another():
    found = lab.search(TEXTS, "police mayor crowd town", "HI", top=None)
    assert set(TEXTS.set_index("id").loc[found["page"], "label"]) == {"HI;NA"}


def test_no_class_gets_more_than_its_number_of_pages():
    labels = lab.select(lab.load(TEXTS), per_class=10)["label"]
    assert labels.str.split(";").explode().value_counts().tolist() == [10, 10, 10]


def test_the_semicolons_of_other_scripts_part_labels():
    assert lab.load(TEXTS[:2].assign(label=["b؛a", "b；a"]))["label"].tolist() == ["a;b", "a;b"]


def test_a_model_that_learned_from_a_heap_accepts_later_pages_like_it(tmp_path):
    texts = invented_texts(450, several=False)
    lab.train(texts[:300].assign(label=texts["label"][:120])).save(tmp_path / "m.model")
    found = lab.predict(tmp_path / "m.model", texts[300:].drop(columns="label"), accept=0.9)
    assert found["review"].mean() < 0.1
