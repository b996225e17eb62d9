"""Requests that keep to the scope, robots.txt (RFC 9309), Crawl-delay and Retry-After."""

import math
import re
import time
from collections import defaultdict
from collections.abc import Callable
from email.utils import mktime_tz, parsedate_tz

import httpx

from webkb_lab.base.errors import InputError
from webkb_lab.base.urls import absolute
from webkb_lab.corpus import fetch
from webkb_lab.corpus.fetch import Reply
from webkb_lab.mining.crawl import robots
from webkb_lab.mining.crawl.robots import Robots
from webkb_lab.mining.crawl.scope import Scope, request_url, server_of
from webkb_lab.mining.crawl.settings import CrawlSettings

MAX_WAIT_SECONDS = 300
_ROBOTS_SECONDS = 86_400
_ATTEMPTS = 3
_BUSY = (429, 503)


class OutOfTime(Exception):
    """The next request would come after the crawl's time limit."""


class Closed(InputError):
    """The address may not be requested, so no request was made."""


class PoliteClient:
    def __init__(
        self,
        client: httpx.Client,
        scope: Scope,
        settings: CrawlSettings,
        on_wait: Callable[[float], None],
    ) -> None:
        self._client, self._scope, self._settings, self._on_wait = client, scope, settings, on_wait
        self._deadline = time.monotonic() + settings.max_seconds
        # For each robots.txt, its rules or why they are unknown, and when they expire.
        self._robots: dict[str, tuple[Robots | str, float]] = {}
        self._last_request = -math.inf
        self._not_before: dict[object, float] = defaultdict(lambda: -math.inf)

    def get(self, url: str) -> Reply:
        """The last reply for one address. A redirect is given back, and not followed."""
        self._check_scope(url)
        rules = self._rules_for(url)
        if not rules.allows(url):
            raise Closed("robots.txt forbids it")
        max_bytes = round(self._settings.max_megabytes * 10**6)
        reply = self._patiently(url, max_bytes, rules.delay, only_html=True)
        if len(reply.content) > max_bytes:
            raise InputError(f"it is larger than the limit of {max_bytes / 10**6:g} MB")
        return reply

    def _check_scope(self, url: str) -> None:
        if url not in self._scope:
            host = httpx.URL(url).netloc.decode()
            raise Closed(f"it leads to {host}, another host (--host {host} allows that)")

    def _rules_for(self, url: str) -> Robots:
        address = absolute(url, "/robots.txt")
        if self._robots.get(address, ("", -math.inf))[1] < time.monotonic():
            try:
                found: Robots | str = self._read_robots(address)
            except InputError as error:
                found = f"robots.txt cannot be read, which forbids every page: {error}"
            self._robots[address] = found, time.monotonic() + _ROBOTS_SECONDS
        rules = self._robots[address][0]
        if isinstance(rules, str):
            raise Closed(rules)
        return rules

    def _read_robots(self, url: str) -> Robots:
        for _ in range(fetch.MAX_REDIRECTS + 1):
            self._check_scope(url)
            reply = self._patiently(url, robots.MAX_BYTES, 0, only_html=False)
            if not reply.redirect:
                if not 400 <= reply.status < 500 or reply.status in _BUSY:
                    fetch.check_status(reply.status)
                if reply.partial:
                    raise InputError(reply.partial)
                return Robots(reply.content)
            url = redirect_target(reply)
        raise InputError(fetch.TOO_MANY_REDIRECTS)

    def _patiently(self, url: str, max_bytes: int, crawl_delay: float, only_html: bool) -> Reply:
        server, delay = server_of(url), max(self._settings.delay, crawl_delay)
        for attempt in range(_ATTEMPTS):
            self._wait_until(max(self._last_request + delay, self._not_before[server]))
            seconds = min(self._settings.timeout, self._deadline - time.monotonic())
            try:
                reply = fetch.get(self._client, url, max_bytes, seconds, only_html)
            except InputError:
                self._wait_until(time.monotonic())  # a request that the time limit cut is no fault
                raise
            finally:
                self._last_request = time.monotonic()
            asked = _retry_after(reply)
            backoff = 2**attempt if reply.status in _BUSY else 0
            pause = backoff if asked is None else asked
            self._not_before[server] = self._last_request + pause
            is_busy = reply.status in _BUSY or (reply.status >= 400 and asked is not None)
            if not is_busy or pause > MAX_WAIT_SECONDS:
                break
        return reply

    def _wait_until(self, moment: float) -> None:
        wait = max(moment - time.monotonic(), 0)
        if wait > max(MAX_WAIT_SECONDS, self._settings.delay):
            raise Closed(f"the server asks for a pause of more than {MAX_WAIT_SECONDS} s")
        if time.monotonic() + wait >= self._deadline:
            raise OutOfTime
        self._on_wait(wait)
        time.sleep(wait)


def redirect_target(reply: Reply) -> str:
    if not (url := request_url(reply.redirect or "")):
        raise InputError("it redirects to what is no http or https address")
    return url


def _retry_after(reply: Reply) -> float | None:
    """In seconds. A date is counted from the server's own clock."""
    value = reply.headers.get("Retry-After", "").strip()
    if re.fullmatch(r"[0-9]+(\.[0-9]+)?", value):
        return float(value)
    until, now = (parsedate_tz(text) for text in (value, reply.headers.get("Date", "")))
    try:
        start = mktime_tz(now) if now else time.time()
        return max(mktime_tz(until) - start, 0) if until else None
    except (ValueError, OverflowError):
        return None
