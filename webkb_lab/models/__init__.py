"""The classifiers, the catalogue that names them, training, and model files."""
