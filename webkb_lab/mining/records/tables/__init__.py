"""HTML tables as a reader sees them."""
