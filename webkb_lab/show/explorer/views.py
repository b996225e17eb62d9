"""The explorer's results as HTML."""

from webkb_lab.show.style import colour_of
from webkb_lab.show.templating import FOLDER, TEMPLATES

TEMPLATES.filters["colour"] = colour_of


def view(name: str, *values: object) -> str:
    """One macro of explorer.html.j2."""
    return str(getattr(TEMPLATES.get_template("explorer.html.j2").module, name)(*values))


def style_sheet() -> str:
    return f"<style>{(FOLDER / 'explorer.css').read_text(encoding='utf-8')}</style>"
