"""Protocols, the scores of one model, and comparisons of several."""
