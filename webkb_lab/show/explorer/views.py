"""Results as HTML. The templates escape every value, so what comes from a page stays text."""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader

from webkb_lab.show.style import colour_of

_FOLDER = Path(__file__).parent
_TEMPLATES = Environment(loader=FileSystemLoader(_FOLDER), autoescape=True)
_TEMPLATES.filters |= {"percent": "{:.1%}".format, "count": "{:,}".format, "colour": colour_of}


def view(name: str, *values: object) -> str:
    """One macro of views.html.j2."""
    return str(getattr(_TEMPLATES.get_template("views.html.j2").module, name)(*values))


def style_sheet() -> str:
    return f"<style>{(_FOLDER / 'explorer.css').read_text(encoding='utf-8')}</style>"
