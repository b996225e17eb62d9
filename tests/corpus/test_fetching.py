"""Fetching as other people's networks need it. Every server here is the test's own, on loopback."""

import gzip
import os
import socket
import socketserver
import ssl
import threading
import time
from contextlib import contextmanager

import brotli
import pytest
import trustme

import webkb_lab as lab
from tests.conftest import serving
from webkb_lab.corpus import fetch

PAGE = (200, {"Content-Type": "text/html"}, b"<p>home")


@pytest.fixture(autouse=True)
def no_settings(monkeypatch):
    for name in list(os.environ):
        if name.upper().endswith("_PROXY") or name.startswith("SSL_CERT"):
            monkeypatch.delenv(name)


def html_at(url):
    return lab.load(url, links=False)["html"][0]


def test_a_reply_in_any_coding_and_one_that_ends_early(server, tmp_path):
    text = b"".join(b"<p>line %d" % number for number in range(3000))
    server.routes["/br"] = (200, {"Content-Encoding": "br"}, brotli.compress(text))
    server.routes["/"] = (200, {"Content-Encoding": "x-gzip"}, gzip.compress(text)[:-900])
    assert html_at(f"{server.url}/br") == text.decode()
    with pytest.warns(lab.LabWarning, match="partial.*gzip compression ends early"):
        lab.load(server.url)
    with pytest.warns(lab.LabWarning, match="is partial"):
        lab.crawl(server.url, tmp_path / "a.warc.gz", delay=0)
    with pytest.warns(lab.LabWarning, match="partial"):
        assert len(lab.load(tmp_path / "a.warc.gz").attrs["partial"]) == 1


def test_a_crawls_timeout_is_also_how_long_a_server_may_be_silent(server, tmp_path, monkeypatch):
    monkeypatch.setattr(fetch.http_client, "__defaults__", (0.1,))
    server.routes["/"] = lambda _: time.sleep(0.5) or PAGE
    with pytest.raises(lab.InputError, match=r"sent nothing for 0\.1 s"):
        lab.load(server.url)
    assert len(lab.crawl(server.url, tmp_path / "a.warc.gz", delay=0, timeout=60)) == 1


def test_a_redirect_to_another_host_keeps_its_spelling(server, other_server):
    target = other_server.url.replace("127.0.0.1", "localhost") + "/web/http://a.example/caf"
    server.routes["/"] = (302, {"Location": f"{target}\xe9/d/"}, b"")
    other_server.routes["/web/http://a.example/caf%E9/d/"] = (302, {"Location": "p.html"}, b"")
    other_server.routes["/web/http://a.example/caf%E9/d/p.html"] = PAGE
    page = lab.load(server.url).iloc[0]
    assert (page["url"], page["site"]) == (f"{target}%E9/d/p.html", "localhost")


def test_https_needs_a_certificate_that_is_trusted(tmp_path, monkeypatch):
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    authority.issue_cert("127.0.0.1").configure_cert(context)
    with serving(context) as server:
        server.routes["/"] = PAGE
        with pytest.raises(lab.InputError, match=r"CERTIFICATE_VERIFY_FAILED.*SSL_CERT_FILE"):
            lab.load(server.url)
        authority.cert_pem.write_to_path(tmp_path / "ca.pem")
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))
        found = lab.crawl(server.url, tmp_path / "a.warc.gz", delay=0)
    assert found["url"].tolist() == [f"{server.url}/"] and server.url.startswith("https://")


def test_a_proxy_gets_the_request(server, other_server, monkeypatch):
    monkeypatch.setenv("http_proxy", other_server.url)
    other_server.routes[f"{server.url}/a"] = PAGE
    assert html_at(f"{server.url}/a") == "<p>home" and server.requests == []


@contextmanager
def socks_proxy(port):
    """It leads to one loopback port, whatever is asked for."""

    class Relay(socketserver.BaseRequestHandler):
        def handle(self):
            for answer in (b"\5\0", b"\5\0\0\1" + bytes(6)):
                self.request.recv(300)
                self.request.sendall(answer)
            with socket.create_connection(("127.0.0.1", port)) as onward:
                onward.sendall(self.request.recv(9000))
                self.request.sendall(onward.makefile("rb").read())

    with socketserver.TCPServer(("127.0.0.1", 0), Relay) as proxy:
        threading.Thread(target=proxy.handle_request, daemon=True).start()
        yield f"socks5://127.0.0.1:{proxy.server_address[1]}"


def test_a_socks_proxy_works(server, other_server, monkeypatch):
    other_server.routes["/"] = PAGE
    with socks_proxy(int(other_server.url.rpartition(":")[2])) as address:
        monkeypatch.setenv("ALL_PROXY", address)
        assert html_at(server.url) == "<p>home" and server.requests == []


@pytest.mark.parametrize(
    ("variables", "named"),
    [
        ({"NO_PROXY": "fd00::/8"}, None),
        ({"NO_PROXY": "fd00::/8", "http_proxy": "{dead}"}, "NO_PROXY|http_proxy"),
        ({"ALL_PROXY": "socks4://127.0.0.1"}, "ALL_PROXY"),
        ({"HTTP_PROXY": "{dead}"}, "HTTP_PROXY"),
        ({"ALL_PROXY": "socks5://{server}"}, "ALL_PROXY"),
    ],
)
def test_a_setting_works_or_is_named(server, dead_url, monkeypatch, variables, named):
    server.routes["/"] = PAGE
    for name, value in variables.items():
        monkeypatch.setenv(name, value.format(dead=dead_url, server=dead_url.split("/")[2]))
    if not named:
        assert html_at(server.url) == "<p>home"
        return
    with pytest.raises(lab.InputError, match=named):
        lab.load(server.url)


def test_a_stale_certificate_file_works_or_is_named(server, cli, monkeypatch, tmp_path):
    server.routes["/"] = PAGE
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "gone.pem"))
    ran = cli("extract", server.url)
    assert "home" in ran.out or (ran.err.count("\n") == 1 and "SSL_CERT_FILE" in ran.err)
