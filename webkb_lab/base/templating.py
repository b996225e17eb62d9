"""The HTML templates. They escape every value, so what comes from a page stays text."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from webkb_lab.base.errors import counted
from webkb_lab.base.urls import is_web_url

# For periods and groups, in pages and figures alike. Colour-blind readers can tell them apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288")
FOLDER = Path(__file__).with_name("templates")
TEMPLATES = Environment(loader=FileSystemLoader(FOLDER), autoescape=True, trim_blocks=True)
TEMPLATES.filters |= {
    "count": "{:,}".format,
    "counted": counted,
    "percent": "{:.1%}".format,
}
TEMPLATES.tests["web_url"] = is_web_url
