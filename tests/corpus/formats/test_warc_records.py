"""Every page of a WARC is loaded, loaded as partial, or skipped."""

import gzip
import io
import warnings
import zipfile
import zlib

import brotli
import pytest
from hypothesis import given
from hypothesis import strategies as st

import webkb_lab as lab
from webkb_lab.corpus.codings import content_of, zstd

PAGE = "".join(f"<p>line {n} of the café, {n**3}</p>\n" for n in range(400)).encode()
HOME = "http://a.example/"


def chunked(body, trailer=b""):
    parts = [body[at : at + 700] for at in range(0, len(body), 700)]
    return b"".join(b"%x\r\n%s\r\n" % (len(p), p) for p in parts) + b"0\r\n" + trailer + b"\r\n"


CODINGS = {
    "none": ({}, lambda body: body),
    "gzip": ({"Content-Encoding": "gzip"}, gzip.compress),
    "x-gzip": ({"content-encoding": "X-GZIP"}, gzip.compress),
    "members": (
        {"Content-Encoding": "gzip"},
        lambda b: gzip.compress(b[:99]) + gzip.compress(b[99:]),
    ),
    "deflate": ({"Content-Encoding": "deflate"}, zlib.compress),
    "bare deflate": ({"Content-Encoding": "deflate"}, lambda body: zlib.compress(body)[2:-4]),
    "br": ({"Content-Encoding": "br"}, brotli.compress),
    "zstd": ({"Content-Encoding": "zstd"}, zstd.compress),
    "frames": (
        {"Content-Encoding": "zstd"},
        lambda b: zstd.compress(b[:99]) + zstd.compress(b[99:]),
    ),
    "two": ({"Content-Encoding": "gzip, br"}, lambda body: brotli.compress(gzip.compress(body))),
    "chunks": ({"Transfer-Encoding": "Chunked"}, lambda body: chunked(body, b"Expires: 0\r\n")),
    "both": ({"Transfer-Encoding": "gzip, chunked"}, lambda body: chunked(gzip.compress(body))),
}


def record(url, body=PAGE, http=(), status=200, kind="response", **fields):
    """`http` is None for a record without an HTTP head."""
    head = {"Content-Type": "text/html"} | dict(http or {})
    lines = [f"HTTP/1.1 {status} X", *(f"{name}: {value}" for name, value in head.items()), "", ""]
    block = ("" if http is None else "\r\n".join(lines)).encode() + body
    own = {"Type": kind, "Target-URI": url, "Record-ID": f"<urn:{url}>", "Date": "2024-01-01"}
    own |= {name.replace("_", "-"): value for name, value in fields.items()}
    top = "".join(f"WARC-{name}: {value}\r\n" for name, value in own.items())
    return f"WARC/1.1\r\n{top}Content-Length: {len(block)}\r\n\r\n".encode() + block + b"\r\n\r\n"


def loaded(path, content):
    path.write_bytes(content)
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        pages = lab.load(path, links=False)
    named = [page for kind in ("skipped", "partial") for page, _ in pages.attrs[kind]]
    assert all(any(page in str(warning.message) for warning in caught) for page in named)
    html = {page.page: page.html.encode() for page in pages.itertuples()}
    return html, dict(pages.attrs["partial"]), dict(pages.attrs["skipped"])


def wacz(*warcs):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("datapackage.json", "{}")
        archive.writestr("indexes/index.cdx.gz", gzip.compress(b"x"))
        for number, warc in enumerate(warcs):
            archive.writestr(f"archive/{number}.warc.gz", gzip.compress(warc))
    return packed.getvalue()


def wacz_of_waczs(warc):
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        archive.writestr("datapackage.json", "{}")
        archive.writestr("first.wacz", wacz())
        archive.writestr("second.wacz", wacz(warc))
    return packed.getvalue()


def with_a_dictionary(warc):
    words = zstd.train_dict([record(f"{HOME}{n}", PAGE[: 50 * n]) for n in range(40)], 2000)
    size = len(words.dict_content).to_bytes(4, "little")
    return b"\x5d\x2a\x4d\x18" + size + words.dict_content + zstd.compress(warc, zstd_dict=words)


PACKINGS = {
    "a.warc": bytes,
    "a.warc.gz": gzip.compress,
    "a.warc.zst": zstd.compress,
    "b.warc.zst": with_a_dictionary,
    "a.WACZ": wacz,
    "b.wacz": wacz_of_waczs,
}


@pytest.mark.parametrize("name", PACKINGS)
def test_every_coding_gives_the_whole_page_and_so_does_one_that_was_undone(tmp_path, name):
    records = [record(HOME + key, pack(PAGE), http) for key, (http, pack) in CODINGS.items()]
    records += [record(f"{HOME}plain/{key}", PAGE, http) for key, (http, _) in CODINGS.items()]
    html, partial, skipped = loaded(tmp_path / name, PACKINGS[name](b"".join(records)))
    assert list(html.values()) == [PAGE] * len(records) and partial == skipped == {}


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"Truncated": "length"}, "stopped reading it (length)"),
        ({"Segment_Number": "1"}, "segments"),
        ({"status": 206, "http": {"Content-Range": "bytes 0-99/500"}}, "206"),
        ({"http": {"Content-Length": 99_999}}, "of its 99,999 bytes"),
        ({"body": gzip.compress(PAGE)[:-200], "http": {"Content-Encoding": "gzip"}}, "ends early"),
        ({"body": chunked(PAGE)[:-5], "http": {"Transfer-Encoding": "chunked"}}, "end early"),
    ],
)
def test_a_partial_page_is_said_to_be(tmp_path, options, reason):
    whole = record(f"{HOME}whole", b"<p>all", {"Content-Range": "bytes 0-5/6"}, 206)
    html, partial, _ = loaded(tmp_path / "a.warc", record(HOME, **options) + whole)
    assert list(partial) == [HOME] and reason in partial[HOME] and html[HOME][:99] == PAGE[:99]


def test_a_revisit_is_the_page_that_it_refers_to(tmp_path):
    def revisit(name, http=(), **fields):
        return record(HOME + name, b"", http, kind="revisit", **fields)

    originals = record(HOME, gzip.compress(PAGE), CODINGS["gzip"][0], Payload_Digest="sha1:A")
    originals += record(f"{HOME}logo", b"GIF8", {"Content-Type": "image/gif"}, Payload_Digest="G")
    revisits = [
        revisit("by-id", Refers_To=f"<urn:{HOME}>"),
        revisit("by-digest", None, Payload_Digest="sha1:A"),
        revisit("by-date", status=304, Refers_To_Target_URI=HOME, Refers_To_Date="2024-01-01"),
        revisit("same-logo", None, Payload_Digest="G"),
        revisit("moved", status=301, Payload_Digest="sha1:A"),
        revisit("lost", Payload_Digest="sha1:B"),
    ]
    html, _, skipped = loaded(tmp_path / "a.wacz", wacz(b"".join(revisits), originals))
    assert html == {HOME + name: PAGE for name in ("", "by-id", "by-digest", "by-date")}
    assert list(skipped) == [f"{HOME}lost"] and "revisit" in skipped[f"{HOME}lost"]


def test_a_manifest_takes_a_url_as_it_is_spelt_and_refuses_two_labels_for_one_page(write):
    warc = record(HOME, b"<p>plain") + record("https://a.example/", b"<p>secure")
    folder = write({"a.warc": warc, "one.csv": f"url,label\n{HOME},x"})
    assert lab.load(folder / "one.csv")["html"].tolist() == ["<p>plain"]
    write({"two.csv": f"url,label\n{HOME}#top,x\n{HOME}index.html,y"})
    with pytest.raises(lab.InputError, match="both 'x' and 'y'"):
        lab.load(folder / "two.csv")


def test_a_wacz_in_a_class_folder_or_beside_a_manifest(write):
    files = {"news/a.wacz": wacz(record(HOME)), "shop/b.html": "<p>b"}
    assert lab.load(write(files))["label"].tolist() == ["news", "shop"]
    files = {"a.wacz": wacz(record(HOME)), "m.csv": f"url,label\n{HOME},news"}
    assert lab.load(write(files, "other") / "m.csv")["html"][0] == PAGE.decode()


@pytest.mark.parametrize("coding", ["gzip", "br", "zstd", "two"])
def test_a_bomb_is_not_unpacked(coding):
    http, pack = CODINGS[coding]
    content, _ = content_of(pack(b" " * 30_000_000), 200, http.items(), 100_000)
    assert 100_000 < len(content) < 1_000_000


@given(
    st.lists(
        st.tuples(st.sampled_from(list(CODINGS)), st.none() | st.floats(0, 0.999)), max_size=5
    ),
    st.sampled_from(list(PACKINGS)[:3] + list(PACKINGS)[4:]),
    st.none() | st.floats(0.01, 0.999),
)
def test_the_loaded_the_partial_and_the_skipped_add_up(tmp_path_factory, bodies, name, cut):
    records, is_cut = [record(HOME)], {HOME: False}
    for number, (coding, share) in enumerate(bodies):
        http, pack = CODINGS[coding]
        body, url = pack(PAGE), f"{HOME}{number}"
        length = {} if "Transfer-Encoding" in http else {"Content-Length": len(body)}
        records.append(
            record(url, body[: None if share is None else int(share * len(body))], http | length)
        )
        is_cut[url] = share is not None
    archive, path = PACKINGS[name](b"".join(records)), tmp_path_factory.mktemp("warc") / name
    try:
        html, partial, skipped = loaded(path, archive[: cut and int(cut * len(archive))])
    except lab.InputError as error:
        assert cut and "truncated" in str(error)
        return
    assert sorted([*html, *skipped]) == sorted(is_cut)
    assert {*partial, *skipped} == {url for url in is_cut if is_cut[url]}
    assert all(content == PAGE for url, content in html.items() if url not in partial)


def test_files_that_a_source_holds_and_does_not_load_are_listed(write, tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive, warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for name, text in [("a.html", "old"), ("a.html", "new"), ("b.html", "b")]:
            archive.writestr(name, f"<p>{text}")
    html, _, skipped = loaded(tmp_path / "a.zip", (tmp_path / "a.zip").read_bytes())
    assert html["a.html"] == b"<p>new" and list(skipped) == ["a.html (copy 1)"]
    files = {
        "labels.csv": "file,label\na.html,x",
        "a.html": "a",
        "b.html": "b",
        "c.warc": record(HOME),
    }
    with pytest.warns(lab.LabWarning, match="does not list it"):
        assert list(dict(lab.load(write(files)).attrs["skipped"])) == ["b.html", "c.warc"]


def test_a_cut_inside_any_record_is_refused(tmp_path):
    first, second = record(HOME, b"<p>a"), record(f"{HOME}b", b"<p>b")
    for size in range(1, len(second) - 4):
        (tmp_path / "a.warc").write_bytes(first + second[:size])
        with pytest.raises(lab.InputError, match="truncated"):
            lab.load(tmp_path / "a.warc", links=False)


def test_a_whole_capture_wins_and_may_follow_an_interim_answer(tmp_path):
    late = record(HOME, b"HTTP/1.1 200 OK\r\nContent-Type: text/html\r\n\r\n" + PAGE, status=103)
    html, partial, skipped = loaded(
        tmp_path / "a.warc", record(HOME, b"<p", Truncated="time") + late
    )
    assert (html, partial, list(skipped)) == ({HOME: PAGE}, {}, [HOME])


JANUARY, FEBRUARY = "2024-01-05T10:00:00Z", "2024-02-05T10:00:00Z"


@pytest.fixture
def captures(write):
    """Two crawls that have one address in common, and a copy of the first."""
    first = record(HOME, b"<p>old", Date=JANUARY)
    second = record(HOME, b"<p>new", Date=FEBRUARY) + record(f"{HOME}b", b"<a href=/>home</a>")
    return write({"1.warc": first, "2.warc": second, "3.warc": first})


@pytest.mark.filterwarnings("ignore:skipped")
def test_each_capture_of_an_address_is_a_page(captures):
    pages = lab.load(captures)
    assert pages[["page", "url", "html", "fetched", "anchors"]][:2].to_numpy().tolist() == [
        [HOME, HOME, "<p>old", JANUARY, "home"],
        [f"{HOME} ({FEBRUARY})", HOME, "<p>new", FEBRUARY, "home"],
    ]
    assert len(pages) == 3 and list(dict(pages.attrs["skipped"])) == [HOME]
    assert lab.load(pages).equals(pages)


@pytest.mark.filterwarnings("ignore:skipped")
@pytest.mark.parametrize(
    ("text", "labels"),
    [
        (f"url,label\n{HOME},x", ["x", "x"]),
        (f"url,label,fetched\n{HOME},x,{JANUARY}\n{HOME},y,{FEBRUARY}", ["x", "y"]),
        (f"page,label\n{HOME} ({FEBRUARY}),y\n{HOME},x", ["x", "y"]),
    ],
)
def test_a_label_is_for_every_capture_unless_it_names_one(captures, text, labels):
    (path := captures / "codes.csv").write_text(text, encoding="utf-8")
    for pages in (lab.load(captures, labels=path)[:2], lab.load(path).sort_values("fetched")):
        assert pages["label"].tolist() == labels


@pytest.mark.filterwarnings("ignore::webkb_lab.LabWarning")
def test_suggested_captures_are_found_again_without_fetching(cli, captures, tmp_path):
    cli("suggest", captures, "-o", tmp_path / "l.csv")
    found = lab.load(tmp_path / "l.csv")
    assert found[["page", "html", "fetched"]].equals(
        lab.load(captures)[["page", "html", "fetched"]]
    )
