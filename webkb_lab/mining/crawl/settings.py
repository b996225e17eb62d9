"""The options and limits of a crawl."""

from collections.abc import Sequence
from dataclasses import dataclass
from numbers import Real

from webkb_lab.base.errors import InputError, check_choice
from webkb_lab.page.decoding import MAX_PAGE_BYTES

_RANGES = {
    "max_pages": ("the number of pages", 1, 1_000_000),
    "max_depth": ("the depth", 0, 10_000),
    "max_seconds": ("the time limit in seconds", 0.1, 30 * 86_400),
    "max_megabytes": ("the size limit in MB", 0.001, MAX_PAGE_BYTES // 10**6),
    "delay": ("the delay in seconds", 0, 3_600),
    "timeout": ("the timeout in seconds", 0.1, 3_600),
}


@dataclass(frozen=True)
class CrawlSettings:
    """
    Attributes
    ----------
    max_pages : stop when the archive has this many pages.
    max_depth : the most links between the seed and a page.
    max_seconds : stop after this long.
    max_megabytes : skip a page that is larger once decompressed.
    delay : the least wait between two requests, in seconds. robots.txt may ask for more.
    timeout : give up on one request after this many seconds.
    hosts : hosts to visit besides the seed's, each with its subdomains.
    order : "focused" or "breadth-first".
    """

    max_pages: int = 100
    max_depth: int = 20
    max_seconds: float = 3_600
    max_megabytes: float = 10
    delay: float = 1
    timeout: float = 30
    hosts: Sequence[str] = ()
    order: str = "focused"

    def __post_init__(self) -> None:
        for name, (title, least, most) in _RANGES.items():
            value = getattr(self, name)
            if not isinstance(value, Real) or not least <= float(value) <= most:
                raise InputError(f"{title} must be from {least} to {most:,}, not {value!r}")
        check_choice("order", self.order, ("focused", "breadth-first"))
        if isinstance(self.hosts, str):
            object.__setattr__(self, "hosts", [self.hosts])
