"""One reader for each kind of file or folder. `sources.py` has the table of them."""
