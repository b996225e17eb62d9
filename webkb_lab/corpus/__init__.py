"""Where pages come from, and the links between them."""
