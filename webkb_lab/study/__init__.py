"""Protocols, evaluation and the experiments' measurements."""
