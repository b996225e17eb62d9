"""Records and timelines as files, and the HTML templates."""
