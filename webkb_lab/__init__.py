"""A Jupyter research workbench for web page classification and web mining."""

import lazy_loader

__version__ = "0.1.0"

# The public names are in __init__.pyi. Importing them on first use keeps the command line quick.
__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
