"""The explorer: one module a panel. It works through the package's public names alone."""
