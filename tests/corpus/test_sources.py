import json

import webkb_lab as lab
from webkb_lab.corpus import sources
from webkb_lab.corpus.document import Document


def test_one_entry_adds_a_format_to_load(write, monkeypatch):
    def pieces(path):
        for row in map(json.loads, path.read_bytes().splitlines()):
            yield Document(row["url"], row["html"], row["url"], row["label"])

    added = {"JSON Lines": sources.Format(sources.named(".jsonl"), pieces)}
    monkeypatch.setattr(sources, "FORMATS", added | sources.FORMATS)
    row = {"url": "http://a.example/", "html": "<p>hello", "label": "greeting"}
    path = write({"pages.jsonl": json.dumps(row)}) / "pages.jsonl"
    assert lab.load(path)[list(row)].to_dict("records") == [row]
