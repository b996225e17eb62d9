"""A focused, polite crawler that writes WARC files."""
