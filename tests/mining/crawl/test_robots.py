import pytest

from webkb_lab.mining.crawl.robots import MAX_BYTES, Robots

CUT = b"User-agent: *\nDisallow: /d/\n#".ljust(MAX_BYTES - len(b"\nAllow: /d/"), b"x")


@pytest.mark.parametrize(
    ("rules", "forbidden", "allowed"),
    [
        *(
            (b"User-agent: webkb-lab\n%s\nUser-agent: other\nDisallow: /d/" % line, "/d/a", "/a")
            for line in (b"Crawl-delay: 2", b"Sitemap: http://a.example/s", b"Noindex: /x", b"?")
        ),
        (b"User-agent: *\nDisallow: /d/\nUser-agent: other\nDisallow: /a", "/d/a", "/a"),
        (b"User-agent: webkb-lab\nDisallow: /d\nUser-agent: WEBKB-LAB\nAllow: /d/a", "/d", "/d/a"),
        (b"Disallow: /a\rUser-agent: *\rDisallow: /d/\r", "/d/a", "/a"),
        ("User-agent: *\nDisallow: /café".encode() + b" # \xe9", "/caf%C3%A9", "/cafe"),
        (b"User-agent: *\nDisallow: /caf\xe9", "/caf%E9", "/cafe"),
        ("User-agent: *\n# \u2028Allow: /d/\nDisallow: /d/".encode(), "/d/a", "/a"),
        ("User-agent: *\r\nDisallow: /d/".encode("utf-16"), "/d/a", "/a"),
        (b"useragent *\ndissalow: /d/", "/d/a", "/a"),
        (b"User-agent: *\nDisallow: /d/\nAllow: /d/index.html", "/d/", "/d/index.html"),
        (b"User-agent: *\nDisallow: /s?u=http://x", "/s?u=http%3A%2F%2Fx", "/s?u=http"),
        (b"User-agent: *\nDisallow: /s?u=http%3A%2F%2Fx", "/s?u=http://x", "/s?u=http"),
        pytest.param(CUT + b"\nAllow: /d/open/\n", "/d/a", "/a", id="cut"),
    ],
)
def test_rules(rules, forbidden, allowed):
    robots = Robots(rules)
    assert not robots.allows(f"http://a.example{forbidden}")
    assert robots.allows(f"http://a.example{allowed}")


def test_an_empty_group_of_ours_wins_and_the_delay_is_our_groups():
    robots = Robots(
        b"User-agent: *\nCrawl-delay: 9\nDisallow: /\nUser-agent: webkb-lab\nCrawl-delay: .5"
    )
    assert robots.allows("http://a.example/a") and robots.delay == 0.5
