"""Learners, splitters, model files, and the catalogue that maps a name to a pipeline."""
