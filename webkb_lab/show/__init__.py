"""Plots, papermill sweeps and their HTML reports."""
