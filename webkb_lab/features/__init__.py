"""Pages to matrices: vectorizers, the encoder, the discretizer, selection; ARFF and CSV."""
