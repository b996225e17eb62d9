"""Text to words, and words to the terms that a model counts."""
