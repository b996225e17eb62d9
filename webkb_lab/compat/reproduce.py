"""`webkb_lab.show.reproduce`."""

from webkb_lab.compat.thesis import thesis_tables
from webkb_lab.runs.notebooks import bundled_studies, copy_notebooks
from webkb_lab.runs.reproduce import reproduce

__all__ = ["copy_notebooks", "reproduce", "thesis_tables"]

STUDIES = tuple(bundled_studies())
