"""Search within a corpus, and rankers learned from judgments."""
