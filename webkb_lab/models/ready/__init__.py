"""Models that need no labels from the user: `page-types` and `names`."""

from pathlib import Path

PAGE_TYPES, NAMES = "page-types", "names"
PAGE_TYPES_FILE = Path(__file__).with_name("page-types.model")
