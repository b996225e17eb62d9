"""The explorer: one module a tab. It works through the package's public names."""
