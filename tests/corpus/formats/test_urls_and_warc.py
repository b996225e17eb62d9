import gzip
import io
import tarfile

import pandas as pd
import pytest
from warcio.statusandheaders import StatusAndHeaders
from warcio.warcwriter import WARCWriter

import webkb_lab as lab
from webkb_lab.corpus import fetch

HTML = {"Content-Type": "text/html; charset=koi8-r"}
RESPONSES = [
    ("http://a.example/", "200 OK", "text/html", b"<p>home</p>"),
    ("http://a.example/logo", "200 OK", "image/png", b"\x89PNG"),
    ("http://a.example/old", "301 Moved", "text/html", b"moved"),
    ("http://a.example/b", "200 OK", "text/html; charset=koi8-r", "мир".encode("koi8-r")),
]


def warc(responses=RESPONSES, compressed=True):
    packed = io.BytesIO()
    writer = WARCWriter(packed, gzip=compressed)
    for url, status, kind, body in responses:
        headers = StatusAndHeaders(status, [("Content-Type", kind)], protocol="HTTP/1.1")
        writer.write_record(
            writer.create_warc_record(
                url, "response", io.BytesIO(body), len(body), http_headers=headers
            )
        )
    return packed.getvalue()


def test_one_url_with_a_redirect_and_a_declared_encoding(server):
    server.routes |= {
        "/old": (302, {"Location": "/new"}, b""),
        "/new": (200, HTML, "мир".encode("koi8-r")),
    }
    page = lab.load(f"{server.url}/old").iloc[0]
    assert (page["html"], page["url"], page["site"]) == ("мир", f"{server.url}/new", "127.0.0.1")


def test_a_list_of_urls_survives_its_bad_lines(server, write, dead_url, monkeypatch):
    monkeypatch.setattr(fetch, "MAX_PAGE_BYTES", 1000)
    server.routes |= {
        "/a": (200, HTML, b"fine"),
        "/loop": (302, {"Location": "/loop"}, b""),
        "/bomb": (200, {"Content-Encoding": "gzip"}, gzip.compress(b" " * 100_000)),
    }
    lines = [
        "\ufeff# mine",
        "My links",
        "",
        *(f" {server.url}/{name} " for name in ("a", "a", "gone", "loop", "bomb")),
        dead_url,
    ]
    with pytest.warns(lab.LabWarning):
        pages = lab.load(write({"urls.txt": "\r\n".join(lines)}) / "urls.txt")
    assert pages["html"].tolist() == ["fine"]
    causes = ["not a URL", "404", "redirects", "larger", "could not be fetched"]
    assert all(
        cause in reason for cause, (_, reason) in zip(causes, pages.attrs["skipped"], strict=True)
    )


def test_a_manifest_of_urls_is_fetched(server, write):
    server.routes["/a"] = (200, HTML, b"fine")
    pages = lab.load(write({"list.csv": f"url,label\n{server.url}/a,good"}) / "list.csv")
    assert pages[["html", "label"]].to_numpy().tolist() == [["fine", "good"]]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.warc", warc(compressed=False)),
        ("a.warc.gz", warc()),
        ("whole.warc.gz", gzip.compress(warc(compressed=False))),
    ],
    ids=["plain", "by record", "whole"],
)
def test_a_warc_gives_its_html_pages(write, name, content):
    pages = lab.load(write({name: content}) / name)
    assert pages["html"].tolist() == ["<p>home</p>", "мир"]
    assert pages["url"].tolist() == ["http://a.example/", "http://a.example/b"]


@pytest.mark.parametrize("lost", [6, 60, 200])
@pytest.mark.parametrize("compressed", [True, False])
def test_a_truncated_warc_is_refused(write, compressed, lost):
    with pytest.raises(lab.InputError, match="truncated"):
        lab.load(write({"a.warc": warc(compressed=compressed)[:-lost]}) / "a.warc")


@pytest.mark.parametrize("way", ["folder", "manifest", "file column", "labels option"])
def test_a_manifest_labels_a_warc_by_url(server, write, way):
    responses = [(url.replace("http://a.example", server.url), *rest) for url, *rest in RESPONSES]
    head, cell = ("file,", "a.warc.gz,") if way == "file column" else ("", "")
    manifest = (
        f"{head}url,label\n{cell}{server.url}/index.html,home\n{cell}{server.url}/b#top,word\n"
    )
    folder = write({"a.warc.gz": warc(responses), "labels.csv": manifest})
    if way == "labels option":
        pages = lab.load(folder / "a.warc.gz", labels=folder / "labels.csv")
    else:
        pages = lab.load(folder if way == "folder" else folder / "labels.csv")
    assert dict(zip(pages["html"], pages["label"], strict=True)) == {
        "<p>home</p>": "home",
        "мир": "word",
    }
    assert not server.requests


@pytest.mark.data
def test_real_warcs_and_legacy_encodings(data, tmp_path):
    with tarfile.open(data / "formats.tar.gz") as archive:
        archive.extractall(tmp_path, filter="data")
    sources = pd.read_csv(tmp_path / "formats/SOURCES.tsv", sep="\t")
    assert len(sources) == 10
    for source in sources.itertuples():
        (html,) = lab.load(tmp_path / "formats" / source.file)["html"]
        assert ("<html" if source.expected == "1 page" else source.expected) in html
