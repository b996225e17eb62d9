import os
import shutil
import tarfile
import zipfile

import pandas as pd
import pytest

import webkb_lab as lab

PAGES = {
    ".NET/.NET tutorial.html": "<p>dotnet</p>",
    "case_files/brief.html": "<p>brief</p>",
    "cours é/A.HTM": "<p>one</p>",
    "cours é/deep/er/no extension": "<p>two</p>",
    "student/saved.html": "<p>three</p>",
}
CLUTTER = {
    ".DS_Store": b"\0\0",
    "case_files/scan.png": b"\x89PNG",
    "student/._saved.html": b"\0",
    "README.txt": "notes",
    "student/Thumbs.db": b"\0",
    "student/photo.JPG": b"\xff\xd8\xff",
    "student/saved_files/frame.html": "<p>advert</p>",
    "student/saved-Dateien/frame.html": "<p>advert</p>",
    "__MACOSX/student/._saved.html": b"\0",
    ".ipynb_checkpoints/old.html": "<p>old</p>",
    "images/logo.png": b"\x89PNG",
}


def pack(folder, kind, wrapped=True):
    where = (folder.parent, folder.name) if wrapped else (folder, ".")
    return shutil.make_archive(str(folder.parent / "packed"), kind, *where)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("wrapped", [True, False])
@pytest.mark.parametrize("kind", ["folder", "zip", "tar", "gztar", "xztar"])
def test_a_cluttered_folder_or_archive_gives_just_its_pages(write, kind, wrapped):
    folder = write(PAGES | CLUTTER)
    pages = lab.load(folder if kind == "folder" else pack(folder, kind, wrapped))
    assert dict(zip(pages["page"], pages["html"], strict=True)) == PAGES
    assert pages["label"].tolist() == [".NET", "case_files", "cours é", "cours é", "student"]


def test_the_assets_of_a_page_that_is_gone_are_reported(write):
    files = ["a/page.html", "a/gone_files/ad.html", "a/gone_files/1.js", "a/gone_files/2.css"]
    with pytest.warns(lab.LabWarning, match="skipped a/gone_files/ad.html"):
        assert lab.load(write(dict.fromkeys(files, "x")))["page"].tolist() == ["a/page.html"]


def test_a_result_that_was_saved_among_the_pages_is_not_one_of_them(write):
    folder = write({"a.html": "<p>On 3 May 2003 the shop opened its doors."})
    lab.save_timeline(lab.timeline(folder), folder / "timeline.html")
    with pytest.warns(lab.LabWarning, match="skipped timeline.html"):
        assert lab.load(folder)["page"].tolist() == ["a.html"]


def test_a_zip_with_backslashes_and_decomposed_accents(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr("cafe\u0301\\a.html", "a")
        archive.writestr("tea\\b.html", "b")
    assert lab.load(tmp_path / "a.zip")["label"].tolist() == ["café", "tea"]


@pytest.mark.parametrize(
    "content",
    [
        b"<p>caf\xe9</p>",
        b"\xef\xbb\xbf<p>caf\xc3\xa9</p>",
        "<p>café</p>".encode(),
        "<p>café</p>".encode("utf-16"),
        b"HTTP/1.0 200 OK\r\nContent-Type: text/html; charset=macintosh\r\n\r\n<p>caf\x8e</p>",
        b"Odd Server/1.0\nContent-type: text/html\n\n\0\0<p>caf\xe9</p>",
    ],
)
def test_encodings_and_saved_headers(write, content):
    pages = lab.load(write({"a.html": content}) / "a.html")
    assert lab.page_terms(pages["html"][0]) == ["café"]


def test_text_that_only_looks_like_headers_is_kept(write):
    text = "Course: databases\nDate: Monday\n\nWelcome"
    assert lab.load(write({"a/page": text}))["html"][0] == text


@pytest.mark.parametrize(
    ("name", "html", "url"),
    [
        ("http:^^www.a.example^~b^", "x", "http://www.a.example/~b/"),
        ("http:^^a.example^~b^\r", "x", "http://a.example/~b/"),
        ("http_^^a.example_8080^c.js", "x", "http://a.example:8080/c.js"),
        ("a.html", "<!-- saved from url=(0019)http://a.example/b -->", "http://a.example/b"),
        (
            "a.html",
            "<LINK href='https://a.example/?a&amp;b' REL=Canonical>",
            "https://a.example/?a&b",
        ),
        ("a.html", "<link rel=canonical href=/relative>", None),
    ],
)
def test_where_a_url_comes_from(tmp_path, name, html, url):
    with zipfile.ZipFile(tmp_path / "a.zip", "w") as archive:
        archive.writestr(name, html)
    found = lab.load(tmp_path / "a.zip")["url"][0]
    assert found == url if url else pd.isna(found)


def test_mhtml(write):
    saved = (
        "From: <Saved by Blink>\r\nMIME-Version: 1.0\r\nContent-Type: multipart/related;\r\n"
        '\tboundary="B"\r\n\r\n--B\r\nContent-Type: text/html\r\n'
        "Content-Transfer-Encoding: quoted-printable\r\nContent-Location: https://a.example/b\r\n"
        "\r\n<p>caf=C3=A9 me=\r\nnu</p>\r\n"
        "--B\r\nContent-Type: text/css\r\n\r\nbody {}\r\n--B--\r\n"
    )
    page = lab.load(write({"a/saved.mhtml": saved})).iloc[0]
    assert (page["html"], page["url"]) == ("<p>café menu</p>", "https://a.example/b")


@pytest.mark.skipif(os.name != "posix", reason="makes symbolic links and a pipe")
def test_unreadable_pages_are_skipped_with_their_reasons(write):
    folder = write({"a/good.html": "fine", "a/paper.html": b"%PDF-1.4"})
    (folder / "a/broken.html").symlink_to("nowhere")
    (folder / "a/loop").symlink_to(folder)
    os.mkfifo(folder / "a/pipe.html")
    with (folder / "a/huge.html").open("wb") as file:
        file.truncate(60_000_000)
    with pytest.warns(lab.LabWarning, match="skipped a/"):
        pages = lab.load(folder)
    assert pages["page"].tolist() == ["a/good.html"]
    expected = {
        "broken": "no such file",
        "huge": "50 MB",
        "paper": "binary",
        "pipe": "regular",
    }
    for (page, reason), (name, cause) in zip(pages.attrs["skipped"], expected.items(), strict=True):
        assert page == f"a/{name}.html"
        assert cause in reason


@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
@pytest.mark.parametrize("kind", ["zip", "gztar", "xztar"])
def test_a_truncated_archive_is_refused(write, kind, kept):
    path = pack(write(PAGES), kind)
    os.truncate(path, int(os.stat(path).st_size * kept))  # noqa: PTH116
    with pytest.raises(lab.InputError, match="truncated"):
        lab.load(path)


def test_a_tar_cut_between_two_members_is_refused(write):
    path = pack(write(PAGES), "tar")
    with tarfile.open(path) as archive:
        offset = archive.getmembers()[-1].offset
    os.truncate(path, offset)
    with pytest.raises(lab.InputError, match="truncated"):
        lab.load(path)


def test_missing_and_empty_sources(write):
    folder = write({"a/logo.png": b"x"})
    with pytest.raises(lab.InputError, match="no pages"):
        lab.load(folder)
    with pytest.raises(lab.InputError, match="does not exist"):
        lab.load(folder / "missing")


def test_a_file_uri(write):
    assert lab.load((write({"a b.html": "x"}) / "a b.html").as_uri())["page"].tolist() == [
        "a b.html"
    ]
