"""Search, data records, the crawler and timelines."""
