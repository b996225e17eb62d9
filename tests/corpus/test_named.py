import io
import tarfile
import zipfile

import pytest

import webkb_lab as lab
from data.make_sample import sample_files
from webkb_lab.base.files import bundled
from webkb_lab.corpus.named import WEBKB_COUNTS, WEBKB_FILE


def archive_of(counts):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for label, count in counts.items():
            for number in range(count):
                member = tarfile.TarInfo(f"webkb/{label}/misc/http:^^a.example^{label}{number}")
                member.size = 4
                archive.addfile(member, io.BytesIO(b"page"))
    return packed.getvalue()


@pytest.fixture
def cache(tmp_path, server, monkeypatch):
    monkeypatch.setenv("WEBKB_LAB_DATA", str(tmp_path))
    monkeypatch.setenv("WEBKB_LAB_WEBKB_URL", f"{server.url}/webkb")
    return tmp_path


def test_webkb_is_downloaded_once_with_a_progress_bar(cache, server, capsys):
    server.routes["/webkb"] = (200, {"Content-Encoding": "gzip"}, archive_of(WEBKB_COUNTS))
    assert [len(lab.load("webkb", links=False)) for _ in range(2)] == [8282, 8282]
    assert server.requests == ["/webkb"]
    assert "downloading: 100%" in capsys.readouterr().err
    assert [path.name for path in cache.iterdir()] == [WEBKB_FILE]


@pytest.mark.parametrize(
    ("response", "cause"),
    [
        ((503, {}, b""), "503"),
        ((200, {}, b"<p>Sign in to the network</p>"), "damaged"),
        ((200, {"Content-Length": 9999}, b"cut"), "could not be fetched"),
        ((200, {}, archive_of({"course": 2, "other": 1})), "class counts"),
    ],
)
def test_a_bad_download_leaves_nothing(cache, server, response, cause):
    server.routes["/webkb"] = response
    with pytest.raises(lab.InputError, match=cause):
        lab.load("webkb")
    assert not list(cache.iterdir())


def test_offline_it_says_where_to_put_the_file(tmp_path, monkeypatch):
    monkeypatch.setenv("WEBKB_LAB_DATA", str(tmp_path))
    with pytest.raises(lab.InputError) as error:
        lab.load("webkb-600")
    assert str(tmp_path / WEBKB_FILE) in str(error.value)


@pytest.mark.data
def test_webkb(webkb):
    assert webkb["label"].value_counts().to_dict() == WEBKB_COUNTS
    assert webkb["page"].is_unique
    assert webkb["url"].duplicated().sum() == 7
    assert webkb["university"].nunique() == 5
    assert not webkb["html"].str[:200].str.contains("^(?:MIME-Version|Content-Type|Server):").any()


@pytest.mark.data
def test_webkb_600_takes_the_universities_in_turn(webkb_600):
    assert webkb_600["label"].tolist() == sorted(
        ["course", "department", "project", "student"] * 150
    )
    assert (
        webkb_600["university"][:10].tolist()
        == ["cornell", "texas", "washington", "wisconsin", "misc"] * 2
    )
    assert (
        min(
            len(lab.page_terms(page.html, "thesis", page.headers))
            for page in webkb_600.itertuples()
        )
        >= 25
    )


def test_the_shipped_sample_is_what_its_generator_makes():
    with zipfile.ZipFile(bundled("data/sample.zip")) as archive:
        assert {name: archive.read(name).decode() for name in archive.namelist()} == sample_files()


def test_the_sample_has_sites_topics_links_and_dates(sample):
    assert len(sample) == 300
    assert sample.attrs["invented"]
    assert sample["site"].nunique() == sample["university"].nunique() == 6
    assert sample["page"].str.rpartition("/")[0].nunique() == 14
    assert (sample["in_degree"] > 0).mean() > 0.8
    assert sample["html"].str.contains(r"<td>19\d\d</td>").any()


@pytest.mark.data
def test_webkb_600_has_the_same_pages_without_links(webkb_600):
    alone = lab.load("webkb-600", links=False)
    assert alone.equals(webkb_600[list(alone)])
