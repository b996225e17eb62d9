import gzip
import shutil
import subprocess
import sys
import threading
import time
from email.utils import formatdate
from itertools import pairwise
from pathlib import Path

import pytest
from warcio.archiveiterator import ArchiveIterator

import webkb_lab as lab
from benchmarks.timeline import KEYWORDS, SITES, harvest

pytestmark = pytest.mark.filterwarnings("ignore::webkb_lab.LabWarning")
HTML = {"Content-Type": "text/html"}
FIXTURES = Path(__file__).parents[2] / "fixtures"


def page(*links, text="", **headers):
    html = text + "".join(f'<p><a href="{link}">more</a>' for link in links)
    return 200, HTML | {k.replace("_", "-"): v for k, v in headers.items()}, html.encode() or b"."


def redirect(to):
    return 302, {"Location": to}, b""


def robots(text):
    return 200, {"Content-Type": "text/plain"}, text.encode()


def in_turn(*answers):
    left = list(answers)
    return lambda _: left.pop(0) if len(left) > 1 else left[0]


@pytest.fixture
def warc(tmp_path):
    return tmp_path / "site.warc.gz"


@pytest.fixture
def crawl(server, warc):
    """Gives the paths that were kept, with `skipped` for why others were not."""

    class Paths(list):
        pass

    def run(routes=None, keyword=None, **options):
        server.routes |= routes or {}
        found = lab.crawl(server.url, warc, keyword, **{"delay": 0} | options)
        paths = Paths(found["url"].str.removeprefix(server.url))
        paths.skipped = {u.removeprefix(server.url): why for u, why in found.attrs["skipped"]}
        return paths

    return run


def test_the_command_ranks_by_visible_matches_and_writes_a_warc(cli, server, warc):
    unseen = "<script>fox</script><!-- fox --><p hidden>fox<p style='display:none'>fox<p id=fox>"
    russian = {"Content-Type": "text/html; charset=koi8-r", "Content-Encoding": "gzip"}
    server.routes |= {
        "/": page("a", "b#top", "/b", "index.html", "mailto:a@a.example", "a.pdf", text=unseen),
        "/a": page(text="Fox"),
        "/b": (200, russian, gzip.compress("<b>F</b>OX мир fox".encode("koi8-r"))),
    }
    run = cli("crawl", server.url, "-o", warc, "--keyword", "fox", "--delay", "0")
    assert run.out.replace(server.url, "").split() == ["url,matches", "/b,2", "/a,1", "/,0"]
    assert server.requests == ["/robots.txt", "/", "/a", "/b"]
    assert server.agents == {f"webkb-lab/{lab.__version__}"}
    assert lab.load(warc)["html"][2] == "<b>F</b>OX мир fox"
    with warc.open("rb") as file:
        records = ArchiveIterator(file, check_digests="raise")
        kinds = [record.rec_type for record in records if record.content_stream().read()]
    assert kinds == ["warcinfo", "response", "response", "response"]


def test_links_are_resolved_as_a_browser_does(crawl):
    routes = {
        "/": page(text="<frameset><frame src=one></frameset>"),
        "/one": page("two é?x=1&amp;y=2", "http://[", "javascript:go()", text="<base href=/d/>"),
        "/d/two%20%C3%A9?x=1&y=2": page(text="<meta http-equiv=Refresh content='0; URL=../three'>"),
        "/three": page(text="<ul hidden><li><a href=four>4</a></ul>"),
        "/four": redirect("/four/"),
        "/four/": page(),
    }
    assert crawl(routes) == [path for path in routes if path != "/four"]


def test_promising_links_come_first(crawl, server):
    links = (
        "<p><a href=dull>x</a><p>fox: <a href=near>x</a><p><a href=fox>x</a><p><a href=n>Fox</a>"
    )
    crawl({"/": page(text=links), "*": page()}, "fox")
    assert server.requests[2:] == ["/n", "/fox", "/near", "/dull"]


@pytest.mark.parametrize(
    ("rules", "kept"),
    [
        ("User-agent: *\nAllow: /\nDisallow: /private", ["/a.php", "/a.php?x"]),
        ("\ufeffUser-agent: *\r\nDisallow: /p\r\nAllow: /private/open\r\nDisallow: /*.php$",
         ["/private/open", "/a.php?x"]),
        ("User-agent: *\nDisallow: /\n\nUser-agent: WebKB-Lab/1.0\nDisallow: /a",
         ["/private/x", "/private/open"]),
        ("User-agent: web\nAllow: /\n\nUser-agent: *\nDisallow: /private\nDisallow: /*?",
         ["/a.php"]),
    ],
)  # fmt: skip
def test_robots_rules(crawl, server, rules, kept):
    home = page("/private/x", "/private/open", "/a.php", "/a.php?x", "/a/%2e%2e/private/x")
    routes = {"/robots.txt": redirect("/rules"), "/rules": robots(rules), "/": home, "*": page()}
    assert crawl(routes)[1:] == kept == server.requests[3:]


@pytest.mark.parametrize("status", [500, 503, 429])
def test_a_robots_file_that_fails_forbids_everything(crawl, server, warc, status):
    with pytest.raises(lab.InputError, match=f"robots.txt cannot be read.*{status}"):
        crawl({"/robots.txt": (status, {"Retry-After": 0}, b""), "/": page()})
    assert set(server.requests) == {"/robots.txt"} and not warc.exists()


def test_a_second_between_requests_by_default(server, warc):
    server.routes["/"] = page()
    lab.crawl(server.url, warc)
    assert server.times[1] - server.times[0] >= 1


def test_crawl_delay(crawl, server):
    crawl({"/robots.txt": robots("User-agent: *\nCrawl-delay: 0.3"), "/": page("a"), "/a": page()})
    assert [later - sooner >= 0.3 for sooner, later in pairwise(server.times)] == [True, True]


@pytest.mark.parametrize("form", ["seconds", "date", "none"])
def test_a_busy_server_is_waited_for(crawl, server, form):
    def busy(_):
        server.routes["/a"] = page()
        wait = {"seconds": 1, "date": formatdate(time.time() + 2, usegmt=True), "none": "soon"}
        return 429, {"Retry-After": wait[form]}, b""

    assert crawl({"/": page("a"), "/a": busy}) == ["/", "/a"]
    assert server.times[-1] - server.times[-2] >= 1


def test_a_pause_of_hours_is_kept_by_stopping(crawl, server):
    kept = crawl({"/": page("a", "b"), "/a": (503, {"Retry-After": 9999}, b""), "/b": page()})
    assert server.requests[2:] == ["/a"] and "pause" in kept.skipped["/b"]


def test_nofollow(crawl):
    routes = {
        "/": page("meta", "header", "google", text="<a href=x rel='ugc NOFOLLOW'>x</a>"),
        "/meta": page("x", text="<meta name=ROBOTS content='noindex,nofollow'>"),
        "/header": page("x", X_Robots_Tag="none"),
        "/google": page("picture", X_Robots_Tag="googlebot: nofollow"),
        "/picture": page("last", text="<meta name=robots content='max-image-preview: none'>"),
        "*": page(),
    }
    assert crawl(routes) == ["/", "/meta", "/header", "/google", "/picture", "/last"]


def test_every_redirect_is_checked(crawl, server, other_server):
    routes = {
        "/robots.txt": robots("User-agent: *\nDisallow: /private"),
        "/": page("out", "secret", "loop", "file", "cookie", f"{other_server.url}/linked"),
        "/out": redirect("/onward"),
        "/onward": redirect(f"{other_server.url}/x"),
        "/secret": redirect("/private"),
        "/loop": redirect("/loop"),
        "/file": redirect("file:///no-such-file"),
        "/cookie": in_turn(redirect("/cookie"), page()),
    }
    kept = crawl(routes)
    assert kept == ["/", "/cookie"] and "/private" not in server.requests
    causes = {"/out": "another host", "/secret": "robots", "/loop": "loop", "/file": "http"}
    assert all(cause in kept.skipped[path] for path, cause in causes.items())
    assert not other_server.requests

    other_server.routes |= {"/robots.txt": robots("User-agent: *\nDisallow: /linked"), "/x": page()}
    assert crawl(hosts=other_server.url)[2:] == [f"{other_server.url}/x"]
    assert other_server.requests == ["/robots.txt", "/x"]


def test_one_bad_page_never_ends_the_crawl(crawl, warc):
    finished = threading.Event()

    def dripping(start):
        def drip(request):
            request.wfile.write(b"HTTP/1.0 200 OK\r\n" + start)
            while not finished.wait(0.05):
                request.wfile.write(b"x")

        return drip

    bomb = gzip.compress(b" " * 5_000_000)
    bad = {
        "/error": ((500, {}, b""), "500"),
        "/stalled": (lambda _: finished.wait() and None, "took longer"),
        "/slow-body": (dripping(b"\r\n"), "took longer"),
        "/slow-header": (dripping(b"X: "), "took longer"),
        "/large": ((200, HTML, b"x" * 1_000_001), "larger than the limit of 1 MB"),
        "/bomb": ((200, {"Content-Encoding": "gzip"}, bomb), "larger"),
        "/twice": ((200, {"Content-Encoding": "gzip, gzip"}, gzip.compress(bomb)), "larger"),
        "/garbled": ((200, {"Content-Encoding": "gzip"}, b"\x1f\x8bbad"), "damaged"),
        "/cut": ((200, {"Content-Length": 99}, b"half"), "could not be fetched"),
        "/silent": (lambda _: None, "could not be fetched"),
        "/nowhere": ((302, {"Location": "http://[:"}, b""), "no http or https"),
        "/picture": ((200, {"Content-Type": "image/png"}, b"x"), "not HTML"),
    }
    routes = {path: answer for path, (answer, _) in bad.items()}
    try:
        kept = crawl(routes | {"/": page(*bad, "z"), "/z": page()}, timeout=1.5, max_megabytes=1)
    finally:
        finished.set()
    assert kept == ["/", "/z"] and lab.load(warc).attrs["skipped"] == []
    assert [why for path, why in kept.skipped.items() if bad[path][1] not in why] == []
    assert set(kept.skipped) == set(bad)


def calendar(request):
    month = request.path.partition("=")[2]
    return page(f"/month?n={int(month) + 1}", text="fox") if month else (404, {}, b"")


def test_an_endless_calendar_ends_and_leaves_room(crawl):
    routes = {"/": page("month?n=1", "about"), "/about": page(), "*": calendar}
    assert "/about" in crawl(routes, "fox", max_pages=10)
    assert len(crawl(max_pages=1000)) == 22
    assert len(crawl(max_pages=1000, max_depth=30)) == 32


def test_the_time_limit(crawl):
    with pytest.warns(lab.LabWarning, match="limit of 1.5 s"):
        assert len(crawl({"/": page("month?n=1"), "*": calendar}, max_seconds=1.5, delay=0.3)) < 6


def test_a_killed_crawl_keeps_its_pages_and_resumes(crawl, server, warc):
    reached, killed = threading.Event(), threading.Event()
    server.routes |= {"/": page("moved", "gone", "error", "b", "c"), "/moved": redirect("/a")}
    server.routes |= {"/a": page(), "/c": page(), "/error": in_turn((500, {}, b""), page())}
    server.routes["/b"] = lambda _: reached.set() or (killed.wait() and page())
    command = [sys.executable, "-m", "webkb_lab", "crawl", server.url, "-o", warc, "--delay", "0"]
    with subprocess.Popen(command) as process:
        assert reached.wait(60)
        process.kill()
    killed.set()
    assert len(lab.load(warc)) == 2
    server.requests.clear()
    assert crawl() == ["/", "/a", "/b", "/c", "/error"]
    assert server.requests == ["/robots.txt", "/b", "/c", "/error"]


def test_an_interrupt_says_what_is_kept(crawl, warc):
    def interrupt(pages, _):
        if pages == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), pytest.warns(lab.LabWarning, match="keeps 3 pages"):
        crawl({"/": page("month?n=1"), "*": calendar}, progress=interrupt)
    assert len(lab.load(warc)) == 3


@pytest.mark.parametrize("lost", [1, 9, 150])
def test_resuming_mends_a_last_record_that_was_cut(crawl, server, warc, lost):
    crawl({"/": page("a"), "/a": page(text="whole")})
    warc.write_bytes(warc.read_bytes()[:-lost])
    assert crawl() == ["/", "/a"] and server.requests.count("/") == 1
    assert lab.load(warc)["html"][1] == "whole"


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"my notes", "is no crawl"),
        (gzip.compress(b"my notes"), "is no crawl"),
        (gzip.compress(b"my notes")[:-9], "is no crawl"),
        ((FIXTURES / "crawl-1.warc.gz").read_bytes(), "holds a crawl of"),
    ],
    ids=["text", "gzip", "cut gzip", "another seed"],
)
def test_another_file_is_replaced_only_on_request(crawl, warc, content, cause):
    warc.write_bytes(content)
    with pytest.raises(lab.InputError, match=f"{cause}.*--restart"):
        crawl()
    with pytest.raises(lab.InputError, match="404"):
        crawl(restart=True)
    assert warc.read_bytes() == content
    assert crawl({"/": page()}, restart=True) == ["/"]


def test_a_crawl_of_format_1_opens_and_resumes(warc):
    shutil.copy(FIXTURES / "crawl-1.warc.gz", warc)
    pages = lab.load(warc)
    assert pages["html"][1] == "<p>café café"
    # The file has as many pages as are asked for, so no request is made.
    found = lab.crawl(pages["url"][0], warc, "CAFÉ", max_pages=2)
    assert found["matches"].tolist() == [2, 0] and found.attrs["waiting"] == 2


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("{url} -o {warc} --max-pages 0", "number of pages"),
        ("{url} -o {warc} --delay nan", "delay"),
        ("{url} -o {warc} --order deep", "breadth-first"),
        ("{url} -o {warc}.csv", ".warc.gz"),
        ("site.invalid -o {warc}", "http://"),
        ("file:///no-such-file -o {warc}", "http://"),
        ("{login} -o {warc}", "password"),
        ("{url} -o {warc}", "could not be fetched"),
    ],
)
def test_mistakes(cli, dead_url, warc, arguments, cause):
    login = dead_url.replace("//", "//me:secret@")
    run = cli("crawl", *(a.format(url=dead_url, warc=warc, login=login) for a in arguments.split()))
    assert run.status == 2 and cause in run.err and run.err.count("\n") == 1
    assert not warc.exists()


@pytest.mark.data
def test_focus_beats_breadth_on_a_university(webkb):
    focused, broad = (
        sum(harvest(webkb, SITES["wisconsin"], keyword, order) for keyword in KEYWORDS)
        for order in ("focused", "breadth-first")
    )
    assert focused > broad


def test_an_address_is_sent_as_a_browser_sends_it(crawl, server):
    latin = {"Content-Type": "text/html; charset=iso-8859-1"}
    links = '<a href="/s?q=café">a</a><a href="/s?q=cafè">b</a><a href="/é?q=&#1078;">c</a>'
    folder = "/web/2020/http://a.example/d/"
    home = (200, latin, f'{links}<a href="{folder}">d</a>'.encode("latin-1"))
    crawl({"/": home, folder: page("p.html"), "*": page()})
    sent = ["/s?q=caf%E9", "/s?q=caf%E8", "/%C3%A9?q=%26%231078%3B", folder, f"{folder}p.html"]
    assert server.requests[2:] == sent


def test_warcio_finds_no_fault_in_a_crawl(crawl, warc):
    zipped = (200, {"Content-Encoding": "gzip", "X-Name": "caf\xe9"}, gzip.compress(b"<p>z"))
    crawl({"/": page("/z", "/gone", "/moved"), "/z": zipped, "/moved": redirect("/z")})
    command = [sys.executable, "-m", "warcio.cli", "check", "-v", warc]
    report = subprocess.check_output(command, text=True)
    assert report.count("digest pass") == report.count("WARC-Record-ID") == 5


def test_a_long_robots_file_is_read_up_to_the_limit_and_escapes_keep_pages_apart(crawl):
    links = ["/s?q=C%2B%2B", "/s?q=C++", "/b/c", "/b%2Fc", "/x%3Fy", "/x?y"]
    rules = robots("User-agent: *\nDisallow: /a\n" + "# filler\n" * 60_000)
    assert crawl({"/robots.txt": rules, "/": page("/a", *links), "*": page()}) == ["/", *links]
