"""The HTML templates. They escape every value, so what comes from a page stays text."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from webkb_lab.errors import counted
from webkb_lab.urls import is_web_url

FOLDER = Path(__file__).with_name("templates")
TEMPLATES = Environment(loader=FileSystemLoader(FOLDER), autoescape=True, trim_blocks=True)
TEMPLATES.filters |= {
    "count": "{:,}".format,
    "counted": counted,
    "percent": "{:.1%}".format,
}
TEMPLATES.tests["web_url"] = is_web_url
