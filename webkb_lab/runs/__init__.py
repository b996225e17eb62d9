"""Running notebooks through papermill, and their HTML reports."""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach(__name__, ["story"])
