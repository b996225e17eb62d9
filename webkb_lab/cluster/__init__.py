"""Extraction, training and prediction on Dask workers."""
