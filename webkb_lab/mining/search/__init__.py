"""Search within a corpus, and rankers learned from judgments."""

from webkb_lab.mining.search.index import SearchIndex, search

__all__ = ["SearchIndex", "search"]
